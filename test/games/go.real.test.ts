import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive, openHome, ROOT, scratch, writeFiles } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';

const { openPack, testPack } = await import(pathToFileURL(join(ROOT, 'dist', 'testkit.js')).href);
const PACK = join(ROOT, 'games', 'go');
const SMALL = { size: 9, level: 1, seed: 7 };
const PATH = [process.env.PATH, '/usr/games'].join(delimiter);

/** The last answer of a GNU Go of the test's own, which the pack knows nothing of. */
function consult(commands) {
  const input = `${['boardsize 9', 'komi 6.5', 'level 1', ...commands].join('\n')}\n`;
  const output = execFileSync('gnugo', ['--mode', 'gtp', '--seed', '1', '--never-resign'], { input, env: { PATH } });
  return output.toString().trim().split('\n\n').at(-1).slice(1).trim();
}

const replayOf = ({ view }) => Object.values(view.moves).map((move) => `play ${move}`);

/** A program in the engine's place. */
function engineScript(body) {
  const path = join(writeFiles(scratch(), { engine: `#!/bin/sh\n${body}\n` }), 'engine');
  chmodSync(path, 0o755);
  return path;
}

test('a whole game is played and scored through MCP, across a killed engine and a killed host', async () => {
  const pidFile = join(scratch(), 'pid');
  const engine = engineScript(`echo $$ > '${pidFile}'\nPATH='${PATH}' exec gnugo --never-resign "$@"`);
  const home = openHome({ config: { games: { go: { engine } } } });
  const agent = await home.mcp(['go', '--json']);
  let seen = await agent.json('act', { action: 'start', args: SMALL });
  for (let turn = 0; !seen.over; turn++) {
    if (turn === 3) {
      const pid = Number(readFileSync(pidFile, 'utf8'));
      process.kill(pid, 'SIGKILL');
      await expect.poll(() => isAlive(pid)).toBe(false);
    }
    if (turn === 6) await home.killHost();
    if (turn === 3 || turn === 6) await expect.poll(async () => (await agent.json('observe')).view).toEqual(seen.view);
    const at = consult([...replayOf(seen), 'genmove black']);
    seen = await agent.json('act', at === 'PASS' ? { action: 'pass' } : { action: 'play', args: { at } });
    expect(seen.outcome, seen.message).toBe('done');
  }
  const { winner, points } = seen.view.game.result;
  expect(replayOf(seen).length).toBeGreaterThan(20);
  expect(`${winner[0].toUpperCase()}+${points.toFixed(1)}`).toBe(consult([...replayOf(seen), 'final_score']));
  expect(seen.view.board.stones.black.join(' ')).toBe(consult([...replayOf(seen), 'list_stones black']));
  expect((await home.run(['doctor', 'go'])).output).toMatch(/GNU Go "3\.8" is within/);
}, 120_000);

test('a handicap game as white survives a reload, and wrong moves change nothing', async () => {
  const game = await openPack(PACK, { real: true });
  onTestFinished(() => game.close());
  const act = (action, args) => game.text('act', { action, args });
  expect(await act('start', { size: 8, handicap: 5 })).toContain('at most 4 handicap stones');
  expect(await act('start', { ...SMALL, color: 'white', handicap: 2 })).toContain('7: . . . . . . X . .');
  expect(await act('play', { at: 'G7' })).toContain('NOT_LEGAL');
  expect(await act('play', { at: 'T19' })).toContain('NOT_LEGAL');
  expect(await act('play', { at: 'A1\nquit' })).toContain('BAD_ARGUMENTS');
  expect(await act('play', { at: 'A1' })).toMatch(/last: black [A-J]\d[^]*A1: yours, (liberties B1 A2|in atari)/);
  const before = await game.text();
  await game.reload();
  expect(await game.text()).toBe(before);
  expect(await act('resign')).toContain('result: black wins by resignation');
  expect(await act('start', { ...SMALL, color: 'white' })).toMatch(/last: black [A-J]\d/);
});

test('an engine that dies before it answers leaves the game as it was', async () => {
  const engine = engineScript(`sed -u '/genmove/Q' | PATH='${PATH}' gnugo "$@"`);
  const agent = await openHome({ config: { games: { go: { engine } } } }).mcp(['go', '--json']);
  const { view } = await agent.json('act', { action: 'start', args: SMALL });
  expect(await agent.json('act', { action: 'play', args: { at: 'E5' } })).toMatchObject({
    outcome: 'refused',
    code: 'LINK_LOST',
  });
  expect((await agent.json('observe')).view).toEqual(view);
});

test('another version is refused, and a missing engine is explained', async () => {
  const older = engineScript(`while read line; do [ "$line" = name ] && echo '= GNU Go' || echo '= 3.6'; echo; done`);
  const home = openHome();
  expect((await home.run(['observe', 'go', '--set', `engine=${older}`])).output).toMatch(/GAME_VERSION.*"3\.6"/);
  const missing = ['go', '--set', `engine=${join(scratch(), 'gnugo')}`];
  expect((await home.run(['observe', ...missing])).output).toMatch(/NO_ENGINE.*apt install gnugo.*brew.*Windows/);
  expect((await home.run(['doctor', ...missing])).output).toMatch(/Please install GNU Go/);
});

test('the pack passes the conformance run on GNU Go', async () => {
  const report = await testPack(PACK, { real: true, moves: 14, settings: { deny: 'resign' } });
  expect(report.ok, report.text).toBe(true);
  expect(report.text).toContain('a new process was brought to the same view');
}, 120_000);

test('a game with a drawn seed is one match across a killed host, and its flow gives the same end', async () => {
  const home = openHome();
  const agent = await home.mcp(['--json']);
  const act = (call) => agent.json('act', { game: 'go', ...call });
  let seen = await act({ action: 'start', args: { size: 7, level: 1, color: 'white', handicap: 2 } });
  await act(seen.legal[10]);
  await home.killHost();
  await expect.poll(async () => (seen = await agent.json('observe', { game: 'go' })).match).toBe(1);
  expect(await agent.json('review', { game: 'go' })).not.toHaveProperty('seed');
  while (!seen.over) seen = await act({ action: 'pass' });
  expect(seen).toMatchObject({ match: 1, result: 'lost', score: -seen.view.game.result.points });
  await agent.json('flow', { game: 'go', op: 'save', name: 'again' });
  const replay = await agent.json('flow', { game: 'go:2', op: 'run', name: 'again' });
  expect(replay).toMatchObject({ ok: true, match: 2, score: seen.score, view: seen.view });
  const { seed } = await agent.json('review', { game: 'go' });
  expect((await act({ action: 'start', args: { seed } })).match).toBe(3);
});

test('small letters are taken, columns stay straight, and captures, result and seed are told', async () => {
  const agent = hostInProcess(openHome()).agent();
  const act = (action, args, as = 'json') => agent[as]('act', { game: 'go', action, args });
  expect(await act('start', { size: 13, level: 1 }, 'text')).toMatch(/^done/);
  expect(await act('play', { at: 'd4' })).toMatchObject({ outcome: 'done', view: { moves: { 1: 'black D4' } } });
  const board = (await agent.text('observe', { game: 'go' })).match(/^(#|\d+): .*/gm);
  expect(board.map(({ length }) => length)).toEqual(Array(14).fill(29));
  expect(board[10][board[0].indexOf('D')]).toBe('X');
  expect(await act('play', { at: 'd4' })).toMatchObject({ code: 'NOT_LEGAL' });
  const resigned = await act('resign');
  expect(resigned.view.game.seed).toBe((await agent.json('review', { game: 'go' })).seed);
  expect(await agent.text('review', { game: 'go' })).toContain('result: white wins by resignation');

  let seen = await act('start', { size: 7, level: 1, seed: 3 });
  expect(seen.view.game).not.toHaveProperty('seed');
  const told = { black: 0, white: 0 };
  for (let turn = 0; turn < 40 && !seen.over; turn++) {
    const before = seen.view.board.stones;
    seen = await act(seen.legal[0].action, seen.legal[0].args);
    for (const event of seen.events ?? []) {
      const [, mover, count, stones] = /^(\w+) \w+ captured (\d+) of \w+: (.+)$/.exec(event);
      expect(stones.split(' ')).toHaveLength(Number(count));
      if (mover === 'white')
        expect([...before.black, seen.view.moves[2 * turn + 1].slice(6)]).toEqual(
          expect.arrayContaining(stones.split(' ')),
        );
      told[mover] += Number(count);
    }
    expect(told).toEqual(seen.view.game.captured);
  }
  expect(told.white).toBeGreaterThan(0);
});

test('two seats play one game, each from its own side, and a checkpoint brings back a game against the engine', async () => {
  const host = hostInProcess(openHome());
  const seat = (name, game) => {
    const agent = host.agent({ name, env: { PATH }, set: { allow: 'cheat' } });
    return (op, args) => agent.json(op, { game, ...args });
  };
  const [ann, bob] = [seat('ann', 'go'), seat('bob', 'go:2')];
  const play = async (player, at) => {
    expect(await player('wait')).toMatchObject({ status: 'turn' });
    return player('act', at ? { action: 'play', args: { at } } : { action: 'pass' });
  };
  await ann('act', { action: 'start', args: { size: 5, opponent: 'seat' } });
  expect(await bob('act', { action: 'join' })).toMatchObject({ status: 'idle', view: { game: { you: 'white' } } });
  expect(await bob('act', { action: 'pass' })).toMatchObject({ code: 'NOT_LEGAL' });
  await play(ann, 'B1');
  await play(bob, 'A1');
  expect((await play(ann, 'A2')).events).toEqual(['black A2 captured 1 of theirs: A1']);
  expect((await bob('wait')).events).toEqual(['black A2 captured 1 of yours: A1']);
  await play(bob);
  const { result, score } = await play(ann);
  expect(await bob('review')).toMatchObject({ result: result === 'won' ? 'lost' : 'won', score: -score });

  const opening = await bob('act', { action: 'start', args: SMALL });
  await bob('control', { op: 'checkpoint', text: 'empty' });
  const tried = await play(bob, 'E5');
  expect((await bob('control', { op: 'restore', text: 'empty' })).view).toEqual(opening.view);
  expect((await play(bob, 'E5')).view).toEqual(tried.view);
});

test('a replay begins where its recording did, and leaves the saved game as it was', async () => {
  const home = openHome();
  const file = join(scratch(), 'go.jsonl');
  const play = async (moves, ...flags) => {
    const agent = await home.mcp(['go', '--json', ...flags]);
    let seen = await agent.json('observe');
    for (const move of moves) expect((seen = await agent.json('act', move)).outcome).toBe('done');
    await agent.json('control', { op: 'close' });
    return seen.view;
  };
  const opening = [
    { action: 'start', args: SMALL },
    { action: 'play', args: { at: 'D4' } },
  ];
  const recorded = await play(opening, '--record', file);
  const later = await play([{ action: 'play', args: { at: 'A1' } }]);
  expect(await play(opening, '--replay', file)).toEqual(recorded);
  expect(await play([])).toEqual(later);

  await home.run(['observe', 'go', '--set', 'engine=no-such-engine']);
  expect((await home.run(['games'])).stdout).toMatch(/\n {2}seat go: .*no-such-engine.*\n {2}next: /);
  expect(await home.json(['observe', 'showdown', '--replay', file])).toMatchObject({ code: 'BAD_SETTING' });
});
