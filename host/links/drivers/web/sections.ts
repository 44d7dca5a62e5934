import { distinctKeys } from '../../../../core/pack/view-helpers.ts';
import type { Row, Section } from '../../../../core/pack/view.ts';
import type { WebSight } from '../../../../core/pack/web.ts';
import { shorten } from '../../../../core/util/text.ts';
import { MOST_GRIDS, type Grid, type Point, type Scenery, type Thing } from './shapes.ts';

/** Turns what the page shows into rows, and into the places that have names. */

export interface Target extends Point {
  key: string;
  label?: string;
}

export interface Described extends Pick<WebSight, 'sections' | 'targets'> {
  /** Controls first, so that they win a name that a text has too. */
  places: Target[];
  cuts: string[];
}

const MOST = { things: 300, objects: 4_800, textChars: 4_000, listed: 12, columns: 80, rows: 60 };
/** So many objects of one name are terrain. */
const CROWD = 16;
/** Most rows of such a board change with each move, so it is shorter whole, on one line. */
const SMALL_BOARD = 25;
const COUNTER_PX = 10;

const at = ({ x, y }: Point) => `${Math.round(x)},${Math.round(y)}`;
const pointOf = ({ x, y }: Point) => ({ x: Math.round(x), y: Math.round(y) });

/** A name that a condition can spell. */
function identifier({ name }: Pick<Thing, 'name'>): string {
  return String(name)
    .slice(0, 32)
    .replace(/[^\p{L}\d]+/gu, '_')
    .replace(/^_|_$|_container$/g, '')
    .replace(/^(?=\d|$)/, '_');
}

function keyed<Each extends Thing>(
  things: Each[],
  name: (thing: Each) => string = identifier,
): (Each & { key: string })[] {
  const some = things.slice(0, MOST.things);
  const keys = distinctKeys(some, name);
  return some.map((thing, index) => ({ ...thing, key: keys[index] as string }));
}

/** The number of a text such as `Score: 12`, if its key says all the rest. */
function countIn({ key, text = '' }: Thing & { key: string }): string | undefined {
  const [, before, number, after] = /^(?:(\p{L}{2,}):?\s*)?(-?\d[\d,.]*)(?:\s+(\p{L}{2,}))?$/u.exec(text) ?? [];
  return [before, after].filter(Boolean).join().toLowerCase() === key.toLowerCase() ? number : undefined;
}

/** A counter often changes and seldom moves, but its centre shifts with the widths of its digits. */
function placeRow({ key, x, y }: Thing & { key: string }): Row {
  return { key, text: `@${at({ x: Math.round(x / COUNTER_PX) * COUNTER_PX, y })}` };
}

function textRow(thing: Thing & { key: string }): Row {
  const text = shorten(thing.text ?? '', MOST.textChars);
  const numbers = text.match(/-?\d+(,\d{3})*(\.\d+)?/g) ?? [];
  const number = numbers.length === 1 ? Number(numbers[0].replaceAll(',', '')) : undefined;
  return { key: thing.key, text: countIn(thing) ?? `${text} @${at(thing)}`, data: { text, number, ...pointOf(thing) } };
}

function gridSection({ xs, ys, cells, blank }: Grid): Section {
  const spelt = (cell: string) => (cell === '' ? '.' : /^\.$|\s/.test(cell) ? JSON.stringify(cell) : cell);
  const [first, last] = [0, -1].map((end) => at({ x: xs.at(end) ?? 0, y: ys.at(end) ?? 0 }));
  const isSmall =
    !blank &&
    xs.length * ys.length <= SMALL_BOARD &&
    cells.flat().every((cell) => /^\d*$/.test(cell)) &&
    cells.flat().some(Boolean);
  const line = cells
    .map((row) =>
      row
        .map((cell) => cell || '_')
        .join(' ')
        .replace(/ ?_ ?/g, '_'),
    )
    .join('/');
  const legend = isSmall ? '; / ends a row, and each _ is one empty cell' : '';
  return {
    rows: [
      {
        key: 'size',
        text: `${ys.length} rows, ${xs.length} columns, @${first} to ${last}${legend}`,
        data: { rows: ys.length, columns: xs.length },
      },
      ...(blank ? [{ key: 'blank', text: `. is ${blank}`, data: blank }] : []),
      ...(isSmall ? [{ key: 'rows', text: line }] : []),
      ...cells.map((row, index) => ({
        key: String(index + 1),
        text: isSmall ? undefined : row.map(spelt).join(' '),
        data: row,
      })),
    ],
  };
}

function spacing(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return Math.min(
    ...sorted
      .slice(1)
      .map((value, index) => value - (sorted[index] as number))
      .filter((gap) => gap > 2),
  );
}

/** Crowds that lie on one lattice, as a map with a sign for each. The other objects are put on it too. */
function mapOf(crowds: Thing[][]): { section: Section; cellOf(point: Point): string } | undefined {
  const all = crowds.flat();
  const [xs, ys] = [all.map(({ x }) => x), all.map(({ y }) => y)];
  const [left, top, across, down] = [Math.min(...xs), Math.min(...ys), spacing(xs), spacing(ys)];
  const cell = ({ x, y }: Point) => [Math.round((y - top) / down), Math.round((x - left) / across)] as const;
  const [lastRow, lastColumn] = cell({ x: Math.max(...xs), y: Math.max(...ys) });
  if (!(lastRow > 0 && lastRow < MOST.rows && lastColumn > 0 && lastColumn < MOST.columns)) return undefined;
  const lines = Array.from({ length: lastRow + 1 }, () => Array.from({ length: lastColumn + 1 }, () => '_'));
  const signs = new Map<string, string>();
  for (const crowd of crowds) {
    const name = identifier(crowd[0] as Thing);
    const wanted = `${/wall|solid|block|brick/i.test(name) ? '#' : ''}${name.toLowerCase().replace(/[^a-z]/g, '')}ABCDEFGHIJKLMNOPQRSTUVWXYZ`;
    const sign = Array.from(wanted).find((each) => !signs.has(each)) ?? '?';
    signs.set(sign, name);
    for (const [row, column] of crowd.map(cell)) (lines[row] as string[])[column] = sign;
  }
  const legend = [...signs].map(([sign, name]) => `${sign} ${name}`).join(', ');
  const rows = [
    {
      key: 'legend',
      text: `${legend}; row 1, column 1 is @${at({ x: left, y: top })}, and a cell is ${at({ x: across, y: down })}`,
    },
    ...lines.map((line, index) => ({ key: String(index + 1), text: line.join('') })),
  ];
  return { section: { rows }, cellOf: (point) => ` r${cell(point)[0] + 1}c${cell(point)[1] + 1}` };
}

function groupsOf(objects: Thing[]): Map<string, Thing[]> {
  const groups = new Map<string, Thing[]>();
  for (const object of objects.slice(0, MOST.objects)) {
    const key = identifier(object);
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(object);
  }
  return groups;
}

function objectSections(groups: Map<string, Thing[]>): Record<string, Section> {
  const crowds = [...groups.values()].filter(({ length }) => length >= CROWD);
  const map = crowds.length > 0 ? mapOf(crowds) : undefined;
  const rows = [...groups].slice(0, MOST.things).map(([key, group]): Row => {
    const places = group
      .slice(0, MOST.listed)
      .map((each) => `@${at(each)}${map?.cellOf(each) ?? ''}`)
      .join(' ');
    const rest = group.length > MOST.listed ? ` and ${group.length - MOST.listed} more` : '';
    return {
      key,
      text: map && group.length >= CROWD ? `${group.length} on the map` : places + rest,
      data: group.map(pointOf),
    };
  });
  return { objects: { rows }, ...(map && { map: map.section }) };
}

export function describe({ texts, controls, grids, objects, canvases, cuts }: Scenery): Described {
  const groups = groupsOf(objects);
  const excess = {
    texts: texts.length - MOST.things,
    controls: controls.length - MOST.things,
    canvases: canvases.length - MOST.things,
    grids: grids.length - MOST_GRIDS,
    objects: objects.length - MOST.objects,
    'kinds of object': groups.size - MOST.things,
  };
  // A class that many share says less than what is written on each.
  const isShared = ({ name }: Thing) =>
    /^(button|a|div|span|input|text)$/.test(name) || controls.filter((other) => other.name === name).length > 1;
  const named = keyed(controls, (control) =>
    identifier(control.text && isShared(control) && !control.takes ? { name: control.text.toLowerCase() } : control),
  );
  const written = keyed(texts);
  const surfaces = keyed(canvases);
  const boards = grids
    .slice(0, MOST_GRIDS)
    .map((grid, index) => ({ grid, name: index === 0 ? 'grid' : `grid${index + 1}` }));
  const cells = boards.flatMap(({ grid, name }, index) =>
    grid.ys.flatMap((y, row) =>
      grid.xs.map((x, column) => ({ key: `${index === 0 ? '' : `${name}.`}r${row + 1}c${column + 1}`, x, y })),
    ),
  );
  const controlRows = named.map(({ key, text = '', notes, takes, ...place }): Row => {
    const kind = takes === 'text' ? ['takes text'] : takes ? [`one of ${takes.join('|')}`] : [];
    const said = [...kind, ...notes].join(', ');
    const words = [shorten(text, MOST.textChars), said && `(${shorten(said, MOST.textChars)})`, `@${at(place)}`];
    return { key, text: words.filter(Boolean).join(' '), data: { text, notes, ...pointOf(place) } };
  });
  const sections = {
    text: { rows: written.map(textRow) },
    places: { rows: written.filter(countIn).map(placeRow) },
    ...Object.fromEntries(boards.map(({ grid, name }) => [name, gridSection(grid)])),
    ...objectSections(groups),
    controls: { rows: controlRows },
    canvases: {
      rows: surfaces.map(({ key, width, height, ...place }) => ({
        key,
        text: `${Math.round(width)}x${Math.round(height)} @${at(place)}`,
        data: { width, height, ...pointOf(place) },
      })),
    },
  };
  return {
    sections: Object.fromEntries(Object.entries(sections).filter(([, { rows }]) => rows.length > 0)),
    targets: [
      ...named.filter(({ notes }) => !notes.includes('disabled')).map(({ key, takes }) => ({ key, takes })),
      ...cells.map(({ key }) => ({ key, isCell: true })),
      ...surfaces.map(({ key }) => ({ key })),
    ],
    places: [...named, ...cells, ...surfaces, ...written, ...keyed(objects)].map((thing) => ({
      key: thing.key,
      label: (thing as Partial<Thing>).text,
      ...pointOf(thing),
    })),
    cuts: [...cuts, ...Object.entries(excess).flatMap(([what, count]) => (count > 0 ? `${count} more ${what}` : []))],
  };
}
