import { literally } from '../../core/flows/placeholders.ts';
import { compileCondition, factsOf, type Condition } from '../../core/observation/conditions.ts';
import type { Observation } from '../../core/pack/player.ts';
import { messageOf } from '../../core/protocol/errors.ts';
import type { Symptom } from './symptoms.ts';

/** A condition for every view at rest. It says nothing of a view that lacks what it reads, such as a menu. */
export class Invariant {
  readonly source: string;
  /** How many views it could be applied to. */
  checked = 0;
  /** Why it could not be applied to a view. */
  trouble = 'No view at rest had what it reads.';
  readonly #condition: Condition;
  readonly #opposite: Condition;
  #heldInThisMatch = false;

  constructor(source: string) {
    this.source = source;
    this.#condition = compileCondition(source);
    this.#opposite = compileCondition(`!(${source}\n)`);
  }

  beginMatch(): void {
    this.#heldInThisMatch = false;
  }

  brokenIn(seen: Observation): Symptom[] {
    const facts = factsOf(seen);
    try {
      const holds = this.#condition.holds(facts);
      // Neither holds while a part is still to come.
      if (!holds && !this.#opposite.holds(facts)) return [];
      this.checked++;
      this.#heldInThisMatch = true;
      if (holds) return [];
    } catch (error) {
      this.trouble = messageOf(error);
      // What is left is a value that has lost its type, as when a number becomes NaN.
      if (!this.#heldInThisMatch || this.trouble.includes('There is no path')) return [];
    }
    const message = `An invariant broke. ${this.#condition.disappointment(facts)}`;
    return [{ kind: 'invariant', key: this.source, message, check: { assert: literally(this.source) } }];
  }
}
