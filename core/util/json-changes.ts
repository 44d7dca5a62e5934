import { isObject, type JsonObject } from './json.ts';

/** `[value]` replaces a part. An object has the changes of some of a part's fields or members, and a list's `length`. */
export type Changes = [unknown] | { [key: string]: Changes };

/** For speed, a list with more changed members than this, and than half of them, is replaced whole. */
const FEW_MEMBERS = 16;

const isContainer = (value: unknown): value is JsonObject => typeof value === 'object' && value !== null;
const isLeftOut = (value: unknown) => value === undefined || typeof value === 'function' || typeof value === 'symbol';

/** Changes that are stored should be small, and those that are only passed on should be quick to find. */
type Aim = 'small' | 'quick';

/** What turns `before` into `after` as JSON has it. Undefined if nothing differs. */
export function changesBetween(before: unknown, after: unknown, aim: Aim = 'quick'): Changes | undefined {
  if (before === after) return undefined;
  if (!isContainer(before) || !isContainer(after) || typeof after.toJSON === 'function') return [after];
  if (Array.isArray(before)) return Array.isArray(after) ? listChanges(before, after, aim) : [after];
  return Array.isArray(after) ? [after] : objectChanges(before, after, aim);
}

export function isSameJson(one: unknown, other: unknown): boolean {
  return changesBetween(one, other) === undefined;
}

function listChanges(before: unknown[], after: unknown[], aim: Aim): Changes | undefined {
  let changed: Record<string, Changes> | undefined;
  let room = aim === 'small' ? Infinity : Math.max(FEW_MEMBERS, after.length / 2);
  for (let at = 0; at < after.length; at++) {
    const changes = changesBetween(before[at], after[at] ?? null, aim);
    if (!changes) continue;
    if (--room < 0) return [after];
    (changed ??= {})[at] = changes;
  }
  if (before.length !== after.length) (changed ??= {}).length = [after.length];
  return changed;
}

/** An object whose keys differ is replaced whole, so that their order is kept. */
function objectChanges(before: JsonObject, after: JsonObject, aim: Aim): Changes | undefined {
  const earlier = Object.keys(before);
  let changed: [string, Changes][] | undefined;
  let at = 0;
  for (const key of Object.keys(after)) {
    const value = after[key];
    if (isLeftOut(value)) continue;
    if (key !== earlier[at]) at = nextField(before, earlier, at);
    if (key !== earlier[at++] || before[key] === undefined) return [after];
    const changes = changesBetween(before[key], value, aim);
    if (changes) (changed ??= []).push([key, changes]);
  }
  return nextField(before, earlier, at) === earlier.length ? changed && Object.fromEntries(changed) : [after];
}

function nextField(object: JsonObject, keys: string[], from: number): number {
  let at = from;
  while (at < keys.length && object[keys[at] as string] === undefined) at++;
  return at;
}

/** A new value, which shares every unchanged part with `before`. Throws if the changes do not fit. */
export function withChanges(before: unknown, changes: unknown): unknown {
  if (Array.isArray(changes) && changes.length === 1) return changes[0];
  const misfit = () => new Error('its changes do not fit the value before it');
  if (!isObject(changes) || !isContainer(before)) throw misfit();
  if (!Array.isArray(before)) {
    const after = { ...before };
    for (const key of Object.keys(changes)) {
      if (!Object.hasOwn(after, key)) throw misfit();
      after[key] = withChanges(before[key], changes[key]);
    }
    return after;
  }
  const length = Object.hasOwn(changes, 'length') ? withChanges(before.length, changes.length) : before.length;
  const after: unknown[] = before.slice(0, Number(length));
  for (const key of Object.keys(changes)) {
    if (key === 'length') continue;
    const at = Number(key);
    if (!Number.isInteger(at) || at < 0 || at > after.length) throw misfit();
    after[at] = withChanges(before[at], changes[key]);
  }
  if (after.length !== length) throw misfit();
  return after;
}
