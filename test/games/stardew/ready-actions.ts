import { demand, Fault } from './arguments.ts';
import { acted, askToSleep, chestAt, CHEST_SLOTS, give, held, pathTo, reach, swing, ticks, travel } from './farmer.ts';
import {
  addTo,
  amountOf,
  distance,
  gapTo,
  inBounds,
  isDiggable,
  isWalkable,
  ITEMS,
  keyOf,
  LAST_PHASE,
  RECIPES,
  stack,
  takeFrom,
} from './world.ts';

/** These wait up to two seconds for the farmer, and check everything once they run: so their refusals are `unknown`. */
export const WHEN_READY = {
  *move(game, { near, tile: goal }) {
    const { world } = game;
    const { map } = world;
    const target = near ? game.resolve(near) : { tile: goal };
    const warp = target.warp ?? map.warps.find((exit) => distance(exit, target.tile) === 0);
    demand(warp || inBounds(map, target.tile));
    const hasArrived = (tile) => {
      if (warp) return map.warps.some((exit) => exit.to === warp.to && distance(exit, tile) === 0);
      if (target.action?.startsWith('Buy ')) return tile.x === target.tile.x && tile.y === target.tile.y + 1;
      if (target.kind === 'shippingBin') return gapTo(tile, map.bin) === 1;
      return distance(tile, target.tile) <= (near ? 1 : 0);
    };
    const path = pathTo(world, target.tile, hasArrived);
    for (const tile of path) {
      yield* ticks(12);
      reach(world, tile);
      world.at = tile;
      if (map.actions.get(keyOf(tile))?.action === 'Sleep') askToSleep(world);
      if (world.menu) return acted(game);
    }
    if (warp) yield* travel(world, warp);
    return acted(game, path.length > 0);
  },

  *select(game, { slot }) {
    demand(slot < game.world.bag.length);
    game.world.selected = slot;
    yield;
    return acted(game);
  },

  *use(game, { target }) {
    const { world } = game;
    const { tile } = game.resolve(target);
    reach(world, tile);
    const item = held(world);
    const soil = world.map.soil.get(keyOf(tile));
    if (item?.itemId === '(O)472') {
      demand(soil && !soil.crop);
      soil.crop = { phase: 0 };
      takeFrom(world.bag, world.selected, 1);
      yield* ticks(3);
      return acted(game);
    }
    demand(item && /Axe|Hoe|WateringCan|Pickaxe|\(W\)47/.test(item.itemId), 'UNSUPPORTED');
    const refills = item.water !== undefined && world.map.isWater(tile);
    demand(refills || world.energy >= 2, 'INSUFFICIENT_RESOURCE');
    let changed = true;
    if (refills) {
      demand(item.water < 40);
      item.water = 40;
    } else if (item.water !== undefined) {
      demand(item.water > 0, 'INSUFFICIENT_RESOURCE');
      demand(soil && !soil.watered);
      soil.watered = true;
      item.water--;
    } else if (item.itemId === '(T)Hoe') {
      demand(isDiggable(world.map, tile));
      world.map.soil.set(keyOf(tile), { watered: false });
    } else changed = swing(world, item, tile);
    if (!refills && item.itemId !== '(W)47') world.energy -= 2;
    yield* ticks(30);
    demand(changed, 'UNSUPPORTED');
    return acted(game);
  },

  *interact(game, { target }) {
    const { world } = game;
    const { kind, tile, action, character, object } = game.resolve(target);
    demand(action !== 'Sleep', 'USE_MOVE');
    reach(world, tile);
    const soil = world.map.soil.get(keyOf(tile));
    if (kind === 'door') yield* travel(world, world.map.door);
    else if (action === 'Buy General' && world.at.y > tile.y) world.menu = { type: 'ShopMenu' };
    else if (kind === 'mailbox' && world.letters.length > 0)
      world.menu = { type: 'LetterViewerMenu', text: world.letters.shift(), options: [{ label: '关闭信件' }] };
    else if (kind === 'npc') {
      character.talked = true;
      world.menu = { type: 'DialogueBox', text: 'Nice weather.', options: [{ label: '继续' }] };
    } else if (object?.items) world.menu = { type: 'ItemGrabMenu', options: [{ label: '关闭物品菜单' }] };
    else if (soil?.crop?.phase === LAST_PHASE && give(world, stack(soil.crop.wild ?? '(O)24'))) delete soil.crop;
    else throw new Fault('UNSUPPORTED');
    yield* ticks(3);
    return acted(game);
  },

  *ship({ world, resolve, snapshot }, { target, slot, count }) {
    demand(resolve(target).kind === 'shippingBin');
    demand(gapTo(world.at, world.map.bin) <= 1, 'OUT_OF_REACH');
    demand(world.bag[slot], 'NOT_FOUND');
    const { itemId, quality, count: had } = world.bag[slot];
    demand(ITEMS[itemId].price);
    demand(had >= count, 'INSUFFICIENT_RESOURCE');
    takeFrom(world.bag, slot, count);
    addTo(world.shipping, 999, stack(itemId, count));
    yield;
    const amounts = {
      requested: count,
      shipped: count,
      inventoryDelta: -count,
      moneyBefore: world.money,
      moneyAfter: world.money,
    };
    return { kind: 'ship', itemId, quality, ...amounts, verified: true, pendingSettlement: true, snapshot: snapshot() };
  },

  *container(game, { target, operation, slot, count }) {
    const { bag } = game.world;
    const chest = chestAt(game, target);
    const [from, to, capacity] =
      operation === 'deposit' ? [bag, chest.slots, CHEST_SLOTS] : [chest.slots, bag, bag.length];
    demand(from[slot]?.count >= count);
    const { itemId } = from[slot];
    demand(addTo(to, capacity, { ...from[slot], count }), 'INVENTORY_FULL');
    takeFrom(from, slot, count);
    yield;
    return {
      kind: 'container',
      operation,
      itemId,
      moved: count,
      verified: true,
      container: chest.list(),
      snapshot: game.snapshot(5),
    };
  },

  *craft({ world, snapshot }, { recipe, count }) {
    demand(Object.hasOwn(RECIPES, recipe));
    const { output, wood } = RECIPES[recipe];
    const hasWood = () => amountOf(world.bag, '(O)388') >= wood;
    let completed = 0;
    while (completed < count) {
      yield* ticks(3);
      if (!hasWood() || !give(world, stack(output))) break;
      takeFrom(
        world.bag,
        world.bag.findIndex((item) => item?.itemId === '(O)388'),
        wood,
      );
      completed++;
    }
    demand(completed > 0, hasWood() ? 'INVENTORY_FULL' : 'MISSING_INGREDIENTS');
    return {
      kind: 'craft',
      recipe,
      requested: count,
      completed,
      produced: completed,
      partial: completed < count,
      snapshot: snapshot(5),
    };
  },

  *place({ world, resolve, snapshot }, { target, slot }) {
    const { tile } = resolve(target);
    demand(distance(world.at, tile) <= 1, 'OUT_OF_REACH');
    demand(world.bag[slot]);
    const { itemId } = world.bag[slot];
    demand(ITEMS[itemId].placeable, 'UNSUPPORTED');
    demand(
      isWalkable(world.map, tile) && distance(world.at, tile) === 1 && !world.map.soil.has(keyOf(tile)),
      'CANNOT_PLACE',
    );
    world.map.objects.set(keyOf(tile), {
      itemId,
      name: ITEMS[itemId].name,
      ...(itemId === '(BC)130' && { items: [] }),
    });
    world.selected = slot;
    takeFrom(world.bag, slot, 1);
    yield;
    return { kind: 'place', itemId, consumed: 1, tile, snapshot: snapshot(5) };
  },

  *eat({ world, snapshot }, { slot }) {
    const { itemId } = world.bag[slot] ?? {};
    demand(ITEMS[itemId]?.energy);
    world.selected = slot;
    takeFrom(world.bag, slot, 1);
    yield* ticks(120);
    const staminaChange = Math.min(270 - world.energy, ITEMS[itemId].energy);
    world.energy += staminaChange;
    return { kind: 'eat', itemId, consumed: 1, staminaChange, healthChange: 0, snapshot: snapshot(5) };
  },

  *equip({ world: { bag, equipment }, snapshot }, { slot, kind, operation = 'equip' }) {
    demand(operation === 'equip' ? ITEMS[bag[slot]?.itemId]?.worn === kind : bag[slot] === null);
    demand(operation === 'equip' || equipment[kind], 'NO_CHANGE');
    [bag[slot], equipment[kind]] = [equipment[kind] ? stack(equipment[kind]) : null, bag[slot]?.itemId];
    yield;
    return { kind: 'equip', equipmentSlot: kind, operation, inventorySlot: slot, changed: true, snapshot: snapshot(5) };
  },

  *combat({ world, resolve, snapshot }, { target, milliseconds = 1000, minHealth = 30 }) {
    demand(held(world)?.itemId === '(W)0');
    demand(world.health > minHealth, 'LOW_HEALTH');
    const monster = target ? resolve(target).character : world.map.characters.find(({ health }) => health);
    demand(monster?.health, target ? 'INVALID_ARGUMENT' : 'NO_TARGET');
    demand(Math.hypot(monster.x - world.at.x, monster.y - world.at.y) <= 2, 'OUT_OF_REACH');
    const [healthBefore, playerBefore] = [monster.health, world.health];
    let swings = 0;
    for (; monster.health > 0 && swings * 400 < milliseconds; swings++) {
      monster.health -= 5;
      yield* ticks(24);
    }
    world.health -= 5;
    const present = monster.health > 0;
    if (!present) world.map.characters.splice(world.map.characters.indexOf(monster), 1);
    return {
      kind: 'action',
      command: 'combat',
      phase: 'stopped',
      swings,
      changed: true,
      inventoryDelta: [],
      ...(present
        ? { outcome: 'partial', reason: 'budget_exhausted' }
        : { outcome: 'completed', reason: 'target_defeated' }),
      target: { name: monster.name, healthBefore, healthAfter: monster.health, damageVerified: true, present },
      player: { healthBefore: playerBefore, healthAfter: world.health, minHealth },
      snapshot: snapshot(),
    };
  },
};
