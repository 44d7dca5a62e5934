import { WIDE_CHARACTER } from './picture-parts.ts';
import { draw, picture, type Drawn, type Picture, type Pictured } from './picture.ts';
import type { TerminalColour, TerminalScreen } from './terminal.ts';

/** What a picture needs beside a screen's text. It holds no text, so that a secret is hidden in one place. */
export interface TerminalLook {
  size: [columns: number, rows: number];
  cursor?: [row: number, column: number];
  /** By style, such as `1/-/b` for bold red: the row, index and length of each stretch. */
  styles: Record<string, number[]>;
}

interface Run {
  style: string;
  column: number;
  end: number;
  glyphs: [text: string, column: number][];
}

const [CELL, LINE, MARGIN] = [10, 19, 10];
const [INK, PAPER] = ['#d4d7dd', '#14161b'];
const BASIC = `#2b2f38 #e0524d #43b85c #c9962c #4a7fe8 #bf62d6 #35b5c2 #d4d7dd
  #7a808c #ff7b72 #6fe387 #f7df5e #7fabff #e595f7 #6be4ee #ffffff`.split(/\s+/);
/** Twice the cells of a usual screen. More would not fit in a picture, and stay plain. */
const MOST_SPANS = 4_000;
const GLYPH = /\P{M}\p{M}*/gu;

export function terminalLook({ rows, columns, spans, cursor, exit }: TerminalScreen): TerminalLook {
  const styles: TerminalLook['styles'] = {};
  for (const { row, index, text, fg = '-', bg = '-', bold, underline, inverse } of spans.slice(0, MOST_SPANS)) {
    const marks = `${bold ? 'b' : ''}${underline ? 'u' : ''}${inverse ? 'i' : ''}`;
    (styles[`${fg}/${bg}/${marks}`] ??= []).push(row, index, text.length);
  }
  const shown = cursor.visible && !exit;
  return { size: [columns, rows.length], ...(shown && { cursor: [cursor.row, cursor.column] }), styles };
}

/** Of xterm's 256: sixteen named ones, a cube of six steps, and greys. */
function paintOf(colour: TerminalColour): string | undefined {
  const number = Number(colour);
  if (Number.isNaN(number)) return /^#[\da-f]{6}$/i.exec(String(colour))?.[0];
  if (number < 16) return BASIC[number];
  const steps = [36, 6, 1].map((unit) => Math.floor((number - 16) / unit) % 6);
  return `rgb(${steps.map((step) => (number > 231 ? 8 + (number - 232) * 10 : step && 55 + step * 40)).join()})`;
}

function runsOf(line: string, styles: string[]): Run[] {
  const runs: Run[] = [];
  let column = 0;
  for (const { 0: glyph, index } of line.padEnd(styles.length).matchAll(GLYPH)) {
    const style = styles[index] ?? '-/-/';
    const last = runs.at(-1);
    const run = last?.style === style ? last : { style, column, end: column, glyphs: [] };
    if (run !== last) runs.push(run);
    if (glyph !== ' ') run.glyphs.push([glyph, column]);
    run.end = column += WIDE_CHARACTER.test(glyph) ? 2 : 1;
  }
  return runs;
}

function drawRun({ style, column, end, glyphs }: Run, row: number): [ground: Drawn, text: Drawn] {
  const [fg = '-', bg = '-', marks = ''] = style.split('/');
  const isBold = marks.includes('b');
  const own = [paintOf(isBold && Number(fg) < 8 ? Number(fg) + 8 : fg) ?? INK, paintOf(bg) ?? PAPER];
  const [fill, ground] = marks.includes('i') ? own.toReversed() : own;
  const stretch = { x: column * CELL, width: (end - column) * CELL };
  const type = { y: row * LINE + 15, fill, 'font-weight': isBold ? 700 : undefined };
  // Each glyph is given its place, since fonts differ in width. Renderers disagree on how to count longer ones.
  const simple = glyphs.filter(([glyph]) => glyph.length === 1);
  const places = simple.map(([, at]) => at * CELL).join(' ');
  return [
    ground !== PAPER && draw('rect', { ...stretch, y: row * LINE, height: LINE, fill: ground }),
    [
      simple.length > 0 && draw('text', { ...type, x: places }, simple.map(([glyph]) => glyph).join('')),
      glyphs.map(([glyph, at]) => glyph.length > 1 && draw('text', { ...type, x: at * CELL }, glyph)),
      marks.includes('u') && draw('rect', { ...stretch, y: row * LINE + 17, height: 1, fill }),
    ],
  ];
}

/** The screen of a view whose section `terminal` has the rows `text` and `look`. */
export function terminalPicture({ view }: Pictured): Picture | undefined {
  const { text, look } = (view.terminal ?? {}) as { text?: string; look?: TerminalLook };
  if (typeof text !== 'string' || !look) return undefined;
  const { size, cursor } = look;
  const styles = Array.from({ length: size[1] }, (): string[] => []);
  for (const [style, stretches] of Object.entries(look.styles)) {
    for (let at = 0; at < stretches.length; at += 3) {
      const [row = 0, index = 0, length = 0] = stretches.slice(at, at + 3);
      for (let step = 0; step < length; step++) (styles[row] ?? [])[index + step] = style;
    }
  }
  const lines = text.split('\n');
  const runs = styles.flatMap((ofRow, row) => runsOf(lines[row] ?? '', ofRow).map((run) => drawRun(run, row)));
  const [width, height] = [size[0] * CELL + 2 * MARGIN, size[1] * LINE + 2 * MARGIN];
  return picture(
    { width, height, label: `The terminal's screen, ${size[0]} by ${size[1]}` },
    draw('rect', { width, height, fill: PAPER }),
    draw(
      'g',
      { transform: `translate(${MARGIN} ${MARGIN})`, 'font-family': 'monospace', 'font-size': 16.5 },
      runs.map(([ground]) => ground),
      cursor &&
        draw('rect', { x: cursor[1] * CELL, y: cursor[0] * LINE, width: CELL, height: LINE, fill: INK, opacity: 0.35 }),
      runs.map(([, glyphs]) => glyphs),
    ),
  );
}
