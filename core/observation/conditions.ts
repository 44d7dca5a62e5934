import { Environment } from '@marcbachmann/cel-js';
import type { Observation } from '../pack/player.ts';
import { fault, messageOf } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { JsonObject } from '../util/json.ts';
import { shorten } from '../util/text.ts';
import { timeBoxed } from '../util/time-box.ts';
import { ConditionPaths, pathText } from './condition-paths.ts';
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

let environment: Environment | undefined;

function createEnvironment(): Environment {
  const created = new Environment({ unlistedVariablesAreDyn: true, homogeneousAggregateLiterals: false });
  const arithmetic: Record<string, (a: number, b: number) => number> = {
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '/': (a, b) => a / b,
    '%': (a, b) => a % b,
  };
  // JSON numbers are doubles and literals are ints, which CEL does not mix by itself.
  for (const [operator, apply] of Object.entries(arithmetic)) {
    const mixed = (a: number | bigint, b: number | bigint) => apply(Number(a), Number(b));
    created.registerOperator(`double ${operator} int: double`, mixed);
    created.registerOperator(`int ${operator} double: double`, mixed);
  }
  return created;
}

/** The variables of a condition: each section, and `view`, `status`, `over`, `legal` (names) and `events`. */
export function factsOf({ view, status, over, legal, events = [] }: Observation): JsonObject {
  return { ...view, view, status, over, events, legal: [...new Set(legal.map(({ action }) => action))] };
}

export function compileCondition(source: string): Condition {
  const bad = (why: string) => fault('BAD_CONDITION', `${JSON.stringify(shorten(source, 200))}: ${why}`);
  const firstLine = (error: unknown) => messageOf(error).split('\n')[0] ?? '';
  if (source.length > LIMITS.conditionChars) throw bad(`longer than ${LIMITS.conditionChars} characters`);
  let program: ReturnType<Environment['parse']>;
  let paths: ConditionPaths;
  try {
    program = (environment ??= createEnvironment()).parse(source);
    paths = new ConditionPaths(program.ast);
  } catch (error) {
    throw bad(firstLine(error));
  }
  const { read, guarded } = paths;
  const loops = /exists|all|map|filter|bind/.test(source);
  return {
    source,
    holds(facts, seen) {
      let comesLater = false;
      let value: unknown;
      try {
        comesLater = read.filter((path) => !isThere(path, { facts, guarded, seen })).length > 0;
        value = loops ? timeBoxed<unknown>(() => program(facts)) : program(facts);
      } catch (error) {
        if (comesLater) return false;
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
