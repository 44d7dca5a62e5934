import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { isAlive, openHome, scratch } from '../support/home.ts';

/** A stand-in for a game on stdin and stdout. Its one action says how it is to go on or end. */
const PROGRAM = `
import { spawn } from 'node:child_process';
import { appendFileSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
appendFileSync(process.argv[2], process.pid + '\\n');
const say = (line) => writeSync(1, (typeof line === 'string' ? line : JSON.stringify(line)) + '\\n');
const end = (code, words) => (words && writeSync(2, words + '\\n'), process.exit(code));
let [moves, won] = [0, false];
const ways = {
  on: () => say({}),
  win: () => ((won = true), say({})),
  receiptThenExit: () => (say({}), say('You found the way out.'), end(0, 'Thanks for playing.')),
  refuseThenExit: () => (say({ error: 'TOO_LATE' }), end(0)),
  slowReceiptThenExit: () => (say({ slow: true }), end(0)),
  exit: () => end(0),
  farewell: () => (say('You were eaten.'), end(0)),
  crash: () => end(3, 'Error: no such room'),
  killed: () => process.kill(process.pid, 'SIGKILL'),
  orphan: () => (spawn(process.execPath, ['-e', 'setTimeout(() => {}, 3000)'], { stdio: ['ignore', 1, 2] }), end(0)),
};
for await (const line of createInterface({ input: process.stdin })) {
  const { op, how, set } = JSON.parse(line);
  if (op === 'go') moves++, ways[how]();
  else say({ moves: (moves = set ?? moves), won, hidden: 'the key is under the mat' });
}`;

const VIEW = `view: ({ moves, won }) => ({
  status: won ? 'over' : 'turn', basis: moves, sections: { cave: section({ moves }) }, legal: [{ action: 'go' }] })`;
const SENDS = `
  prepare: (_, { args }) => ({ send: { op: 'go', ...args } }),
  judge: ({ receipt, after, before }) => receipt.error ? { outcome: 'refused', code: receipt.error }
    : receipt.slow && !(after?.moves > before.moves) ? undefined : { outcome: 'done' },`;

function pack(id, starts, hooks = `read: (ctx) => ctx.link().request({}), ${SENDS}`, link = {}) {
  const input = { type: 'object', properties: { how: { type: 'string' } }, required: ['how'] };
  return {
    'plugin.json': {
      id,
      version: '1.0.0',
      host: '>=0.1.0',
      game: { name: 'Cave', versions: '*' },
      links: { game: { type: 'process', command: ['{node}', '{packDir}/game.mjs', starts], pair: 'order', ...link } },
      actions: { go: { description: 'Go on.', kind: 'write', input } },
    },
    'game.mjs': PROGRAM,
    'index.ts': `import { section } from 'gamehost/pack';\nexport default { ${hooks} ${VIEW} };`,
  };
}

async function caveHome(config?) {
  const home = openHome({ config });
  const starts = join(scratch(), 'starts');
  writeFileSync(starts, '');
  await home.install(pack('cave', starts));
  return { home, starts, pids: () => readFileSync(starts, 'utf8').split('\n').filter(Boolean).map(Number) };
}

const go = (agent, how, game?) => agent.json('act', { game, action: 'go', args: { how } });

test('a program that ends leaves its game over, with its last words, until a new one is asked for', async () => {
  const { home, pids } = await caveHome();
  const agent = await home.mcp(['cave', '--json']);
  await agent.json('observe');
  const endings = {
    receiptThenExit: [{ outcome: 'done' }, { stdout: '{}\nYou found the way out.', stderr: 'Thanks for playing.' }],
    refuseThenExit: [{ outcome: 'refused', code: 'TOO_LATE' }, { exit_code: 0 }],
    slowReceiptThenExit: [{ outcome: 'done', unverified: true }, { exit_code: 0 }],
    exit: [{ outcome: 'done', unverified: true }, { how: expect.stringContaining('exited with code 0') }],
    farewell: [{ outcome: 'done' }, { stdout: 'You were eaten.' }],
    orphan: [{ outcome: 'done' }, { exit_code: 0 }],
    crash: [
      { outcome: 'partial', code: 'GAME_ENDED' },
      { exit_code: 3, stderr: 'Error: no such room' },
    ],
  };
  for (const [how, [verdict, ended]] of Object.entries(endings)) {
    const started = pids().length;
    const reply = await go(agent, how);
    expect(reply, how).toMatchObject({ ...verdict, over: true, view: { cave: { moves: 0 }, ended } });
    expect(JSON.stringify(reply)).not.toContain('under the mat');
    expect(await agent.json('wait'), how).toMatchObject({ over: true, legal: [{ action: 'new_game' }] });
    expect((await go(agent, 'on')).code).toBe('NOT_LEGAL');
    const [state, code] = how === 'crash' ? ['crashed', 3] : ['ended', 0];
    const why = `The game's program exited with code ${code}.`;
    expect((await agent.json('games')).games[0].readiness, how).toMatchObject({ state, why });
    expect(pids()).toHaveLength(started);
    const anew = await agent.json('act', { action: 'new_game' });
    expect(anew, how).toMatchObject({ outcome: 'done', status: 'turn', view: { cave: { moves: 0 } } });
    expect(pids()).toHaveLength(started + 1);
    expect([reply.result, anew.match, anew.result], how).toEqual(['ended', reply.match + 1, undefined]);
  }

  await go(agent, 'on');
  process.kill(pids().at(-1), 'SIGKILL');
  await expect.poll(() => isAlive(pids().at(-1))).toBe(false);
  expect(await go(agent, 'on')).toMatchObject({ outcome: 'refused', over: true, view: { cave: { moves: 1 } } });
  await agent.json('act', { action: 'new_game' });
  await go(agent, 'farewell');

  await agent.close();
  expect((await home.stop()).stdout).not.toContain('lost');
  const started = pids().length;
  expect((await home.run(['observe', 'cave'])).stdout).toMatch(/: over[^]*You were eaten\.[^]*new_game/);
  expect(pids()).toHaveLength(started);
  await home.run(['control', 'cave', 'close']);
  expect((await home.json(['observe', 'cave'])).status).toBe('turn');
});

test.skipIf(process.platform === 'win32')('an action under which a possible relay is killed is unknown', async () => {
  const { home } = await caveHome();
  const agent = await home.mcp(['cave', '--json']);
  await agent.json('observe');
  expect(await go(agent, 'killed')).toMatchObject({
    outcome: 'unknown',
    over: true,
    view: { ended: { how: expect.stringContaining('SIGKILL') } },
  });
  await agent.json('observe');
  await agent.json('control', { op: 'resolve' });
  expect(await agent.json('act', { action: 'new_game' })).toMatchObject({ outcome: 'done', status: 'turn' });
});

test('a program that is declared to be the game itself halts nothing when it is killed', async () => {
  const home = openHome();
  await home.install(pack('cave', join(scratch(), 'starts'), undefined, { engine: false }));
  const agent = await home.mcp(['cave', '--json']);
  await agent.json('observe');
  expect(await go(agent, 'killed')).toMatchObject({ outcome: 'partial', code: 'GAME_ENDED', over: true });
  expect(await agent.json('act', { action: 'new_game' })).toMatchObject({ outcome: 'done', status: 'turn' });
});

test('the loss of a game in progress is told to whoever causes it, and to the next agent', async () => {
  const { home, starts } = await caveHome();
  const play = () => home.json(['act', 'cave', 'go', 'how=on', '--blind']);
  const told = async () => (await home.json(['observe', 'cave'])).events.join();
  await play();
  expect((await home.run(['control', 'cave', 'close'])).stdout).toContain('the game that was in progress is lost');
  expect(await told()).toContain('is lost, because the seat was closed');
  await play();
  expect((await home.stop()).stdout).toContain('The game that was in progress at cave is lost.');
  expect(await told()).toContain('is lost, because the host was stopped');
  await play();
  await home.killHost();
  expect(await told()).toContain('is lost, because the host ended without warning');
  await play();
  await home.install(pack('cave', starts, undefined, { timeoutMs: 9_000 }));
  await home.run(['trust', 'cave', '--yes']);
  await expect.poll(told).toContain('is lost, because a new version of the pack changed its links');
});

test('a game in progress keeps the host from idling out, and a finished one does not', async () => {
  const { home } = await caveHome({ idleMinutes: 0.002 });
  await home.json(['act', 'cave', 'go', 'how=on', '--blind']);
  await sleep(500);
  expect((await home.json(['act', 'cave', 'go', 'how=win', '--blind'])).view.cave.moves).toBe(2);
  await expect.poll(() => existsSync(join(home.dir, 'host.json'))).toBe(false);
  expect((await home.json(['observe', 'cave'])).events).toEqual([]);
});

test('a game that the pack plays from prepare is in progress too', async () => {
  const { home, starts } = await caveHome();
  const prepare =
    "prepare: (ctx, { args }) => ctx.link().request({ op: 'go', ...args }).then(() => ({ outcome: 'done' })),";
  await home.install(pack('direct', starts, `read: (ctx) => ctx.link().request({}), ${prepare}`));
  await home.json(['act', 'direct', 'go', 'how=on', '--blind']);
  expect((await home.stop()).stdout).toContain('at direct is lost');
});

test('an engine is started again without a word, since the game is in saved', async () => {
  const { home, starts, pids } = await caveHome();
  const read = 'read: (ctx) => ctx.link().request({ set: ctx.saved.moves }),';
  const remember = 'ctx.saved.moves = (ctx.saved.moves ?? 0) + 1';
  await home.install(pack('answers', starts, `${read} prepare: (ctx) => (${remember}, { outcome: 'done' }),`));
  await home.install(pack('declared', starts, `${read} ${SENDS} concluded(ctx) { ${remember} },`, { engine: true }));
  const agent = await home.mcp(['--json']);
  for (const game of ['answers', 'declared']) {
    await agent.json('observe', { game });
    await go(agent, 'on', game);
    process.kill(pids().at(-1), 'SIGKILL');
    await expect
      .poll(() => agent.json('observe', { game }))
      .toMatchObject({ status: 'turn', events: [], view: { cave: { moves: 1 } } });
    expect((await go(agent, 'on', game)).outcome).toBe('done');
  }
  expect(pids()).toHaveLength(4);
  expect((await home.stop()).stdout).not.toContain('lost');
});
