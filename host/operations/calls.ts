import { EventEmitter } from 'node:events';
import type { Reply } from '../../core/protocol/reply.ts';
import type { Client } from '../seats/client.ts';

export interface Answered {
  client: Client;
  op: string;
  args: unknown;
  reply: Reply;
  ms: number;
}

/** Tells those who only listen, such as traces and the console, of each reply and of each client that has gone. */
export class CallFeed extends EventEmitter<{ answered: [Answered]; left: [Client] }> {
  constructor() {
    super();
    this.setMaxListeners(0);
  }
}
