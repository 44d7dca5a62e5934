import { isDeepStrictEqual } from 'node:util';
import type { Reply } from '../../../core/protocol/reply.ts';
import type { CallOptions } from '../../operations/host.ts';
import { systemClock } from '../../processes/clock.ts';
import type { Operation } from '../mcp/offer.ts';
import { ClientSession } from './client-session.ts';

const STARTS_WORK = new Set(['act', 'flow']);

/** One agent that calls without a session. It has its own lease and its own last view. */
export class McpCaller extends ClientSession {
  /** Its last write, if the reply never got out. */
  #unheard?: { call: Operation; reply: Promise<Reply> };
  isSpare = false;

  /** `gone` says that the stream broke before the reply was written, which is also how a client cancels. */
  async call(call: Operation, progress: CallOptions['progress'], gone: AbortSignal): Promise<Reply> {
    const underWay = new AbortController();
    this.calls.add(underWay);
    const reply = this.#inPlaceOf(call).then((made) =>
      this.host.call(this.client, ...made, { progress, signal: underWay.signal }),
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
      this.calls.delete(underWay);
      this.usedAt = systemClock.now();
    }
  }

  /** A write that is sent again after its stream broke collects the first one's outcome, and does not act twice. */
  async #inPlaceOf(call: Operation): Promise<Operation> {
    const unheard = this.#unheard;
    if (!unheard || !STARTS_WORK.has(call[0])) return call;
    this.#unheard = undefined;
    if (!isDeepStrictEqual(unheard.call, call)) return call;
    const { game = '' } = (await unheard.reply).body;
    return this.host.services.seats.find(game)?.seat.jobs.uncollected(this.client) ? ['wait', { game }] : call;
  }
}
