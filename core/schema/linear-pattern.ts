import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Engine from 're2js';
import type { Budget } from '../util/budget.ts';

const SPACES = String.raw`\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`;
const RESPELLED = new Map([
  ['.', String.raw`[^\n\r\x{2028}\x{2029}]`],
  ['\\s', `[${SPACES}]`],
  ['\\S', `[^${SPACES}]`],
  ['\\b', '\\b'],
]);
const TOKEN = /\\u[\da-cef][\da-f]{3}|\\.|\[\^?\]|\(\?[^:]|[{,]0\d|./gisu;
const SAME_IN_BOTH = /^(?:\\[dDwWnrtfv^$\\.*+?()[\]{}|/-]|[^\\\p{Cs}])$/u;
const MOST_REPEATS = 1_000;
const PROGRAM_SIZE = 20_000;

let engine: typeof Engine | undefined;

/** A schema's pattern on RE2, whose time is linear in the text. */
export class LinearPattern {
  readonly #source: string;
  /** null: RE2 does not take it. */
  #compiled?: Engine.RE2JS | null;

  constructor(source: string) {
    this.#source = source;
  }

  /** Undefined if RE2 cannot take the pattern, or could need more than the budget has left. */
  test(text: string, budget: Budget): boolean | undefined {
    if (this.#compiled === undefined) {
      const size = sizeBound(this.#source);
      if (size > Math.min(PROGRAM_SIZE, budget.left)) return undefined;
      budget.spend(size / 2);
      this.#compiled = compile(this.#source);
    }
    if (!this.#compiled) return undefined;
    const steps = ((text.length + 1) * this.#compiled.programSize()) / 2;
    if (steps > budget.left / 2) return undefined;
    budget.spend(steps);
    return this.#compiled.matcher(text).find();
  }
}

/** RE2 writes out each counted repeat. */
function sizeBound(source: string): number {
  const counts = [...source.matchAll(/(\d{1,9}),?\}/g)].map(([, count]) => Math.max(1, Number(count)));
  return (
    source.length *
    Math.min(
      MOST_REPEATS,
      counts.reduce((product, count) => product * count, 2),
    )
  );
}

function compile(source: string): Engine.RE2JS | null {
  const respelled = respell(source);
  if (respelled === undefined) return null;
  engine ??= createRequire(join(import.meta.dirname, 'index.js'))('re2js') as typeof Engine;
  try {
    return engine.RE2JS.compile(respelled);
  } catch {
    return null;
  }
}

/** The same pattern in RE2's spelling, or undefined if it has anything that the two might read differently. */
function respell(source: string): string | undefined {
  let inClass = false;
  let respelled = '';
  for (const [token] of source.matchAll(TOKEN)) {
    const inside = token === '\\s' ? SPACES : token === '[' ? '\\[' : undefined;
    const code = token.length === 6 ? `\\x{${token.slice(2)}}` : undefined;
    const spelling =
      (inClass ? inside : RESPELLED.get(token)) ?? code ?? (SAME_IN_BOTH.test(token) ? token : undefined);
    if (spelling === undefined) return undefined;
    respelled += spelling;
    inClass = token === '[' || (inClass && token !== ']');
  }
  return respelled;
}
