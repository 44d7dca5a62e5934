import type { Grid, Thing } from '../shapes.ts';
import { centreOf, clipped, fileName, holds, mostCommon, union, type Box } from './things.ts';
import { alphaOf, isFaint, isSeenAt, showsText } from './visibility.ts';

/** A grid is a family of elements of one size that fills a lattice. */

export interface Lattice {
  box: Box;
  xs: number[];
  ys: number[];
  elements: Element[][];
}

const FEWEST_CELLS = 6;
const MOST_CELLS = 2_500;
const MOST_LATTICES = 32;
const CHEQUERED_ROWS = 5;
const SLACK_PX = 2.5;
/** A longer text makes a table or a menu, which reads better as texts. */
const CELL_CHARS = 16;
const FIELD = 'input:not([type=hidden], [type=image]), select, textarea';

function linesThrough(values: number[]): number[] {
  return values.toSorted((a, b) => a - b).filter((value, at, all) => value - (all[at - 1] ?? -Infinity) > SLACK_PX);
}

function nearest(lines: number[], value: number): number {
  return lines.reduce(
    (best, line, at) => (Math.abs(line - value) < Math.abs((lines[best] ?? 0) - value) ? at : best),
    0,
  );
}

function latticeOf(family: Element[], boxes: Map<Element, DOMRect>): Lattice | undefined {
  if (family.length < FEWEST_CELLS || family.length > MOST_CELLS) return undefined;
  const sized = family.map((element) => ({ element, box: boxes.get(element) as DOMRect }));
  const width = mostCommon(sized.map(({ box }) => Math.round(box.width))) ?? 0;
  const height = mostCommon(sized.map(({ box }) => Math.round(box.height))) ?? 0;
  const cells = sized.filter(
    ({ box }) => Math.max(Math.abs(box.width - width), Math.abs(box.height - height)) <= SLACK_PX,
  );
  const xs = linesThrough(cells.map(({ box }) => centreOf(box).x));
  const ys = linesThrough(cells.map(({ box }) => centreOf(box).y));
  const count = xs.length * ys.length;
  if (xs.length < 2 || ys.length < 2 || count < FEWEST_CELLS || cells.length < count || !width || !height)
    return undefined;
  const elements = ys.map((): Element[] => []);
  for (const { element, box } of cells) {
    const { x, y } = centreOf(box);
    (elements[nearest(ys, y)] as Element[])[nearest(xs, x)] ??= element;
  }
  if (elements.flat().length < count) return undefined;
  return { box: cells.map(({ box }): Box => box).reduce(union), xs, ys, elements };
}

/** `boxes` has every element that is shown. Where lattices overlap, the one with most cells counts. */
export function findLattices(boxes: Map<Element, DOMRect>): Lattice[] {
  const childrenOf = (parent: Element) => [...parent.children].filter((child) => boxes.has(child));
  const found = [...boxes.keys()].flatMap((parent) => {
    if (parent.childElementCount < 2) return [];
    const children = childrenOf(parent);
    return latticeOf(children, boxes) ?? latticeOf(children.flatMap(childrenOf), boxes) ?? [];
  });
  const size = ({ xs, ys }: Lattice) => xs.length * ys.length;
  const kept: Lattice[] = [];
  for (const lattice of found.toSorted((a, b) => size(b) - size(a)))
    if (kept.length < MOST_LATTICES && clipped(lattice.box) && !kept.some(({ box }) => clipped(box, lattice.box)))
      kept.push(lattice);
  return found.filter((lattice) => kept.includes(lattice));
}

function paintOf(element: Element, style: CSSStyleDeclaration): string | undefined {
  if (element instanceof HTMLImageElement) return fileName(element.currentSrc || element.src);
  const url = /url\("(.*?)"\)/.exec(style.backgroundImage)?.[1];
  const part =
    style.backgroundPosition === '0% 0%' ? '' : `@${style.backgroundPosition.replace(/px/g, '').replace(' ', ',')}`;
  if (url) return fileName(url) + (/%/.test(part) ? '' : part);
  const color = element instanceof SVGGeometryElement ? style.fill : style.backgroundColor;
  if (!color.startsWith('rgb') || alphaOf(color) === 0) return undefined;
  const parts = (color.match(/[\d.]+/g) ?? []).slice(0, 3);
  return `#${parts.map((each) => Math.round(Number(each)).toString(16).padStart(2, '0')).join('')}`;
}

/** The picture or colour that is seen in a cell. Its classes could tell what a player cannot see, such as a mine. */
function looksOf(element: Element): string | undefined {
  const style = getComputedStyle(element);
  if (isFaint(style) || style.visibility !== 'visible') return undefined;
  for (const child of [...element.children].toReversed()) {
    const looks = looksOf(child);
    if (looks && isSeenAt(child, centreOf(child.getBoundingClientRect()), true)) return looks;
  }
  const drawn = ['::after', '::before'].map((part) => getComputedStyle(element, part));
  const shape = drawn.find(({ content }) => content === '""');
  return (shape && paintOf(element, shape)) ?? paintOf(element, style);
}

/** What the field that is the cell, or is seen in it, shows. Undefined if there is none. */
function entryOf(cell: Element): string | undefined {
  const field = cell.matches(FIELD) ? cell : cell.querySelector(FIELD);
  if (!field?.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return undefined;
  if (field !== cell && !isSeenAt(field, centreOf(field.getBoundingClientRect()), true)) return undefined;
  if (field instanceof HTMLSelectElement) return field.selectedOptions[0]?.label ?? '';
  const { type, value, checked } = field as HTMLInputElement;
  if (type === 'checkbox' || type === 'radio') return checked ? 'checked' : '';
  return type === 'password' || !showsText(getComputedStyle(field)) ? '' : value;
}

/** Undefined if its texts are too long for a board. */
export function gridOf({ xs, ys, elements }: Lattice, texts: Thing[]): Grid | undefined {
  const entries = elements.map((row) => row.map(entryOf));
  const cells = entries.map((row) => row.map((entry) => entry ?? ''));
  for (const { x, y, text } of texts) {
    const [row, column] = [cells[nearest(ys, y)] as string[], nearest(xs, x)];
    row[column] = `${row[column]} ${text}`.trim();
  }
  if (cells.flat().some(({ length }) => length > CELL_CHARS)) return undefined;
  const looks = elements.map((row, down) =>
    row.map((element, across) => {
      if (cells[down]?.[across] || entries[down]?.[across] !== undefined) return undefined;
      return looksOf(element) ?? 'none';
    }),
  );
  const blanks = blanksOf(looks);
  const odd = looks.map((row, down) =>
    row.map((each, across) => (each === blanks[(down + across) % 2] ? undefined : each)),
  );
  return {
    xs,
    ys,
    cells: cells.map((row, down) => row.map((text, across) => odd[down]?.[across] ?? text)),
    blank: odd.flat().some(Boolean) ? [...new Set(blanks)].join(' or ') : undefined,
  };
}

/** What an empty cell looks like on the even and on the odd squares, which differ on a chequered board. */
function blanksOf(looks: (string | undefined)[][]): (string | undefined)[] {
  const isGround = (each: string | undefined) => each === 'none' || each?.startsWith('#');
  const colours = [0, 1].map((parity) =>
    looks.flatMap((row, down) => row.filter((each, across) => isGround(each) && (down + across) % 2 === parity)),
  );
  const usual = colours.map(mostCommon);
  const isChequered =
    looks.length >= CHEQUERED_ROWS &&
    colours.every((each, parity) => each.length > 0 && !each.includes(usual[1 - parity]));
  const blank = looks.flat().includes('none') ? 'none' : mostCommon(looks.flat().filter(Boolean));
  return isChequered ? usual : [blank, blank];
}

/** Such as the rank or file on a chessboard's square. */
export function isCornerLabel({ box, xs, ys }: Lattice, owner: Element, { x, y }: Thing): boolean {
  const across = Math.abs(x - (xs[nearest(xs, x)] ?? 0)) / ((box.right - box.left) / xs.length);
  const down = Math.abs(y - (ys[nearest(ys, y)] ?? 0)) / ((box.bottom - box.top) / ys.length);
  return (
    Math.min(across, down) > 0.25 &&
    getComputedStyle(owner).position === 'absolute' &&
    owner.clientWidth * xs.length * 2 < box.right - box.left
  );
}

/** Whether a thing is small enough to be a cell's content, unlike a message across the board. */
export function liesIn({ box, xs, ys }: Lattice, thing: Thing): boolean {
  const [width, height] = [(box.right - box.left) / xs.length, (box.bottom - box.top) / ys.length];
  const [x = 0, y = 0] = [xs[nearest(xs, thing.x)], ys[nearest(ys, thing.y)]];
  const fits = Math.abs(thing.x - x) + thing.width / 2 <= width * 0.65 && Math.abs(thing.y - y) <= height * 0.45;
  return holds(box, thing) && fits;
}
