import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { add, sheetHome } from '../host/flow-pack.ts';
import { CLEAN_ENV, CLI, openHome, scratch, writeFiles } from '../support/home.ts';
import { releasedCopy } from '../support/released.ts';

const contents = (dir) =>
  Object.fromEntries(readdirSync(dir).map((name) => [name, readFileSync(join(dir, name), 'latin1')]));

test('no output option replaces an input or an unrelated file, and nothing is played first', async () => {
  const home = await sheetHome();
  const pack = releasedCopy('packs/in-process');
  const cwd = writeFiles(scratch(), {
    'flow.json': { steps: [add(1)] },
    'trace.jsonl': '{"from":"another program"}\n',
    'played.jsonl': '{"format":1,"pack":"sheet"}\n',
    'theirs.xml': '<?xml version="1.0"?>\n<testsuites name="unit tests"/>',
    'backup.tgz': gzipSync('photos/'),
  });
  symlinkSync('flow.json', join(cwd, 'link.xml'));
  const before = contents(cwd);
  const run = ['flow', 'sheet', 'run', 'flow.json'];
  const commands = [
    [...run, '--junit', 'flow.json'],
    [...run, '--junit', 'link.xml'],
    [...run, '--junit', 'theirs.xml'],
    [...run, '--junit', '.'],
    [...run, '--record', 'flow.json'],
    [...run, '--record', 'played.jsonl', '--replay', './played.jsonl'],
    [...run, '--trace', '.'],
    ['observe', 'sheet', '--out', 'flow.json'],
    ['test', pack, '--junit', 'flow.json'],
    ['pack', pack, '--archive', 'flow.json'],
    ['pack', pack, '--archive', 'backup.tgz'],
    ['doctor', 'sheet', '--bundle', 'flow.json'],
  ];
  for (const command of commands) {
    const { code, output } = await home.run(command, { cwd });
    expect([code, output], command.join(' ')).toEqual([1, expect.stringContaining('cannot be written')]);
  }
  expect(contents(cwd)).toEqual(before);
  expect((await home.json(['observe', 'sheet'])).view.sheet.total).toBe(0);

  for (const command of [
    [...run, '--junit', 'report.xml', '--trace', 'traces'],
    ['pack', pack, '--archive', 'pack.tgz'],
  ])
    for (const time of ['first', 'again']) expect((await home.run(command, { cwd })).code, time).toBe(0);
  expect((await home.run([...run, '--junit', '', '--record', '', '--file', ''], { cwd })).code).toBe(0);
});

test.skipIf(process.platform === 'win32')(
  'an output that does not fit leaves no file, and spares the one before',
  async () => {
    const { env } = openHome();
    const cwd = scratch();
    const pack = releasedCopy('packs/in-process');
    const limited = (blocks, ...args) =>
      spawnSync('sh', ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', process.execPath, CLI, ...args], {
        cwd,
        env: { ...CLEAN_ENV, ...env },
        encoding: 'utf8',
      });
    const archive = ['pack', pack, '--archive', 'pack.tgz'];
    expect(limited('unlimited', ...archive).status).toBe(0);
    const before = contents(cwd);
    expect(limited(3, ...archive).stderr).toContain('pack.tgz cannot be written');
    expect(limited(0, 'doctor', '--bundle', 'report.json').stderr).toContain('report.json cannot be written');
    expect(contents(cwd)).toEqual(before);
  },
);
