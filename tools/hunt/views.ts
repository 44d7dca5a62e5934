import { createHash } from 'node:crypto';
import type { Observation } from '../../core/pack/player.ts';
import { canonical } from '../../core/util/json.ts';

export interface Leaf {
  path: (string | number)[];
  value: unknown;
}

/** A view as the search tells it from others. */
export interface Sketch {
  /** By path. */
  leaves: Map<string, Leaf>;
  /** By path, the value with large numbers rounded. */
  traits: Map<string, string>;
  exact: string;
  /** Equal for views that differ only a little in their large numbers. */
  rough: string;
  /** Equal for views that have the same rows, whatever those hold. */
  screen: string;
}

/** These change with any input, whatever the game makes of it. */
const BOOKKEEPING = /^(frames?|ticks?|held)$/;
const EXACT_UP_TO = 32;
const STEPS_PER_DOUBLING = 8;
const MOST_LEAVES = 5_000;

export const hashOf = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 16);

function rounded(number: number): string {
  const size = Math.abs(number);
  if (size <= EXACT_UP_TO) return String(Math.floor(number));
  return `~${Math.sign(number) * Math.round(Math.log2(size) * STEPS_PER_DOUBLING)}`;
}

function traitOf(value: unknown): string {
  return typeof value === 'number' ? rounded(value) : String(value).replace(/\d+(\.\d+)?/g, (n) => rounded(Number(n)));
}

export function sketchOf({ status, view, legal }: Observation): Sketch {
  const leaves = new Map<string, Leaf>();
  const rows: string[] = [];
  const visit = (value: unknown, path: Leaf['path']) => {
    if (path.length === 2 && BOOKKEEPING.test(String(path[1]))) return;
    if (path.length === 2) rows.push(path.join('.'));
    if (typeof value === 'object' && value !== null)
      for (const [key, part] of Array.isArray(value) ? value.entries() : Object.entries(value))
        visit(part, [...path, key]);
    else leaves.set(path.join('.'), { path, value });
  };
  visit(view, []);
  const offers = legal.filter(({ args }) => Object.keys(args).length > 0).map(canonical);
  const traits = new Map([...leaves].slice(0, MOST_LEAVES).map(([name, { value }]) => [name, traitOf(value)]));
  return {
    leaves,
    traits,
    exact: hashOf(JSON.stringify([status, offers, [...leaves].map(([name, { value }]) => [name, value])])),
    rough: hashOf(JSON.stringify([status, offers, [...traits]])),
    screen: hashOf(rows.toSorted().join()),
  };
}
