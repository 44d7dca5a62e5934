const AT_ONCE = 2;

/**
 * Lets many callers share a slow task, such as a disk's sync. Each gets a run that starts after it asked. Two may
 * overlap, so that a caller who has just missed one does not wait for two whole runs.
 */
export class Grouped {
  readonly #task: () => Promise<void>;
  readonly #gather: () => Promise<unknown>;
  readonly #running: Promise<void>[] = [];
  #next?: Promise<void>;

  /** `gather` is the pause in which further callers can join. */
  constructor(task: () => Promise<void>, gather: () => Promise<unknown>) {
    this.#task = task;
    this.#gather = gather;
  }

  request(): Promise<void> {
    if (!this.#next) (this.#next = this.#run()).catch(() => {});
    return this.#next;
  }

  async #run(): Promise<void> {
    await this.#gather();
    while (this.#running.length >= AT_ONCE) await this.#running[0]?.catch(() => {});
    this.#next = undefined;
    // A system tells of a failed write once, so the run that overlaps a failure fails with it.
    const run = Promise.allSettled([this.#running.at(-1), this.#task()]).then((results) => {
      void this.#running.shift();
      for (const result of results) if (result.status === 'rejected') throw result.reason;
    });
    this.#running.push(run);
    await run;
  }
}
