import { fault } from '../../../core/protocol/errors.ts';
import { within, type Clock } from '../../../core/util/time.ts';

interface Source {
  failures: number;
  failedAt: number;
}

/** A person may mistype this often at no cost. */
const FREE_FAILURES = 3;
const GAP_MS = { first: 250, longest: 5_000, inTotal: 200 };
const FORGOTTEN_MS = 15 * 60_000;
const PATIENCE_MS = 20_000;
const WAITING = { perSource: 16, inTotal: 256 };
export const SOURCES_KEPT = 1_024;

/** Makes `key` the newest entry, and drops the oldest when there are too many. */
function keep<Value>(map: Map<string, Value>, key: string, value: Value): void {
  map.delete(key);
  map.set(key, value);
  const [oldest = ''] = map.keys();
  if (map.size > SOURCES_KEPT) map.delete(oldest);
}

/**
 * Slows the guessing of a password. The wait comes before the check, for a right password too: a guesser who saw
 * that only wrong ones wait would not stay for the answer.
 */
export class Guesses {
  readonly #clock: Clock;
  readonly #failing = new Map<string, Source>();
  /** Sources that have given the right password. Guesses from elsewhere do not hold them up. */
  readonly #proven = new Map<string, true>();
  readonly #waiting: string[] = [];
  #lastFailure = -Infinity;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Runs `isRight` in its turn. Throws BUSY, with the password unread, if that turn is too far off. */
  async check(source: string, isRight: () => boolean, signal?: AbortSignal): Promise<boolean> {
    const giveUpAt = this.#clock.now() + PATIENCE_MS;
    for (let ms = this.#msToWait(source); ms > 0; ms = this.#msToWait(source)) {
      const beside = this.#waiting.filter((other) => other === source).length;
      const isFull = beside >= WAITING.perSource || this.#waiting.length >= WAITING.inTotal;
      if (isFull || signal?.aborted || this.#clock.now() + ms > giveUpAt)
        throw fault('BUSY', 'Too many wrong passwords have come, so this one was not checked. Try again later.');
      this.#waiting.push(source);
      await within(this.#clock, ms, new Promise(() => {}), signal);
      this.#waiting.splice(this.#waiting.indexOf(source), 1);
    }
    if (isRight()) {
      keep(this.#proven, source, true);
      return true;
    }
    this.#lastFailure = this.#clock.now();
    keep(this.#failing, source, { failures: (this.#recent(source)?.failures ?? 0) + 1, failedAt: this.#lastFailure });
    return false;
  }

  #recent(source: string): Source | undefined {
    const known = this.#failing.get(source);
    return known && this.#clock.now() - known.failedAt < FORGOTTEN_MS ? known : undefined;
  }

  #msToWait(source: string): number {
    const { failures = 0, failedAt = -Infinity } = this.#recent(source) ?? {};
    const gap = failures < FREE_FAILURES ? 0 : Math.min(GAP_MS.longest, GAP_MS.first * 2 ** (failures - FREE_FAILURES));
    const inTotal = this.#proven.has(source) ? -Infinity : this.#lastFailure + GAP_MS.inTotal;
    return Math.max(failedAt + gap, inTotal) - this.#clock.now();
  }
}
