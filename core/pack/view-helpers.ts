import { textOf } from './declared.ts';
import type { Row, Section } from './view.ts';

type Cell = string | number | boolean | Omit<Row, 'key'> | undefined;

/** Nothing checks a pack's types, and a list or another object would make a row that nobody is shown. */
const isPlainValue = (cell: object | null) =>
  cell !== null && !('text' in cell || 'data' in cell) && Object.keys(cell).length > 0;

/** A section from `{key: value}`. A number or boolean is its own `data`; undefined leaves the row out. */
export function section(cells: Record<string, Cell>, summary?: string): Section {
  const rows: Row[] = [];
  for (const [key, cell] of Object.entries(cells)) {
    if (cell === undefined) continue;
    if (typeof cell === 'object')
      rows.push(isPlainValue(cell) ? { key, text: textOf(cell), data: cell } : { key, ...cell });
    else rows.push(typeof cell === 'string' ? { key, text: cell } : { key, text: String(cell), data: cell });
  }
  return summary === undefined ? { rows } : { rows, summary };
}

/** Selectors for things that may share a name: `STRIKE`, `STRIKE#2`. Things with one `identity` share a selector. */
export function distinctKeys<Thing>(
  things: readonly Thing[],
  name: (thing: Thing) => string,
  identity: (thing: Thing, index: number) => string | number = (_, index) => index,
): string[] {
  const copiesByName = new Map<string, Map<string | number, number>>();
  return things.map((thing, index) => {
    const base = name(thing);
    const copies = copiesByName.get(base) ?? new Map<string | number, number>();
    copiesByName.set(base, copies);
    const id = identity(thing, index);
    const copy = copies.get(id) ?? copies.size + 1;
    copies.set(id, copy);
    return copy === 1 ? base : `${base}#${copy}`;
  });
}
