/** Made-up data in the shapes of the game's files. Nothing here is the game's own. */

const SHORT = [
  [0, 0],
  [0, 1],
];
const LONG = [-1, 0, 1].flatMap((row) => [0, 1, 2].map((col) => [row, col]));

function operator(key, name, fields) {
  const [baseId, goldenId] = [`chess_char_${key}_a`, `chess_char_${key}_b`];
  const form = (chessId, isGolden) => ({
    chessId,
    baseId,
    goldenId,
    isGolden,
    name,
    tier: 1,
    visible: true,
    price: 2,
    sellPrice: 1,
    upgradeNum: isGolden ? 0 : 3,
    dmgType: 'phys',
    garrisonIds: [],
    skill: { name: 'Effort', desc: `${name} tries harder.`, spCost: 20, initSp: 5, duration: 10 },
    ...fields,
    stats: { maxHp: 900, atk: isGolden ? 300 : 100, def: 50, res: 0, blockCnt: 1, cost: 10 },
  });
  return { [baseId]: form(baseId, false), [goldenId]: form(goldenId, true) };
}

const melee = { profession: 'TANK', position: 'MELEE', rangeGrid: SHORT };
const ranged = { profession: 'SNIPER', position: 'RANGED', rangeGrid: LONG, canHitFly: true };
const line = (row, from, to) =>
  Array.from({ length: Math.abs(to - from) + 1 }, (_, step) => [row, from + step * Math.sign(to - from)]);
const enemy = (name, maxHp, more = {}) => ({
  name,
  stats: { maxHp, atk: 60, def: 10, res: 0, dmgType: 'phys', motion: 'WALK', lpr: 1, moveSpeed: 1 },
  ...more,
});
const band = (bandId, name, totalHp, modeTypeList = ['SINGLE', 'MULTI']) => ({
  [bandId]: {
    bandId,
    name,
    totalHp,
    desc: `${name} has a plan.`,
    modeTypeList,
    bondIds: name === 'Gardener' ? ['hedgeShip'] : [],
  },
});

function stageRows() {
  const rows = Array.from({ length: 19 }, () => '#'.repeat(21));
  rows[9] = '##ErrrrrrrS##########';
  rows[10] = '###rrhh##############';
  rows[2] = '##Errrrr#####rrrrrE##';
  rows[3] = '###h##########h######';
  return rows;
}

const mode = (type) => ({
  type,
  lastRound: 3,
  bossRound: 3,
  hiddenRound: null,
  spRounds: [2],
  rounds: { 1: { prepTime: type === 'MULTI' ? 600 : null }, 2: { prepTime: type === 'MULTI' ? 700 : null } },
  combatTimeLimit: { 1: 41, 2: 47, 3: null },
  enemyScale: { 1: { hp: 1, atk: 1 }, 2: { hp: 1.5, atk: 1.1 }, 3: { hp: 2, atk: 2 } },
  upgradePrices: [3, 7],
  shopSlots: { 1: { chess: 3, item: 1 }, 2: { chess: 4, item: 1 }, 3: { chess: 4, item: 1 } },
});

export const DIFFICULTIES = ['FUNNY', 'NORMAL', 'HARD', 'ABYSS'];

export const DATA = {
  chess: {
    ...operator('thorn', 'Thorn', { ...melee, bonds: ['hedgeShip'], garrisonIds: ['garrison_own', 'garrison_sow'] }),
    ...operator('wren', '鹪鹩', { ...ranged, appellation: 'Wren', bonds: ['hedgeShip', 'skyShip'] }),
    ...operator('goat', 'Goat', { ...melee, placeOnRanged: true, bonds: ['skyShip'] }),
    ...operator('keeper', 'Keeper', {
      ...ranged,
      profession: 'CASTER',
      dmgType: 'arts',
      bonds: ['skyShip'],
      tokens: ['token_bee'],
    }),
  },
  tokens: {
    token_bee: {
      name: 'Bee',
      desc: 'Stays near its keeper.',
      position: 'MELEE',
      ownerRange: true,
      rangeGrid: [[0, 0]],
      stats: { atk: 10 },
    },
  },
  items: {
    ...Object.fromEntries(
      ['Spade', 'Rake', 'Glove'].map((name) => [
        `chess_item_${name.toLowerCase()}_a`,
        { name, tier: 1, price: 1, desc: `A ${name} helps.`, itemType: 'EQUIP' },
      ]),
    ),
    chess_item_rain_a: { name: 'Rain', tier: 1, price: 1, desc: 'Waters a tile.', itemType: 'MAGIC' },
  },
  garrisons: {
    garrison_own: { desc: 'Not the trait to show.', operatorTrait: true },
    garrison_sow: { desc: 'Adds 4 Hedge layers in each battle.', bbStr: { bond: 'hedgeShip' } },
  },
  bonds: {
    hedgeShip: {
      bondId: 'hedgeShip',
      name: 'Hedge',
      isCore: true,
      thresholds: [2, 3],
      countMode: 'BOARD',
      desc: 'Hedges grow.',
      effectDesc: 'Attack +{0:0%}, and a {1:0%} chance to prick.',
      effectDescParams: [
        { index: 0, base: 'base_atk', perStack: 'atk_per_stack', format: '0%' },
        { index: 1, base: 'base_prob', perStack: 'prob_per_stack', format: '0%' },
      ],
      bb: { base_atk: 0.1, atk_per_stack: 0.01, base_prob: 0.5, prob_per_stack: 0.02 },
      layerMilestones: [{ layer: 25, mode: 'every' }],
      visibleMembers: ['chess_char_thorn_a', 'chess_char_wren_a'],
    },
    skyShip: {
      bondId: 'skyShip',
      name: 'Sky',
      thresholds: [2],
      desc: 'Look up.',
      visibleMembers: ['chess_char_wren_a', 'chess_char_goat_a', 'chess_char_keeper_a'],
    },
  },
  bands: {
    ...band('band_gardener', 'Gardener', 30),
    ...band('band_miser', 'Miser', 24),
    ...band('band_baker', 'Baker', 26),
    ...band('band_smith', 'Smith', 28),
    ...band('band_hermit', 'Hermit', 35, ['SINGLE']),
  },
  enemies: {
    enemy_slug: enemy('Slug', 300),
    enemy_moth: enemy('Moth', 200, { abilities: [{ textRaw: 'It <$ba.float>hovers</>.' }] }),
    enemy_mole: enemy('Mole King', 9_000),
  },
  bosses: { boss_mole: { name: 'The Mole', enemyKey: 'enemy_mole', bloodPoint: { FUNNY: 4_000 } } },
  stages: {
    stage_garden: {
      name: 'Garden',
      rows: stageRows(),
      tiles: {
        '#': { tileKey: 'tile_forbidden' },
        r: { tileKey: 'tile_road' },
        h: { tileKey: 'tile_wall' },
        S: { special: 'start' },
        E: { special: 'end' },
      },
      devices: [{ role: 'crate', pos: [10, 7], active: true }],
      deployTiles: {
        normal: { melee: [...line(9, 3, 9), ...line(10, 3, 4)], rangedOnly: line(10, 5, 6) },
        bossLeft: { melee: line(2, 3, 7), rangedOnly: [[3, 3]] },
        bossRight: { melee: line(2, 13, 17), rangedOnly: [[3, 14]] },
      },
      groundPaths: { lower: line(9, 10, 2), far: line(9, 18, 2), left: line(2, 7, 2), right: line(2, 13, 18) },
      groundPathsWithDevices: { lower: [...line(9, 10, 4), ...line(10, 4, 3), ...line(9, 3, 2)] },
    },
  },
  config: {
    modes: Object.fromEntries([
      // As in the game's file, the first mode is one that no room can use.
      ['mode_training', { ...mode('SINGLE'), inScope: false, lastRound: 1 }],
      ...DIFFICULTIES.flatMap((level) => [
        [`mode_single_${level.toLowerCase()}`, mode('SINGLE')],
        [`mode_multi_${level.toLowerCase()}`, mode('MULTI')],
      ]),
    ]),
    economy: {
      income: [0, 9, 11, 13],
      leftoverFundsKeptByBands: ['band_miser'],
      chessPrice: { 1: { normal: 2 } },
      refreshPrice: 1,
      benchSize: 10,
      deployCap: 4,
      equipPerChess: 2,
      maxArtsPerRound: 2,
      mergeCount: 3,
      itemMergeCount: 2,
      poolCopies: { 1: 13 },
      coopPoolMultiplier: 2,
      goldenCopies: 3,
    },
    timers: { infoCheck: 500, spFirst: 400, spTurn: 300 },
    lpCapPerRound: 3,
    bossOvertimeAfter: 77,
    bossOvertimeDrainPerSec: 1,
    hiddenCore: { single: 111, multi: 222 },
    unite: { maxHelpers: 2 },
    dp: { init: 8, perSec: 1, max: 88 },
  },
  emotes: {
    emotes: [
      { id: 'emote_wave', label: 'wave' },
      { id: 'emote_sigh', label: 'sigh' },
    ],
  },
  waves: {},
  effects: {},
  backups: {},
};
