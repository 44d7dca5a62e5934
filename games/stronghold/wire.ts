/** The server's frames, as far as the pack reads them. */

export type Direction = 'UP' | 'RIGHT' | 'DOWN' | 'LEFT';

export interface Frame {
  t: string;
  [field: string]: unknown;
}

export interface Refusal {
  t: 'error';
  code: string;
  msg?: string;
  detail?: string;
}

export type Receipt = { t: 'ok' } | Refusal;

export interface Welcome {
  t: 'welcome';
  playerId: string;
  token: string;
  content?: { vanilla?: string };
}

export interface Member {
  playerId: string;
  name: string;
  connected: boolean;
}

export interface RoomSeat extends Member {
  seat: number;
  isBot: boolean;
  ready: boolean;
  content?: 'loading' | 'ready' | 'failed';
}

export interface Room {
  code: string;
  hostId: string;
  mode: 'solo' | 'coop';
  difficulty: string;
  aiPicksLast?: boolean;
  inMatch: boolean;
  seats: (RoomSeat | null)[];
  spectators?: Member[];
  content?: { cs: string; vanilla: boolean; plugins?: unknown[]; modes?: unknown[]; modeId?: string };
  test?: boolean;
  train?: boolean;
}

export interface BondState {
  bondId: string;
  count: number;
  active: boolean;
  tier: number;
  layers: number;
  thresholds?: number[];
  off?: boolean;
}

export interface Player extends RoomSeat {
  alive: boolean;
  lp: number;
  bandId: string | null;
  shopLevel: number;
  boardCount: number;
  bonds: BondState[];
  status: string;
  autoplay: boolean;
  pendingLp?: number;
  uniteLeft?: number;
}

export interface Card {
  kind?: string;
  id?: string;
  name?: string;
  desc?: string;
  price?: number;
  soldOut?: boolean;
  enemyKey?: string;
  count?: number;
  rounds?: number;
  coin?: number;
  payout?: string;
  team?: boolean;
}

export interface Field {
  fieldId: string;
  kind: string;
  players: string[];
  live: boolean;
  progress?: { killed: number; total: number };
}

/** `m.public` */
export interface Match {
  phase: string;
  round: number;
  lastRound: number;
  bossRound: number;
  hiddenRound: number | null;
  deadline?: number;
  serverNow?: number;
  paused: boolean;
  modeId: string;
  stageId: string;
  factions?: unknown[];
  bossId: string;
  hiddenBossId?: string | null;
  setupRevision: number;
  rerollVote?: { id: number; proposerId: string; voters: string[]; agreed: string[] };
  /** One of two groups of core bonds stays in the shop. */
  bondChoice?: { groups: string[][]; picked?: number };
  /** In `CUSTOM_CHECK`: how many custom operators of each tier may come, and the slots that players have confirmed. */
  diyCheck?: { limits?: Record<string, number>; picks?: Record<string, string[]> };
  disabledBonds?: string[];
  drawnDisabledBonds?: string[];
  bannedChess?: string[];
  bossPairs: string[][] | null;
  combatMode: 'client' | 'server';
  players: Player[];
  fields: Field[];
  draft?: { order: string[]; turn: string | null; picks: Record<string, string>; skipsLeft: Record<string, number> };
  sp?: {
    name?: string;
    desc?: string;
    cards: Card[];
    order: string[];
    turn: string | null;
    /** Card index by player. */
    picks: Record<string, number>;
    /** Player by card index. */
    taken: Record<string, string>;
  };
  unite?: { helpers: string[]; leakers: string[] };
  uniteResult?: { through: number; losses: Record<string, number> };
  teamLp?: number;
  bossHp?: { hp: number; max: number };
  overtimeAt?: number;
  offers?: unknown[];
}

export interface Piece {
  uid: number;
  kind: 'chess' | 'item' | 'token';
  id: string;
  golden?: boolean;
  items?: { uid: number; id: string }[];
  count?: number;
  ownerUid?: number | null;
}

export interface Placed extends Piece {
  row: number;
  col: number;
  dir: Direction;
}

export interface Slot {
  kind: string;
  id: string;
  price: number;
  sold: boolean;
  frozen?: boolean;
}

export interface Spawn {
  enemyKey: string;
  count: number;
  gate: string;
  t: number;
  fly?: boolean;
  elite?: boolean;
  boss?: boolean;
  source?: string;
}

export interface SeenUnit {
  kind: string;
  defId: string;
  area?: string;
  x: number;
  y: number;
  dir?: Direction;
  items?: string[];
}

export interface Effect {
  id: string;
  name?: string;
  desc?: string;
  counter?: number;
  counterText?: string;
}

export interface Loadout {
  skill?: number;
  module?: string;
}

/** `m.private` */
export interface Own {
  alive: boolean;
  lp: number;
  funds: number;
  bandId: string | null;
  ready: boolean;
  canReady: boolean;
  personalChoice?: { id: string; cards: Card[] };
  shop: {
    level: number;
    maxLevel: number;
    upgradePrice: number;
    refreshPrice: number;
    freeRefreshes: number;
    frozen: boolean;
    slots: (Slot | null)[];
    rewardOffer?: { queued?: number; slots: (Slot | null)[] };
  };
  hand: (Piece | null)[];
  /** Where a server keeps items apart from the hand. */
  equipHand?: (Piece | null)[];
  temp: (Piece | null)[];
  board: Placed[];
  deployCap: number;
  deployCount: number;
  bonds: BondState[];
  effects?: Effect[];
  nextEnemies?: Spawn[];
  /** By the id of an operator's plain form. */
  loadout?: Record<string, Loadout>;
  ops?: object;
  standIns?: object;
  diy?: Record<string, { charId: string }>;
  diyBanned?: string[];
  prepMapChars?: SeenUnit[];
  bossMate?: { playerId: string; side: string; units: SeenUnit[] } | null;
  stats?: Record<string, number>;
}

export interface Result {
  /** Whose result it is. */
  playerId: string;
  victory: boolean;
  reason: string;
  roundsPassed: number;
  seed?: number | string;
  hiddenCleared?: boolean;
  teamLp?: number | null;
  players: {
    playerId: string;
    seat: number;
    name: string;
    isBot?: boolean;
    alive: boolean;
    left?: boolean;
    lp: number;
    roundsPassed: number;
    bandId?: string;
    bonds?: { bondId: string; layers?: number; active?: boolean }[];
    lineup?: { id: string; row?: number; col?: number; items?: string[] }[];
    stats?: Record<string, number>;
  }[];
}

export interface UnitStats {
  uid: number;
  maxHp: number;
  atk: number;
  def: number;
  res: number;
  interval: number;
  blockCnt: number;
  range?: unknown;
}

export interface BattleStart {
  battleId: string;
  fieldId: string;
  kind: 'normal' | 'unite' | 'boss' | 'hidden';
  spec: { round: number; cs?: string };
  authoritative: boolean;
  elapsed: number;
  speed: number;
  watch?: boolean;
  done?: boolean;
}

/** The latest frame of each type. */
export interface Frames {
  'room.state'?: Room;
  'room.closed'?: { reason: string };
  'm.public'?: Match;
  'm.private'?: Own;
  'm.result'?: Result;
  'm.field'?: { fieldId: string; prep?: boolean; units?: SeenUnit[]; effects?: Effect[]; nextEnemies?: Spawn[] };
  'm.unitStats'?: { units: UnitStats[] };
  'b.pool'?: { hp: number; max: number; teamLp: number };
  [type: string]: object | undefined;
}

/** The server closes a socket that sends more. The rest of 64 KiB is room for the request id. */
const FRAME_BYTES = 65_500;

export function fitsOneFrame(frame: object): boolean {
  return new TextEncoder().encode(JSON.stringify(frame)).length <= FRAME_BYTES;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
