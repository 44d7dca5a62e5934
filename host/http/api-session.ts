import type { JsonObject } from '../../core/json.ts';
import type { OperationName } from '../../core/operations.ts';
import type { Reply } from '../../core/reply.ts';
import type { Client } from '../client.ts';
import type { Host } from '../host.ts';
import type { Grant } from './access.ts';
import type { Session } from './sessions.ts';

/** A token's calls to the JSON API. Together they are one client, with one lease and one last view. */
export class ApiSession implements Session {
  readonly grant: Grant;
  readonly #host: Host;
  readonly #client: Client;
  readonly #calls = new Set<AbortController>();
  usedAt = Date.now();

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
    this.usedAt = Date.now();
    if (gone.aborted) reply.retract?.();
    return reply;
  }

  close(): void {
    for (const call of this.#calls) call.abort();
    this.#host.leave(this.#client);
  }
}
