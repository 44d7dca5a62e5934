import { isDeepStrictEqual } from 'node:util';
import type { Reply } from '../../../core/protocol/reply.ts';
import type { CallOptions, Host } from '../../operations/host.ts';
import { systemClock } from '../../processes/clock.ts';
import type { Client } from '../../seats/client.ts';
import type { Operation } from '../mcp/offer.ts';
import type { Grant } from './access.ts';
import type { Session } from './sessions.ts';

const STARTS_WORK = new Set(['act', 'flow']);

/** One agent that calls without a session. It has its own lease and its own last view. */
export class McpCaller implements Session {
  readonly grant: Grant;
  readonly #host: Host;
  readonly #client: Client;
  readonly #calls = new Set<AbortController>();
  /** Its last write, if the reply never got out. */
  #unheard?: { call: Operation; reply: Promise<Reply> };
  usedAt = systemClock.now();
  isSpare = false;

  constructor(grant: Grant, host: Host, client: Client) {
    this.grant = grant;
    this.#host = host;
    this.#client = client;
  }

  get isBusy(): boolean {
    return this.#calls.size > 0;
  }

  /** `gone` says that the stream broke before the reply was written, which is also how a client cancels. */
  async call(call: Operation, progress: CallOptions['progress'], gone: AbortSignal): Promise<Reply> {
    const underWay = new AbortController();
    this.#calls.add(underWay);
    const reply = this.#inPlaceOf(call).then((made) =>
      this.#host.call(this.#client, ...made, { progress, signal: underWay.signal }),
    );
    const lose = () => {
      underWay.abort();
      const retracted = reply.then((lost) => (lost.retract?.(), lost));
      retracted.catch(() => {});
      if (STARTS_WORK.has(call[0])) this.#unheard = { call, reply: retracted };
    };
    if (gone.aborted) lose();
    else gone.addEventListener('abort', lose);
    try {
      return await reply;
    } finally {
      this.#calls.delete(underWay);
      this.usedAt = systemClock.now();
    }
  }

  close(): void {
    for (const call of this.#calls) call.abort();
    this.#host.leave(this.#client);
  }

  /** A write that is sent again after its stream broke collects the first one's outcome, and does not act twice. */
  async #inPlaceOf(call: Operation): Promise<Operation> {
    const unheard = this.#unheard;
    if (!unheard || !STARTS_WORK.has(call[0])) return call;
    this.#unheard = undefined;
    if (!isDeepStrictEqual(unheard.call, call)) return call;
    const { game = '' } = (await unheard.reply).body;
    return this.#host.services.seats.find(game)?.seat.jobs.uncollected(this.#client) ? ['wait', { game }] : call;
  }
}
