import type { Observation } from './player.ts';
import type { Call } from './view.ts';

/** All that a picture is drawn from, so it can show only what its seat may see. */
export type Pictured = Pick<Observation, 'status' | 'view' | 'legal' | 'definitions'>;

export type ShapeTag =
  | 'g'
  | 'rect'
  | 'circle'
  | 'ellipse'
  | 'line'
  | 'polyline'
  | 'polygon'
  | 'path'
  | 'text'
  | 'tspan'
  | 'title';

/** An SVG element. Text is always a child, and never markup. */
export interface Drawing {
  /** The element's name. */
  tag: ShapeTag;
  /** Spelt as in SVG. */
  attributes: Record<string, string | number | undefined>;
  /** What is drawn inside it. */
  children: (Drawing | string)[];
  /** A click on it takes this action, if that is legal. */
  call?: Call;
}

/** A map of square tiles within a picture. A click on a tile writes its `x` and `y` into the form of an action. */
export interface Tiles {
  /** The map's left edge, in the picture's units. */
  x: number;
  /** Its top edge. */
  y: number;
  /** A tile's side. */
  side: number;
  /** The game's `x` of the top left tile. */
  left: number;
  /** That tile's `y`. */
  top: number;
  /** How many tiles there are across. */
  columns: number;
  /** How many there are down. */
  rows: number;
}

export interface Picture {
  /** In the units that the drawings use. */
  width: number;
  /** In the same units. */
  height: number;
  /** What it shows, for those who cannot see it. */
  label: string;
  /** What `draw` and `region` made, back to front. */
  drawings: Drawing[];
  /** For a map on which a click fills in the `x` and `y` of an action. */
  tiles?: Tiles;
}

/** A number is text. What is false or absent is left out, and lists are spread. */
export type Drawn = Drawing | string | number | false | undefined | Drawn[];

function spread(drawn: Drawn[], into: Drawing['children'] = []): Drawing['children'] {
  for (const part of drawn) {
    if (Array.isArray(part)) spread(part, into);
    else if (typeof part === 'number') into.push(String(part));
    else if (part) into.push(part);
  }
  return into;
}

export function draw(tag: ShapeTag, attributes: Drawing['attributes'] = {}, ...children: Drawn[]): Drawing {
  return { tag, attributes, children: spread(children) };
}

/** A group that stands for an action. Without a call it is only a group. */
export function region(call: Call | undefined, ...children: Drawn[]): Drawing {
  return { tag: 'g', attributes: {}, children: spread(children), call };
}

export function picture(size: Omit<Picture, 'drawings'>, ...drawings: Drawn[]): Picture {
  return { ...size, drawings: [draw('g', {}, drawings)] };
}
