import type { Row, View } from '../pack/view.ts';
import type { Actions } from '../play/actions.ts';
import { isSameJson } from '../util/json-changes.ts';
import { indented, isAllVisible, oneLine, shorten, spelledOut } from '../util/text.ts';
import { rowsIn } from './fresh-rows.ts';
import { legalRows } from './legal-text.ts';
import { mimicsHost } from './lookalikes.ts';

/** One section as a reader has it: the line of each row by its key, and a note when there is more. */
export interface Block {
  lines: Map<string, string>;
  note?: string;
  /** The rows that did not fit, so that a change among them can be told. */
  hidden?: string[];
}

export type Blocks = Map<string, Block>;

/** What sections may take of a reply. The rest is for the outcome, events and definitions. */
const BLOCKS_CHARS = 7_000;
const SUMMARY_CHARS = 1_000;

/** A key begins a line, so it is in quotes unless it is clear where it ends and that the host did not write it. */
export function keyText(key: string): string {
  return /,|: |[: ]$/.test(key) || !isAllVisible(key) || mimicsHost(key) ? spelledOut(key) : key;
}

export function rowLine(key: string, text: string): string {
  return text === '' ? keyText(key) : `${keyText(key)}: ${indented(text)}`;
}

export function linesOf(rows: Iterable<Row>): Map<string, string> {
  const lines = new Map<string, string>();
  for (const { key, text } of rows) if (text !== undefined) lines.set(key, rowLine(key, text));
  return lines;
}

function legalAsRows(view: View, actions: Actions): { key: string; text: string }[] {
  return [...legalRows(view, actions)].map(([key, text]) => ({ key, text }));
}

export function legalLines(view: View, actions: Actions): Map<string, string> {
  return linesOf(legalAsRows(view, actions));
}

export function header(name: string, note?: string, replaced = false): string {
  return `[${name}${replaced ? ' new' : ''}]${note === undefined ? '' : ` ${note} (section=${name})`}`;
}

/** A section before it is cut: the rows that have a text, and their lines. */
interface Whole {
  name: string;
  rows: Row[];
  lines: (string | undefined)[];
  note?: string;
}

/** Rows never change, so the lines of those that a view shares with an earlier one are not made again. */
const linesOfRows = new WeakMap<Row[], Whole['lines']>();

function linesFor(rows: Row[], earlier: Row[] = []): Whole['lines'] {
  const known = linesOfRows.get(earlier);
  const lines =
    linesOfRows.get(rows) ??
    rows.map((row, at) =>
      known && row === earlier[at] ? known[at] : row.text === undefined ? undefined : rowLine(row.key, row.text),
    );
  linesOfRows.set(rows, lines);
  return lines;
}

/** A view's sections and legal actions, with the largest cut until all fit. An `earlier` view only saves work. */
export function blocksOf(view: View, actions: Actions, earlier?: View): Blocks {
  const wholes: Whole[] = [];
  for (const [name, section] of Object.entries(view.sections)) {
    if (section?.summary !== undefined) {
      wholes.push({ name, rows: [], lines: [], note: shorten(oneLine(section.summary), SUMMARY_CHARS) });
    } else if (section) {
      const { rows } = section;
      const lines = linesFor(rows, rowsIn(earlier, name));
      if (rows.length === 0 || lines.some((line) => line !== undefined)) wholes.push({ name, rows, lines });
    }
  }
  const legal = legalAsRows(view, actions);
  wholes.push({ name: 'legal', rows: legal, lines: legal.map(({ key, text }) => rowLine(key, text)) });
  const sized = wholes.map((whole) => ({ whole, size: sizeOf(whole), share: Infinity }));
  let left = BLOCKS_CHARS;
  for (const [index, each] of sized.toSorted((a, b) => a.size - b.size).entries()) {
    const share = Math.floor(left / (sized.length - index));
    if (each.size > share) each.share = share;
    left -= Math.min(each.size, share);
  }
  return new Map(sized.map(({ whole, share }) => [whole.name, cut(whole, share)]));
}

function sizeOf({ name, lines, note }: Whole): number {
  let size = header(name, note, true).length + 1;
  for (const line of lines) if (line !== undefined) size += line.length + 1;
  return size;
}

function cut({ name, rows, lines: all, note }: Whole, share: number): Block {
  const count = all.reduce((sum, line) => sum + Number(line !== undefined), 0);
  let room = share - header(name, `${count} more rows`, true).length - 1;
  const lines = new Map<string, string>();
  if (note !== undefined) return { lines, note: shorten(note, room) };
  const hidden: string[] = [];
  rows.forEach(({ key }, at) => {
    const line = all[at];
    if (line === undefined) return;
    if (line.length >= room) return void hidden.push(line);
    lines.set(key, line);
    room -= line.length + 1;
  });
  return share === Infinity ? { lines } : { lines, note: `${hidden.length} more rows`, hidden };
}

/** The lines that turn `base` into `blocks`; with no base, the whole blocks. */
export function changedLines(blocks: Blocks, base?: Blocks): string[] {
  const gone = [...(base?.keys() ?? [])].filter((name) => !blocks.has(name));
  const out = gone.length > 0 ? [`[gone] ${gone.join(', ')}`] : [];
  for (const [name, block] of blocks) out.push(...blockLines(name, block, base?.get(name)));
  return out;
}

function blockLines(name: string, block: Block, base: Block | undefined): string[] {
  if (!base) return [header(name, block.note), ...block.lines.values()];
  const changed = [...block.lines].filter(([key, line]) => base.lines.get(key) !== line).map(([, line]) => line);
  const removed = [...base.lines.keys()].filter((key) => !block.lines.has(key));
  if (changed.length + removed.length === 0 && block.note === base.note && isSameJson(block.hidden, base.hidden))
    return [];
  const patch = [header(name, block.note), ...changed];
  if (removed.length === 0) return patch;
  patch.push(`- ${removed.map(keyText).join(', ')}`);
  const whole = [header(name, block.note, true), ...block.lines.values()];
  return whole.join('\n').length <= patch.join('\n').length ? whole : patch;
}
