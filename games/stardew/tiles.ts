import type { Entity, Tile } from './protocol.ts';

/** In the order of the game's facing directions. */
export const DIRECTIONS = [
  { name: 'up', x: 0, y: -1 },
  { name: 'right', x: 1, y: 0 },
  { name: 'down', x: 0, y: 1 },
  { name: 'left', x: -1, y: 0 },
];

const GROUND_KINDS = new Set(['object', 'action', 'soil', 'terrain', 'water', 'tile']);

/** The snapshot has one of these for each tile. Characters, buildings and exits come on top. */
export function isGround({ kind }: Entity): boolean {
  return GROUND_KINDS.has(kind);
}

export function tileText({ x, y }: Tile): string {
  return `${x},${y}`;
}

export function parseTile(text: string): Tile | undefined {
  const [, x, y] = /^\(?\s*(-?\d+)\s*,\s*(-?\d+)\s*\)?$/.exec(text.trim()) ?? [];
  return x === undefined ? undefined : { x: Number(x), y: Number(y) };
}

/** Steps to the nearest tile of a thing, with no diagonals. */
export function stepsTo(from: Tile, { tile, bounds }: Pick<Entity, 'tile' | 'bounds'>): number {
  const gap = (at: number, start: number, length: number) => Math.max(start - at, at - (start + length - 1), 0);
  return gap(from.x, tile.x, bounds?.width ?? 1) + gap(from.y, tile.y, bounds?.height ?? 1);
}

export function nearestFirst(from: Tile, entities: Entity[]): Entity[] {
  return entities.toSorted((a, b) => stepsTo(from, a) - stepsTo(from, b));
}

/** `63..67,18 60,19`: neighbours in a row become a range. */
export function rangesText(tiles: Tile[]): string {
  const runs: (Tile & { last: number })[] = [];
  for (const { x, y } of tiles.toSorted((a, b) => a.y - b.y || a.x - b.x)) {
    const run = runs.at(-1);
    if (run?.y === y && run.last + 1 >= x) run.last = x;
    else runs.push({ x, y, last: x });
  }
  return runs.map(({ x, y, last }) => (last === x ? `${x},${y}` : `${x}..${last},${y}`)).join(' ');
}
