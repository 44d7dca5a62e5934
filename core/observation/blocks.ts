import type { Row, View } from '../pack/view.ts';
import type { Actions } from '../play/actions.ts';
import { indented, isAllVisible, oneLine, shorten, spelledOut } from '../util/text.ts';
import { legalRows } from './legal-text.ts';
import { mimicsHost } from './lookalikes.ts';

/** One section as a reader has it: the line of each row by its key, and a note when there is more. */
export interface Block {
  lines: Map<string, string>;
  note?: string;
  /** The rows that did not fit, so that a change among them can be told. */
  hidden?: string;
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

export function legalLines(view: View, actions: Actions): Map<string, string> {
  return linesOf([...legalRows(view, actions)].map(([key, text]) => ({ key, text })));
}

export function header(name: string, note?: string, replaced = false): string {
  return `[${name}${replaced ? ' new' : ''}]${note === undefined ? '' : ` ${note} (section=${name})`}`;
}

/** A view's sections and legal actions, with the largest cut until all fit. */
export function blocksOf(view: View, actions: Actions): Blocks {
  const blocks: Blocks = new Map();
  for (const [name, section] of Object.entries(view.sections)) {
    if (section?.summary !== undefined) {
      blocks.set(name, {
        lines: new Map(),
        note: shorten(oneLine(section.summary), SUMMARY_CHARS),
      });
    } else if (section) {
      const lines = linesOf(section.rows);
      if (lines.size > 0 || section.rows.length === 0) blocks.set(name, { lines });
    }
  }
  blocks.set('legal', { lines: legalLines(view, actions) });
  const sizes = [...blocks].map(([name, block]) => ({ name, block, size: sizeOf(name, block) }));
  let left = BLOCKS_CHARS;
  for (const [index, { name, block, size }] of sizes.toSorted((a, b) => a.size - b.size).entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) blocks.set(name, cut(name, block, share));
    left -= Math.min(size, share);
  }
  return blocks;
}

function sizeOf(name: string, { lines, note }: Block): number {
  let size = header(name, note, true).length + 1;
  for (const line of lines.values()) size += line.length + 1;
  return size;
}

function cut(name: string, block: Block, share: number): Block {
  let room = share - header(name, `${block.lines.size} more rows`, true).length - 1;
  if (block.note !== undefined) return { lines: block.lines, note: shorten(block.note, room) };
  const lines = new Map<string, string>();
  const hidden: string[] = [];
  for (const [key, line] of block.lines) {
    if (line.length < room) {
      lines.set(key, line);
      room -= line.length + 1;
    } else hidden.push(line);
  }
  return { lines, note: `${hidden.length} more rows`, hidden: hidden.join('\n') };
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
  if (changed.length + removed.length === 0 && block.note === base.note && block.hidden === base.hidden) return [];
  const patch = [header(name, block.note), ...changed];
  if (removed.length === 0) return patch;
  patch.push(`- ${removed.map(keyText).join(', ')}`);
  const whole = [header(name, block.note, true), ...block.lines.values()];
  return whole.join('\n').length <= patch.join('\n').length ? whole : patch;
}
