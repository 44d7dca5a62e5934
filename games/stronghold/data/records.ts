import { distinctKeys } from 'gamehost/pack';
import { isRecord } from '../wire.ts';

/** The game's data files, as far as the pack reads them. Any field may be missing. */

type Tiles = [row: number, col: number][];
type Described = { name?: string; desc?: string };

export interface Unit extends Described {
  appellation?: string;
  baseId?: string;
  tier?: number;
  isGolden?: boolean;
  visible?: boolean;
  price?: number;
  sellPrice?: number;
  upgradeNum?: number;
  profession?: string;
  position?: string;
  placeOnRanged?: boolean;
  ownerRange?: boolean;
  ownerRangeOutside?: boolean;
  canHitFly?: boolean;
  dmgType?: string;
  bonds?: string[];
  garrisonIds?: string[];
  rangeGrid?: Tiles | null;
  stats?: { maxHp?: number; atk?: number; def?: number; res?: number; blockCnt?: number; cost?: number };
  skill?: Described & { spCost?: number; initSp?: number; duration?: number };
  skills?: (Described & { index?: number })[];
  talents?: Described[];
  trait?: Described;
  modules?: { uniEquipId?: string; name?: string }[];
}

export interface Item extends Described {
  tier?: number;
  isGolden?: boolean;
  upgradeNum?: number;
  itemType?: 'EQUIP' | 'MAGIC';
  note?: string | null;
}

export interface Garrison extends Described {
  operatorTrait?: unknown;
  bbStr?: Record<string, string>;
}

export interface Bond extends Described {
  isCore?: boolean;
  thresholds?: number[];
  maxCount?: number | null;
  countMode?: string;
  effectDesc?: string;
  effectDescParams?: { index: number; base?: string; perStack?: string; format?: string }[];
  bb?: Record<string, number>;
  layerMilestones?: { layer: number; mode: string }[];
  members?: string[];
  visibleMembers?: string[];
}

export interface Band extends Described {
  totalHp?: number;
  bondIds?: string[];
  modeTypeList?: string[];
}

export interface Enemy extends Described {
  isFlyEnemy?: boolean;
  abilities?: { text?: string; textRaw?: string }[];
  stats?: Unit['stats'] & { dmgType?: string; motion?: string; lpr?: number; moveSpeed?: number };
}

export interface Boss extends Described {
  enemyKey?: string;
  bloodPoint?: Record<string, number>;
}

export interface Stage extends Described {
  rows?: string[];
  tiles?: Record<string, { tileKey?: string; special?: string | null }>;
  devices?: { name?: string; role?: string; pos?: Tiles[number]; active?: boolean }[];
  deployTiles?: Record<string, { melee?: Tiles; rangedOnly?: Tiles }>;
  groundPaths?: Record<string, Tiles>;
  groundPathsWithDevices?: Record<string, Tiles>;
}

export interface Mode {
  lastRound?: number;
  bossRound?: number;
  hiddenRound?: number | null;
  spRounds?: number[];
  rounds?: Record<string, { prepTime?: number | null }>;
  combatTimeLimit?: Record<string, number | null>;
  enemyScale?: Record<string, { hp?: number; atk?: number }>;
  upgradePrices?: number[];
  shopSlots?: Record<string, { chess?: number; item?: number }>;
}

export interface Config {
  modes?: Record<string, Mode>;
  economy?: {
    income?: number[];
    leftoverFundsKeptByBands?: string[];
    chessPrice?: Record<string, { normal?: number }>;
    refreshPrice?: number;
    benchSize?: number;
    deployCap?: number;
    equipPerChess?: number;
    maxArtsPerRound?: number;
    mergeCount?: number;
    itemMergeCount?: number;
  };
  timers?: { infoCheck?: number; spFirst?: number; spTurn?: number };
  lpCapPerRound?: number;
  bossOvertimeAfter?: number;
  bossOvertimeDrainPerSec?: number;
  hiddenCore?: { single?: number; multi?: number };
  unite?: { maxHelpers?: number };
  dp?: { init?: number; perSec?: number; max?: number };
}

export interface GameData {
  chess: Map<string, Unit>;
  tokens: Map<string, Unit>;
  items: Map<string, Item>;
  garrisons: Map<string, Garrison>;
  bonds: Map<string, Bond>;
  bands: Map<string, Band>;
  enemies: Map<string, Enemy>;
  bosses: Map<string, Boss>;
  stages: Map<string, Stage>;
  config: Config;
  /** Labels by id. */
  emotes: Map<string, string>;
  /** By id, a name that nothing else has. A golden form ends in `+`. */
  labels: Map<string, string>;
  /** Which files are missing, and why. */
  problem?: string;
}

export const NAMED_TABLES = ['chess', 'items', 'bonds', 'bands', 'enemies', 'tokens', 'bosses', 'stages'] as const;
export const DATA_FILES = [...NAMED_TABLES, 'garrisons', 'config', 'emotes'] as const;
export type DataFiles = Partial<Record<(typeof DATA_FILES)[number], Record<string, unknown>>>;

function table<Entry>(file: Record<string, unknown> = {}): Map<string, Entry> {
  return new Map(Object.entries(file).filter(([, record]) => isRecord(record)) as [string, Entry][]);
}

function labelsOf(files: DataFiles): Map<string, string> {
  const named = NAMED_TABLES.flatMap((name) => [...table<Unit>(files[name])]);
  // Retired operators share names with those in the shop, which should keep the plain ones.
  named.sort(([, a], [, b]) => Number(a.visible === false) - Number(b.visible === false));
  const labels = distinctKeys(named, ([id, { name, isGolden }]) => (name ? `${name}${isGolden ? '+' : ''}` : id));
  return new Map(named.map(([id], index) => [id, labels[index] ?? id]));
}

export function gameDataOf(files: DataFiles, problem?: string): GameData {
  const emotes: unknown[] = Array.isArray(files.emotes?.emotes) ? files.emotes.emotes : [];
  return {
    chess: table(files.chess),
    tokens: table(files.tokens),
    items: table(files.items),
    garrisons: table(files.garrisons),
    bonds: table(files.bonds),
    bands: table(files.bands),
    enemies: table(files.enemies),
    bosses: table(files.bosses),
    stages: table(files.stages),
    config: files.config ?? {},
    emotes: new Map(
      emotes.filter(isRecord).map(({ id, label }) => [String(id), typeof label === 'string' ? label : '']),
    ),
    labels: labelsOf(files),
    problem,
  };
}

export const NO_DATA = gameDataOf({}, 'they have not arrived yet');

export function label({ labels }: GameData, id: string): string {
  return labels.get(id) ?? id;
}

export function labelList(data: GameData, ids: string[] = []): string {
  return ids.map((id) => label(data, id)).join(', ');
}
