import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startDial } from '../games/dial.ts';
import { startNim } from '../games/nim.ts';
import { CLEAN_ENV, CLI, isAlive, openHome, scratch, writeFiles } from '../support/home.ts';
import { freePort } from '../support/shared.ts';
import { nimHome, testPack } from '../support/test-packs.ts';
import { edit, editManifest, newPack, resultOf, statuses } from './authoring.ts';

/** A template whose game notes its pid, and which has no stand-in, as a game maker's pack. */
async function makersPack() {
  const dir = await newPack('http');
  const pids = join(scratch(), 'pids');
  edit(
    dir,
    'game/main.mjs',
    'let game',
    `(await import('node:fs')).appendFileSync(${JSON.stringify(pids)}, process.pid + ' ');\nconsole.log('up');\nlet game`,
  );
  editManifest(dir, (manifest) => delete manifest.standIn);
  return { dir, started: () => (existsSync(pids) ? readFileSync(pids, 'utf8').trim().split(' ').map(Number) : []) };
}

test('a real game is played only when told to, and never in the home or by its variables', async () => {
  const nim = await startNim();
  const home = openHome({ env: { NIM_PORT: String(nim.port) } });
  const run = (...flags) => home.run(['test', testPack('nim'), ...flags]);
  for (const flags of [
    [],
    ['--set', `port=${nim.port}`],
    ['--stand-in'],
    ['--real', '--launch'],
    ['--real', '--checks', 'lgeal'],
  ])
    expect((await run(...flags)).code, flags.join(' ')).toBe(2);
  const elsewhere = await run('--stand-in', '--set', `port=${await freePort()}`, '--trace', scratch());
  expect(elsewhere).toMatchObject({ code: 1, stdout: expect.stringMatching(/FAIL start: .*does not answer/) });
  expect(nim.connections).toBe(0);

  const real = await run('--real', '--moves', '5', '--checks', 'legal');
  expect(real).toMatchObject({ code: 0, stderr: expect.stringContaining('UNLOCKED') });
  expect(nim.actions).toHaveLength(5);
  expect(readdirSync(home.dir)).toEqual(['games']);
});

test('on a stand-in of your own, one seed gives one game, and the dropped action arrives once', async () => {
  const home = openHome();
  const play = async (seed, ...flags) => {
    const nim = await startNim();
    const settings = ['--set', `port=${nim.port}`, '--set', 'password=open-sesame'];
    const report = await home.json([
      'test',
      testPack('nim'),
      '--stand-in',
      ...settings,
      '--moves',
      '8',
      '--seed',
      seed,
      ...flags,
    ]);
    return { report, actions: nim.actions.map(({ t, n }) => `${t} ${n}`) };
  };
  const { report, actions } = await play('1');
  expect(statuses(report)).toMatchObject({
    legal: 'passed',
    reload: 'passed',
    'dropped-link': 'passed',
    secrets: 'passed',
  });
  expect(actions).toHaveLength(9);
  expect(actions.join()).not.toMatch(/sweep|refill/);
  expect((await play('1', '--checks', 'legal')).actions).toEqual(actions.slice(0, 8));
  expect((await play('2', '--checks', 'legal')).actions).not.toEqual(actions.slice(0, 8));
});

test('a recording stands in for the game, with or without its calls, and a pack that differs fails', async () => {
  const { home, nim, dir } = await nimHome({ settings: { allow: ['cheat'] } });
  const recording = join(scratch(), 'match.jsonl');
  const agent = await home.mcp(['nim', '--record', recording]);
  await agent.text('observe');
  for (const [action, args] of [['take', { n: 3 }], ['roll'], ['refill'], ['take', { n: 1 }]])
    await agent.text('act', { action, args });
  await agent.close();
  await home.stop();
  await nim.close();
  const replay = (...flags) => home.json(['test', dir, '--replay', recording, '--trace', scratch(), ...flags]);
  const report = await replay();
  expect(statuses(report)).toMatchObject({
    deltas: 'passed',
    reload: 'passed',
    'dropped-link': 'passed',
    flows: 'skipped',
  });
  expect(resultOf(report, 'legal').detail).toBe('4 actions accepted: take, roll, refill.');

  const lines = readFileSync(recording, 'utf8').trim().split('\n');
  writeFileSync(recording, lines.map((line) => JSON.stringify({ ...JSON.parse(line), call: undefined })).join('\n'));
  expect(resultOf(await replay('--checks', 'legal'), 'legal').detail).toBe('4 actions accepted: take, roll, refill.');
  edit(dir, 'index.ts', '{ t: action, ...args }', '{ type: action, ...args }');
  expect(resultOf(await replay('--checks', 'legal'), 'legal')).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining('REPLAY_DIFFERS'),
  });
});

test('--launch starts the game, runs the flows, keeps a trace of each failure and stops the game', async () => {
  const home = openHome({ env: { GAMEHOST_STONES_PORT: String(await freePort()) } });
  const { dir, started } = await makersPack();
  writeFiles(dir, {
    'flows/rigged.json': {
      steps: [{ action: 'restart' }, { assert: 'table.pile == 20', message: 'The pile is <small>' }],
    },
    'flows/sized.json': {
      input: { properties: { n: {} }, required: ['n'] },
      steps: [{ assert: 'table.pile == ${n}' }],
    },
  });
  const out = scratch();
  const run = await home.run(['test', dir, '--launch', '--junit', join(out, 'report.xml')]);
  expect(run.code, run.output).toBe(1);
  const xml = readFileSync(join(out, 'report.xml'), 'utf8');
  expect(xml).toMatch(/<testsuite name="stones" tests="4" failures="1" .*skipped="1"/);
  expect(xml).toMatch(/name="flow rigged".*\n<failure message="rigged failed at step 2.*&#60;small&#62;/);
  const [trace, ...others] = readdirSync(join(out, 'traces'));
  expect([trace, ...others]).toEqual([expect.stringMatching(/^stones-flow-rigged-/)]);
  expect(readdirSync(join(out, 'traces', trace))).toEqual(['game.log', 'host.log', 'trace.jsonl', 'wire.jsonl']);
  expect(readFileSync(join(out, 'traces', trace, 'trace.jsonl'), 'utf8')).toContain('FLOW_FAILED');
  expect(started().map(isAlive)).toEqual([false]);
  expect(await home.json(['test', dir, '--launch', '--flows', 'opening'])).toMatchObject({ ok: true });
});

test('--launch does not play a game that it did not start', async () => {
  const dial = await startDial();
  const flags = ['--launch', '--checks', 'all', '--set', `url=${dial.url}`, '--trace', scratch()];
  const report = await openHome().json(['test', testPack('dial'), ...flags]);
  expect(resultOf(report, 'start')).toMatchObject({
    status: 'failed',
    detail: expect.stringContaining('answers at that address already'),
  });
  expect(dial.posts).toEqual([]);
});

test('a flow that hangs fails in time, and a killed test takes its game with it', async () => {
  const { dir, started } = await makersPack();
  writeFiles(dir, { 'flows/opening.json': { steps: [{ wait: 'table.pile == 99', timeout: 3000 }] } });
  const args = ['test', dir, '--launch', '--set', `port=${await freePort()}`, '--trace', scratch()];
  const report = await openHome().json([...args, '--timeout', '1']);
  expect(resultOf(report, 'flow opening').detail).toContain('did not end within 1s');

  const temporary = scratch();
  const child = spawn(process.execPath, [CLI, ...args], { env: { ...CLEAN_ENV, TMPDIR: temporary, TEMP: temporary } });
  await expect.poll(started).toHaveLength(2);
  const [bench] = readdirSync(temporary).filter((name) => name.startsWith('gamehost-test-'));
  openHome({ dir: join(temporary, bench, 'home') });
  child.kill('SIGKILL');
  await once(child, 'close');
  await expect.poll(() => started().map(isAlive)).toEqual([false, false]);
});

test('a linked program is played at random once the manifest says that it may be, as the refusal advises', async () => {
  const [home, dir] = [openHome(), await newPack('process')];
  const run = () => home.run(['test', dir, '--checks', 'legal', '--moves', '3']);
  editManifest(dir, (manifest) => delete manifest.standIn);
  expect(await run()).toMatchObject({ code: 2, output: expect.stringContaining('"standIn": {} in plugin.json') });
  editManifest(dir, (manifest) => (manifest.standIn = {}));
  expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining('3 actions accepted') });
});
