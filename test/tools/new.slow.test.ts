import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLEAN_ENV, gamehost, openHome, ROOT, scratch, writeFiles } from '../support/home.ts';
import { edit, newPack, statuses } from './authoring.ts';

const node = (cwd, ...args) => spawnSync(process.execPath, args, { cwd, env: CLEAN_ENV, encoding: 'utf8' });
const typeCheck = (dir) => node(dir, join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc'));

test.each(['in-process', 'two-player', 'http', 'websocket', 'tcp', 'process'])(
  'the %s template passes pack, check, test and the type checker untouched',
  async (template) => {
    const home = openHome();
    const dir = await newPack(template);
    expect(await home.json(['pack', dir])).toMatchObject({ ok: true, id: 'stones' });
    const report = await home.json(['test', dir, '--moves', '12']);
    expect(statuses(report), JSON.stringify(report)).toEqual({
      check: 'passed',
      'flow opening': 'passed',
      legal: 'passed',
      deltas: 'passed',
      size: 'passed',
      reload: 'passed',
      'dropped-link': ['in-process', 'two-player'].includes(template) ? 'skipped' : 'passed',
      secrets: 'skipped',
    });
    expect(await home.json(['check', dir])).toMatchObject({ ok: true, findings: [] });
    expect(typeCheck(dir)).toMatchObject({ status: 0, stdout: '' });
  },
);

test('with no terminal it asks nothing, and the pack has types, a schema and a test that runs', async () => {
  const dir = join(scratch(), '第 1 个 Stone Game');
  const made = await gamehost(['new', dir, '--json']);
  expect(JSON.parse(made.stdout)).toMatchObject({ ok: true, id: 'stonegame', template: 'in-process' });
  const { $schema } = JSON.parse(readFileSync(join(dir, 'plugin.json'), 'utf8'));
  expect(JSON.parse(readFileSync(join(dir, $schema), 'utf8')).title).toBe('Manifest');
  const run = node(dir, '--test');
  expect(run.stdout).toMatch(/pass 2\b/);
  expect(run.status).toBe(0);

  edit(dir, 'index.ts', '{ op: action, ...args }', "{ op: action, count: action === 'take' ? args.cuont : 0 }");
  expect(typeCheck(dir).stdout).toContain("Property 'cuont' does not exist on type 'TakeArgs'");
});

test('ids come from the folder, and nothing that exists is overwritten', async () => {
  const idOf = async (name) => JSON.parse((await gamehost(['new', join(scratch(), name), '--json'])).stdout).id;
  expect(await Promise.all(['游戏', 'showdown'].map(idOf))).toEqual(['mygame', 'myshowdown']);

  const dir = writeFiles(scratch(), { 'index.ts': 'mine' });
  expect(await gamehost(['new', dir])).toMatchObject({ code: 1, stderr: expect.stringContaining('holds index.ts') });
  expect((await gamehost(['new', join(dir, 'index.ts')])).stderr).toContain('cannot be made a folder');
  expect((await gamehost(['new', join(dir, 'a'), '--id', 'My_Game'])).code).toBe(2);
  expect((await gamehost(['new', join(dir, 'a'), '--template', 'udp'])).stderr).toContain('websocket');
  expect(readdirSync(dir)).toEqual(['index.ts']);
  expect(readFileSync(join(dir, 'index.ts'), 'utf8')).toBe('mine');
});
