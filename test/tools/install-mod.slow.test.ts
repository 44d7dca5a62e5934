import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { apply } from '../../tools/connect/mods/changes.ts';
import { programsIn, runningOf } from '../../tools/connect/mods/processes.ts';
import { parseSums } from '../../tools/connect/mods/source.ts';
import { openHome, ROOT, scratch, writeFiles } from '../support/home.ts';
import { testPack } from '../support/test-packs.ts';

const PROCESS = `Toy${process.pid}`;
const MOD = {
  steamFolder: 'Toy',
  dirSetting: 'game_dir',
  processes: [PROCESS],
  target: { default: 'mods/toy' },
  files: ['toy.dll', 'toy.json'],
};
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const sumsOf = (files) =>
  Object.entries(files)
    .map(([name, text]) => `${sha256(text)}  ${name}\n`)
    .join('');
const release = (files, sums = sumsOf(files)) => writeFiles(scratch(), { ...files, SHA256SUMS: sums });
const version = (number) => ({ 'toy.dll': `code ${number}`, 'toy.json': `about ${number}` });

function contents(dir) {
  const paths = readdirSync(dir, { recursive: true }).toSorted();
  const entry = (path) => (statSync(join(dir, path)).isFile() ? readFileSync(join(dir, path), 'utf8') : 'folder');
  return Object.fromEntries(paths.map((path) => [path.replaceAll('\\', '/'), entry(path)]));
}

async function toyHome(mod = MOD) {
  const game = writeFiles(realpathSync(scratch()), { 'saves/slot1': 'progress' });
  const home = openHome({ config: { games: { tally: { game_dir: game } } } });
  const manifest = JSON.parse(readFileSync(join(testPack('tally'), 'plugin.json'), 'utf8'));
  const settings = { ...manifest.settings, game_dir: { type: 'string', description: 'Where it is' } };
  await home.install(testPack('tally'), { files: { 'plugin.json': { ...manifest, settings, mod } } });
  return { home, game, install: (args, options = {}) => home.run(['install-mod', 'tally', ...args], options) };
}

test('shows its plan, asks first, keeps a backup, and undoes each installation in turn', async () => {
  const { home, game, install } = await toyHome();
  const untouched = contents(game);
  const first = release({ ...version(1), 'extra.dll': 'not part of the mod' });

  const asked = await install([first]);
  expect(asked.code).toBe(1);
  expect(asked.output).toContain(`add toy.dll, SHA-256 ${sha256('code 1')}`);
  expect(asked.output).toContain('--yes');
  expect((await install([first, '--dry-run', '--yes'])).stdout).toContain(join(game, 'mods', 'toy'));
  expect(contents(game)).toEqual(untouched);

  expect((await install([first, '--yes'])).code).toBe(0);
  const installed = contents(game);
  const added = { mods: 'folder', 'mods/toy': 'folder', 'mods/toy/toy.dll': 'code 1', 'mods/toy/toy.json': 'about 1' };
  expect(installed).toEqual({ ...untouched, ...added });
  expect((await install([first, '--yes'])).stdout).toContain('already');

  const second = await home.json(['install-mod', 'tally', release({ ...version(1), 'toy.dll': 'code 2' }), '--yes']);
  expect(second.files.map(({ step }) => step)).toEqual(['replace', 'keep']);
  expect(readFileSync(join(second.backup, 'files', 'toy.dll'), 'utf8')).toBe('code 1');

  expect((await install(['--undo'])).code).toBe(1);
  expect(contents(game)['mods/toy/toy.dll']).toBe('code 2');
  await install(['--undo', '--yes']);
  expect(contents(game)).toEqual(installed);
  await install(['--undo', '--yes']);
  expect(contents(game)).toEqual(untouched);
  expect((await install(['--undo', '--yes'])).output).toContain('no installation');
});

test('installs nothing that is missing, unlisted or different from its digest', async () => {
  const { game, install } = await toyHome();
  const untouched = contents(game);
  const unsummed = writeFiles(scratch(), version(1));
  const refusals = [
    [release({ 'toy.dll': 'code' }), 'has no toy.json'],
    [unsummed, 'no ' + join(unsummed, 'SHA256SUMS')],
    [release(version(1), sumsOf({ 'toy.dll': 'code 1' })), 'does not list toy.json'],
    [release(version(1), sumsOf(version(2))), `toy.dll has the SHA-256 ${sha256('code 1')}`],
  ];
  for (const [folder, cause] of refusals) {
    const { code, output } = await install([folder, '--yes']);
    expect([code, output]).toEqual([1, expect.stringContaining(cause)]);
  }
  expect((await install([])).code).toBe(2);
  expect(contents(game)).toEqual(untouched);

  const fromWindows = `\ufeff${sha256('code 1').toUpperCase()} *dist\\toy.dll\r\n${sha256('about 1')}  ./toy.json\r\n`;
  const sums = join(writeFiles(scratch(), { 'sums.txt': fromWindows }), 'sums.txt');
  expect((await install([unsummed, '--sums', sums, '--yes'])).code).toBe(0);
});

test('refuses while the game runs, and when that cannot be told', async () => {
  const { game, install } = await toyHome();
  await install([release(version(1)), '--yes']);
  const installed = contents(game);
  const next = release(version(2));

  const blind = await install([next, '--yes'], { env: { PATH: scratch() } });
  expect(blind.output).toContain('cannot be told');

  const script = `process.title = '${PROCESS}'; console.log('up'); process.stdin.resume()`;
  const running = spawn(process.execPath, ['-e', script]);
  onTestFinished(() => void running.kill());
  await once(running.stdout, 'data');
  for (const what of [next, '--undo'])
    expect((await install([what, '--yes'])).output).toContain(`is running (${PROCESS})`);
  expect(contents(game)).toEqual(installed);
});

test('an undo that names no folder takes back the last installation, wherever it went', async () => {
  const { home, game, install } = await toyHome();
  home.configure({});
  const before = contents(game);
  expect((await install([release(version(1)), '--yes', '--set', `game_dir=${game}`])).code).toBe(0);
  expect((await install(['--undo', '--yes'])).code).toBe(0);
  expect(contents(game)).toEqual(before);
});

test('an undo loses nothing that it did not install', async () => {
  const { home, game, install } = await toyHome();
  await install([release(version(1)), '--yes']);
  const { backup } = await home.json(['install-mod', 'tally', release(version(2)), '--yes']);
  writeFiles(game, { 'mods/toy/toy.dll': 'built by hand', 'mods/toy/config.json': 'mine' });
  expect((await install(['--undo', '--yes'])).output).toContain('has changed since');
  rmSync(join(game, 'mods/toy/toy.dll'));
  writeFiles(backup, { 'files/toy.json': 'damaged' });
  expect((await install(['--undo', '--yes'])).output).toContain('missing or damaged');
  writeFiles(backup, { 'files/toy.json': 'about 1' });
  await install(['--undo', '--yes']);
  await install(['--undo', '--yes']);
  expect(contents(join(game, 'mods'))).toEqual({ toy: 'folder', 'toy/config.json': 'mine' });
});

test('a manifest cannot reach outside the game', async () => {
  const { game, install } = await toyHome({ ...MOD, target: { default: '../beside' } });
  const inner = join(game, 'saves');
  const { output } = await install([release(version(1)), '--yes', '--set', `game_dir=${inner}`]);
  expect(output).toContain(`outside ${inner}`);
  expect(existsSync(join(game, 'beside'))).toBe(false);
});

test('finds each bundled game in a second Steam library, and says where it looked', async () => {
  const manifests = readdirSync(join(ROOT, 'games')).map((id) =>
    JSON.parse(readFileSync(join(ROOT, 'games', id, 'plugin.json'), 'utf8')),
  );
  const modded = manifests.filter(({ mod }) => mod);
  expect(modded.length).toBeGreaterThan(0);
  const [user, library] = [scratch(), realpathSync(scratch())];
  const steam = { darwin: 'Library/Application Support/Steam', win32: 'Steam' }[process.platform] ?? '.steam/steam';
  writeFiles(user, {
    [`${steam}/steamapps/libraryfolders.vdf`]: `"libraryfolders" { "1" { "path" ${JSON.stringify(library)} } }`,
  });
  const unset = modded.flatMap(({ mod, settings }) => settings[mod.dirSetting].env ?? []).map((name) => [name, '']);
  const home = openHome({
    env: { HOME: user, ProgramFiles: user, 'ProgramFiles(x86)': user, ...Object.fromEntries(unset) },
  });
  for (const { id, mod } of modded) {
    const game = join(library, 'steamapps', 'common', mod.steamFolder);
    const command = ['install-mod', id, release(Object.fromEntries(mod.files.map((name) => [name, name]))), '--yes'];
    const { message } = await home.json(command);
    expect(message).toContain(game);
    expect(message).toContain(`--set ${mod.dirSetting}=`);
    mkdirSync(game, { recursive: true });
    const { modDir } = await home.json(command);
    expect(modDir).toBe(join(game, mod.target[process.platform] ?? mod.target.default));
    expect(readdirSync(modDir).toSorted()).toEqual(mod.files.toSorted());
  }
});

test.skipIf(process.platform === 'win32')(
  'undo brings back links and rights, and no link is written through',
  async () => {
    const { game, install } = await toyHome({ ...MOD, files: ['toy.dll', 'toy.json', 'run.sh'] });
    const mods = join(game, 'mods', 'toy');
    writeFiles(game, { 'build/toy.dll': 'my build', 'mods/toy/run.sh': 'my script' });
    chmodSync(join(mods, 'run.sh'), 0o750);
    symlinkSync('../../build/toy.dll', join(mods, 'toy.dll'));
    symlinkSync('gone.json', join(mods, 'toy.json'));
    const modeOfScript = () => statSync(join(mods, 'run.sh')).mode & 0o777;

    const files = { ...version(1), 'run.sh': 'script 1' };
    expect((await install([release(files, Buffer.from(`\ufeff${sumsOf(files)}`, 'utf16le'))])).output).toContain(
      'SHA256SUMS: It is not UTF-8 text',
    );
    expect((await install([release(files), '--yes'])).code).toBe(0);
    expect([contents(mods), modeOfScript()]).toEqual([files, 0o750]);
    expect(contents(join(game, 'build'))).toEqual({ 'toy.dll': 'my build' });

    chmodSync(join(mods, 'run.sh'), 0o644);
    expect((await install(['--undo', '--yes'])).code).toBe(0);
    expect(['toy.dll', 'toy.json'].map((name) => readlinkSync(join(mods, name)))).toEqual([
      '../../build/toy.dll',
      'gone.json',
    ]);
    expect([readFileSync(join(mods, 'run.sh'), 'utf8'), modeOfScript()]).toEqual(['my script', 0o750]);
  },
);

test('a write that fails takes the earlier ones back', () => {
  const dir = writeFiles(scratch(), { a: 'old', blocked: 'a file, where a folder is needed' });
  const [from, to] = [Buffer.from('old'), Buffer.from('new')];
  const before = contents(dir);
  expect(() =>
    apply(dir, [
      { name: 'a', from, to },
      { name: 'b', to },
      { name: 'blocked/c', to },
    ]),
  ).toThrow(/blocked/);
  expect(contents(dir)).toEqual(before);
});

test.each([
  ['win32', '"System","4","Services"\r\n"longgameloader.exe","12","Console"\r\n', 'LongGameLoader'],
  ['darwin', '/sbin/launchd\n/Users/a/Steam/Long Game.app/Contents/MacOS/Long Game\n', 'Long Game'],
  ['linux', 'systemd\nLongGameLoader.\n', 'LongGameLoader'],
  ['linux', 'systemd\nLong\nLong Game Editor\n', undefined],
])('reads the process list of %s', (platform, listing, running) => {
  expect(runningOf(programsIn(listing, platform), ['Long Game', 'LongGameLoader'], platform)).toBe(running);
});

test('digests are read as sha256sum, shasum --tag and openssl write them, with any line ending', () => {
  const digest = sha256('code');
  const text = `${digest}  a.dll\rSHA256 (a.dll) = ${digest}\r\nSHA2-256(a.dll)= ${digest}\n`;
  expect(parseSums(text)).toEqual(Array.from({ length: 3 }, () => ({ name: 'a.dll', sha256: digest })));
});

test('any text around a line of digests leaves that line readable', () => {
  const noise = fc.string({ unit: 'binary' });
  const holds = fc.property(noise, noise, fc.stringMatching(/^\w[\w -]{0,20}\.dll$/), (before, after, name) => {
    expect(parseSums(`${before}\n${sha256(name)} *${name}\n${after}`)).toContainEqual({ name, sha256: sha256(name) });
  });
  fc.assert(holds, { seed: 4 });
});
