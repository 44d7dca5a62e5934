import { hasFailed, type Fixture, type Line } from './run.ts';

/** For a whole run. Decisions and tokens count from its first match, and seconds from this command's start. */
export interface Budget {
  decisions?: number;
  tokens?: number;
  seconds?: number;
}

const FAILURES_IN_A_ROW = 5;

/** Hands out the matches that are left, and takes each one's result once. */
export class Schedule {
  readonly #unplayed: Iterator<Fixture, undefined>;
  readonly #budget: Budget;
  readonly #keep: (fixture: Fixture, lines: Line[]) => void;
  readonly #spent = { decisions: 0, tokens: 0 };
  readonly #halt = new AbortController();
  /** Matches under way are given up, to be played again by the next command. */
  readonly halted = this.#halt.signal;
  readonly underWay = new Map<string, Fixture>();
  /** Why no further match is handed out. */
  whyStopped?: string;
  #failures = 0;

  constructor(unplayed: Fixture[], played: Line[], budget: Budget, keep: (fixture: Fixture, lines: Line[]) => void) {
    this.#unplayed = unplayed.values();
    this.#budget = budget;
    this.#keep = keep;
    this.#spend(played);
  }

  next(): Fixture | undefined {
    const fixture = this.whyStopped ? undefined : this.#unplayed.next().value;
    if (fixture) this.underWay.set(fixture.key, fixture);
    return fixture;
  }

  record(fixture: Fixture, lines: Line[]): void {
    if (this.halted.aborted || !this.underWay.delete(fixture.key)) return;
    this.#keep(fixture, lines);
    this.#spend(lines);
    this.#failures = hasFailed(lines) ? this.#failures + 1 : 0;
    if (this.#failures >= FAILURES_IN_A_ROW) this.whyStopped ??= `${FAILURES_IN_A_ROW} matches in a row failed`;
  }

  halt(why: string): void {
    this.whyStopped ??= why;
    this.#halt.abort();
  }

  #spend(lines: Line[]): void {
    for (const figure of ['decisions', 'tokens'] as const) {
      for (const line of lines) this.#spent[figure] += line[figure];
      if (this.#spent[figure] >= (this.#budget[figure] ?? Infinity)) this.whyStopped ??= `it reached --run-${figure}`;
    }
  }
}
