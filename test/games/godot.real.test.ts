import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive, openHome, ROOT, scratch, writeFiles } from '../support/home.ts';
import { newPack, statuses } from '../tools/authoring.ts';
import { CROWD_PROJECT } from './godot/crowds.ts';
import { GODOT, VAULT } from './godot/installed.ts';

const PATIENCE = { timeout: 180_000 };

function copyOfVault() {
  const project = join(scratch(), 'My Vault 金库');
  cpSync(VAULT, project, { recursive: true });
  return project;
}

async function open(settings = {}, env = {}) {
  const godot = { project: VAULT, program: GODOT, allow: ['cheat', 'destructive'], seed: 1, ...settings };
  const home = openHome({ config: { games: { godot } }, env: { DISPLAY: '', WAYLAND_DISPLAY: '', ...env } });
  const agent = await home.mcp(['godot', '--json']);
  const act = (action, args = {}) => agent.json('act', { action, args });
  return { home, agent, act, first: await agent.json('observe') };
}

const stampsOf = (dir) =>
  readdirSync(dir, { recursive: true }).map((path) => [path, statSync(join(dir, path)).mtimeMs]);

test('a project is played through its menu, its 2D level and its 3D one, and is not written to', PATIENCE, async () => {
  const project = copyOfVault();
  const before = stampsOf(project);
  const { home, agent, act, first } = await open({ project });
  expect(first.view.game).toMatchObject({ scene: 'menu.tscn', screen: { width: 320, height: 240 } });
  expect(first.view.texts).toEqual({ Title: 'The vault' });
  expect(Object.keys(first.view.controls)).toEqual(['Name', 'Level', 'Volume', 'Start', 'About', 'Load']);
  expect(first.view.state.motto).toMatch(/^randomize\(\) "\d+"$/);
  expect(first.faults).toBeUndefined();
  const offered = (action) => first.legal.filter((entry) => entry.action === action).map(({ args }) => args);
  expect(offered('press')).toEqual([{ action: 'walk_right' }, { action: 'shoot' }, { key: 'T' }, {}]);
  expect(offered('click')).toEqual([{ target: 'Level' }, { target: 'Start' }, { target: 'About' }, {}]);

  expect((await act('type', { text: 'Zoë 金' })).view.controls.Name.value).toBe('Zoë 金');
  expect((await act('slide', { target: 'Volume', value: 30 })).view.controls.Volume.value).toBe(30);
  expect(Object.keys((await act('click', { target: 'Level' })).view.controls)).toEqual(['Menu_Easy', 'Menu_Hard']);
  expect((await act('click', { target: 'Menu_Hard' })).view.controls.Level.text).toBe('Hard');
  const dialog = (await act('click', { target: 'About' })).view;
  expect(Object.values(dialog.texts)).toContain('Made for tests.');
  expect(Object.keys(dialog.controls)).toEqual(['OK']);
  const { frame } = (await act('click', { target: 'OK' })).view.game;

  for (const [action, args, cause] of [
    ['click', { target: 'Load' }, 'Load is disabled'],
    ['click', { target: 'Covered' }, 'Nothing in view is called Covered'],
    ['click', { x: 900, y: 1 }, '320 by 240'],
    ['press', { action: 'fly' }, 'no input action fly'],
    ['press', { key: 'Sparkle' }, 'no key called Sparkle'],
    ['slide', { target: 'Volume', value: 101 }, 'goes from 0'],
    ['fail', { how: 'gently' }, 'no such way'],
  ])
    expect(JSON.stringify(await act(action, args))).toMatch(new RegExp(`(?=.*"refused").*${cause}`));
  expect((await agent.json('observe')).view.game.frame).toBe(frame);

  const level = (await act('click', { target: 'Go in' })).view;
  expect(level.terrain.Walls.rows).toEqual(['#......', '......#', '#......']);
  expect((await act('press', { action: 'walk_right', frames: 30 })).view.actors.Player).toMatchObject({ x: 54, y: 24 });
  const walked = (await act('press', { key: 'D', with: ['shoot'], frames: 120 })).view;
  expect(walked.actors.Player.x).toBe(88);
  expect(walked.state.bullets_gone).toBe(1);
  expect(walked.state.rang_after).toBeGreaterThanOrEqual(1000);
  expect(walked.state.rang_after).toBeLessThan(1050);
  expect((await act('click', { target: 'Chest' })).view.state).toMatchObject({
    chest: 'open',
    mouse: { x: 200, y: 100 },
  });

  await act('press', { key: 't' });
  const tower = await act('advance', { frames: 180 });
  expect(tower.view.actors.Player).toMatchObject({ x: 0, y: 0.7, z: 0 });
  expect(tower.view.texts).toEqual({ Sign: 'The top' });
  expect(tower.view.terrain.ground.rows.slice(4, 9).map((row) => row.slice(4, 9))).toEqual([
    '.....',
    '.aaa.',
    '.aaa.',
    '.aaa.',
    '.....',
  ]);
  expect(tower.faults).toBeUndefined();
  await act('save');
  expect(await act('win')).toMatchObject({ over: true, result: 'won', score: 7 });

  const again = await act('restart', { seed: 1 });
  expect(again.match).toBe(first.match + 1);
  expect(again.view).toEqual(first.view);
  expect((await act('restart', { seed: 1 })).view).toEqual(first.view);
  const other = (await act('restart', { seed: 2 })).view.state;
  expect(
    [other.luck, ...other.dice].filter((n) => [first.view.state.luck, ...first.view.state.dice].includes(n)),
  ).toEqual([]);
  expect(stampsOf(project)).toEqual(before);
  expect((await home.run(['observe', 'godot', '--screenshot'])).output).toContain('start Xvfb');

  const menu = join(project, 'menu.tscn');
  writeFileSync(menu, readFileSync(menu, 'utf8').replace('The vault', 'The new vault'));
  expect((await act('restart')).view.texts.Title).toBe('The new vault');
});

test('errors, a quit, a crash and a hang are told, and Godot ends with its seat and its host', PATIENCE, async () => {
  const { home, agent, act } = await open({ hang_seconds: 3, seed: 9 });
  const first = await act('restart', { seed: 1 });
  expect((await act('fail', { how: 'null' })).faults).toEqual([
    {
      kind: 'error',
      message: expect.stringContaining('queue_free'),
      stack: expect.stringMatching(/^at open_lock \(res:\/\/run.gd:\d+\)\nat _gamehost_act \(res:\/\/run.gd:\d+\)$/),
    },
  ]);

  const quit = await act('fail', { how: 'quit' });
  expect(quit).toMatchObject({ over: true, faults: [{ kind: 'error', message: 'The door is still open.' }] });
  expect(quit.view.ended).toMatchObject({ exit_code: 0, stdout: 'Goodbye.' });

  for (const [how, fault] of [
    ['crash', { kind: 'crash' }],
    ['hang', { kind: 'hang', stack: expect.stringContaining('at spin (res://run.gd:') }],
  ]) {
    expect((await act('restart', { seed: 1 })).view).toEqual(first.view);
    expect(await act('fail', { how })).toMatchObject({ outcome: 'partial', over: true, faults: [fault] });
    const state = { crash: 'crashed', hang: 'hung' }[how];
    expect((await agent.json('games')).games[0].readiness).toEqual({
      playable: true,
      state,
      why: expect.stringContaining(`The game ${state}: `),
      next: 'The action restart starts a new game.',
    });
  }

  await act('new_game');
  const closed = (await act('pid')).view.state.pid;
  await agent.json('control', { op: 'close' });
  await expect.poll(() => isAlive(closed), { timeout: 10_000 }).toBe(false);
  await agent.json('observe');
  const orphan = (await act('pid')).view.state.pid;
  await home.killHost();
  await expect.poll(() => isAlive(orphan), { timeout: 10_000 }).toBe(false);
});

test('a flow fails on a crash, a hang or a scene that is gone, and the next flow runs', PATIENCE, async () => {
  const project = copyOfVault();
  const { home, agent } = await open({ project, scene: 'res://tower.tscn', hang_seconds: 3 });
  await agent.close();
  const flow = async (...steps) => {
    const written = { description: 'A test.', kind: 'regression', steps: [{ action: 'restart' }, ...steps] };
    const file = join(writeFiles(scratch(), { 'test.json': written }), 'test.json');
    const { code, stdout } = await home.run(['flow', 'godot', 'run', file]);
    return [code, stdout];
  };
  const failed = (words) => [1, expect.stringMatching(`^partial GAME_FAULT: .*${words}`)];
  const passed = [0, expect.stringContaining('passed')];
  expect(await flow({ action: 'fail', args: { how: 'crash' } })).toEqual(failed('The game crashed'));
  expect(await flow({ action: 'advance' })).toEqual(passed);
  expect(await flow({ action: 'fail', args: { how: 'hang' } })).toEqual(failed('The game hung'));
  expect(await flow({ action: 'advance' })).toEqual(passed);
  rmSync(join(project, 'tower.tscn'));
  for (const from of ['a game that runs', 'one that is over'])
    expect(await flow(), from).toEqual(failed('tower.tscn cannot be loaded'));
  cpSync(VAULT, project, { recursive: true });
  expect(await flow({ action: 'advance' })).toEqual(passed);
});

test('with a display there are pictures, and taking them does not change the game', PATIENCE, async () => {
  const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(() => void server.kill());
  const [number] = await once(server.stdout, 'data');
  const { agent, act } = await open({}, { DISPLAY: `:${String(number).trim()}` });
  const picture = async () => {
    const { content } = await agent.result('observe', { screenshot: true });
    return Buffer.from(content.find(({ type }) => type === 'image').data, 'base64');
  };
  const menu = await picture();
  expect([menu.readUInt32BE(16), menu.readUInt32BE(20)]).toEqual([320, 240]);
  await act('click', { target: 'Start' });
  await act('press', { action: 'shoot' });
  expect((await picture()).equals(menu)).toBe(false);
  await act('advance');
  await picture();
  const { view, faults } = await act('click', { target: 'Chest' });
  expect(view.state).toMatchObject({ bullets_gone: 1, chest: 'open', mouse: { x: 200, y: 100 } });
  expect(faults).toBeUndefined();
});

test('what is missing or unfit is named, and the doctor passes a sound project', PATIENCE, async () => {
  // A display that cannot be opened is as good as none.
  const home = openHome({ env: { DISPLAY: 'gone', WAYLAND_DISPLAY: '', GODOT } });
  const doctor = async (...sets) =>
    (await home.run(['doctor', 'godot', ...sets.flatMap((set) => ['--set', set])], { cwd: VAULT })).output;
  const old = writeFiles(scratch(), { 'game/project.godot': 'config_version=4\n' });
  const pointer = { 'a.png': 'version https://git-lfs.github.com/spec/v1\n', 'a.png.import': '' };
  expect(await doctor(`project=${writeFiles(copyOfVault(), pointer)}`)).toContain('git lfs pull');
  expect(await doctor()).toContain('No project is named');
  expect(await doctor(`project=${old}`)).toContain(`There is one in ${join(old, 'game')}`);
  expect(await doctor(`project=${join(old, 'game')}`)).toContain('Godot 3');
  expect(await doctor(`program=${join(old, 'godot')}`)).toContain('godotengine.org/download');
  expect(await doctor(`program=${process.execPath}`)).toContain('does not answer as Godot does');
  expect(await doctor('project=project.godot')).toMatch(/Vault was imported[^]*runs headless/);
});

test('the template passes pack, test and the type checker untouched', PATIENCE, async () => {
  const home = openHome({ env: { DISPLAY: '', WAYLAND_DISPLAY: '', GODOT } });
  const dir = await newPack('godot');
  expect(await home.json(['pack', dir])).toMatchObject({ ok: true });
  const report = await home.json(['test', dir, '--moves', '12', '--set', `program=${GODOT}`]);
  expect(statuses(report), JSON.stringify(report)).toMatchObject({ 'flow opening': 'passed', legal: 'passed' });
  expect(report.ok, JSON.stringify(report)).toBe(true);
  const tsc = spawnSync(process.execPath, [join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc')], { cwd: dir });
  expect(String(tsc.stdout)).toBe('');
  expect(tsc.status).toBe(0);
});

test('a crowded scene is cut, and says by how much', PATIENCE, async () => {
  const project = writeFiles(scratch(), CROWD_PROJECT);
  const { act } = await open({ project });
  const viewOf = async (crowd) => (writeFiles(project, { 'crowd.txt': crowd }), (await act('restart')).view);
  const labels = await viewOf('700 labels');
  expect([Object.keys(labels.texts).length, labels.game.unlisted]).toEqual([500, 200]);
  expect((await viewOf('3000 covered buttons')).controls).toBeUndefined();
  const sprites = await viewOf('51000 sprites');
  expect(Object.keys(sprites.actors)).toHaveLength(40);
  expect(sprites.game.cut).toContain('first 50000 nodes');
});
