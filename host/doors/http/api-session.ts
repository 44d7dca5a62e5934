import type { OperationName } from '../../../core/protocol/operations.ts';
import type { Reply } from '../../../core/protocol/reply.ts';
import type { JsonObject } from '../../../core/util/json.ts';
import type { Host } from '../../operations/host.ts';
import { systemClock } from '../../processes/clock.ts';
import type { Client } from '../../seats/client.ts';
import type { Grant } from './access.ts';
import type { Session } from './sessions.ts';

/** A token's calls to the JSON API. Together they are one client, with one lease and one last view. */
export class ApiSession implements Session {
  readonly grant: Grant;
  readonly #host: Host;
  readonly #client: Client;
  readonly #calls = new Set<AbortController>();
  usedAt = systemClock.now();

  constructor(grant: Grant, host: Host, client: Client) {
    this.grant = grant;
    this.#host = host;
    this.#client = client;
  }

  get isBusy(): boolean {
    return this.#calls.size > 0;
  }

  /** `gone` says that the caller has hung up. */
  async call(op: OperationName, args: JsonObject, json: boolean, gone: AbortSignal): Promise<Reply> {
    const call = new AbortController();
    gone.addEventListener('abort', () => call.abort());
    this.#calls.add(call);
    const reply = await this.#host.call({ ...this.#client, json }, op, args, { signal: call.signal });
    this.#calls.delete(call);
    this.usedAt = systemClock.now();
    if (gone.aborted) reply.retract?.();
    return reply;
  }

  close(): void {
    for (const call of this.#calls) call.abort();
    this.#host.leave(this.#client);
  }
}
