import { demand, Fault } from './arguments.ts';
import { itemsOf } from './snapshot.ts';
import { addTo, distance, inBounds, isWalkable, keyOf, passNight, stack } from './world.ts';

/** What the stand-in's actions share. */

export const MS_PER_TICK = 1000 / 60;
export const STEPS = [
  { x: 0, y: -1 },
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
];
export const CHEST_SLOTS = 36;

export function* ticks(count) {
  for (let tick = 0; tick < count; tick++) yield;
}

export const held = (world) => world.bag[world.selected];
export const give = (world, item) => addTo(world.bag, world.bag.length, item);
export const isFree = ({ menu, event, fade, usingTool }) => !menu && !event && fade === 0 && !usingTool;

export function reach(world, tile) {
  demand(distance(world.at, tile) <= 1, 'OUT_OF_REACH');
  const facing = STEPS.findIndex(({ x, y }) => world.at.x + x === tile.x && world.at.y + y === tile.y);
  if (facing >= 0) world.facing = facing;
}

export function acted({ world, snapshot }, changed = true) {
  return {
    kind: 'action',
    location: world.map.name,
    position: { ...world.at },
    changed,
    detail: '完成',
    snapshot: snapshot(),
  };
}

export function* travel(world, { to, at }) {
  Object.assign(world, { map: world.maps[to], at: { ...at }, fade: 30 });
  while (world.fade > 0) yield;
}

export function pathTo({ map, at }, goal, hasArrived) {
  const paths = new Map([[keyOf(at), [at]]]);
  for (const path of paths.values()) {
    const last = path.at(-1);
    if (hasArrived(last)) return path.slice(1);
    for (const step of STEPS) {
      const next = { x: last.x + step.x, y: last.y + step.y };
      const canEnter = isWalkable(map, next) || (!inBounds(map, next) && hasArrived(next));
      if (canEnter && !paths.has(keyOf(next))) paths.set(keyOf(next), [...path, next]);
    }
  }
  // The pack reads the facts out of these words, so they are the mod's.
  const around = STEPS.map(({ x, y }) => ({ x: goal.x + x, y: goal.y + y }));
  const marks = around.map((tile) => `(${keyOf(tile)})=${isWalkable(map, tile) ? '可站立' : '阻挡'}`);
  throw new Fault('PATH_BLOCKED', `从(${keyOf(at)})到(${keyOf(goal)})未找到可达路径。目标邻格：${marks.join(';')}。`);
}

export function chestAt({ world, resolve }, ref) {
  const { tile, object } = resolve(ref);
  demand(distance(world.at, tile) <= 1, 'OUT_OF_REACH');
  demand(object?.items, 'UNSUPPORTED');
  return {
    slots: object.items,
    list: () => ({ kind: 'container', tile, capacity: CHEST_SLOTS, items: itemsOf(object.items) }),
  };
}

export function askToSleep(world) {
  function* wake() {
    world.menu = null;
    world.fade = 120;
    passNight(world);
    while (world.fade > 0) yield;
  }
  function* sleep() {
    if (world.shipping.length === 0) return yield* wake();
    yield* ticks(60);
    // The summary's button returns while its outro still plays; the night then goes on by itself.
    const save = () => Object.assign(world.menu, { options: [], closing: wake() });
    world.menu = { type: 'ShippingMenu', options: [{ label: '确认收入结算并继续保存', choose: () => void save() }] };
  }
  world.menu = {
    type: 'DialogueBox',
    text: 'Go to sleep for the night?',
    options: [{ label: 'Yes', choose: sleep }, { label: 'No' }],
  };
}

export function swing(world, { itemId }, tile) {
  const { objects, trees } = world.map;
  const [object, tree] = [objects.get(keyOf(tile)), trees.get(keyOf(tile))];
  if (object?.yieldsTo === itemId) {
    if (object.drops) give(world, stack(object.drops));
    return objects.delete(keyOf(tile));
  }
  if (!tree || itemId !== '(T)Axe') return false;
  if (--tree.health === 0 && trees.delete(keyOf(tile))) give(world, stack('(O)388', 12));
  return true;
}
