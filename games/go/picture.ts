import { draw, picture, region, type Drawn, type Picture, type Pictured } from 'gamehost/pack';
import { columnsOf, rowsOf } from './board.ts';
import type { Color, Position, Result } from './types.ts';

interface Facts {
  you: Color;
  komi: number;
  last?: string;
  captured: Position['captures'];
  result?: Result;
}

const STEP = 40;
const MARGIN = 46;
const FOOTER = 34;
const [WOOD, INK] = ['#e3bd77', '#3d2c12'];
const STONES = { black: { fill: '#1b1b1f', stroke: '#000' }, white: { fill: '#fbfbf8', stroke: '#77705f' } };

/** The lines, counted from 0, on which the star points lie. */
function starLines(size: number): number[] {
  const edge = size >= 13 ? 3 : 2;
  return size < 7 ? [] : [edge, size - 1 - edge, ...(size >= 15 && size % 2 === 1 ? [(size - 1) / 2] : [])];
}

export function drawBoard({ view, legal }: Pictured): Picture | undefined {
  const stones = view.board?.stones as Position['stones'] | undefined;
  if (!stones) return undefined;
  const { you, last, captured, result } = view.game as unknown as Facts;
  const size = String(view.board?.['#']).split(' ').length;
  const [columns, rows] = [columnsOf(size), rowsOf(size)];
  const at = (line: number) => MARGIN + line * STEP;
  const side = at(size - 1) + MARGIN;
  const playable = new Set(legal.map(({ args }) => args.at));
  const label = (x: number, y: number, text: string) => draw('text', { x, y }, text);

  const point = (name: string, cx: number, cy: number): Drawn => {
    const color = stones.black.includes(name) ? 'black' : stones.white.includes(name) ? 'white' : undefined;
    const disc = (attributes: Record<string, string | number>) => draw('circle', { cx, cy, r: 18.5, ...attributes });
    if (!color)
      return playable.has(name) && region({ action: 'play', args: { at: name } }, disc({ fill: 'transparent' }));
    const mark = STONES[color === 'black' ? 'white' : 'black'].fill;
    return [
      disc({ ...STONES[color], opacity: result?.dead.includes(name) ? 0.4 : 1 }),
      name === last && disc({ r: 9, fill: 'none', stroke: mark, 'stroke-width': 2.5 }),
    ];
  };

  const score = `captures: black ${captured.black}, white ${captured.white}`;
  return picture(
    { width: side, height: side + FOOTER, label: `A Go board of ${size} by ${size}. You are ${you}.` },
    draw('rect', { width: side, height: side + FOOTER, fill: WOOD }),
    draw('path', {
      d: columns
        .map((_, line) => `M${at(0)} ${at(line)}H${at(size - 1)}M${at(line)} ${at(0)}V${at(size - 1)}`)
        .join(''),
      stroke: INK,
      'stroke-linecap': 'square',
    }),
    starLines(size).map((x) => starLines(size).map((y) => draw('circle', { cx: at(x), cy: at(y), r: 3.5, fill: INK }))),
    draw(
      'g',
      { fill: INK, 'font-size': 13, 'text-anchor': 'middle' },
      columns.map((column, x) => [label(at(x), 19, column), label(at(x), side - 10, column)]),
      rows.map((row, y) => [label(14, at(y) + 5, String(row)), label(side - 14, at(y) + 5, String(row))]),
    ),
    rows.map((row, y) => columns.map((column, x) => point(`${column}${row}`, at(x), at(y)))),
    draw('rect', { y: side, width: side, height: FOOTER, fill: INK }),
    draw('circle', { cx: 18, cy: side + 17, r: 8, fill: STONES[you].fill, stroke: WOOD }),
    draw('text', { x: 32, y: side + 21, fill: WOOD, 'font-size': 12 }, 'you'),
    draw('text', { x: side - 10, y: side + 21, fill: WOOD, 'font-size': 12, 'text-anchor': 'end' }, score),
  );
}
