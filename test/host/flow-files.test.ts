import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { testClock } from '../support/clock.ts';
import { CLEAN_ENV, CLI, scratch, writeFiles } from '../support/home.ts';
import { add, sheetHome } from './flow-pack.ts';

const jsonAt = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

test('save keeps what was done since from, and never replaces a flow', async () => {
  const home = await sheetHome();
  const agent = await home.mcp(['sheet', '--json']);
  const save = (args) => agent.json('flow', { op: 'save', ...args });
  const write = { action: 'write', args: { word: '${price}' } };
  await agent.json('observe');
  for (const call of [add(1), { ...add(2), id: 'here' }, add(13), add(0), write]) await agent.json('act', call);

  expect(await save({ name: 'again', from: 'here', args: { description: 'Two more' } })).toMatchObject({
    steps: 2,
    leftOut: 1,
  });
  await agent.json('act', { action: 'write', args: { word: 'other' } });
  expect((await agent.json('flow', { op: 'run', name: 'again' })).view.sheet).toEqual({ total: 5, word: '${price}' });
  expect(await save({ name: 'first', from: '1-2' })).toMatchObject({ steps: 2 });
  for (const name of ['again', 'climb', '../out', 'a/b', 'NUL'])
    expect(await save({ name })).toMatchObject({ code: 'BAD_ARGUMENTS' });
  expect(await save({ name: 'none', from: '900' })).toMatchObject({ code: 'NOT_FOUND' });
  for (const args of [{ kind: 'test' }, { depends: 'frist' }, { depends: 'odd' }, { provides: 'sheet.total ==' }])
    expect(await save({ name: 'odd', args })).toMatchObject({
      code: 'BAD_ARGUMENTS',
      message: expect.stringMatching(/^Nothing was saved\.(?!.*odd\.json)/),
    });
  expect(readdirSync(join(home.dir, 'flows', 'sheet'))).toEqual(['again.json', 'first.json']);

  const cwd = scratch();
  const toFile = ['flow', 'sheet', 'save', '--file', 'tests/mine.json', '--from', '1-1', 'depends=first'];
  expect((await home.run(toFile, { cwd })).code).toBe(0);
  expect(jsonAt(cwd, 'tests/mine.json')).toMatchObject({
    depends: ['first'],
    steps: [{ action: 'add', args: { n: 1 } }],
  });
  expect((await home.run(toFile, { cwd })).output).toContain('exists already');
});

test("the shell runs a user's file as a CI test, and an MCP client cannot name one", async () => {
  const home = await sheetHome();
  const cwd = writeFiles(scratch(), {
    'base.json': { kind: 'setup', provides: ['sheet.total >= 1'], steps: [add(1)] },
    'good.json': { depends: ['base'], steps: [{ assert: 'sheet.total == 1' }] },
    'bad.json': { depends: ['base'], steps: [{ assert: 'sheet.total < 1', message: 'a & b' }] },
  });
  const run = async (file) => {
    const result = await home.run(['flow', 'sheet', 'run', file, '--junit', 'out/report.xml'], { cwd });
    return { ...result, xml: readFileSync(join(cwd, 'out/report.xml'), 'utf8') };
  };
  expect(await run('good.json')).toMatchObject({ code: 0, xml: expect.stringContaining('tests="2" failures="0"') });
  const bad = await run('./bad.json');
  expect(bad).toMatchObject({ code: 1, stdout: expect.stringContaining('bad failed at step 1 (assert)') });
  expect(bad.xml).toMatch(/name="base".*<skipped.*name="bad".*<failure message="[^"]*a &#38; b.*total: 1/s);
  expect(await run('absent.json')).toMatchObject({ code: 1, xml: expect.stringContaining('tests="1" failures="1"') });

  const agent = await home.mcp(['sheet', '--json']);
  const file = join(cwd, 'good.json');
  expect(await agent.json('flow', { op: 'run', name: file })).toMatchObject({ code: 'NOT_FOUND' });
  for (const args of [{ file }, { shell: { file } }, { op: 'import' }])
    expect(await agent.json('flow', { op: 'run', ...args })).toMatchObject({ code: 'USAGE' });
});

test('the shell outwaits the call limit, shows progress, and takes the flow with it when it ends', async () => {
  const waiting = (timeout) => ({ steps: [{ wait: 'sheet.total < 0', timeout }] });
  const clock = await testClock();
  const home = await sheetHome({ brief: waiting(2), endless: waiting(600) }, { config: { callSeconds: 1 } });
  const brief = await clock.skipWhile(home.run(['flow', 'sheet', 'run', 'brief']));
  expect(brief).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('WAIT_TIMEOUT'),
    stderr: expect.stringContaining('step 1 of 1'),
  });

  const shell = spawn(process.execPath, [CLI, 'flow', 'sheet', 'run', 'endless'], {
    env: { ...CLEAN_ENV, ...home.env },
  });
  onTestFinished(() => void shell.kill());
  await new Promise((resolve) => shell.stderr.once('data', resolve));
  shell.kill();
  await expect.poll(() => home.json(['flow', 'sheet', 'run', 'careful'])).toMatchObject({ ok: true });
});

test('import keeps each sound flow, and says why it leaves the others', async () => {
  const home = await sheetHome();
  const cwd = writeFiles(scratch(), {
    'many.txt': {
      two: { depends: ['one'], steps: [add(2)] },
      one: { steps: [add(1)] },
      coded: { script: true },
      '../up': { steps: [add(1)] },
    },
    'single.txt': { recorded: { steps: [add(4)] } },
  });
  const many = await home.json(['flow', 'sheet', 'import', 'many.txt'], { cwd });
  expect(many).toMatchObject({ ok: false, imported: ['two', 'one'], refused: [{ name: '../up' }, { name: 'coded' }] });
  expect((await home.json(['flow', 'sheet', 'run', 'two'])).view.sheet.total).toBe(3);
  expect((await home.run(['flow', 'sheet', 'import', 'single.txt', 'four', '--dir', 'kept'], { cwd })).code).toBe(0);
  expect(existsSync(join(cwd, 'kept', 'four.json'))).toBe(true);
  expect((await home.run(['flow', 'sheet', 'import'])).code).toBe(2);
});
