import type { Budget } from '../util/budget.ts';
import { isObject, own, type JsonObject } from '../util/json.ts';
import { didYouMean } from '../util/suggest.ts';
import { quote, shorten } from '../util/text.ts';
import { ANY, EACH, guardKey, pathText, type Path, type PathStep } from './condition-paths.ts';
import type { SeenPaths, Shape } from './seen-paths.ts';

/** The first two steps of a path name a section and a row. */
const ROW_DEPTH = 2;
const NAMES_OFFERED = 200;

interface Known {
  facts: JsonObject;
  guarded: ReadonlySet<string>;
  seen?: SeenPaths;
  budget: Budget;
}

/** Whether all of a path is there now. Throws if it is not and nothing says that it may come. */
export function isThere(path: Path, { facts, guarded, seen, budget }: Known): boolean {
  let holders: unknown[] = [facts];
  let shapes = seen ? [seen.sections] : [];
  let whole = true;
  for (const [depth, step] of path.entries()) {
    const values: unknown[] = [];
    for (const holder of holders) whole = collect(holder, step, values) && whole;
    const shapesBelow = shapes.flatMap((shape) => below(shape, step));
    // Listing a map's keys is slower than reading a list.
    const areListed = typeof step === 'symbol' && holders.some(isObject);
    budget.spend((holders.length + shapes.length) / 4 + values.length * (areListed ? 2 : 1 / 8));
    if (values.length === 0 && typeof step === 'string') {
      if (guarded.has(guardKey(path.slice(0, depth + 1)))) return false;
      const isBlank = depth >= ROW_DEPTH && holders.every(isEmpty);
      if (!isBlank && shapesBelow.length === 0)
        throw new Error(noSuchPath(path.slice(0, depth), step, holders, shapes));
    }
    holders = values;
    shapes = shapesBelow;
  }
  return whole;
}

/** The value at a path that has no loop in it. */
export function valueAt(path: Path, facts: JsonObject): unknown {
  return path.reduce<unknown>((holder, step) => (typeof step === 'symbol' ? undefined : part(holder, step)), facts);
}

function part(holder: unknown, step: string | number): unknown {
  if (Array.isArray(holder)) return typeof step === 'number' ? holder[step] : undefined;
  return isObject(holder) ? own(holder, String(step)) : undefined;
}

/** Adds what the step leads to, and says whether the holder had it. A number stands for all items: they are alike. */
function collect(holder: unknown, step: PathStep, values: unknown[]): boolean {
  if (typeof holder !== 'object' || holder === null) return false;
  if (typeof step === 'string' || (typeof step === 'number' && !Array.isArray(holder))) {
    const value = part(holder, step);
    return value !== undefined && values.push(value) > 0;
  }
  const all: unknown[] = Array.isArray(holder) ? holder : step === EACH ? Object.keys(holder) : Object.values(holder);
  for (const value of all) values.push(value);
  return step === EACH || (step !== ANY && step < all.length);
}

function below({ fields, items }: Shape, step: PathStep): Shape[] {
  if (step === ANY) return [...(fields?.values() ?? []), ...(items ? [items] : [])];
  const found =
    step === EACH ? items : typeof step === 'number' ? (items ?? fields?.get(`${step}`)) : fields?.get(step);
  return found ? [found] : [];
}

function isEmpty(value: unknown): boolean {
  return value === null || (isObject(value) && Object.keys(value).length === 0);
}

function noSuchPath(parent: Path, key: string, holders: unknown[], shapes: Shape[]): string {
  const names = new Set<string>();
  const offer = (more: Iterable<string>) => {
    for (const name of more) if (names.size < NAMES_OFFERED) names.add(name);
  };
  for (const holder of holders) if (isObject(holder) && names.size < NAMES_OFFERED) offer(Object.keys(holder));
  for (const { fields } of shapes) offer(fields?.keys() ?? []);
  const textOf = (name: string) => pathText([...parent, name]);
  const missing = `There is no path ${quote(shorten(textOf(key), 120))}.`;
  const where = parent.length > 0 ? shorten(pathText(parent), 120) : 'The state';
  if (names.size === 0) return `${missing} ${where} ${withoutFields(holders.find((holder) => holder !== null))}.`;
  const close = didYouMean(key, [...names], textOf);
  return `${missing}${close} ${where} has: ${shorten([...names].join(', '), 600)}.`;
}

function withoutFields(value: unknown): string {
  if (Array.isArray(value)) return 'is a list: use [0], size() or exists()';
  return value === undefined || isObject(value) ? 'is empty' : `is a ${typeof value}, which has no fields`;
}
