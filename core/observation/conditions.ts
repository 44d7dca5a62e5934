import { Environment } from '@marcbachmann/cel-js';
import type { Observation } from '../pack/player.ts';
import { fault, messageOf } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { isObject, type JsonObject } from '../util/json.ts';
import { noSuch } from '../util/suggest.ts';
import { shorten } from '../util/text.ts';
import { timeBoxed } from '../util/time-box.ts';

interface Node {
  op: string;
  args: unknown;
}

export interface Condition {
  source: string;
  /** The `section.key` paths that it reads. */
  paths: string[][];
  /** Throws for a path that is not there, unless `mayAppear` says that it is known to come and go. */
  holds(facts: JsonObject, mayAppear?: (path: string[]) => boolean): boolean;
}

const MACROS = new Set(['exists', 'exists_one', 'all', 'map', 'filter']);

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
  const paths: string[][] = [];
  const guarded = new Set<string>();
  let program: ReturnType<Environment['parse']>;
  try {
    program = (environment ??= createEnvironment()).parse(source);
    collectPaths(program.ast, [], paths, guarded);
  } catch (error) {
    throw bad(firstLine(error));
  }
  const loops = [...MACROS, 'bind'].some((macro) => source.includes(macro));
  return {
    source,
    paths,
    holds(facts, mayAppear) {
      let comesLater = false;
      for (const path of paths) {
        const gap = firstGap(facts, path);
        if (!gap || guarded.has(gap.path.join('.'))) continue;
        if (!mayAppear?.(path)) throw bad(noSuch('path', gap.path.join('.'), gap.siblings));
        comesLater = true;
      }
      let value: unknown;
      try {
        value = loops ? timeBoxed<unknown>(() => program(facts)) : program(facts);
      } catch (error) {
        if (comesLater) return false;
        throw bad(firstLine(error));
      }
      if (typeof value !== 'boolean') throw bad('its value is not true or false');
      return value;
    },
  };
}

function firstGap(facts: JsonObject, path: string[]): { path: string[]; siblings: string[] } | undefined {
  let holder: unknown = facts;
  for (const [depth, key] of path.entries()) {
    if (!isObject(holder) || !Object.hasOwn(holder, key)) {
      const parent = path.slice(0, depth);
      const siblings = Object.keys(isObject(holder) ? holder : {}).map((name) => [...parent, name].join('.'));
      return { path: [...parent, key], siblings };
    }
    holder = holder[key];
  }
  return undefined;
}

function isNode(value: unknown): value is Node {
  return isObject(value) && typeof value.op === 'string';
}

function literalKey(value: unknown): string | undefined {
  return isNode(value) && value.op === 'value' && typeof value.args === 'string' ? value.args : undefined;
}

function pathOf(node: unknown): string[] | undefined {
  if (!isNode(node)) return undefined;
  if (node.op === 'id') return [String(node.args)];
  if (node.op !== '.' && node.op !== '[]') return undefined;
  const [holder, selector] = node.args as [Node, unknown];
  const key = node.op === '.' ? String(selector) : literalKey(selector);
  const parent = pathOf(holder);
  return parent && key !== undefined ? [...parent, key] : undefined;
}

/** CEL lets `false && typo` be false, so paths are checked apart from evaluation. */
function collectPaths(node: unknown, loopNames: string[], paths: string[][], guarded: Set<string>): void {
  const visit = (part: unknown, names = loopNames) => collectPaths(part, names, paths, guarded);
  const fromSection = (path: string[]) => (path[0] === 'view' && path.length > 1 ? path.slice(1) : path);
  if (Array.isArray(node)) return node.forEach((part) => visit(part));
  if (!isNode(node)) return;
  const path = pathOf(node);
  if (path) {
    if (!loopNames.includes(path[0] ?? '')) paths.push(fromSection(path));
    return;
  }
  const args = Array.isArray(node.args) ? (node.args as unknown[]) : [];
  if (node.op === 'call' && args[0] === 'has') {
    const tested = pathOf((args[1] as Node[])[0]);
    if (tested && !loopNames.includes(tested[0] ?? '')) guarded.add(fromSection(tested).join('.'));
  } else if (node.op === 'in') {
    const [key, holder] = [literalKey(args[0]), pathOf(args[1])];
    if (key !== undefined && holder) guarded.add(fromSection([...holder, key]).join('.'));
  } else if (node.op === 'rcall') {
    const [name, receiver, parameters] = args as [string, Node, Node[]];
    if (name === 'matches') throw new Error('matches() is not offered; use contains, startsWith or endsWith');
    if (MACROS.has(name)) {
      visit(receiver);
      return visit(parameters.slice(1), [...loopNames, String(parameters[0]?.args)]);
    }
  }
  visit(node.args);
}
