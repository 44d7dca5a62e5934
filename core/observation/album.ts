import type { Drawing, Picture, Pictured } from '../pack/picture.ts';
import { messageOf } from '../protocol/errors.ts';
import { isSameJson } from '../util/json-changes.ts';
import { isObject } from '../util/json.ts';
import { printable } from '../util/text.ts';
import { checkedElement, checkedFrame, DEPTH, demandSize, notATree } from './picture.ts';

/** Pictures differ little from step to step, so an album lists each shape once. Nothing in it can be clicked. */

/** A drawing whose children are text, or the places of earlier shapes in the list. */
export type Shape = [tag: Drawing['tag'], attributes: Drawing['attributes'], children: (string | number)[]];

/** Empty for a view that has no picture. */
export interface Leaf {
  picture?: Omit<Picture, 'drawings'> & { shapes: number[] };
  /** Why the pack drew none. */
  problem?: string;
}

export interface Album {
  shapes: Shape[];
  leaves: Leaf[];
}

export class Shapes {
  readonly list: Shape[] = [];
  readonly #places = new Map<string, number>();

  placeOf(shape: Shape, key = JSON.stringify(shape)): number {
    let place = this.#places.get(key);
    if (place === undefined) this.#places.set(key, (place = this.list.push(shape) - 1));
    return place;
  }
}

/** For the runner. It draws at least one view, and further ones for as long as `hasTime`. */
export function drawAlbum(views: Pictured[], draw: (seen: Pictured) => unknown, hasTime: () => boolean): Album {
  const shapes = new Shapes();
  /** Most drawings are as they were in the picture before, which is quicker to see than to look them up. */
  const placeOf = (drawing: unknown, earlier: string | number | undefined, depth: number): number => {
    const { tag, attributes = {}, children = [] } = (isObject(drawing) ? drawing : {}) as Partial<Drawing>;
    if (!Array.isArray(children) || depth > DEPTH) throw notATree();
    const was = typeof earlier === 'number' ? shapes.list[earlier] : undefined;
    const inner = children.map((child, at) =>
      typeof child === 'string' ? child : placeOf(child, was?.[2][at], depth + 1),
    );
    const isSame = was && was[0] === tag && isSameJson(was[2], inner) && isSameJson(was[1], attributes);
    return isSame ? (earlier as number) : shapes.placeOf([tag as Drawing['tag'], { ...attributes }, inner]);
  };
  const leaves: Leaf[] = [];
  let before: number[] = [];
  for (const seen of views) {
    if (leaves.length > 0 && !hasTime()) break;
    try {
      const drawn = draw(seen);
      if (!drawn) {
        leaves.push({});
        continue;
      }
      const { drawings, ...frame } = checkedFrame(drawn);
      before = drawings.map((drawing, at) => placeOf(drawing, before[at], 0));
      leaves.push({ picture: { ...frame, shapes: before } });
    } catch (error) {
      leaves.push({ problem: messageOf(error) });
    }
  }
  return { shapes: shapes.list, leaves };
}

/** A shape as it would be if its children were written out. */
interface Checked {
  place: number;
  bytes: number;
  depth: number;
}

/** For the host, which trusts nothing that a runner sends. The leaves' shapes are then places in `into`. */
export function checkedLeaves({ shapes, leaves }: Album, into: Shapes): Leaf[] {
  const known = new Map<unknown, Checked>();
  const checked = (given: unknown, level: number): Checked => {
    const found = known.get(given);
    if (level + (found?.depth ?? 0) > DEPTH) throw notATree();
    if (found) return found;
    const [tag, attributes, children] = (typeof given === 'number' && shapes[given]) || [];
    const element = checkedElement(tag, attributes);
    if (!Array.isArray(children)) throw notATree();
    const whole = { place: 0, bytes: 0, depth: 0 };
    const inner = children.map((child) => {
      if (typeof child === 'string') return printable(child);
      const { place, bytes, depth } = checked(child, level + 1);
      whole.bytes += bytes;
      whole.depth = Math.max(whole.depth, depth + 1);
      return place;
    });
    const shape: Shape = [element.tag, element.attributes, inner];
    const key = JSON.stringify(shape);
    demandSize((whole.bytes += key.length));
    whole.place = into.placeOf(shape, key);
    known.set(given, whole);
    return whole;
  };
  return leaves.map(({ picture, problem }) => {
    if (!picture) return problem === undefined ? {} : { problem: String(problem) };
    try {
      const { drawings, ...frame } = checkedFrame({ ...picture, drawings: picture.shapes });
      const parts = drawings.map((place) => checked(place, 0));
      demandSize(parts.reduce((sum, { bytes }) => sum + bytes, 0));
      return { picture: { ...frame, shapes: parts.map(({ place }) => place) } };
    } catch (error) {
      return { problem: messageOf(error) };
    }
  });
}
