import type { Shape } from 'gamehost/pack';

/** The fields that the pack reads in the data files. One that is null or of another type counts as missing. */

const all = (shape: Shape, fields: string) => Object.fromEntries(fields.split(' ').map((name) => [`${name}?`, shape]));
const texts = (fields: string) => all('string', fields);
const numbers = (fields: string) => all('number', fields);
const byKey = (shape: Shape) => ({ '*': shape });

const NAMES = ['string'] as const;
const TILES = [['number']] as const;
const DESCRIBED = texts('name desc');
const STATS = { ...numbers('maxHp atk def res blockCnt cost lpr moveSpeed'), ...texts('dmgType motion') };
const SKILL = { ...DESCRIBED, ...numbers('index spCost initSp duration'), 'rangeGrid?': TILES };
const TRAIT = { ...texts('name desc moduleDesc'), 'bb?': numbers('ability_range_forward_extend') };
const UNIT: Shape = {
  ...texts('name desc appellation baseId profession position dmgType'),
  ...numbers('tier price sellPrice upgradeNum'),
  ...all(NAMES, 'bonds garrisonIds'),
  ...all(TRAIT, 'trait traitBase'),
  'rangeGrid?': TILES,
  'stats?': STATS,
  'skill?': SKILL,
  'skills?': [SKILL],
  'talents?': [DESCRIBED],
  'module?': texts('id'),
  'modules?': [
    {
      'uniEquipId!': 'string',
      'name?': 'string',
      'traitOverride?': TRAIT,
      'talentChanges?': [{ 'rangeGrid?': TILES }],
    },
  ],
};

export const RECORD_SHAPES = {
  chess: UNIT,
  tokens: UNIT,
  items: { ...texts('name desc itemType note'), ...numbers('tier upgradeNum') },
  garrisons: { ...DESCRIBED, 'bbStr?': byKey('string') },
  bonds: {
    ...texts('name desc countMode effectDesc thresholdTemplate'),
    ...all(NAMES, 'members visibleMembers'),
    'maxCount?': 'number',
    'thresholds?': ['number'],
    'effectDescParams?': [{ 'index!': 'number', ...texts('base perStack format') }],
    'bb?': byKey('number'),
    'layerMilestones?': [{ 'layer!': 'number', mode: 'string' }],
  },
  bands: { ...DESCRIBED, 'totalHp?': 'number', ...all(NAMES, 'bondIds modeTypeList') },
  enemies: { ...DESCRIBED, 'abilities?': [texts('text textRaw')], 'stats?': STATS },
  bosses: { ...texts('name desc enemyKey'), 'bloodPoint?': byKey('number') },
  stages: {
    ...DESCRIBED,
    'rows?': NAMES,
    'tiles?': byKey(texts('tileKey special')),
    'devices?': [{ ...texts('name role'), 'pos?': ['number'] }],
    'deployTiles?': byKey(all(TILES, 'melee rangedOnly')),
    ...all(byKey(TILES), 'groundPaths groundPathsWithDevices'),
  },
} satisfies Record<string, Shape>;

export const CONFIG_SHAPE: Shape = {
  'modes?': byKey({
    ...numbers('lastRound bossRound hiddenRound'),
    ...all(['number'], 'spRounds upgradePrices'),
    'rounds?': byKey(numbers('prepTime')),
    'combatTimeLimit?': byKey('number'),
    'enemyScale?': byKey(numbers('hp atk speed')),
    'shopSlots?': byKey(numbers('chess item')),
  }),
  'economy?': {
    ...numbers('refreshPrice benchSize deployCap equipPerChess maxArtsPerRound mergeCount itemMergeCount'),
    ...numbers('coopPoolMultiplier goldenCopies'),
    'income?': ['number'],
    'leftoverFundsKeptByBands?': NAMES,
    'chessPrice?': byKey(numbers('normal')),
    'poolCopies?': byKey('number'),
  },
  ...numbers('lpCapPerRound bossOvertimeAfter bossOvertimeDrainPerSec'),
  'timers?': numbers('infoCheck spFirst spTurn'),
  'hiddenCore?': numbers('single multi'),
  'unite?': numbers('maxHelpers'),
  'dp?': numbers('init perSec max'),
};
