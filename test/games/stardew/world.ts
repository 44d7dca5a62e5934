/** The stand-in's valley. It is made up: only item ids, the field at (63..67, 18) and the house's exit are the game's. */

export const ITEMS = {
  '(T)Axe': { name: 'Axe', category: -99, tool: 'Axe' },
  '(T)Hoe': { name: 'Hoe', category: -99, tool: 'Hoe' },
  '(T)WateringCan': { name: 'Watering Can', category: -99, tool: 'WateringCan' },
  '(T)Pickaxe': { name: 'Pickaxe', category: -99, tool: 'Pickaxe' },
  '(T)BambooPole': { name: 'Bamboo Pole', category: -99, tool: 'FishingRod' },
  '(W)0': { name: 'Rusty Sword', category: -98, tool: 'MeleeWeapon' },
  '(W)47': { name: 'Scythe', category: -98, tool: 'MeleeWeapon' },
  '(H)4': { name: 'Straw Hat', category: -95, worn: 'hat' },
  '(O)24': { name: 'Parsnip', category: -75, price: 35, energy: 25 },
  '(O)145': { name: 'Sunfish', category: -4, price: 30, energy: 13 },
  '(O)196': { name: 'Salad', category: -7, price: 110, energy: 113 },
  '(O)322': { name: 'Wood Fence', category: -8, price: 1, placeable: true },
  '(O)388': { name: 'Wood', category: -16, price: 2 },
  '(O)390': { name: 'Stone', category: -16, price: 2 },
  '(O)399': { name: 'Spring Onion', category: -81, price: 8, energy: 13 },
  '(O)472': { name: 'Parsnip Seeds', category: -74, price: 10 },
  '(BC)130': { name: 'Chest', category: -9, placeable: true },
};
export const RECIPES = {
  Chest: { output: '(BC)130', wood: 50 },
  'Wood Fence': { output: '(O)322', wood: 2 },
};
export const SAVES = [
  { saveId: 'Ada_123456789', playerName: 'Ada', farmName: 'Hill', gameVersion: '1.6.15', compatible: true },
  { saveId: '小溪_987654321', playerName: '小溪', farmName: '星露', gameVersion: '1.6.15', compatible: true },
  { saveId: 'Later_555555555', playerName: 'Later', farmName: 'Far', gameVersion: '1.7.0', compatible: false },
];
export const LAST_PHASE = 5;

export const keyOf = ({ x, y }) => `${x},${y}`;
export const distance = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
export const stack = (itemId, count = 1, more = {}) => ({ itemId, count, quality: 0, ...more });
export const gapTo = (from, { x, y, width, height }) =>
  distance(from, { x: Math.min(Math.max(from.x, x), x + width - 1), y: Math.min(Math.max(from.y, y), y + height - 1) });
const inside = (x, y, width, height) => (tile) => gapTo(tile, { x, y, width, height }) === 0;
const warp = (x, y, to, at) => ({ x, y, to, at });

function place(name, width, height, more = {}) {
  const parts = { objects: new Map(), soil: new Map(), trees: new Map(), actions: new Map() };
  const isWall = ({ x, y }) => x === 0 || y === 0 || x === width - 1;
  return { name, width, height, ...parts, warps: [], characters: [], isWall, isWater: () => false, ...more };
}

function farm() {
  const map = place('Farm', 80, 65, {
    outdoors: true,
    isWall: inside(59, 11, 9, 4),
    isWater: inside(70, 22, 4, 3),
    door: { x: 64, y: 14, to: 'FarmHouse', at: { x: 3, y: 11 } },
    mailbox: { x: 68, y: 16 },
    bin: { x: 71, y: 14, width: 2, height: 1 },
    warps: [16, 17, 18].map((y) => warp(80, y, 'SeedShop', { x: 4, y: 19 })),
  });
  map.warps.push(warp(64, 65, 'UndergroundMine1', { x: 5, y: 5 }));
  const debris = [
    { itemId: '(O)674', name: 'Weeds', yieldsTo: '(W)47' },
    { itemId: '(O)343', name: 'Stone', yieldsTo: '(T)Pickaxe', drops: '(O)390' },
    { itemId: '(O)294', name: 'Twig', yieldsTo: '(T)Axe', drops: '(O)388' },
  ];
  const isCleared = (tile) => inside(58, 10, 22, 12)(tile) || inside(69, 21, 6, 5)(tile) || tile.x === 64;
  for (let y = 5; y < 60; y++)
    for (let x = 2; x < 78; x++) {
      const roll = (x * x * 7 + y * y * 13 + x * y * 5) % 19;
      if (isCleared({ x, y })) continue;
      if (roll === 3) map.trees.set(keyOf({ x, y }), { health: 10 });
      else if (debris[roll]) map.objects.set(keyOf({ x, y }), { ...debris[roll] });
    }
  map.objects.set('61,16', { itemId: '(BC)130', name: 'Chest', items: [stack('(H)4'), stack('(W)47')] });
  map.soil.set('61,19', { watered: false, crop: { phase: LAST_PHASE } });
  return map;
}

export function newWorld(save) {
  const house = place('FarmHouse', 12, 12, { warps: [warp(3, 12, 'Farm', { x: 64, y: 15 })], bed: { x: 9, y: 8 } });
  house.actions.set('10,9', { action: 'Sleep', passable: true });
  const shop = place('SeedShop', 20, 22, { warps: [warp(4, 22, 'Farm', { x: 79, y: 17 })] });
  shop.actions.set('4,16', { action: 'Buy General' });
  shop.characters.push({ name: 'Pierre', x: 4, y: 15 }, { name: 'Abigail', x: 8, y: 19 });
  const mine = place('UndergroundMine1', 20, 20, { level: 1, warps: [warp(5, 20, 'Farm', { x: 64, y: 64 })] });
  mine.characters.push(
    { name: 'Green Slime', x: 9, y: 5, health: 24 },
    { name: 'Green Slime', x: 5, y: 11, health: 24 },
  );
  const tools = ['(T)Axe', '(T)Hoe', '(T)WateringCan', '(T)Pickaxe', '(W)0'].map((itemId) => stack(itemId));
  tools[2].water = 40;
  const goods = [stack('(O)472', 15), stack('(O)388', 90), stack('(T)BambooPole'), stack('(BC)130')];
  return {
    save,
    maps: { FarmHouse: house, Farm: farm(), SeedShop: shop, UndergroundMine1: mine },
    map: house,
    at: { x: 9, y: 9 },
    facing: 1,
    bag: [...tools, ...goods, null, null, null],
    selected: 0,
    money: 500,
    energy: 270,
    health: 100,
    equipment: {},
    day: 1,
    time: 600,
    shipping: [],
    letters: ['Welcome to the valley!'],
    stock: [
      { itemId: '(O)472', price: 20, stock: 2147483647 },
      { itemId: '(O)196', price: 220, stock: 1 },
    ],
    menu: null,
    /** Ticks left of a fade to black. */
    fade: 0,
    event: false,
    usingTool: false,
  };
}

export function inBounds({ width, height }, { x, y }) {
  return x >= 0 && y >= 0 && x < width && y < height;
}

export function isWalkable(map, tile) {
  const key = keyOf(tile);
  const occupied = [map.mailbox, map.bed, ...map.characters].some((other) => other && distance(other, tile) === 0);
  if (!inBounds(map, tile) || occupied || map.isWall(tile) || map.isWater(tile)) return false;
  if (map.objects.has(key) || map.trees.has(key) || (map.bin && gapTo(tile, map.bin) === 0)) return false;
  return !map.actions.has(key) || Boolean(map.actions.get(key).passable);
}

export function isDiggable(map, tile) {
  const key = keyOf(tile);
  const taken = map.objects.has(key) || map.trees.has(key) || map.soil.has(key);
  return Boolean(map.outdoors) && !taken && !map.isWall(tile) && !map.isWater(tile);
}

export function amountOf(slots, itemId) {
  return slots.reduce((total, item) => total + (item?.itemId === itemId ? item.count : 0), 0);
}

/** False if there is no room. */
export function addTo(slots, capacity, item) {
  const { tool, worn } = ITEMS[item.itemId];
  const same = !tool && !worn && slots.find((other) => other?.itemId === item.itemId);
  if (same) return Boolean((same.count += item.count));
  const free = Array.from({ length: capacity }, (_, slot) => slot).find((slot) => !slots[slot]);
  if (free !== undefined) slots[free] = { ...item };
  return free !== undefined;
}

export function takeFrom(slots, slot, count) {
  if ((slots[slot].count -= count) === 0) slots[slot] = null;
}

export function passNight(world) {
  for (const { itemId, count } of world.shipping.splice(0)) world.money += ITEMS[itemId].price * count;
  for (const soil of world.maps.Farm.soil.values()) {
    if (soil.watered && soil.crop) soil.crop.phase = Math.min(LAST_PHASE, soil.crop.phase + 1);
    soil.watered = false;
  }
  Object.assign(world, { day: world.day + 1, time: 600, energy: 270, health: 100, at: { x: 9, y: 9 } });
}
