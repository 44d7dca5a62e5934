const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Inside a runner: the hooks that wait in `ctx.until`. They look again when something has happened, and never poll. */
export class Waits {
  readonly #lookers = new Set<() => void>();

  async until<Value>(look: () => Value, ms: number): Promise<NonNullable<Value> | undefined> {
    let wake = () => {};
    let isLate = false;
    const looker = () => wake();
    const timer = setTimeout(
      () => {
        isLate = true;
        wake();
      },
      Math.min(ms, LONGEST_TIMER_MS),
    );
    this.#lookers.add(looker);
    try {
      for (;;) {
        const woken = new Promise<void>((resolve) => (wake = resolve));
        const seen = look();
        if (seen || isLate) return seen || undefined;
        await woken;
      }
    } finally {
      clearTimeout(timer);
      this.#lookers.delete(looker);
    }
  }

  lookAgain(): void {
    for (const looker of this.#lookers) looker();
  }
}
