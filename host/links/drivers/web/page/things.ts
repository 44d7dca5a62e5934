import type { Point, Thing } from '../shapes.ts';

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function centreOf({ left, top, right, bottom }: Box): Point {
  return { x: (left + right) / 2, y: (top + bottom) / 2 };
}

export function holds({ left, top, right, bottom }: Box, { x, y }: Point): boolean {
  return x >= left && x < right && y >= top && y < bottom;
}

export function union(one: Box, other: Box): Box {
  return {
    left: Math.min(one.left, other.left),
    top: Math.min(one.top, other.top),
    right: Math.max(one.right, other.right),
    bottom: Math.max(one.bottom, other.bottom),
  };
}

let measured: Box | undefined;

/** It is asked for with every element, so it is measured once in a task. */
export function windowBox(): Box {
  if (!measured) queueMicrotask(() => (measured = undefined));
  return (measured ??= { left: 0, top: 0, right: innerWidth, bottom: innerHeight });
}

export function shareOfWindow({ width, height }: DOMRect): number {
  return (width * height) / (windowBox().right * windowBox().bottom);
}

/** The part of a box that is inside another, by default the window. */
export function clipped(box: Box, to = windowBox()) {
  const [left, top] = [Math.max(box.left, to.left), Math.max(box.top, to.top)];
  const [right, bottom] = [Math.min(box.right, to.right), Math.min(box.bottom, to.bottom)];
  return right > left && bottom > top ? { left, top, right, bottom } : undefined;
}

export function thingAt(box: Box, name: string, text?: string): Thing {
  return { name, text, ...centreOf(box), width: box.right - box.left, height: box.bottom - box.top };
}

/** From a canvas's own pixels to the window's. */
export function placer(canvas: HTMLCanvasElement): (box: Box) => Box | undefined {
  const shown = canvas.getBoundingClientRect();
  const [left, top] = [shown.left + canvas.clientLeft, shown.top + canvas.clientTop];
  const across = (shown.width - 2 * canvas.clientLeft) / canvas.width;
  const down = (shown.height - 2 * canvas.clientTop) / canvas.height;
  return (box) => {
    const placed = {
      left: left + box.left * across,
      top: top + box.top * down,
      right: left + box.right * across,
      bottom: top + box.bottom * down,
    };
    return clipped(placed, shown) && clipped(placed) && placed;
  };
}

/** `img/king.png?v=2` gives `king`. */
export function fileName(url: string): string {
  return /^(data|blob):/.test(url) ? 'image' : (/([^/?#]+?)(\.\w+)?([?#].*)?$/.exec(url)?.[1] ?? 'image');
}

/** `Score: 12` gives `score`. */
export function labelIn(text: string): string | undefined {
  return /^\s*([a-z]{2,20})\W+\d[\d\W]*$/i.exec(text)?.[1]?.toLowerCase();
}

export function mostCommon<Value>(values: Value[]): Value | undefined {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].toSorted(([, a], [, b]) => b - a)[0]?.[0];
}
