import { Fault } from './arguments.ts';
import { inBounds, isDiggable, isWalkable, ITEMS, keyOf, LAST_PHASE } from './world.ts';

const LIVE_SNAPSHOTS = 16;
const tileOf = ({ x, y }) => ({ x, y });

export function itemsOf(slots) {
  return slots.flatMap((item, slot) =>
    item
      ? [{ slot, itemId: item.itemId, name: ITEMS[item.itemId].name, count: item.count, quality: item.quality }]
      : [],
  );
}

export function cropOf({ phase, wild }) {
  const growth = { phase, phaseCount: LAST_PHASE + 1, dayOfPhase: 0, fullyGrown: false, dead: false };
  // A wild crop has no seed, so the game has neither an id nor phases for it.
  const kind = wild ? { itemId: null, phase: 0, phaseCount: 0 } : { itemId: '24' };
  return { ...growth, ...kind, readyToHarvest: phase === LAST_PHASE, regrows: false, harvestMethod: 'Grab' };
}

export function controlOf({ menu, event, fade, usingTool }) {
  const reasons = { menu, event, transition: fade > 0, toolAnimation: usingTool };
  const blockedBy = Object.keys(reasons).filter((reason) => reasons[reason]);
  const flags = { eventUp: event, fadeToBlack: fade > 0, usingTool, freezePause: 0, paused: Boolean(menu) || event };
  return { ready: blockedBy.length === 0, blockedBy, ...flags, menuType: menu?.type ?? null, currentEvent: null };
}

/** Snapshots, and the references that the newest sixteen hold. */
export class Observer {
  count = 0;
  #live = [];

  reset() {
    this.#live = [];
  }

  resolve(world, ref, wantsMenu = false) {
    const target = this.#live.find((targets) => targets.has(ref))?.get(ref);
    if (target?.map !== world.map) throw new Fault('STALE_REF');
    if (wantsMenu && target.menu !== world.menu) throw new Fault('MENU_MISMATCH');
    if (!wantsMenu && target.menu) throw new Fault('INVALID_ARGUMENT');
    const { map, object, tree, character, tile } = target;
    if (object && map.objects.get(keyOf(tile)) !== object) throw new Fault('STALE_REF');
    if (tree && map.trees.get(keyOf(tile)) !== tree) throw new Fault('STALE_REF');
    if (character && !map.characters.includes(character)) throw new Fault('STALE_REF');
    return character ? { ...target, tile: tileOf(character) } : target;
  }

  snapshot(world, radius, { instanceId, generation }) {
    const { map, at, bag, menu } = world;
    const id = `s${++this.count}`;
    const targets = new Map();
    this.#live = [...this.#live, targets].slice(-LIVE_SNAPSHOTS);
    const refer = (target) => {
      const ref = `@${id}:${target.menu ? 'm' : 'e'}${targets.size + 1}`;
      targets.set(ref, { map, ...target });
      return ref;
    };
    const entity = (kind, name, spot, target = {}, fields = {}) => {
      const tile = tileOf(spot);
      return { ref: refer({ kind, tile, ...target }), kind, name, tile, passable: false, ...fields };
    };
    const isNear = (spot) => spot && Math.abs(spot.x - at.x) <= radius && Math.abs(spot.y - at.y) <= radius;
    const entities = [];
    for (let y = at.y - radius; y <= at.y + radius; y++)
      for (let x = at.x - radius; x <= at.x + radius; x++)
        if (inBounds(map, { x, y })) entities.push(groundAt(map, { x, y }, entity));
    if (isNear(map.door)) entities.push(entity('door', '农舍入口', map.door));
    if (isNear(map.bin))
      entities.push(entity('shippingBin', 'Shipping Bin', map.bin, {}, { bounds: map.bin, action: 'ship' }));
    if (isNear(map.mailbox))
      entities.push(
        entity('mailbox', '农场信箱', map.mailbox, {}, { unread: world.letters.length, action: 'interact' }),
      );
    if (isNear(map.bed)) entities.push(entity('bed', 'Bed', map.bed));
    const exits = map.warps.map((warp) =>
      entity(
        'exit',
        `出口 → ${warp.to}`,
        warp,
        { warp },
        { passable: true, action: '走到出口格', destination: warp.to },
      ),
    );
    entities.push(...exits.filter(({ tile }) => isNear(tile)));
    const characters = map.characters.filter(isNear);
    for (const character of characters) {
      const { name, health = null } = character;
      entities.push(entity(health === null ? 'npc' : 'monster', name, character, { character }, { health }));
    }
    const options = (menu?.options ?? []).map((option) => ({ ref: refer({ menu, option }), label: option.label }));
    const inventory = itemsOf(bag).map((item) => {
      const { category, tool } = ITEMS[item.itemId];
      const { water } = bag[item.slot];
      return { ...item, category, ...(tool && { tool }), ...(water !== undefined && { water, waterCapacity: 40 }) };
    });
    const worn = (kind) =>
      world.equipment[kind] && { itemId: world.equipment[kind], name: ITEMS[world.equipment[kind]].name };
    const kinds = ['hat', 'boots', 'leftRing', 'rightRing', 'shirt', 'pants'];
    return {
      mode: 'game',
      kind: 'snapshot',
      snapshotId: id,
      instanceId,
      saveGeneration: generation,
      location: map.name,
      date: { season: 'spring', day: world.day, year: 1 },
      time: world.time,
      player: playerOf(world),
      equipment: Object.fromEntries(kinds.map((kind) => [kind, worn(kind) ?? null])),
      weather: { raining: false, snowing: false, outdoors: Boolean(map.outdoors) },
      mine: map.level ? { level: map.level, stonesRemaining: 0 } : null,
      inventory,
      control: controlOf(world),
      navigation: { exits },
      world: summaryOf(world, characters),
      shipping: map.bin ? world.shipping.map((item) => ({ ...item })) : null,
      observation: { radius, center: tileOf(at), truncated: true, width: map.width, height: map.height },
      entities,
      menu: menu && { type: menu.type, text: menu.text ?? '使用菜单选项。', options },
    };
  }
}

function groundAt(map, tile, entity) {
  const key = keyOf(tile);
  const [object, soil, tree, { action } = {}] = [map.objects, map.soil, map.trees, map.actions].map((all) =>
    all.get(key),
  );
  const water = map.isWater(tile);
  const diggable = isDiggable(map, tile);
  const kinds = { object, action, soil, terrain: tree, water, tile: true };
  const kind = Object.keys(kinds).find((candidate) => kinds[candidate]);
  const names = { object: object?.name, action, soil: soil?.crop ? '作物' : '耕地', terrain: 'Tree', water: '水源' };
  const crop = soil?.crop && cropOf(soil.crop);
  return entity(
    kind,
    names[kind] ?? (diggable ? '可耕地' : '地块'),
    tile,
    { object, tree, action },
    {
      passable: isWalkable(map, tile),
      diggable,
      refillable: water,
      ...(water && { fishable: true }),
      needsWater: Boolean(crop && !crop.readyToHarvest && !soil.watered),
      ...(soil && { tilled: true, watered: soil.watered }),
      ...(crop && { crop: crop.itemId, cropState: crop, readyToHarvest: crop.readyToHarvest }),
      ...(object && { itemId: object.itemId, quality: 0, artifactSpot: false }),
      ...(tree && { health: tree.health }),
      ...(action && { action }),
    },
  );
}

function playerOf({ save, money, health, at, energy, selected, facing, bag, menu }) {
  const vitals = { health, maxHealth: 100, position: tileOf(at), energy, maxEnergy: 270 };
  const stance = { selectedSlot: selected, canMove: !menu, facingDirection: facing, maxItems: bag.length };
  return { name: save.playerName, farmName: save.farmName, money, ...vitals, ...stance };
}

function summaryOf({ letters }, characters) {
  const quest = { id: '6', title: 'Getting Started', completed: false, accepted: true, daily: false, daysLeft: null };
  const villagers = characters.filter(({ health }) => health === undefined);
  const nearby = villagers.map(({ name, talked = false, x, y }) => ({
    name,
    displayName: name,
    known: true,
    points: 0,
    hearts: 0,
    talkedToday: talked,
    giftsToday: 0,
    giftsThisWeek: 0,
    status: 'Friendly',
    tile: { x, y },
  }));
  return {
    quests: {
      total: 1,
      omitted: 0,
      entries: [{ ...quest, moneyReward: 100, objective: 'Grow a parsnip', objectiveCached: true }],
    },
    mail: { receivedFlags: 0, unread: letters.length, scheduledForTomorrow: 0, receivedCountMeaning: '标记数' },
    social: { knownRelationships: 2, talkedToday: 0, giftsToday: 0, nearby, omittedNearby: 0 },
    animals: { nearby: [], omittedNearby: 0 },
  };
}
