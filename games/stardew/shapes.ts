import { mend, type Oddity, type Shape } from 'gamehost/pack';
import type { Chest, Hello, Recipe, Save, Shop, Snapshot, WriteResult } from './protocol.ts';

/** The mod passes on the game's fields as they are, and the game leaves many of them null. */

const TILE: Shape = { 'x!': 'number', 'y!': 'number' };
const GOODS = { itemId: 'string', count: 'number', quality: 'number' } satisfies Shape;
const ITEM: Shape = {
  ...GOODS,
  'slot!': 'number',
  name: 'string',
  'category?': 'number',
  'tool?': 'string',
  'water?': 'number',
  'waterCapacity?': 'number',
};

const ENTITY = {
  'tile!': TILE,
  ref: 'string',
  kind: 'string',
  name: 'string',
  passable: 'boolean',
  'itemId?': 'string',
  'action?': 'string',
  'destination?': 'string',
  'health?': 'number',
  'unread?': 'number',
  'watered?': 'boolean',
  'bounds?': { 'width!': 'number', 'height!': 'number' },
  'cropState?': {
    'itemId?': 'string',
    phase: 'number',
    phaseCount: 'number',
    dead: 'boolean',
    readyToHarvest: 'boolean',
    harvestMethod: 'string',
  },
} satisfies Shape;

const SNAPSHOT: Shape = {
  location: 'string',
  date: { season: 'string', day: 'number', year: 'number' },
  time: 'number',
  player: {
    name: 'string',
    farmName: 'string',
    money: 'number',
    health: 'number',
    maxHealth: 'number',
    energy: 'number',
    maxEnergy: 'number',
    position: { x: 'number', y: 'number' },
    selectedSlot: 'number',
    facingDirection: 'number',
    maxItems: 'number',
  },
  equipment: {},
  weather: { raining: 'boolean', snowing: 'boolean' },
  'mine?': { level: 'number', stonesRemaining: 'number' },
  inventory: [ITEM],
  control: { blockedBy: ['string'] },
  navigation: { exits: [{ ...ENTITY, destination: 'string' }] },
  world: {
    quests: { total: 'number', entries: [{ title: 'string', completed: 'boolean', moneyReward: 'number' }] },
    mail: { unread: 'number' },
    social: { nearby: [{ displayName: 'string' }] },
  },
  'shipping?': [GOODS],
  observation: { width: 'number', height: 'number' },
  entities: [ENTITY],
  'menu?': { type: 'string', 'text?': 'string', options: [{ 'ref!': 'string', label: 'string' }] },
};

interface Parts {
  hello: Hello;
  snapshot: Snapshot;
  recipes: Recipe[];
  shop: Shop;
  chests: Chest[];
  saves: Save[];
  result: WriteResult;
}

const SHAPES: Record<keyof Parts, Shape> = {
  hello: {
    modVersion: 'string',
    singlePlayer: 'boolean',
    saveLoaded: 'boolean',
    pause: { state: 'string', selfOpened: 'boolean' },
    lease: { held: 'boolean' },
    watchdog: {},
  },
  snapshot: SNAPSHOT,
  recipes: [
    {
      'recipe!': 'string',
      producedPerCraft: 'number',
      craftable: 'number',
      ingredients: [{ itemOrCategory: 'string', count: 'number', available: 'number' }],
    },
  ],
  shop: {
    currencyId: 'number',
    affordable: 'number',
    items: [{ 'itemId!': 'string', name: 'string', price: 'number', stock: 'number' }],
  },
  chests: [{ 'tile!': TILE, capacity: 'number', items: [ITEM] }],
  saves: [
    {
      'saveId!': 'string',
      playerName: 'string',
      farmName: 'string',
      money: 'number',
      date: { year: 'number', seasonIndex: 'number', day: 'number' },
      compatible: 'boolean',
    },
  ],
  result: {
    'snapshot?': SNAPSHOT,
    'reason?': 'string',
    'swings?': 'number',
    'target?': { name: 'string', healthBefore: 'number', healthAfter: 'number' },
  },
};

/** A part of an answer that can be read whatever the mod sent. What was wrong with it is added to `odd`. */
export function readable<Name extends keyof Parts>(name: Name, sent: unknown, odd: Oddity[] = []): Parts[Name] {
  const mended = mend<Parts>({ [name]: sent }, { [name]: SHAPES[name] });
  odd.push(...mended.odd);
  return (mended.value as Parts)[name];
}
