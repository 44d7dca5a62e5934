import { distinctKeys, mend } from 'gamehost/pack';
import { isRecord } from '../wire.ts';
import { CONFIG_SHAPE, RECORD_SHAPES } from './shapes.ts';

/** The game's data files, as far as the pack reads them. Any field may be missing. */

export type Tiles = [row: number, col: number][];
type Described = { name?: string; desc?: string };
type Skill = Described & { index?: number; spCost?: number; initSp?: number; duration?: number; rangeGrid?: Tiles };
type Trait = Described & { moduleDesc?: string; bb?: { ability_range_forward_extend?: number } };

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
  rangeGrid?: Tiles;
  stats?: { maxHp?: number; atk?: number; def?: number; res?: number; blockCnt?: number; cost?: number };
  skill?: Skill;
  skills?: Skill[];
  talents?: Described[];
  trait?: Trait;
  /** The trait without a module. */
  traitBase?: Trait;
  module?: { id?: string; active?: boolean };
  modules?: {
    uniEquipId: string;
    name?: string;
    traitOverride?: Trait;
    talentChanges?: { talentIndex?: number; rangeGrid?: Tiles }[];
  }[];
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
  /** False for one that the files describe and no room can use. */
  inScope?: boolean;
  lastRound?: number;
  bossRound?: number;
  hiddenRound?: number | null;
  spRounds?: number[];
  rounds?: Record<string, { prepTime?: number | null }>;
  combatTimeLimit?: Record<string, number | null>;
  enemyScale?: Record<string, { hp?: number; atk?: number; speed?: number }>;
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
    poolCopies?: Record<string, number>;
    coopPoolMultiplier?: number;
    goldenCopies?: number;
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
  /** As the server has them. */
  files: DataFiles;
  /** Which files are missing, and why. */
  problem?: string;
}

export const NAMED_TABLES = ['chess', 'items', 'bonds', 'bands', 'enemies', 'tokens', 'bosses', 'stages'] as const;
export const DATA_FILES = [...NAMED_TABLES, 'garrisons', 'config', 'emotes'] as const;
export type DataFiles = Partial<Record<(typeof DATA_FILES)[number], Record<string, unknown>>>;

function table<Entry>(files: DataFiles, name: keyof typeof RECORD_SHAPES): Map<string, Entry> {
  const records = Object.entries(files[name] ?? {}).filter(([, record]) => isRecord(record));
  return new Map(records.map(([id, record]) => [id, mend<Entry>(record, RECORD_SHAPES[name]).value as Entry]));
}

function labelsOf(tables: Pick<GameData, (typeof NAMED_TABLES)[number]>): Map<string, string> {
  const named = NAMED_TABLES.flatMap((name) => [...(tables[name] as Map<string, Unit>)]);
  // Retired operators share names with those in the shop, which should keep the plain ones.
  named.sort(([, a], [, b]) => Number(a.visible === false) - Number(b.visible === false));
  const labels = distinctKeys(named, ([id, { name, isGolden }]) => (name ? `${name}${isGolden ? '+' : ''}` : id));
  return new Map(named.map(([id], index) => [id, labels[index] ?? id]));
}

export function gameDataOf(files: DataFiles, problem?: string): GameData {
  const emotes: unknown[] = Array.isArray(files.emotes?.emotes) ? files.emotes.emotes : [];
  const tables = {
    chess: table<Unit>(files, 'chess'),
    tokens: table<Unit>(files, 'tokens'),
    items: table<Item>(files, 'items'),
    garrisons: table<Garrison>(files, 'garrisons'),
    bonds: table<Bond>(files, 'bonds'),
    bands: table<Band>(files, 'bands'),
    enemies: table<Enemy>(files, 'enemies'),
    bosses: table<Boss>(files, 'bosses'),
    stages: table<Stage>(files, 'stages'),
  };
  return {
    ...tables,
    files,
    config: mend<Config>(files.config, CONFIG_SHAPE).value ?? {},
    emotes: new Map(
      emotes
        .filter(isRecord)
        .filter(({ id }) => typeof id === 'string')
        .map(({ id, label }) => [String(id), typeof label === 'string' ? label : '']),
    ),
    labels: labelsOf(tables),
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
