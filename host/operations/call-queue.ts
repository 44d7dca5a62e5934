import { fault } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { countWork, inFairShare } from '../../core/util/fair-share.ts';

const STEPS_TO_BEGIN = 1_000;

/** Begins a flood of calls a few at a time, in their order, and refuses a client that has too many under way. */
export class CallQueue {
  readonly #underWay = new Map<string, number>();

  async run<Value>(clientId: string, signal: AbortSignal | undefined, call: () => Promise<Value>): Promise<Value> {
    const count = this.#underWay.get(clientId) ?? 0;
    if (count >= LIMITS.callsPerClient)
      throw fault('TOO_LARGE', `A client has at most ${LIMITS.callsPerClient} calls under way.`);
    this.#underWay.set(clientId, count + 1);
    const wasWanted = !signal?.aborted;
    try {
      return await inFairShare(() => {
        // Its client may have left meanwhile, and would never give a lease back.
        if (wasWanted && signal?.aborted) throw fault('STOPPED', 'The call was cancelled before it began.');
        countWork(STEPS_TO_BEGIN);
        return call();
      });
    } finally {
      const left = (this.#underWay.get(clientId) ?? 1) - 1;
      if (left > 0) this.#underWay.set(clientId, left);
      else this.#underWay.delete(clientId);
    }
  }
}
