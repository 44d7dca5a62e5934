import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judge } from '../../../games/stronghold/actions/judge.ts';
import { reportOf } from '../../../games/stronghold/battle/report.ts';
import { tilesText } from '../../../games/stronghold/board.ts';
import { gameDataOf } from '../../../games/stronghold/data/records.ts';
import { chapters } from '../../../games/stronghold/reference/chapters.ts';
import { lookUp, overviews } from '../../../games/stronghold/reference/entries.ts';
import { reviewOf } from '../../../games/stronghold/review/figures.ts';
import { DATA } from './stand-in/data.ts';
import { GAME_DATA, openTable, passUntil, preparingTable } from './table.ts';

const pageText = (pages, wanted) => pages.find(({ id }) => id === wanted).text;

test('a taken card is marked by its index, and is not offered', () => {
  const { seats } = preparingTable({ humans: 2 });
  const [first, second] = seats;
  for (const seat of seats) seat.act('ready', { ready: true });
  expect([first.view().status, second.view().status]).toEqual(['turn', 'idle']);
  first.act('choice', { idx: 2 });
  expect(second.text('cards', 2)).toBe('rake, taken by seat0');
  expect(second.text('cards', 0)).toBe('Moth hunt; adds 2 Moth for 1 battles, pays 1 per kill');
  expect(second.legal('choice').map(({ idx }) => idx)).toEqual([0, 1, 3, 4]);
});

test('the briefing is confirmed with the revision after a reroll', () => {
  const [host, guest] = openTable({ humans: 2 }).seats;
  guest.act('room_ready', { ready: true });
  host.act('room_start');
  expect(host.act('room_reroll_setup').revealed).toBe(true);
  expect([host.view().status, guest.view().status, guest.legal('info_ready')]).toEqual(['idle', 'turn', []]);
  guest.act('reroll_vote', { agree: true });
  expect(guest.scene().match.setupRevision).toBe(1);
  expect(guest.act('info_ready').outcome).toBe('done');
});

test("a refusal keeps the game's code, known or not, and is explained in English", () => {
  const verdictOn = (refusal) =>
    judge({ call: { action: 'buy' }, receipt: { t: 'error', msg: '资金不足', ...refusal } });
  expect(verdictOn({ code: 'NO_FUNDS' })).toEqual({
    outcome: 'refused',
    code: 'NO_FUNDS',
    message: 'You cannot pay for it.',
  });
  expect(verdictOn({ code: 'NEW_CODE', detail: 'a\nb' })).toMatchObject({
    code: 'NEW_CODE',
    message: 'The server says "资金不足" ("a\\nb").',
  });
});

test('enemies are scaled for the round, and bonds show their present values', () => {
  const table = preparingTable();
  const [seat] = table.seats;
  for (const slot of [0, 1]) seat.act('buy', { slot });
  seat.act('move', { uid: 1, row: 9, col: 5 });
  passUntil(table, 2);
  expect(seat.text('enemies', 'Slug')).toBe('hp 450 atk 66; 3 lower at 1s');
  expect(seat.view().definitions.Moth).toBe('def 10 res 0 speed 1 phys flies; It hovers.');
  expect(seat.text('checks', 'air')).toContain('fliers come');
  seat.act('move', { uid: 2, row: 10, col: 5 });
  seat.change((player) => (player.layers.hedgeShip = 30));
  expect(seat.text('bonds', 'Hedge')).toBe('2/3, active tier 1, 30 layers, milestone at 50, {0}=40% {1}=100%');
  expect(seat.text('checks', 'air')).toBeUndefined();
  expect(seat.view().definitions.Thorn).toContain('trait Adds 4 Hedge layers');
});

test('a blocker that reaches no lane is pointed out', () => {
  const [seat] = preparingTable().seats;
  seat.act('buy', { slot: 2 });
  seat.act('move', { uid: 1, row: 10, col: 6 });
  expect(seat.text('checks', 'off_lane')).toBe('1 can reach no lane');
  seat.act('move', { uid: 1, row: 10, col: 6, dir: 'DOWN' });
  expect(seat.text('checks', 'off_lane')).toBeUndefined();
});

test('the shop is not offered while the public phase lags behind the private state', () => {
  const [seat] = preparingTable().seats;
  seat.session.send({ ...seat.scene().own, canReady: false });
  expect([seat.view().status, seat.legal('buy')]).toEqual(['idle', []]);
});

test('a match with only some of its frames shows none of them', () => {
  const [seat] = preparingTable().seats;
  delete seat.ctx.live.frames['m.private'];
  expect(seat.view()).toMatchObject({ status: 'busy', legal: [] });
  expect(Object.keys(seat.view().sections)).toEqual(['room']);
});

test('a second match in the room starts clean, with a review of its own', () => {
  const table = preparingTable();
  const [seat] = table.seats;
  passUntil(table, 4);
  expect([seat.view().status, seat.text('outcome', 'reason'), seat.view().sections.shop]).toEqual([
    'over',
    'defeat',
    undefined,
  ]);
  const review = reviewOf(seat.ctx.saved.match, GAME_DATA);
  expect(review.figures).toMatchObject({ outcome: 'defeat', 'LP lost': 6, 'funds left unspent': 33 });
  expect(review.notes[0], 'four and five leaks cost the cap of three').toBe('Worst rounds: 1 (3 LP), 2 (3 LP)');
  seat.act('room_start');
  expect([seat.view().status, seat.view().sections.outcome]).toEqual(['turn', undefined]);
  expect(reviewOf(seat.ctx.saved.match, GAME_DATA).figures).toMatchObject({ outcome: 'under way', 'LP lost': 0 });
});

test('a player who left and came back to watch is not kept waiting for private state', () => {
  const { room, seats, sync } = preparingTable({ humans: 2 });
  const [, leaver] = seats;
  room.remove(leaver.session);
  leaver.ctx.live.frames = {};
  room.spectators.push(leaver.session);
  sync();
  expect([leaver.view().status, leaver.legal('room_leave').length]).toEqual(['idle', 1]);
});

test('a refusal that answers no request is told once', () => {
  const [seat] = preparingTable().seats;
  for (let count = 0; count < 3; count++) seat.session.send({ t: 'error', code: 'BAD_MSG', detail: 'bad field gt' });
  expect(seat.events).toEqual([[expect.stringContaining('bad field gt')]]);
});

test('a flood of unknown frames neither grows without bound nor pushes the state out', () => {
  const [seat] = openTable().seats;
  for (let index = 0; index < 500; index++) seat.session.send({ t: `x.new${index}` });
  seat.session.send({ t: '__proto__' });
  seat.act('room_start');
  expect(seat.legal('info_ready')).toHaveLength(1);
  expect(Object.keys(seat.ctx.live.frames).length).toBeLessThan(50);
});

test('look-up finds items, whose ids begin like operators, and anything by name', () => {
  const titles = (query) => lookUp(GAME_DATA, query).map(({ title }) => title);
  expect(titles('chess_item_spade_a')).toEqual(['Spade (item)']);
  expect(titles('chess_char_thorn_b')).toEqual(['Thorn+ (operator)']);
  expect(titles('WREN')).toEqual(titles('鹪鹩'));
  expect(titles('mole')).toEqual(['Mole King (enemy)', 'The Mole (boss)']);
  expect([titles('constructor'), titles(' ')]).toEqual([[], []]);
});

test('things that share a name get labels and definitions of their own', () => {
  const data = gameDataOf({ chess: { old: { name: 'Twin', visible: false }, new: { name: 'Twin' }, broken: null } });
  expect([...data.labels]).toEqual([
    ['new', 'Twin'],
    ['old', 'Twin#2'],
  ]);
});

test('bond and band pages come from the data', () => {
  expect(lookUp(GAME_DATA, 'hedgeShip')[0].text).toMatch(
    /At 50 layers: \{0\}=60% \{1\}=100%[^]*Members: Thorn t1, 鹪鹩 t1\nTrait of Thorn/,
  );
  expect(lookUp(GAME_DATA, 'band_gardener')[0].text).toContain('30 LP; Gardener has a plan.; built on Hedge');
  expect(pageText(overviews(GAME_DATA), 'bonds')).toContain('hedgeShip: Hedge, core, at 2/3');
});

test("chapters hold the server's numbers, and say so when they have none", () => {
  const pages = chapters(GAME_DATA, 'mode_multi_hard');
  expect(pages.filter(({ text }) => /\?|undefined/.test(text))).toEqual([]);
  expect(pageText(pages, 'shop')).toContain('Income, from round 1: 9, 11, 13.');
  expect(pageText(pages, 'rounds')).toContain('by round: 1: 600, 2: 700.');
  const richer = gameDataOf({ config: { ...DATA.config, economy: { income: [0, 50] } } });
  expect(pageText(chapters(richer, undefined), 'shop')).toContain('from round 1: 50.');
  expect(pageText(chapters(gameDataOf({}, 'HTTP 503'), undefined), 'shop')).toMatch(
    /from round 1: \?\.[^]*missing: HTTP 503/,
  );
});

test('a list of tiles reads back as the same tiles', () => {
  const readBack = (text) =>
    [...text.matchAll(/(-?\d+),(-?\d+)(?:-(-?\d+))?/g)].flatMap(([, row, from, to = from]) =>
      Array.from({ length: to - from + 1 }, (_, step) => `${row},${Number(from) + step}`),
    );
  const tile = fc.tuple(fc.integer({ min: -3, max: 12 }), fc.integer({ min: -3, max: 10 }));
  const holds = (tiles) => {
    expect(readBack(tilesText(tiles)).toSorted()).toEqual([...new Set(tiles.map(String))].toSorted());
  };
  fc.assert(fc.property(fc.array(tile, { maxLength: 60 }), holds), { seed: 6 });
});

test('whatever the battle process reports, the view gets only numbers and plain ids from it', () => {
  const [seat] = preparingTable().seats;
  const loose = (fields) => fc.oneof(fc.jsonValue(), fc.record(fields));
  const text = fc.oneof(fc.jsonValue(), fc.constant('x\n[legal]'));
  const mine = loose({
    leaked: fc.array(loose({ enemyKey: text })),
    layerGains: fc.jsonValue(),
    unitStats: fc.array(loose({ uid: fc.nat(), defId: text, dmg: text })),
  });
  const frames = fc.record({ result: loose({ reason: text }), mine, damage: fc.jsonValue(), falls: fc.jsonValue() });
  const holds = (frame) => {
    seat.ctx.live.reports = [reportOf({ kind: 'normal', spec: { round: 1 } }, frame)];
    expect(seat.text('battle', 'normal')).toMatch(/^[\w .,:;/+-]+(\n[\w .,:+-]+)?$/);
  };
  fc.assert(fc.property(frames, holds), { seed: 6 });
});
