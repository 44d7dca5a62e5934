import type { Legal, Row, View } from '../pack/view.ts';
import { isSameJson } from '../util/json-changes.ts';
import { oncePer } from '../util/once-per.ts';
import { haveSameKeys } from './fresh-rows.ts';

/**
 * What changed between two views, as a history stores it. A view is taken apart into groups of keyed cells, and
 * only the cells that differ are kept. Unlike a reply's delta, nothing is cut and order is kept.
 */
export type ViewChanges = [group: string, change: GroupChange | null][];

interface GroupChange {
  set?: [key: string, value: unknown][];
  removed?: string[];
  /** Only when the cells are not in the order that removing and appending gives. */
  order?: string[];
}

/** What a player sees of a view. The rest is for the host's own checks. */
export type SeenView = Omit<View, 'basis' | 'quietMs' | 'deadline' | 'match'>;

/** A section's cells are its rows. */
type Groups = Map<string, Map<string, unknown>>;

/** A section's rows are its cells as they are, so that those that two views share are told by identity. */
type Cell = Row & { value?: unknown };
export type Snapshot = Map<string, Cell[]>;

const SECTION = 'section ';
/** Goes before a key that its group has already, as an action's has when others lie between its entries. */
const REPEAT = /^#\d+ /;

const cellsFrom = (entries: [string, unknown][]): Cell[] =>
  entries.flatMap(([key, value]) => (value === undefined ? [] : { key, value }));

type RowValue = string | null | [text: string | null, data: unknown];

const rowValue = ({ text, data }: Row): RowValue => (data === undefined ? (text ?? null) : [text ?? null, data]);

function rowOf(storedKey: string, value: RowValue): Row {
  const key = storedKey.replace(REPEAT, '');
  return Array.isArray(value)
    ? { key, text: value[0] ?? undefined, data: value[1] }
    : { key, text: value ?? undefined };
}

const cellsOfRecord = oncePer((record: object) => cellsFrom(Object.entries(record)));

const cellsOfLegal = oncePer((legal: Legal[]) => {
  const choices: { key: string; value: unknown[] }[] = [];
  for (const { action, args = {}, kind } of legal) {
    if (choices.at(-1)?.key !== action) choices.push({ key: action, value: [] });
    choices.at(-1)?.value.push(kind ? [args, kind] : [args]);
  }
  return choices;
});

export function snapshotOf(view: SeenView): Snapshot {
  const { status, paused, legalText, sections, legal, definitions, actions } = view;
  const shown = Object.entries(sections);
  const groups: [string, Cell[]][] = [
    ['view', cellsFrom(Object.entries({ status, paused, legalText }))],
    ['sections', cellsFrom(shown.map(([name, section]) => [name, section && (section.summary ?? null)]))],
    ['legal', cellsOfLegal(legal)],
    ['definitions', definitions ? cellsOfRecord(definitions) : []],
    ['actions', actions ? cellsOfRecord(actions) : []],
    ...shown.map(([name, section]): [string, Cell[]] => [SECTION + name, section?.rows ?? []]),
  ];
  return new Map(groups.filter(([, cells]) => cells.length > 0));
}

function byUniqueKey(cells: Cell[]): Map<string, Cell> {
  const keyed = new Map<string, Cell>();
  for (const cell of cells)
    keyed.set(keyed.has(cell.key) || REPEAT.test(cell.key) ? `#${keyed.size} ${cell.key}` : cell.key, cell);
  return keyed;
}

function groupChange(before: Cell[], after: Cell[], isSection: boolean): GroupChange | undefined {
  const valueOf = isSection ? rowValue : ({ value }: Cell) => value;
  const differs = (cell: Cell, was?: Cell) => cell !== was && !(was && isSameJson(valueOf(was), valueOf(cell)));
  const set: [string, unknown][] = [];
  if (haveSameKeys(after, before)) {
    const changed = after.filter((cell, at) => differs(cell, before[at]));
    if (changed.length === 0) return undefined;
    // A checked view has no two rows with one key.
    if (isSection && !changed.some(({ key }) => REPEAT.test(key)))
      return { set: changed.map((cell) => [cell.key, valueOf(cell)]) };
  }
  const [old, cells] = [byUniqueKey(before), byUniqueKey(after)];
  const removed: string[] = [];
  const implied: string[] = [];
  for (const key of old.keys()) (cells.has(key) ? implied : removed).push(key);
  for (const [key, cell] of cells) {
    const was = old.get(key);
    if (!was) implied.push(key);
    if (differs(cell, was)) set.push([key, valueOf(cell)]);
  }
  const order = [...cells.keys()];
  return {
    set: set.length > 0 ? set : undefined,
    removed: removed.length > 0 ? removed : undefined,
    order: order.some((key, at) => key !== implied[at]) ? order : undefined,
  };
}

export function viewChanges(before: Snapshot | undefined, after: Snapshot): ViewChanges {
  const changes: ViewChanges = [];
  for (const group of before?.keys() ?? []) if (!after.has(group)) changes.push([group, null]);
  for (const [group, cells] of after) {
    const change = groupChange(before?.get(group) ?? [], cells, group.startsWith(SECTION));
    if (change) changes.push([group, change]);
  }
  return changes;
}

/** Follows a view through its changes, and shares unchanged rows and choices between the views. The first must start from nothing. */
export class FollowedView {
  readonly #groups: Groups = new Map();
  #view?: SeenView;
  #legal?: Legal[];

  apply(changes: ViewChanges): void {
    this.#view = undefined;
    for (const [group, change] of changes) {
      if (group === 'legal') this.#legal = undefined;
      const cells = (change && this.#groups.get(group)) ?? new Map<string, unknown>();
      for (const key of change?.removed ?? []) cells.delete(key);
      const isSection = group.startsWith(SECTION);
      for (const [key, value] of change?.set ?? []) cells.set(key, isSection ? rowOf(key, value as RowValue) : value);
      this.#groups.set(group, change?.order ? new Map(change.order.map((key) => [key, cells.get(key)])) : cells);
    }
  }

  /** The same object until the next change. */
  get view(): SeenView {
    return (this.#view ??= viewOf(this.#groups, (this.#legal ??= legalOf(this.#groups))));
  }
}

/** The view that a run of changes adds up to. */
export function viewAfter(allChanges: Iterable<ViewChanges>): SeenView {
  const followed = new FollowedView();
  for (const changes of allChanges) followed.apply(changes);
  return followed.view;
}

function cellsOf<Value>(groups: Groups, group: string): [string, Value][] {
  return [...(groups.get(group) ?? [])].map(([key, cell]) => [key.replace(REPEAT, ''), cell as Value]);
}

function legalOf(groups: Groups): Legal[] {
  return cellsOf<[Legal['args'], Legal['kind']][]>(groups, 'legal').flatMap(([action, entries]) =>
    entries.map(([args, kind]) => ({ action, args, kind })),
  );
}

function viewOf(groups: Groups, legal: Legal[]): SeenView {
  const sections = cellsOf<string | null>(groups, 'sections').map(([name, summary]) => [
    name,
    { summary: summary ?? undefined, rows: [...(groups.get(SECTION + name)?.values() ?? [])] },
  ]);
  return {
    ...(Object.fromEntries(cellsOf(groups, 'view')) as Pick<View, 'status' | 'paused' | 'legalText'>),
    sections: Object.fromEntries(sections) as View['sections'],
    legal,
    definitions: Object.fromEntries(cellsOf<string>(groups, 'definitions')),
    actions: Object.fromEntries(cellsOf<never>(groups, 'actions')),
  };
}
