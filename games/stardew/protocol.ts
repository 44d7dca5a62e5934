/** The parts of `stardew-agent-bridge/1` that the pack reads. The mod's own messages and labels are Chinese. */

export const PROTOCOL = 'stardew-agent-bridge/1';

export interface Response<Result = unknown> {
  status: 'succeeded' | 'failed' | 'unknown' | 'partial' | 'cancelled';
  result: Result | null;
  error: { code: string; message: string | null; effectKnown: boolean } | null;
  epoch: number;
  elapsedMs: number;
}

export interface Pause {
  state: 'paused' | 'running' | 'blocked' | 'unknown';
  /** The open menu is the one with which the mod pauses. */
  selfOpened: boolean;
}

export interface Hello {
  kind: 'hello';
  instanceId: string;
  modVersion: string;
  gameVersion: string;
  smapiVersion: string;
  saveLoaded?: boolean;
  singlePlayer?: boolean;
  worldGeneration: number;
  epoch: number;
  lease: { held: boolean; holderName: string | null; expiresAt: string | null };
  pause: Pause;
  watchdog: { lastHeartbeatAt: string | null; linkTimeoutSeconds: number };
}

export interface Tile {
  x: number;
  y: number;
}

export interface Crop {
  /** A wild crop has none. */
  itemId?: string;
  phase: number;
  phaseCount: number;
  dayOfPhase: number;
  dead?: boolean;
  readyToHarvest?: boolean;
  regrows: boolean;
  harvestMethod: string;
}

export interface Entity {
  ref: string;
  kind: string;
  name: string;
  tile: Tile;
  passable?: boolean;
  diggable?: boolean;
  refillable?: boolean;
  fishable?: boolean;
  needsWater?: boolean;
  tilled?: boolean;
  watered?: boolean;
  cropState?: Crop;
  itemId?: string;
  artifactSpot?: boolean;
  health?: number;
  action?: string;
  bounds?: Tile & { width: number; height: number };
  unread?: number;
  destination?: string;
  pettedToday?: boolean;
  produce?: string | null;
}

export interface Item {
  slot: number;
  itemId: string;
  name: string;
  count: number;
  quality: number;
  category?: number;
  tool?: string;
  water?: number;
  waterCapacity?: number;
}

export interface Neighbour {
  displayName: string;
  hearts?: number | null;
  talkedToday?: boolean;
  giftsThisWeek?: number;
  pettedToday?: boolean;
}

export interface Quest {
  id: string;
  title: string;
  completed: boolean;
  daysLeft: number | null;
  moneyReward: number;
  objective: string | null;
}

export interface Snapshot {
  saveGeneration: number;
  location: string;
  date: { season: string; day: number; year: number };
  time: number;
  player: {
    name: string;
    farmName: string;
    money: number;
    health: number;
    maxHealth: number;
    energy: number;
    maxEnergy: number;
    position: Tile;
    selectedSlot: number;
    facingDirection: number;
    maxItems: number;
  };
  equipment: Record<string, { itemId: string; name?: string | null } | null>;
  weather: { raining?: boolean; snowing?: boolean; outdoors: boolean };
  mine?: { level: number; stonesRemaining: number };
  inventory: Item[];
  control: { blockedBy: string[] };
  navigation: { exits: Entity[] };
  world: {
    quests: { total: number; entries: Quest[] };
    mail: { unread: number };
    social: { nearby: Neighbour[] };
  };
  shipping?: { itemId: string; count: number; quality: number }[];
  observation: { width: number; height: number };
  entities: Entity[];
  menu?: { type: string; text?: string; options: { ref: string; label: string }[] };
}

export interface Save {
  saveId: string;
  playerName: string;
  farmName: string;
  money: number;
  date: { year: number; seasonIndex: number; day: number };
  compatible?: boolean;
}

export interface Shop {
  currencyId: number;
  affordable: number;
  items: { itemId: string; name: string; price: number; stock: number }[];
}

export interface Recipe {
  recipe: string;
  output: string;
  producedPerCraft: number;
  craftable: number;
  ingredients: { itemOrCategory: string; count: number; available: number }[];
}

export interface Chest {
  tile: Tile;
  capacity: number;
  items: Item[];
}

/** The fields of every write's result, each present for some commands. */
export interface WriteResult {
  snapshot?: Snapshot;
  verified?: boolean;
  requested?: number;
  bought?: number;
  spent?: number;
  completed?: number;
  produced?: number;
  shipped?: number;
  outcome?: 'completed' | 'partial' | 'stopped';
  reason?: string;
  swings?: number;
  target?: { name: string; healthBefore: number; healthAfter: number };
  inventoryDelta?: number | ({ item: string | null; count: number } | null)[];
}
