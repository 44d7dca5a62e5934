import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { checker } from '../../core/schema/checker.ts';
import { applyReply, openPack, testPack as conformance } from '../../dist/testkit.js';
import { Chance } from '../../tools/testkit/chance.ts';
import { startDial } from '../games/dial.ts';
import { scratch, writeFiles } from '../support/home.ts';
import { freePort } from '../support/shared.ts';
import { testPack } from '../support/test-packs.ts';
import { edit, newPack, resultOf, statuses } from './authoring.ts';

test("openPack gives an author's test a client, the text that a model reads, a reload and a dropped link", async () => {
  const game = await openPack(await newPack('websocket'));
  onTestFinished(() => game.close());
  expect((await game.act('take', { count: 1 })).view.table).toEqual({ pile: 11, opponent_took: 1 });
  expect(await game.attempt('take', { count: 4 })).toMatchObject({ code: 'BAD_ARGUMENTS' });
  await game.reload();
  expect(applyReply(undefined, await game.text()).sections.table.pile).toBe('11');
  expect((await game.runFlow('opening')).ok).toBe(true);
  await game.dropLinkAtNextAction();
  expect(await game.attempt('take', { count: 3 })).toMatchObject({ outcome: 'unknown' });
  expect((await game.observe()).view.table.pile).toBe(7);
});

test('a function starts a new stand-in for each game, and free arguments are made up from the schema', async () => {
  const dials = [];
  const standIn = async () => {
    const dial = await startDial();
    dials.push(dial);
    return { settings: { url: dial.url }, stop: () => (dial.stopped = true) };
  };
  const report = await conformance(testPack('dial'), { standIn, moves: 4 });
  expect(statuses(report), report.text).toMatchObject({ legal: 'passed', reload: 'passed', 'dropped-link': 'passed' });
  expect(dials.map(({ posts, stopped }) => [posts.length, stopped])).toEqual([
    [4, true],
    [1, true],
  ]);
});

test('a game that moves by itself is no loss at a reload, and play goes on until a flow can run', async () => {
  const dir = await newPack('tcp');
  edit(dir, 'game/answer.mjs', '{ state: game }', '{ state: { ...game, clock: Date.now() } }');
  edit(dir, 'view.ts', '{ pile, reply, winner }', '{ pile, reply, winner, clock }');
  edit(dir, 'view.ts', 'section({ pile,', 'section({ clock, pile,');
  edit(dir, 'flows/opening.json', '"steps"', '"requires": ["table.pile < 9"], "steps"');
  const report = await conformance(dir, { checks: ['reload', 'deltas', 'flows'], moves: 10 });
  expect(statuses(report), report.text).toEqual({
    check: 'passed',
    'flow opening': 'passed',
    deltas: 'passed',
    reload: 'passed',
  });
});

test('an action that the game has just overtaken is excused, but not again and again', async () => {
  const dir = await newPack('process');
  edit(dir, 'view.ts', "{ action: 'restart', basis: null },", '');
  edit(dir, 'view.ts', 'const counts = [1, 2, 3].filter((count) => count <= pile)', 'const counts = [(pile % 2) + 1]');
  edit(
    dir,
    'game/answer.mjs',
    'const next = play(game, request);',
    'const next = game.pile === 13 ? play(game, request) : void game.pile--;',
  );
  const legalAfter = async (moves) =>
    resultOf(await conformance(dir, { checks: ['legal'], moves, trace: scratch() }), 'legal');
  expect(await legalAfter(3)).toMatchObject({ status: 'passed', detail: expect.stringContaining('2 came just after') });
  expect(await legalAfter(4)).toMatchObject({ status: 'failed' });
});

/** A game that dials in until it is stopped, and answers nothing but pushes its count. */
function dialIn(port, actions) {
  let [socket, timer] = [];
  const dial = () => {
    socket = new WebSocket(`ws://127.0.0.1:${port}`).on('error', () => {});
    socket.on('open', () => socket.send(String(actions.length)));
    socket.on('message', (data) => socket.send(String(actions.push(JSON.parse(data)))));
    socket.on('close', () => (timer = setTimeout(dial, 50)));
  };
  dial();
  return () => {
    clearTimeout(timer);
    socket.removeAllListeners('close').terminate();
  };
}

test('a game that dials in, gives no receipts and declares its actions at run time is tested like any other', async () => {
  const dir = writeFiles(scratch(), {
    'plugin.json': {
      id: 'caller',
      version: '1.0.0',
      host: '*',
      game: { name: 'Caller', versions: '*' },
      settings: { port: { type: 'integer', description: 'Where the pack listens' } },
      links: { game: { type: 'ws-server', address: '127.0.0.1:{port}' } },
      read: { mode: 'push' },
    },
    'index.ts': `const input = { properties: { by: { type: 'integer', minimum: 5, maximum: 5 } }, required: ['by'] };
      export default {
        receive: (ctx, count) => void (ctx.live.count = count),
        read: (ctx) => ctx.live.count,
        view: (count) => ({
          status: count === null ? 'busy' : 'turn', basis: count, legal: count === null ? [] : [{ action: 'poke' }],
          sections: { game: { rows: [{ key: 'count', text: String(count) }] } },
          actions: { poke: { description: 'Poke.', kind: 'write', input } },
        }),
        prepare: (_, { args }) => ({ send: args }),
        judge: ({ before, after }) => (after > before ? { outcome: 'done' } : undefined),
      };`,
  });
  const games = [];
  const standIn = async () => {
    const port = await freePort();
    games.push([]);
    return { settings: { port }, stop: dialIn(port, games.at(-1)) };
  };
  const report = await conformance(dir, { standIn, moves: 2, trace: scratch() });
  expect(statuses(report), report.text).toMatchObject({ legal: 'passed', reload: 'passed', 'dropped-link': 'passed' });
  expect(games).toEqual([[{ by: 5 }, { by: 5 }], [{ by: 5 }]]);
});

test('made-up arguments fit their schema', () => {
  const properties = {
    level: { type: 'integer', minimum: 90, maximum: 92 },
    below: { type: 'integer', maximum: -5 },
    share: { type: 'number', exclusiveMinimum: 0 },
    part: { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 },
    name: { type: 'string', minLength: 6 },
    code: { type: 'string', pattern: '^[A-Z]{2}$', examples: ['AB'] },
    side: { enum: ['left', 'right'] },
    path: { type: 'array', minItems: 2, items: { $ref: '#/$defs/spot' } },
    either: { anyOf: [{ type: 'boolean' }, { const: null }] },
  };
  const spot = { type: 'object', properties: { x: { type: 'integer' } }, required: ['x'] };
  const input = { type: 'object', properties, required: Object.keys(properties), $defs: { spot } };
  const check = checker(input);
  for (let seed = 0; seed < 100; seed++) expect(check(new Chance(seed).freeArguments(input, {}))).toEqual([]);
});
