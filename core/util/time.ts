export interface Clock {
  /** Milliseconds that only ever rise, whatever is done to the system's date. For every duration and deadline. */
  now(): number;
  /** Epoch milliseconds, for saying when something happened. */
  date(): number;
  /** Returns the function that cancels the timer. */
  after(ms: number, callback: () => void): () => void;
}

export const LATE = Symbol('late');

/** The promise's value, or LATE once the time is up or the signal aborts. The promise itself goes on. */
export function within<Value>(
  clock: Pick<Clock, 'after'>,
  ms: number,
  promise: Promise<Value>,
  signal?: AbortSignal,
): Promise<Value | typeof LATE> {
  return new Promise((resolve, reject) => {
    const stop = () => {
      cancel();
      signal?.removeEventListener('abort', giveUp);
    };
    const giveUp = () => {
      stop();
      resolve(LATE);
    };
    const cancel = clock.after(Math.max(0, ms), giveUp);
    signal?.addEventListener('abort', giveUp);
    if (signal?.aborted) giveUp();
    void promise.then(resolve, reject).then(stop);
  });
}

/** Runs tasks one after another, in the order given. */
export class Mutex {
  #last: Promise<unknown> = Promise.resolve();

  run<Value>(task: () => Promise<Value>): Promise<Value> {
    const result = this.#last.then(task);
    this.#last = result.catch(() => {});
    return result;
  }
}

export function seconds(ms: number): string {
  return `${ms < 10_000 ? Math.round(ms / 100) / 10 : Math.round(ms / 1000)}s`;
}

/** The promise's value, or LATE once the signal aborts. The promise itself goes on. */
export function unlessAborted<Value>(promise: Promise<Value>, signal: AbortSignal): Promise<Value | typeof LATE> {
  return within({ after: () => () => {} }, Infinity, promise, signal);
}
