import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entryFor } from '../../../core/play/freshness.ts';
import { checkArguments } from '../../../core/schema/arguments.ts';
import { frameOf, messageType } from '../../../games/stronghold/actions/prepare.ts';
import { gameDataOf } from '../../../games/stronghold/data/records.ts';
import manifest from '../../../games/stronghold/plugin.json' with { type: 'json' };
import { checkShape, MESSAGES } from './stand-in/messages.ts';
import { slotOf } from './stand-in/player.ts';
import { openTable, passUntil, preparingTable } from './table.ts';

const [THORN, WREN, GOAT, KEEPER] = ['thorn', 'wren', 'goat', 'keeper'].map((name) => `chess_char_${name}_a`);
const give = (seat, id) => seat.change((player) => player.gain(id)).uid;
const mayMove = (seat, uid, row, col) =>
  Boolean(entryFor(seat.view().legal, { action: 'move', args: { uid, row, col } }));

test('every room and match message has an action', () => {
  const ours = Object.keys(manifest.actions).filter((action) => !['bench', 'arrange', 'send'].includes(action));
  const theirs = Object.keys(MESSAGES).filter((type) => /^(room|g)\./.test(type));
  expect(theirs).toHaveLength(51);
  expect(ours.map(messageType).toSorted()).toEqual(theirs.toSorted());
});

test('flags that the server takes only as true are left out when false', () => {
  const scene = openTable().seats[0].scene();
  const create = frameOf(
    { action: 'room_create', args: { mode: 'solo', difficulty: 'HARD', test: false, train: false } },
    scene,
  );
  const join = frameOf({ action: 'room_join', args: { code: 'abcd', testAck: false } }, scene);
  expect(JSON.stringify([create, join])).not.toContain('false');
  for (const frame of [create, join]) checkShape(frame);
});

test.each([
  ['room_set_plugins', { plugins: [{ id: 'weeds', settings: { height: 2 } }] }],
  ['room_diy', { picks: { slot_1: null, slot_2: { charId: 'char_1', skillIndex: 0 } } }],
  ['band_focus', {}],
  ['unequip', { itemUid: 1 }],
  ['offer', { offerId: 'o', pluginId: 'p', seq: 0, idx: 0 }],
  ['offer_refresh', { offerId: 'o', pluginId: 'p', seq: 0, idx: 0, cardId: 'c' }],
  ['test', { cmd: 'funds', args: { n: 1 } }],
])("%s passes its schema and gives a message of the game's shape", (action, given) => {
  const args = checkArguments(action, manifest.actions[action].input, given);
  const frame = frameOf({ action, args }, {});
  checkShape(frame);
  expect(frame).toMatchObject(given);
});

test('the host can remove a bot and kick a player, who then has no room', () => {
  const [host, guest] = openTable({ humans: 2 }).seats;
  host.act('room_add_bot');
  for (const action of ['room_remove_bot', 'room_kick']) host.act(action, host.legal(action)[0]);
  expect(host.scene().room.seats.filter(Boolean)).toHaveLength(1);
  expect([guest.text('room', 'code'), guest.view().status]).toEqual(['none', 'turn']);
});

test.each(['hello', 'b.result', 'b.progress'])('send cannot forge %s', (type) => {
  expect(() => frameOf({ action: 'send', args: { type } }, {})).toThrow(/cannot be written by hand/);
});

test('whatever is offered is accepted and shows its effect, through whole matches', () => {
  const needsMore = ({ action, args = {} }) =>
    manifest.actions[action].input?.required?.some((name) => !(name in args));
  // These leave the table or are paced by the clock; the tests through the host cover them.
  const elsewhere = /^(room_(create|leave|kick)|leave|emote)$/;
  const taken = new Set();
  const match = fc.property(fc.integer({ min: 1, max: 3 }), fc.infiniteStream(fc.noBias(fc.nat())), (humans, dice) => {
    const pick = (things) => things[dice.next().value % things.length];
    const { seats } = openTable({ humans });
    for (let step = 0; step < 3_000 && !seats[0].scene().result; step++) {
      const seat = pick(seats);
      const offered = seat.view().legal.filter((entry) => !needsMore(entry) && !elsewhere.test(entry.action));
      // Ending a preparation is made rare, so that boards fill up.
      const wanted = offered.filter(
        ({ action, args }) => !(action === 'ready' || (action === 'autoplay' && args.on)) || pick([1, 0, 0, 0, 0, 0]),
      );
      if (wanted.length === 0) continue;
      const action = pick([...new Set(wanted.map((entry) => entry.action))]);
      const { args } = pick(wanted.filter((entry) => entry.action === action));
      expect(seat.act(action, args), action).toMatchObject({ outcome: 'done' });
      taken.add(action);
    }
    expect(seats.map((seat) => seat.view().status)).toEqual(seats.map(() => 'over'));
  });
  fc.assert(match, { seed: 6, numRuns: 10, endOnFailure: true });
  expect([...taken]).toEqual(
    expect.arrayContaining(['move', 'bench', 'equip', 'art', 'sell', 'choice', 'reroll_vote', 'band_skip', 'watch']),
  );
});

test('ranged operators stand anywhere, and melee ones only on melee tiles', () => {
  const [seat] = preparingTable().seats;
  const [thorn, wren, goat] = [THORN, WREN, GOAT].map((id) => give(seat, id));
  expect([thorn, wren, goat].map((uid) => mayMove(seat, uid, 9, 5))).toEqual([true, true, true]);
  expect([thorn, wren, goat].map((uid) => mayMove(seat, uid, 10, 5))).toEqual([false, true, true]);
  seat.act('move', { uid: thorn, row: 9, col: 5 });
  seat.act('move', { uid: wren, row: 10, col: 5 });
  expect(mayMove(seat, wren, 9, 5), 'the swap would put the melee one on a ranged tile').toBe(false);
  expect(seat.view().legalText.move).toBe(
    `uid=${thorn} to melee tiles; uid=${wren} to melee or ranged tiles but 9,5; uid=${goat} to melee or ranged tiles`,
  );
});

test('UP is row + 1, and a summon is held to the range so turned', () => {
  const [seat] = preparingTable().seats;
  const keeper = give(seat, KEEPER);
  seat.act('move', { uid: keeper, row: 9, col: 4, dir: 'UP' });
  expect(seat.text('board', keeper)).toBe('Keeper at 9,4 UP covers 9,3-5 10,3-5 11,3-5');
  expect(seat.view().legalText.move).toContain(`uid=${keeper + 1} to 9,3 9,5 10,3-4`);
  seat.act('move', { uid: keeper, row: 9, col: 4, dir: 'DOWN' });
  expect(seat.text('board', keeper)).toBe('Keeper at 9,4 DOWN covers 9,3-5');
});

test('a boss round has the tiles and lanes of each half, in board coordinates', () => {
  const table = preparingTable({ humans: 2 });
  const [left, right] = table.seats;
  expect(left.text('field', 'lane1')).toBe('9,10>9,4>10,4>10,3>9,3>9,2');
  expect(left.text('field', 'lane2')).toBeUndefined();
  passUntil(table, 3);
  const field = (seat) => ['melee', 'ranged', 'lane1'].map((key) => seat.text('field', key));
  expect(field(left)).toEqual(['9,3-7', '10,3', '9,7>9,2']);
  expect(field(right)).toEqual(['9,3-7', '10,6', '9,7>9,2']);
  expect(right.text('field', 'map')).toContain('####h#### Errrrr###');
  const wren = give(right, WREN);
  expect([mayMove(right, wren, 9, 9), mayMove(right, wren, 10, 6)]).toEqual([false, true]);
  expect(right.act('move', { uid: wren, row: 10, col: 6 }).outcome).toBe('done');
});

test('a piece left on a tile that the boss field lacks is pointed out, and cannot turn there', () => {
  const table = preparingTable();
  const [seat] = table.seats;
  const uid = give(seat, THORN);
  seat.act('move', { uid, row: 9, col: 9 });
  passUntil(table, 3);
  expect(seat.text('checks', 'misplaced')).toBe(`${uid} may not stand there in this round`);
  expect(seat.legal('move').filter(({ col }) => col === 9)).toEqual([]);
});

test('after a card that may change the terrain, any tile can be tried', () => {
  const table = preparingTable({ cards: [{ kind: 'tactic', id: 'card_dig', name: 'Dig' }] });
  const [seat] = table.seats;
  const thorn = give(seat, THORN);
  expect(mayMove(seat, thorn, 11, 3)).toBe(false);
  passUntil(table, 2);
  expect(mayMove(seat, thorn, 11, 3)).toBe(true);
  expect(seat.act('move', { uid: thorn, row: 11, col: 3 }).outcome).toBe('done');
});

test('a third item needs its victim named, and unequip is not offered', () => {
  const [seat] = preparingTable().seats;
  const [targetUid, spade, rake, itemUid] = [
    THORN,
    'chess_item_spade_a',
    'chess_item_rake_a',
    'chess_item_glove_a',
  ].map((id) => give(seat, id));
  for (const worn of [spade, rake]) seat.act('equip', { itemUid: worn, targetUid });
  expect(entryFor(seat.view().legal, { action: 'equip', args: { itemUid, targetUid } })).toBeUndefined();
  expect(seat.legal('unequip')).toEqual([]);
  expect(seat.act('equip', { itemUid, targetUid, replaceUid: rake }).message).toBe(`Item ${rake} was destroyed.`);
  expect(seat.text('hand', targetUid)).toBe(`Thorn [${spade} Spade, ${itemUid} Glove]`);
});

test('freeze names the state that is wanted, so a repeat cannot undo it', () => {
  const [seat] = preparingTable().seats;
  seat.act('freeze', { on: true });
  expect(seat.legal('freeze')).toEqual([{ on: false }]);
});

test('a full hand cannot buy, the overflow blocks ready, and a third art is not offered', () => {
  const [seat] = preparingTable().seats;
  const arts = Array.from({ length: 11 }, () => give(seat, 'chess_item_rain_a'));
  expect([seat.legal('buy'), seat.legal('ready'), seat.legal('bench')]).toEqual([[], [], []]);
  expect(seat.view().status).toBe('turn');
  for (const itemUid of arts.slice(0, 2)) seat.act('art', { itemUid, row: 9, col: 3 });
  expect(seat.legal('art')).toEqual([]);
  seat.act('bench', { uid: arts[10] });
  expect(seat.legal('ready')).toEqual([{ ready: true }]);
});

test('a merge is foretold, and its reward ends a sequence where a plain purchase does not', () => {
  const [seat] = preparingTable().seats;
  seat.change((player) => (player.shop.slots = [THORN, THORN, THORN].map((id) => slotOf(id))));
  expect([0, 1].map((slot) => seat.act('buy', { slot }).revealed)).toEqual([undefined, undefined]);
  expect(seat.text('checks', 'merge')).toBe('2 in the shop would complete a merge');
  expect(seat.act('buy', { slot: 2 })).toMatchObject({ revealed: true, message: 'golden uid 3' });
  expect(seat.text('hand', 3)).toBe('Thorn+');
  expect(seat.act('reward', { idx: 0 })).toMatchObject({ revealed: undefined, message: 'uid 4' });
});

test('a personal choice is answered with its id', () => {
  const [seat] = preparingTable().seats;
  seat.change((player) => (player.personalChoice = { id: 'pick-1', cards: [{ kind: 'chess', id: GOAT }] }));
  expect([seat.text('cards', 0), seat.legal('ready')]).toEqual(['Goat', []]);
  seat.act('choice', { idx: 0 });
  expect(seat.text('hand', 1)).toBe('Goat');
});

test('without data, bands, tiles and items are left for the game to judge', () => {
  const [seat] = preparingTable({ data: gameDataOf({}, 'HTTP 503') }).seats;
  seat.act('buy', { slot: 0 });
  expect(seat.text('hand', 1)).toBe(THORN);
  expect(mayMove(seat, 1, 9, 5)).toBe(true);
  expect(seat.text('warnings', 'data')).toContain('HTTP 503');
});
