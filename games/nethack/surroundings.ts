import type { Row } from 'gamehost/pack';
import type { Named, Place, Scene } from './types.ts';

/** The map in words. */

type Terrain = Pick<Scene, 'map' | 'doors'>;

const STEPS = {
  n: [0, -1],
  ne: [1, -1],
  e: [1, 0],
  se: [1, 1],
  s: [0, 1],
  sw: [-1, 1],
  w: [-1, 0],
  nw: [-1, -1],
} as const;
const FEATURES: Record<string, string> = {
  '<': 'stairs up',
  '>': 'stairs down',
  '{': 'fountain',
  _: 'altar',
  '\\': 'throne',
  '^': 'trap',
};

export const placeText = ({ x, y }: Place) => `${x},${y}`;
const glyphAt = (map: string[], x: number, y: number) => map[y]?.[x - 1] ?? ' ';

function isWall({ map, doors }: Terrain, x: number, y: number): boolean {
  return '|-'.includes(glyphAt(map, x, y)) && !doors.includes(placeText({ x, y }));
}

export function isPet({ name }: { name: string }): boolean {
  return name.startsWith('tame ');
}

/** Such as `2n 1e`. */
export function offsetText(from: Place, to: Place): string {
  const [east, south] = [to.x - from.x, to.y - from.y];
  const [across, down] = [east < 0 ? 'w' : 'e', south < 0 ? 'n' : 's'];
  if (Math.abs(east) <= 1 && Math.abs(south) <= 1) return `adjacent ${south ? down : ''}${east ? across : ''}`;
  return [south && `${Math.abs(south)}${down}`, east && `${Math.abs(east)}${across}`].filter(Boolean).join(' ');
}

/** The directions in which no wall or unknown rock is seen. A door cannot be passed diagonally. */
export function openWays(scene: Scene): string[] {
  const { at, map } = scene;
  const isOpen = (x: number, y: number) => glyphAt(map, x, y) !== ' ' && !isWall(scene, x, y);
  const isDoor = (x: number, y: number) =>
    scene.features.some((feature) => feature.x === x && feature.y === y && feature.name.endsWith(' door'));
  return Object.entries(STEPS).flatMap(([way, [east, south]]) => {
    const [x, y] = [at.x + east, at.y + south];
    const cutsDoor = east !== 0 && south !== 0 && (isDoor(x, y) || isDoor(at.x, at.y));
    return isOpen(x, y) && !cutsDoor ? [way] : [];
  });
}

function featureAt(scene: Terrain, x: number, y: number): string | undefined {
  const glyph = glyphAt(scene.map, x, y);
  if (scene.doors.includes(placeText({ x, y }))) return glyph === '+' ? 'closed door' : 'open door';
  const isBetweenWalls =
    (isWall(scene, x - 1, y) && isWall(scene, x + 1, y)) || (isWall(scene, x, y - 1) && isWall(scene, x, y + 1));
  return glyph === '.' && isBetweenWalls ? 'doorway' : FEATURES[glyph];
}

export function featuresOf(terrain: Terrain): Named[] {
  return terrain.map.flatMap((row, y) =>
    Array.from(row).flatMap((_, column) => {
      const name = featureAt(terrain, column + 1, y);
      return name ? [{ x: column + 1, y, name }] : [];
    }),
  );
}

/** Stairs, doors and objects by their places, which stay the same while the hero moves. */
export function thingsOf({ features, objects }: Scene): Row[] {
  const things = new Map<string, Set<string>>();
  for (const { x, y, name } of [...features, ...objects])
    things.set(`${x}/${y}`, (things.get(`${x}/${y}`) ?? new Set<string>()).add(name));
  return [...things].map(([key, names]) => ({ key, text: [...names].join(', ') }));
}
