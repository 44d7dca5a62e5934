import { isObject } from '../util/json.ts';
import { textOf } from './declared.ts';
import type { Section } from './view.ts';

/**
 * The fields that a pack reads; others pass untouched. `[shape]` is a list, and `{'*': shape}` a record. A name that
 * ends in `?` may be null or absent. One that ends in `!` is vital: the list's member or optional part that holds it
 * cannot be used without it.
 */
export type Shape = 'string' | 'number' | 'boolean' | 'any' | readonly [Shape] | { readonly [field: string]: Shape };

export interface Oddity {
  /** Such as `hand[2].cost`. */
  path: string;
  /** What is wrong, for a model to read. */
  text: string;
  /** The path leads to a thing that the mended value lacks, because it could not be used. */
  setAside?: boolean;
}

/** Stands for a text or a number that the game did not give. It shows as itself, and is neither more nor less than any number. */
export const UNKNOWN = '?';

const SHOWN_CHARS = 300;
const ROWS_SHOWN = 8;
const UNUSABLE = Symbol('unusable');

/**
 * A copy of what the game sent, in which every field of `shape` can be read, and a list of what was wrong. A bad text
 * or number becomes `UNKNOWN`, a bad boolean or optional field is left out, and a bad list is empty. `value` is
 * undefined if a vital field is bad outside any list or optional part.
 */
export function mend<Value>(sent: unknown, shape: Shape): { value: Value | undefined; odd: Oddity[] } {
  const odd: Oddity[] = [];
  const value = mended(sent, shape, '', odd);
  return { value: value === UNUSABLE ? undefined : (value as Value), odd };
}

/** Shows what `mend` found. Undefined if all was well. */
export function oddSection(odd: readonly Oddity[] = []): Section | undefined {
  if (odd.length === 0) return undefined;
  const rows = [...new Map(odd.map(({ path, text }) => [path, { key: path || 'state', text }])).values()];
  return rows.length > ROWS_SHOWN ? { rows, summary: `${rows.length} fields are missing or odd` } : { rows };
}

function isList(shape: Shape): shape is readonly [Shape] {
  return Array.isArray(shape);
}

function fits(value: unknown, shape: Shape): boolean {
  if (typeof shape === 'string') return shape === 'any' ? value != null : typeof value === shape;
  return isList(shape) ? Array.isArray(value) : isObject(value);
}

function complaint(path: string, value: unknown): Oddity {
  return {
    path,
    text: value == null ? 'missing' : `unreadable: ${textOf([value], SHOWN_CHARS).replace(/^\[|\]$/g, '')}`,
  };
}

function mended(value: unknown, shape: Shape, path: string, odd: Oddity[]): unknown {
  if (!fits(value, shape)) {
    odd.push(complaint(path, value));
    if (typeof shape === 'string') return shape === 'string' || shape === 'number' ? UNKNOWN : undefined;
    // The one complaint covers all that is missing inside.
    return mended(isList(shape) ? [] : {}, shape, path, []);
  }
  if (typeof shape === 'string') return value;
  if (!isList(shape)) return mendedFields(value as Record<string, unknown>, shape, path, odd);
  const members = (value as unknown[]).map((member, at) => mendedPart(member, shape[0], `${path}[${at}]`, odd));
  return members.filter((member) => member !== UNUSABLE);
}

/** A part that the whole can do without. */
function mendedPart(value: unknown, shape: Shape, path: string, odd: Oddity[]): unknown {
  const found = odd.length;
  const part = typeof shape === 'string' || fits(value, shape) ? mended(value, shape, path, odd) : UNUSABLE;
  if (part !== UNUSABLE) return part;
  const fields = odd.splice(found).map((oddity) => oddity.path.slice(path.length + 1));
  const cause = fields.length > 0 ? ` without ${fields.join(', ')}` : '';
  odd.push({ path, text: `unusable${cause}: ${textOf(value ?? null, SHOWN_CHARS)}`, setAside: true });
  return UNUSABLE;
}

function mendedFields(
  sent: Record<string, unknown>,
  shape: Readonly<Record<string, Shape>>,
  path: string,
  odd: Oddity[],
): unknown {
  const copy = { ...sent };
  const each = shape['*'];
  const fields = each ? Object.keys(sent).map((name) => [`${name}?`, each] as const) : Object.entries(shape);
  let isUsable = true;
  for (const [field, inner] of fields) {
    const mark = field.at(-1);
    const name = mark === '?' || mark === '!' ? field.slice(0, -1) : field;
    const value = sent[name];
    if (mark === '?' && value == null) {
      delete copy[name];
      continue;
    }
    const at = path ? `${path}.${name}` : name;
    const part = mark === '?' ? mendedPart(value, inner, at, odd) : mended(value, inner, at, odd);
    const isLost = part === UNUSABLE || (name !== field && !fits(value, inner));
    if (isLost && mark !== '?') isUsable = false;
    if (isLost || part === undefined) delete copy[name];
    else copy[name] = part;
  }
  return isUsable ? copy : UNUSABLE;
}
