import { UNKNOWN } from 'gamehost/pack';
import type { Entity, Item, Snapshot } from './protocol.ts';

/** The mod gives crops, ingredients and shipped goods by id alone. These are the unmodded game's. */
// prettier-ignore
const NAMES: Record<string, string> = {
  24: 'Parsnip', 188: 'Green Bean', 190: 'Cauliflower', 192: 'Potato', 248: 'Garlic', 250: 'Kale', 252: 'Rhubarb',
  254: 'Melon', 256: 'Tomato', 258: 'Blueberry', 260: 'Hot Pepper', 262: 'Wheat', 264: 'Radish', 266: 'Red Cabbage',
  268: 'Starfruit', 270: 'Corn', 271: 'Unmilled Rice', 272: 'Eggplant', 274: 'Artichoke', 276: 'Pumpkin',
  278: 'Bok Choy', 280: 'Yam', 282: 'Cranberries', 284: 'Beet', 300: 'Amaranth', 304: 'Hops', 376: 'Poppy',
  398: 'Grape', 400: 'Strawberry', 421: 'Sunflower', 433: 'Coffee Bean', 454: 'Ancient Fruit', 591: 'Tulip',
  593: 'Summer Spangle', 595: 'Fairy Rose', 597: 'Blue Jazz',
  92: 'Sap', 330: 'Clay', 334: 'Copper Bar', 335: 'Iron Bar', 336: 'Gold Bar', 337: 'Iridium Bar',
  338: 'Refined Quartz', 378: 'Copper Ore', 380: 'Iron Ore', 382: 'Coal', 384: 'Gold Ore', 386: 'Iridium Ore',
  388: 'Wood', 390: 'Stone', 684: 'Bug Meat', 709: 'Hardwood', 766: 'Slime', 771: 'Fiber',
  '-4': 'any fish', '-5': 'any egg', '-6': 'any milk',
};

/** The game calls all of these "Stone", though a player sees the ore in them. */
export const ORE_NODES: Record<string, string> = {
  '(O)751': 'Copper Node',
  '(O)290': 'Iron Node',
  '(O)764': 'Gold Node',
  '(O)765': 'Iridium Node',
};

const CHESTS = new Set(['(BC)130', '(BC)232', '(BC)BigChest', '(BC)BigStoneChest']);
const SCYTHES = new Set(['(W)47', '(W)53', '(W)66']);
const FARM_TOOLS = new Set(['Hoe', 'WateringCan', 'Axe', 'Pickaxe', 'MilkPail', 'Shears']);
const SEEDS = -74;
const QUALITIES: Record<number, string> = { 1: 'silver', 2: 'gold', 4: 'iridium' };

export function nameOfId(itemId: string): string {
  const plain = itemId.replace(/^\(O\)/, '');
  return Object.hasOwn(NAMES, plain) ? `${NAMES[plain]}` : `item ${plain}`;
}

export function itemText({ name, count, quality, water, waterCapacity }: Omit<Item, 'slot'>): string {
  const parts = [name, QUALITIES[quality] && `(${QUALITIES[quality]})`, count !== 1 && `x${count}`];
  return [...parts, water !== undefined && `${water}/${waterCapacity ?? UNKNOWN}`].filter(Boolean).join(' ');
}

export function isChest({ itemId }: Entity): boolean {
  return CHESTS.has(itemId ?? '');
}

export function heldItem({ inventory, player }: Snapshot): Item | undefined {
  return inventory.find(({ slot }) => slot === player.selectedSlot);
}

/** What an item does in the farmer's hands: a tool's class, `Scythe`, `Seeds`, or nothing. */
export function purposeOf(item: Item | undefined): string | undefined {
  if (item?.category === SEEDS) return 'Seeds';
  return item && SCYTHES.has(item.itemId) ? 'Scythe' : item?.tool;
}

export function isForUse(purpose = ''): boolean {
  return FARM_TOOLS.has(purpose) || purpose === 'Seeds' || purpose === 'Scythe';
}

export function countOf({ inventory }: Snapshot, itemId: string): number {
  return inventory.reduce((total, item) => total + (item.itemId === itemId ? item.count : 0), 0);
}
