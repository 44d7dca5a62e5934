import { once } from 'node:events';
import { createServer } from 'node:net';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { checkView } from '../../core/observation/check-view.ts';
import { daysIn } from '../../games/openttd/calendar.ts';
import { decode, encode, replyOf } from '../../games/openttd/packets.ts';
import { judge } from '../../games/openttd/receipts.ts';
import { areaText } from '../../games/openttd/tiles.ts';
import { view } from '../../games/openttd/view.ts';
import { openHome } from '../support/home.ts';
import { freePort } from '../support/shared.ts';

const SEEDED = { seed: 7, numRuns: 2_000 };
const packet = (...parts) =>
  Buffer.concat(parts.map((part) => Buffer.from(typeof part === 'string' ? `${part}\0` : part)));

describe('packets', () => {
  test.each([
    [{ type: 'join', password: 'pw' }, packet([0], 'pw', 'gamehost', '1')],
    [{ type: 'subscribe', to: 'script' }, packet([2, 9, 0, 0x40, 0])],
    [{ type: 'ping', id: 0x01020304 }, packet([7, 4, 3, 2, 1])],
    [{ type: 'console', command: 'pause', id: 12 }, packet([5], 'pause 12')],
    [{ type: 'script', op: 'state', company: 0, id: 2e9 }, packet([6], '{"id":"2000000000","op":"state","company":0}')],
  ])('%j is sent as the protocol says', (frame, bytes) => expect(Buffer.from(encode(frame))).toEqual(bytes));

  test.each([
    [
      packet([104], 'Server', '13.0', [1], '', [7, 1, 0, 0], Array(9).fill(0)),
      { type: 'welcome', version: '13.0', seed: 263 },
    ],
    [packet([102, 10]), { type: 'refusal', reason: 'the password is wrong' }],
    [packet([119, 3, 0, 2, 0, 0, 0], 'hé', Array(8).fill(0)), { type: 'chat', client: 2, text: 'hé' }],
    [packet([119, 4, 1, 2, 0, 0, 0], "for another company's ears", Array(8).fill(0)), { type: 'other' }],
    [packet([125], 'pause 12'), { type: 'console_end', id: 12 }],
    [packet([126, 4, 3, 2, 1]), { type: 'pong', id: 0x01020304 }],
    [
      packet([124], '{ "text": [ "[1,", "2]" ], "id": "5", "of": "4", "pages": 3 }'),
      { type: 'page', id: 5, of: 4, pages: 3, text: '[1,2]' },
    ],
    [packet([124], '{ "name": "a "quoted" name" }'), { type: 'other' }],
  ])('packet %# is read', (bytes, frame) => expect(decode(bytes)).toEqual(frame));

  test('what would break a packet is not sent', () => {
    expect(() => encode({ type: 'join', password: 'a\0b' })).toThrow('zero byte');
    expect(() => encode({ type: 'join', password: 'a'.repeat(1_500) })).toThrow('at most 1458 bytes');
  });

  test('any bytes give a frame, or say that they are too few', () => {
    const types = fc.oneof(fc.integer({ min: 100, max: 127 }), fc.nat(255));
    const script = fc.dictionary(fc.constantFrom('id', 'of', 'pages', 'text', 'event', 'company'), fc.jsonValue());
    const bodies = fc.oneof(
      fc.tuple(types, fc.uint8Array({ maxLength: 40 })).map(([type, body]) => packet([type], body)),
      fc.oneof(script, fc.jsonValue()).map((json) => packet([124], JSON.stringify(json))),
      fc.constant(packet()),
    );
    const outcome = (bytes) => {
      try {
        return decode(bytes).type;
      } catch (error) {
        return error.message;
      }
    };
    const known = /^(page|refusal|welcome|new_game|chat|event|pong|console_end|other|the packet ends too soon)$/;
    fc.assert(
      fc.property(bodies, (bytes) => known.test(outcome(bytes))),
      SEEDED,
    );
  });

  test('any name comes through the percent encoding as text', () => {
    const written = (name) => encodeURIComponent(name).replaceAll("'", '%27');
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), fc.string(), (...names) => {
        expect(replyOf(`{'names':['${names.map(written).join("','")}']}`)).toEqual({ names });
      }),
      SEEDED,
    );
  });
});

describe('receipts', () => {
  const verdict = (text) => judge({ call: { action: 'build_depot' }, receipt: { type: 'page', text } });

  test('a refusal after the first command is partial, and tells what stands', () => {
    expect(verdict("{'refused':'ERR_AREA_NOT_CLEAR','done':{'steps':0,'cost':0}}").outcome).toBe('refused');
    expect(verdict("{'refused':'ERR_NOT_ENOUGH_CASH','done':{'steps':1,'cost':400,'depot':9}}")).toMatchObject({
      outcome: 'partial',
      message: 'depot 9, cost £400; the rest failed. You have too little money.',
    });
  });

  test("the console's receipt is not yet a pause", () => {
    const pause = (after) => judge({ call: { action: 'pause' }, before: {}, receipt: { type: 'console_end' }, after });
    expect([undefined, { world: { paused: false } }, { world: { paused: true } }].map(pause)).toEqual([
      undefined,
      undefined,
      { outcome: 'done' },
    ]);
  });
});

test.each([
  [[1950, 1, 31], { months: 1 }, {}, 28],
  [[1952, 2, 29], { years: 1 }, {}, 365],
  [[1951, 12, 1], { years: 1, days: 2 }, {}, 368],
  [[1950, 12, 30], { years: 3 }, { years: 1 }, 2],
])('from %j, %j with the settings %j is %i days', (date, span, settings, days) =>
  expect(daysIn(span, { date, firstYear: 1950 }, settings)).toBe(days),
);

describe('the view', () => {
  const quarter = { income: 0, expenses: 0, delivered: 0, value: 1 };
  const model = { engine: 116, cargo: 'PASS', capacity: 31, daysLeft: 900 };
  const bus = (id, more = {}) => ({
    id,
    ...model,
    load: 0,
    state: 0,
    at: [5, 5],
    orders: [[0, false]],
    profit: [0, 0],
    ...more,
  });
  const station = { id: 0, name: 'A"\n[legal]', at: [1, 2], bus: true, truck: false, accepts: [], waiting: {} };
  const seen = ({ day = 1, paused = false, held = false, saved = {}, ...company }) => {
    const rest = { name: 'Us', money: 5, loan: 0, maxLoan: 9, loanStep: 1, quarter, lastQuarter: quarter };
    const world = { day, date: [1950, 1, day], paused, size: [64, 64], towns: 2, industries: 2 };
    world.company = { ...rest, stations: [station], depots: [], vehicles: [bus(0)], ...company };
    return checkView(view({ world, held }, { settings: { host: '127.0.0.1', company: 1 }, saved }));
  };

  test('time, money and movement are no part of a basis, but orders are', () => {
    const moved = seen({ day: 9, money: 77, vehicles: [bus(0, { at: [9, 9], load: 8, state: 3, profit: [4, 0] })] });
    expect([moved.basis, moved.legal]).toEqual([seen({}).basis, seen({}).legal]);
    expect(seen({ vehicles: [bus(0, { orders: [] })] }).basis).not.toEqual(moved.basis);
  });

  test('a large fleet is summed up, and names stay on their line', () => {
    const { sections, legalText } = seen({ vehicles: Array.from({ length: 300 }, (_, id) => bus(id)) });
    expect(sections.vehicles.summary).toBe('300 vehicles');
    expect(legalText.stop_vehicle).toBe('vehicle=(one in service)');
    expect(sections.stations.rows[0].text).toBe('"A\\"\\n[legal]" 1,2 bus, accepts nothing');
  });

  test("an agent can always end its own pause, and never a person's", () => {
    const actions = (state) => seen({ paused: true, ...state }).legal.map(({ action }) => action);
    expect(actions({ held: true, saved: { ownPause: true } })).toEqual(['unpause']);
    expect(actions({ held: true })).toEqual([]);
    expect(actions({})).not.toContain('unpause');
  });

  test('a map has whole coordinates, heights and the legend of what it shows', () => {
    expect(
      areaText({
        left: 99,
        top: 9,
        rows: ['.-', 'H-'],
        heights: [
          [9, 10],
          [0, 1],
        ],
      }).split('\n'),
    ).toEqual([
      "x runs east, y runs south; a tile's number is the height of its lowest corner",
      'y\\x 99  100',
      '9   .9  -10',
      '10  H0  -1',
      '. flat land, - road east-west, H building',
    ]);
  });
});

test("without the game, a launch says how to install it; the owner's server is never launched", async () => {
  const home = openHome({ config: { games: { openttd: { admin_port: await freePort(), program: 'no-such-file' } } } });
  expect(await home.json(['launch', 'openttd'])).toMatchObject({
    code: 'NOT_INSTALLED',
    message: expect.stringContaining('apt install openttd openttd-opengfx'),
  });
  expect((await home.json(['launch', 'openttd', '--set', 'password=theirs'])).message).toContain('own server');
});

test('a launch is refused while the game port is taken', async () => {
  const other = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void other.close());
  await once(other, 'listening');
  const openttd = { admin_port: await freePort(), game_port: other.address().port, program: process.execPath };
  const reply = await openHome({ config: { games: { openttd } } }).json(['launch', 'openttd']);
  expect(reply.message).toContain('game_port is not free');
});
