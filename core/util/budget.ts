import { countWork } from './fair-share.ts';

export class OverBudget extends Error {}

/** Bounds work whose amount a stranger decides. A step is about what it takes to read one field. */
export class Budget {
  readonly #steps: number;
  left: number;

  constructor(steps: number) {
    this.left = this.#steps = steps;
  }

  spend(steps: number): void {
    countWork(Math.min(steps, this.#steps));
    if ((this.left -= steps) < 0) throw new OverBudget(`it takes more than ${this.#steps} steps to check`);
  }

  /** Pays for reading all of a value, also one that holds the same part many times. */
  spendOn(value: unknown): void {
    if (typeof value === 'string' || value instanceof Uint8Array) return this.spend(1 + value.length / 32);
    this.spend(1);
    if (typeof value === 'object' && value !== null) for (const part of Object.values(value)) this.spendOn(part);
  }
}
