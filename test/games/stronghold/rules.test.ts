import { expect, test } from 'vitest';
import { tilesText } from '../../../games/stronghold/board.ts';
import { attackRange } from '../../../games/stronghold/data/range.ts';
import { gameDataOf } from '../../../games/stronghold/data/records.ts';
import { chapters } from '../../../games/stronghold/reference/chapters.ts';
import { contentsPage } from '../../../games/stronghold/reference/contents.ts';
import { lookUp } from '../../../games/stronghold/reference/entries.ts';
import { DATA } from './stand-in/data.ts';
import { slotOf } from './stand-in/player.ts';
import { GAME_DATA, openTable, passUntil, preparingTable } from './table.ts';

const [THORN, WREN, KEEPER] = ['thorn', 'wren', 'keeper'].map((name) => `chess_char_${name}_a`);
const give = (seat, id) => seat.change((player) => player.gain(id)).uid;
const chapter = (wanted) => chapters(GAME_DATA, undefined).find(({ id }) => id === wanted).text;

test('release 0.4 asks for a group of bonds and for the custom operators, and waits for them', () => {
  const [seat] = openTable({ version: '0.4.0' }).seats;
  seat.act('room_start');
  expect(seat.act('bond_group', { idx: 1 }).outcome).toBe('done');
  expect([seat.text('bond_groups', 1), seat.legal('bond_group')]).toEqual(['Sky (chosen)', []]);
  seat.act('info_ready');
  seat.act('band', { bandId: 'band_gardener' });
  expect([seat.view().status, seat.legal('diy_bring')]).toEqual(['turn', [{ slots: [] }]]);
  seat.change((player) => (player.settings = { diy: { a: { charId: 'ox' }, b: { charId: 'yak' } }, diyBanned: ['b'] }));
  expect(['at_most', 'a', 'b'].map((key) => seat.text('custom', key))).toEqual([
    '2 of t5, 2 of t6',
    'ox',
    'yak, cannot come: its bonds are out',
  ]);
  expect(seat.act('diy_bring', { slots: ['a'] }).outcome).toBe('done');
  expect(seat.text('match', 'phase')).toBe('PREP');
});

test('a seat that has confirmed its custom operators waits for the others', () => {
  const { seats } = openTable({ version: '0.4.0', humans: 2 });
  seats[1].act('room_ready', { ready: true });
  seats[0].act('room_start');
  for (const seat of seats) seat.act('info_ready');
  for (const seat of seats) seat.act('band', seat.legal('band')[0]);
  expect(seats[0].act('diy_bring', { slots: [] }).outcome).toBe('done');
  expect(seats.map((seat) => seat.view().status)).toEqual(['idle', 'turn']);
});

test('a reward waits while the hand is full', () => {
  const [seat] = preparingTable().seats;
  seat.change((player) => (player.shop.rewardOffer = { slots: [slotOf(WREN, 0)] }));
  const [uid] = Array.from({ length: 10 }, () => give(seat, 'chess_item_rain_a'));
  expect([seat.legal('reward'), seat.text('checks', 'reward')]).toEqual([[], 'is waiting for room in your hand']);
  expect(() => seat.act('reward', { idx: 0 })).toThrow('HAND_FULL');
  seat.act('destroy', { uid });
  expect(seat.legal('reward')).toEqual([{ idx: 0 }]);
});

const ahead = (tiles) => Array.from({ length: tiles }, (_, col) => [0, col]);
const wide = {
  uniEquipId: 'wide',
  traitOverride: { moduleDesc: '攻击范围扩大' },
  talentChanges: [{ talentIndex: -1, rangeGrid: ahead(4) }],
};
const far = { uniEquipId: 'far', traitOverride: { bb: { ability_range_forward_extend: 1 } } };
const elsewhere = { uniEquipId: 'elsewhere', traitOverride: { ...far.traitOverride, moduleDesc: '在集成战略中' } };
const RANGER = {
  isGolden: true,
  rangeGrid: ahead(2),
  skills: [
    { index: 1, desc: '攻击范围扩大', rangeGrid: ahead(9) },
    { index: 2, desc: '被动效果：攻击范围扩大', rangeGrid: ahead(6) },
  ],
  modules: [wide, far, elsewhere],
  module: { id: 'wide', active: true },
  trait: wide.traitOverride,
  traitBase: {},
};

test.each([
  [{}, '0,0-3'],
  [{ module: 'none' }, '0,0-1'],
  [{ module: 'far' }, '0,0-2'],
  [{ module: 'elsewhere' }, '0,0-1'],
  [{ module: 'no_such', skill: 1 }, '0,0-3'],
  [{ module: 'far', skill: 2 }, '0,0-6'],
])('with the loadout %j the range is %s', (loadout, tiles) =>
  expect(tilesText(attackRange(RANGER, loadout))).toBe(tiles),
);

test("covered tiles and definitions follow the module, and tiles also the seat's loadout", () => {
  const data = gameDataOf({ ...DATA, chess: { ...DATA.chess, [WREN]: { ...DATA.chess[WREN], ...RANGER } } });
  const [seat] = preparingTable({ data }).seats;
  const uid = give(seat, WREN);
  seat.act('move', { uid, row: 9, col: 3 });
  expect([seat.text('board', uid), lookUp(data, WREN)[0].text]).toEqual([
    expect.stringMatching(/covers 9,3-6$/),
    expect.stringContaining('range 0,0-3;'),
  ]);
  seat.change((player) => (player.settings = { loadout: { [WREN]: { module: 'none' } } }));
  expect(seat.text('board', uid)).toMatch(/covers 9,3-4$/);
});

test('the guide describes a mode that rooms can use, with the formulas and the pool', () => {
  expect(chapter('rounds')).toContain('for mode_single_funny. It has 3 rounds');
  expect(chapter('shop')).toContain('by tier: 1: 13; times 2 in co-op');
  expect(chapter('battle')).toMatch(/deployed free[^]*atk less def[^]*costs 1 LP/);
  const heavy = gameDataOf({ enemies: { ox: { stats: { lpr: 5 } } } });
  expect(lookUp(heavy, 'ox')[0].text).toContain('boss_round_lp 5');
});

test('the contents follow the phase, and name the band and bonds in view', () => {
  expect(contentsPage(openTable().seats[0].scene()).text).toBe('For the lobby: start, rounds.');
  expect(contentsPage(preparingTable().seats[0].scene()).text).toMatch(
    /^For PREP: method-round.*band_gardener \(Gardener\), hedgeShip/,
  );
});

test('look-up gives the raw record of a thing, a trait or a mode', () => {
  const raw = (query) => JSON.parse(lookUp(GAME_DATA, query)[0].text);
  expect(lookUp(GAME_DATA, 'Thorn')[0].text).toContain(`page raw:${THORN}`);
  expect([raw(`raw:${THORN}`), raw('raw:Thorn')]).toEqual([DATA.chess[THORN], DATA.chess[THORN]]);
  expect([raw('garrison_sow'), raw('raw:mode_training')]).toEqual([
    DATA.garrisons.garrison_sow,
    DATA.config.modes.mode_training,
  ]);
  expect(lookUp(GAME_DATA, 'raw:toString')).toEqual([]);
});

test('a band is marked only by bonds that cannot activate', () => {
  const bands = { band_gardener: { ...DATA.bands.band_gardener, bondIds: ['hedgeShip', 'skyShip'] } };
  const [seat] = openTable({ deadBonds: ['hedgeShip'], data: gameDataOf({ ...DATA, bands }) }).seats;
  seat.act('room_start');
  seat.act('info_ready');
  expect(seat.text('bands', 'band_gardener')).toMatch(/; off_bonds Hedge$/);
});

test("a teammate's emote awaits one reply, and silence is counted in rounds", () => {
  const table = preparingTable({ humans: 2 });
  const [first, second] = table.seats;
  const comms = (seat) => ['rounds_silent', 'reply_to'].map((key) => seat.text('comms', key));
  first.act('emote', { id: 'emote_wave' });
  passUntil(table, 2);
  expect([comms(first), comms(second)]).toEqual([
    ['1', undefined],
    ['2', 'seat0 (wave) with emote_wave'],
  ]);
  second.act('emote', { id: 'emote_wave' });
  expect(comms(second)).toEqual(['0', undefined]);
  expect(preparingTable().seats[0].view().sections.comms).toBeUndefined();
});

test("checks set the wave against the last battle's damage, and name who would complete a tier", () => {
  const table = preparingTable();
  const [seat] = table.seats;
  seat.act('move', { uid: give(seat, THORN), row: 9, col: 5 });
  const wren = give(seat, WREN);
  seat.change((player) => (player.shop.slots = [THORN, WREN].map((id) => slotOf(id))));
  expect(seat.text('checks', 'one_short')).toBe(`Hedge of 2 (uid ${wren}, slot 1)`);
  passUntil(table, 2);
  expect(seat.text('checks', 'wave')).toBe('1950 hp in all');
  seat.ctx.live.reports = [
    { round: 1, kind: 'normal', leaks: {}, layers: {}, damage: {}, units: [{ uid: 1, id: THORN, dealt: 1_300 }] },
  ];
  expect(seat.text('checks', 'wave')).toBe('1950 hp in all, 1.5 times the 1300 that you dealt in the last battle');
});

test('a piece goes to the hand slot that is named, and the result has the line-up and the seed', () => {
  const table = preparingTable();
  const [seat] = table.seats;
  const [thorn, wren] = [THORN, WREN].map((id) => give(seat, id));
  const slots = () => [0, 3].map((idx) => seat.text('hand_slots', idx));
  seat.act('move', { uid: thorn, row: 9, col: 5 });
  seat.act('bench', { uid: thorn, idx: 3 });
  seat.act('arrange', { uid: wren, idx: 0 });
  expect(slots()).toEqual([`${wren}`, `${thorn}`]);
  seat.act('arrange', { uid: wren, idx: 3 });
  expect(slots()).toEqual([`${thorn}`, `${wren}`]);
  seat.act('move', { uid: thorn, row: 9, col: 5 });
  passUntil(table, 4);
  expect([seat.text('outcome', 'seat0_lineup'), seat.text('outcome', 'seed')]).toEqual(['Gardener; Thorn 9,5', '4711']);
});

test('an operator can leave the board for the slot of its own summons', () => {
  const [seat] = preparingTable().seats;
  const uid = give(seat, KEEPER);
  seat.act('move', { uid, row: 9, col: 4 });
  for (let count = 0; count < 9; count++) give(seat, 'chess_item_rain_a');
  expect(seat.legal('bench')).toEqual([{ uid }]);
  seat.act('bench', { uid });
  expect(seat.text('hand', uid)).toBe('Keeper');
});

test('on a shared field each player can be named for watching', () => {
  const table = preparingTable({ humans: 3 });
  const { frames } = table.seats[2].ctx.live;
  const players = table.seats.slice(0, 2).map(({ session }) => session.playerId);
  Object.assign(frames['m.public'], { phase: 'UNITE', fields: [{ fieldId: 'u', live: true, players }] });
  expect(table.seats[2].view().legalText.watch).toBe(`fieldId=u playerId?=${players[0]} (seat0)|${players[1]} (seat1)`);
});
