import type { Observation } from '../pack/player.ts';
import { fault, messageOf } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { Budget, OverBudget } from '../util/budget.ts';
import { countWork } from '../util/fair-share.ts';
import type { JsonObject } from '../util/json.ts';
import { shorten } from '../util/text.ts';
import { ConditionPaths, pathText } from './condition-paths.ts';
import { parseProgram, type Program } from './metered-cel.ts';
import { isThere, valueAt } from './path-check.ts';
import type { SeenPaths } from './seen-paths.ts';

export interface Condition {
  source: string;
  /** Throws for a path that is not there, unless it may yet come: it was `seen`, or what holds it is null or empty. */
  holds(facts: JsonObject, seen?: SeenPaths): boolean;
  /** What to say when it does not hold: the values that it read. */
  disappointment(facts: JsonObject): string;
}

const READINGS_TOLD = 12;

/** The variables of a condition: each section, and `view`, `status`, `over`, `legal` (names) and `events`. */
export function factsOf({ view, status, over, legal, events = [] }: Observation): JsonObject {
  return { ...view, view, status, over, events, legal: [...new Set(legal.map(({ action }) => action))] };
}

/** A pasted space or quote looks like the plain one, and the parser quotes only half of a surrogate pair. */
function withCodePoint(message: string, source: string): string {
  return message.replace(/(?<=Unexpected character: )[^ -~]$/, (unit) => {
    const point = source.codePointAt(source.indexOf(unit)) ?? 0;
    return `${String.fromCodePoint(point)} (U+${point.toString(16).toUpperCase().padStart(4, '0')})`;
  });
}

export function compileCondition(source: string): Condition {
  const bad = (why: string) => fault('BAD_CONDITION', `${JSON.stringify(shorten(source, 200))}: ${why}`);
  const firstLine = (error: unknown) => shorten(messageOf(error).split('\n', 1)[0] ?? '', 1_000);
  if (source.length > LIMITS.conditionChars) throw bad(`longer than ${LIMITS.conditionChars} characters`);
  countWork(source.length * 4);
  let program: Program;
  let paths: ConditionPaths;
  try {
    program = parseProgram(source);
    paths = new ConditionPaths(program.ast);
  } catch (error) {
    throw bad(withCodePoint(firstLine(error), source));
  }
  const { read, guarded } = paths;
  return {
    source,
    holds(facts, seen) {
      const budget = new Budget(LIMITS.conditionSteps);
      let comesLater = false;
      let value: unknown;
      try {
        comesLater = read.filter((path) => !isThere(path, { facts, guarded, seen, budget })).length > 0;
        value = program.run(facts, budget);
      } catch (error) {
        if (comesLater && !(error instanceof OverBudget)) return false;
        throw bad(firstLine(error));
      }
      if (typeof value !== 'boolean') throw bad('its value is not true or false');
      return value;
    },
    disappointment(facts) {
      const readings = read
        .filter((path) => path.every((step) => typeof step !== 'symbol'))
        .slice(0, READINGS_TOLD)
        .map((path) => `${pathText(path)} is ${shorten(JSON.stringify(valueAt(path, facts)) ?? 'absent', 80)}`);
      return `Expected ${shorten(source, 200)}, but ${readings.join(', ') || 'it is false'}.`;
    },
  };
}
