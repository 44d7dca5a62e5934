import type { Scenery } from '../shapes.ts';
import { describedCanvases } from './canvas.ts';
import { labelIn, placer, thingAt, type Box } from './things.ts';

/** The parts of Phaser 3 that are read. */

interface Camera {
  x: number;
  y: number;
  width: number;
  height: number;
  zoom: number;
  scrollX: number;
  scrollY: number;
}

interface Tile {
  index: number;
  collides: boolean;
  getBounds(): Box;
}

interface GameObject {
  type: string;
  name?: string;
  visible?: boolean;
  alpha?: number;
  text?: unknown;
  texture?: { key?: string | null };
  input?: { enabled: boolean } | null;
  list?: GameObject[];
  scrollFactorX?: number;
  scrollFactorY?: number;
  getBounds?(): Box;
  getTilesWithinWorldXY?(x: number, y: number, width: number, height: number): Tile[];
}

interface Scene {
  children: { list: GameObject[] };
  cameras: { main?: Camera & { worldView: { x: number; y: number; width: number; height: number } } };
  sys: { settings: { visible: boolean; status: number } };
  input?: { keyboard?: { keys: ({ keyCode: number } | undefined)[] } | null };
}

interface Game {
  canvas?: HTMLCanvasElement;
  renderer?: { render?: unknown } | null;
  scene?: { scenes?: Scene[] };
}

/** Running and paused. */
const SHOWN_STATES = [5, 6];
/** Only Phaser's game sets this, and a bundled Phaser leaves no global to find it by. */
const TELLTALE = 'noReturn';
const games = new Set<Game>();

export function installPhaser(): void {
  Object.defineProperty(Object.prototype, TELLTALE, {
    configurable: true,
    set(this: object, value: unknown) {
      Object.defineProperty(this, TELLTALE, { value, writable: true, enumerable: true, configurable: true });
      if ('pendingDestroy' in this && 'loop' in this) games.add(this as Game);
    },
  });
}

/** Drawing is most of a frame's cost, so frames that nobody will see are not drawn. */
export function drawPhaser(isDrawn: boolean): void {
  for (const { renderer, canvas } of games) {
    if (canvas) describedCanvases.add(canvas);
    if (renderer && isDrawn) delete renderer.render;
    else if (renderer) renderer.render = () => {};
  }
}

function shownScenes(game: Game): Scene[] {
  return (game.scene?.scenes ?? []).filter(
    ({ sys }) => sys.settings.visible && SHOWN_STATES.includes(sys.settings.status),
  );
}

function throughCamera(box: Box, camera: Camera, { scrollFactorX = 1, scrollFactorY = 1 }: GameObject): Box {
  const { x, y, width, height, zoom, scrollX, scrollY } = camera;
  const across = (at: number) => x + width / 2 + (at - scrollX * scrollFactorX - width / 2) * zoom;
  const down = (at: number) => y + height / 2 + (at - scrollY * scrollFactorY - height / 2) * zoom;
  return { left: across(box.left), top: down(box.top), right: across(box.right), bottom: down(box.bottom) };
}

function nameOf({ name, texture, type, text, constructor }: GameObject): string {
  if (typeof text === 'string') return name || (labelIn(text) ?? 'text');
  // Phaser's own classes are functions, and a minified name says nothing.
  const isOwnClass = constructor.name.length > 3 && Function.prototype.toString.call(constructor).startsWith('class');
  const picture = texture?.key?.startsWith('__') ? undefined : texture?.key;
  return name || (isOwnClass ? constructor.name : (picture ?? type)).toLowerCase();
}

function describeScene(scene: Scene, place: (box: Box) => Box | undefined, into: Scenery): void {
  const camera = scene.cameras.main;
  if (!camera) return;
  const visit = (object: GameObject, outermost: GameObject) => {
    if (object.visible === false || object.alpha === 0) return;
    const shown = (box: Box | undefined) => box && place(throughCamera(box, camera, outermost));
    for (const child of object.list ?? []) visit(child, object.type === 'Layer' ? child : outermost);
    if (object.getTilesWithinWorldXY) {
      const { x, y, width, height } = camera.worldView;
      for (const tile of object.getTilesWithinWorldXY(x, y, width, height)) {
        const box = tile.index >= 0 && tile.collides && shown(tile.getBounds());
        if (box) into.objects.push(thingAt(box, 'solid'));
      }
      return;
    }
    const box = shown(object.getBounds?.());
    const text = typeof object.text === 'string' ? object.text.trim() : undefined;
    if (!box || text === '') return;
    const thing = thingAt(box, nameOf(object), text);
    if (object.input?.enabled) into.controls.push({ ...thing, notes: [] });
    else if (!object.list) (text ? into.texts : into.objects).push(thing);
  };
  for (const object of scene.children.list) visit(object, object);
}

export function describePhaser(canvas: HTMLCanvasElement, into: Scenery): void {
  for (const game of games)
    if (game.canvas === canvas) for (const scene of shownScenes(game)) describeScene(scene, placer(canvas), into);
}

/** The letters and digits that its scenes watch. */
export function phaserKeys(): string[] {
  const keys = [...games].flatMap(shownScenes).flatMap(({ input }) => input?.keyboard?.keys ?? []);
  return keys
    .flatMap((key) => String.fromCharCode(key?.keyCode ?? 0).match(/[A-Z\d]/) ?? [])
    .map((key) => key.toLowerCase());
}
