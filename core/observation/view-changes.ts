import type { Legal, Row, View } from '../pack/view.ts';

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

type Groups<Cell> = Map<string, Map<string, Cell>>;
export type Snapshot = Groups<{ value: unknown; json: string }>;

const SECTION = 'section ';
/** Goes before a key that its group has already, as an action's has when others lie between its entries. */
const REPEAT = /^#\d+ /;

function groupsOf({ status, paused, legalText, sections, legal, definitions = {}, actions = {} }: SeenView) {
  const shown = Object.entries(sections).flatMap(([name, section]) => (section ? [{ name, ...section }] : []));
  const choices: [action: string, entries: unknown[]][] = [];
  for (const { action, args = {}, kind } of legal) {
    if (choices.at(-1)?.[0] !== action) choices.push([action, []]);
    choices.at(-1)?.[1].push(kind ? [args, kind] : [args]);
  }
  const groups: [string, Iterable<[string, unknown]>][] = [
    ['view', Object.entries({ status, paused, legalText })],
    ['sections', shown.map(({ name, summary }) => [name, summary ?? null])],
    ['legal', choices],
    ['definitions', Object.entries(definitions)],
    ['actions', Object.entries(actions)],
  ];
  for (const { name, rows } of shown)
    groups.push([
      SECTION + name,
      rows.map(({ key, text = null, data }) => [key, data === undefined ? text : [text, data]]),
    ]);
  return groups;
}

export function snapshotOf(view: SeenView): Snapshot {
  const snapshot: Snapshot = new Map();
  for (const [group, entries] of groupsOf(view)) {
    const cells = new Map<string, { value: unknown; json: string }>();
    for (const [key, value] of entries) {
      const unique = cells.has(key) || REPEAT.test(key) ? `#${cells.size} ${key}` : key;
      if (value !== undefined) cells.set(unique, { value, json: JSON.stringify(value) });
    }
    if (cells.size > 0) snapshot.set(group, cells);
  }
  return snapshot;
}

/** `chars` is about what the changes take to store. */
export function changesBetween(before: Snapshot | undefined, after: Snapshot): { changes: ViewChanges; chars: number } {
  const changes: ViewChanges = [];
  let chars = 0;
  for (const group of before?.keys() ?? []) if (!after.has(group)) changes.push([group, null]);
  for (const [group, cells] of after) {
    const old = before?.get(group);
    const set: [string, unknown][] = [];
    const removed: string[] = [];
    const implied: string[] = [];
    for (const key of old?.keys() ?? []) (cells.has(key) ? implied : removed).push(key);
    for (const [key, { value, json }] of cells) {
      const was = old?.get(key);
      if (!was) implied.push(key);
      if (was?.json === json) continue;
      set.push([key, value]);
      chars += key.length + json.length;
    }
    const order = [...cells.keys()];
    const change: GroupChange = {
      ...(set.length > 0 && { set }),
      ...(removed.length > 0 && { removed }),
      ...(order.some((key, at) => key !== implied[at]) && { order }),
    };
    chars += 8 * (removed.length + (change.order?.length ?? 0));
    if (Object.keys(change).length > 0) changes.push([group, change]);
  }
  return { changes, chars };
}

/** Follows a view through its changes. The first of them must start from nothing. */
export class FollowedView {
  readonly #groups: Groups<unknown> = new Map();
  #view?: SeenView;

  apply(changes: ViewChanges): void {
    this.#view = undefined;
    for (const [group, change] of changes) {
      const cells = (change && this.#groups.get(group)) ?? new Map<string, unknown>();
      for (const key of change?.removed ?? []) cells.delete(key);
      for (const [key, value] of change?.set ?? []) cells.set(key, value);
      this.#groups.set(group, change?.order ? new Map(change.order.map((key) => [key, cells.get(key)])) : cells);
    }
  }

  /** The same object until the next change. */
  get view(): SeenView {
    return (this.#view ??= viewOf(this.#groups));
  }
}

/** The view that a run of changes adds up to. */
export function viewAfter(allChanges: Iterable<ViewChanges>): SeenView {
  const followed = new FollowedView();
  for (const changes of allChanges) followed.apply(changes);
  return followed.view;
}

function viewOf(groups: Groups<unknown>): SeenView {
  const cellsOf = <Value>(group: string) =>
    [...(groups.get(group) ?? [])].map(([key, cell]) => [key.replace(REPEAT, ''), cell] as [string, Value]);
  const rowOf = ([key, cell]: [string, string | null | [string | null, unknown]]): Row =>
    Array.isArray(cell) ? { key, text: cell[0] ?? undefined, data: cell[1] } : { key, text: cell ?? undefined };
  const sections = cellsOf<string | null>('sections').map(([name, summary]) => [
    name,
    { summary: summary ?? undefined, rows: cellsOf<never>(SECTION + name).map(rowOf) },
  ]);
  return {
    ...(Object.fromEntries(cellsOf('view')) as Pick<View, 'status' | 'paused' | 'legalText'>),
    sections: Object.fromEntries(sections) as View['sections'],
    legal: cellsOf<[Legal['args'], Legal['kind']][]>('legal').flatMap(([action, entries]) =>
      entries.map(([args, kind]) => ({ action, args, kind })),
    ),
    definitions: Object.fromEntries(cellsOf<string>('definitions')),
    actions: Object.fromEntries(cellsOf<never>('actions')),
  };
}
