import type { Drawing, Picture, Pictured, ShapeTag, Tiles } from '../pack/picture.ts';
import type { Call } from '../pack/view.ts';
import { fault } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { canonical, isObject } from '../util/json.ts';
import { printable, shorten } from '../util/text.ts';
import { xmlElement, xmlText } from '../util/xml.ts';

/** A picture holds only shapes and text: nothing in these lists can run a script or refer to anything. */
const TAGS = new Set<unknown>('g rect circle ellipse line polyline polygon path text tspan title'.split(' '));
const GEOMETRY = 'x y x1 y1 x2 y2 cx cy r rx ry dx dy width height points d transform';
const PAINT =
  'fill fill-opacity opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-linecap stroke-linejoin';
const TYPE = 'font-size font-weight font-family text-anchor text-decoration';
const ATTRIBUTES = new Set(`${GEOMETRY} ${PAINT} ${TYPE}`.split(' '));
const PLAIN_VALUE = /^[\w\s#.,%+-]*$/;
const FUNCTIONS = /\b(?:rgba?|hsla?|translate|rotate|scale|matrix)\(|\)/g;
const TILE_FIELDS = ['x', 'y', 'side', 'left', 'top', 'columns', 'rows'] as const;
export const DEPTH = 32;

const wrong = (what: string) => fault('PACK_FAILED', `The pack is at fault: its picture ${what}.`);
const named = (name: unknown) => JSON.stringify(shorten(String(name), 40));

export const notATree = () => wrong(`is not a tree of at most ${DEPTH} levels`);

export function demandSize(bytes: number): void {
  if (bytes > LIMITS.pictureBytes) throw wrong(`is larger than ${LIMITS.pictureBytes} bytes`);
}

export function checkedFrame(given: unknown): Omit<Picture, 'drawings'> & { drawings: unknown[] } {
  const { width, height, label, drawings } = isObject(given) ? given : {};
  const isSide = (side: unknown): side is number => typeof side === 'number' && side >= 1 && side <= 100_000;
  if (!isSide(width) || !isSide(height) || typeof label !== 'string' || !Array.isArray(drawings))
    throw wrong('needs a width, a height, a label and drawings');
  return { width, height, label: printable(label), drawings };
}

export function checkedElement(tag: unknown, given: unknown): Pick<Drawing, 'tag' | 'attributes'> {
  if (!TAGS.has(tag)) throw wrong(`has the element ${named(tag)}, which is not allowed`);
  const attributes: Drawing['attributes'] = {};
  for (const [name, value] of Object.entries(isObject(given) ? given : {})) {
    if (value == null) continue;
    if (!ATTRIBUTES.has(name)) throw wrong(`has the attribute ${named(name)}, which is not allowed`);
    if (typeof value !== 'number' && !(typeof value === 'string' && PLAIN_VALUE.test(value.replace(FUNCTIONS, ''))))
      throw wrong(`has ${named(value)} as ${name}, which is no number, colour or transform`);
    attributes[name] = value;
  }
  return { tag: tag as ShapeTag, attributes };
}

function checkedTiles(given: unknown): Tiles {
  const entries = TILE_FIELDS.map((field) => [field, isObject(given) && given[field]] as const);
  if (entries.some(([, value]) => typeof value !== 'number'))
    throw wrong(`has tiles that lack one of the numbers ${TILE_FIELDS.join(', ')}`);
  return Object.fromEntries(entries) as Record<keyof Tiles, number>;
}

/** A fresh copy of what a pack drew, in which only legal actions are left to click. */
export function checkedPicture(given: unknown, legal: Pictured['legal']): Picture {
  const { drawings, ...frame } = checkedFrame(given);
  demandSize(JSON.stringify(drawings).length);
  const offered = new Map(legal.map((entry) => [canonical([entry.action, entry.args]), entry]));
  const legalCall = (call: unknown): Call | undefined =>
    isObject(call) ? offered.get(canonical([call.action, call.args ?? {}])) : undefined;
  const checked = (drawing: unknown, depth: number): Drawing => {
    const { tag, attributes, children = [], call } = isObject(drawing) ? drawing : {};
    const element = checkedElement(tag, attributes);
    if (!Array.isArray(children) || depth > DEPTH) throw notATree();
    return {
      ...element,
      children: children.map((child) => (typeof child === 'string' ? printable(child) : checked(child, depth + 1))),
      call: legalCall(call),
    };
  };
  const { tiles } = given as Partial<Picture>;
  return { ...frame, drawings: drawings.map((drawing) => checked(drawing, 0)), tiles: tiles && checkedTiles(tiles) };
}

function markupOf(drawing: Drawing | string): string {
  if (typeof drawing === 'string') return xmlText(drawing);
  return xmlElement(drawing.tag, drawing.attributes, drawing.children.map(markupOf).join(''));
}

/** A checked picture as an SVG document. */
export function svgOf({ width, height, label, drawings }: Picture): string {
  const frame = { xmlns: 'http://www.w3.org/2000/svg', width, height, viewBox: `0 0 ${width} ${height}` };
  const body = xmlElement('title', {}, xmlText(label)) + drawings.map(markupOf).join('');
  return xmlElement('svg', { ...frame, 'font-family': 'sans-serif', 'xml:space': 'preserve' }, body);
}
