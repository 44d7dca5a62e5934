import { execFile } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { gamehost, openHome, ROOT, scratch, writeFiles } from '../support/home.ts';
import { testPack } from '../support/test-packs.ts';

const SLOW = { timeout: 900_000 };
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(GAMEHOST_|npm_(?!config_))/.test(name)),
);
const run = (program, args, cwd) =>
  promisify(execFile)(program, args, {
    cwd,
    env: { ...env, GAMEHOST_HOME: join(scratch(), 'home') },
    maxBuffer: 2 ** 26,
    shell: process.platform === 'win32',
  });
const npm = (args, cwd) => run('npm', [...args, '--prefer-offline', '--no-audit', '--no-fund'], cwd);

/** The working tree as a clone would have it: nothing installed and nothing built. */
function freshCopy() {
  const dir = join(scratch(), 'gamehost');
  const isGenerated = (path) =>
    ['node_modules', '.git'].includes(basename(path)) ||
    [join(ROOT, 'dist'), join(ROOT, 'schemas', 'types')].includes(path);
  cpSync(ROOT, dir, { recursive: true, filter: (path) => !isGenerated(path) });
  return dir;
}

async function expectWorkingInstall(source) {
  const project = writeFiles(scratch(), { 'package.json': { private: true } });
  await npm(['install', source], project);
  const cli = join(project, 'node_modules', 'gamehost', 'dist', 'cli.cjs');
  expect(readdirSync(join(project, 'node_modules', '.bin'))).toContain('gamehost');
  expect(existsSync(join(project, 'node_modules', 'gamehost', 'dist', 'types', 'core', 'pack', 'index.d.ts'))).toBe(
    true,
  );
  expect(await gamehost(['demo'], { cli, cwd: project })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/: over\n[^]*connect claude-code/),
  });

  const home = openHome();
  await home.install(testPack('tally'));
  expect(await home.json(['act', 'tally', 'add', 'n=2', '--blind'], { cli })).toMatchObject({
    outcome: 'done',
    view: { sheet: { total: 2 } },
  });
  expect((await home.json(['games'], { cli })).games.filter(({ status }) => status !== 'ready')).toEqual([]);
}

test('npm start plays the demo in a fresh clone, and the package that it packs works elsewhere', SLOW, async () => {
  const clone = freshCopy();
  const { stdout } = await run('npm', ['start'], clone);
  expect(stdout).toMatch(/> act start\ndone\n[^]*> act move move=\w+\n[^]*result: (won|lost|tied)[^]*To connect one/);
  expect((await run('npm', ['run', 'host', 'check', 'showdown'], join(clone, 'games'))).stdout).toContain('is sound');

  const packed = scratch();
  await npm(['pack', '--pack-destination', packed], clone);
  await expectWorkingInstall(join(packed, readdirSync(packed)[0]));
});

async function gitUrl() {
  const repository = freshCopy();
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    [...identity, 'commit', '-qm', 'all'],
  ])
    await run('git', args, repository);
  return `git+${pathToFileURL(repository).href}`;
}

/** Installs into a prefix of its own, and gives the command as a shell would find it. */
async function installGlobally(...source) {
  const prefix = scratch();
  await npm(['install', '--global', '--prefix', prefix, ...source], scratch());
  return join(prefix, process.platform === 'win32' ? '' : 'bin', 'gamehost');
}

/** As `du` counts on a disk with blocks of 4 KiB, so that the figure is the same on any disk. */
function megabytesIn(dir) {
  const entries = readdirSync(dir, { recursive: true }).map((path) => lstatSync(join(dir, path)));
  // esbuild links its program to a second name.
  const files = new Map(entries.map((entry) => [entry.ino, entry.isFile() ? Math.ceil(entry.size / 4096) : 1]));
  return [...files.values()].reduce((sum, blocks) => sum + blocks) / 256;
}

test('the package installs from a git URL, into a project and globally', SLOW, async () => {
  const url = await gitUrl();
  await expectWorkingInstall(url);
  const command = await installGlobally('--install-links', url);
  expect((await run(command, ['demo'], scratch())).stdout).toContain(': over\n');
});

test(
  'what a fresh clone packs installs globally within its size, and a pack made with it can use npm',
  SLOW,
  async () => {
    const folder = scratch();
    await npm(['pack', '--pack-destination', folder], freshCopy());
    const command = await installGlobally(join(folder, readdirSync(folder)[0]));
    const prefix = process.platform === 'win32' ? dirname(command) : join(command, '..', '..', 'lib');
    expect(megabytesIn(prefix)).toBeLessThan(155);
    await expect(run(command, ['games', '--env-file', 'missing.env'], folder)).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/BAD_FILE.*missing\.env/),
    });

    await run(command, ['new', 'p'], folder);
    const pack = join(folder, 'p');
    await npm(['init', '-y'], pack);
    await npm(['install', 'chess.js'], pack);
    appendFileSync(join(pack, 'index.ts'), "export { Chess } from 'chess.js';\n");
    await run(command, ['pack', '.'], pack);
    expect(readFileSync(join(pack, 'plugin.deps', 'LICENSES.txt'), 'utf8')).toContain('chess.js@');
    expect(readFileSync(join(pack, 'plugin.d.ts'), 'utf8')).toMatch(/export interface \w+Args \{\n/);
    expect((await run('npm', ['test'], pack)).stdout).toMatch(/pass [1-9]/);
  },
);
