import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rightsOf } from '../../core/packaging/rights.ts';
import { resolveSettings } from '../../core/packaging/settings.ts';
import { refuseUnshownLaunch, refuseUnshownLink } from '../../host/machine/allowed.ts';
import { grantOf } from '../../host/machine/granted-folders.ts';
import { PackFolder } from '../../host/machine/pack-folder.ts';
import { readFolder, verifyFolder } from '../../host/packs/folder.ts';
import { hasNode } from '../../host/packs/node-need.ts';
import { bundledFolders } from '../../host/packs/pack-folders.ts';
import { scratch, writeFiles } from '../support/home.ts';

const text = (usual?) => ({ type: 'string', description: '', default: usual });

function askerWith(fields, owners = {}, root = scratch()) {
  const manifest = { id: 'probe', ...fields };
  const home = join(root, 'home');
  const [dir, cacheDir] = [join(home, 'store', 'probe'), join(home, 'cache', 'probe')];
  for (const folder of [dir, cacheDir]) mkdirSync(folder, { recursive: true });
  const settings = resolveSettings(manifest, 'probe', owners);
  const templateValues = { ...settings, node: process.execPath, packDir: dir, cacheDir };
  return { manifest, settings, home, cacheDir, templateValues, pack: { dir, manifest, files: new Map() } };
}

function outcome(task) {
  try {
    task();
    return 'allowed';
  } catch (error) {
    return error.code;
  }
}

/** Nothing is opened: only the host's decision is asked for. */
function expectOpenings(asker, link, allowed, refused) {
  const decide = (given) => [given, outcome(() => refuseUnshownLink(asker, link, asker.manifest.links[link], given))];
  expect(allowed.map(decide)).toEqual(allowed.map((given) => [given, 'allowed']));
  expect(refused.map(decide)).toEqual(refused.map((given) => [given, 'NOT_ALLOWED']));
}

test("a link opens only an address of the manifest or of the owner, and a setting's default is not the owner's", () => {
  const links = { game: { type: 'ws', address: 'ws://127.0.0.1:22901/ws' }, web: { type: 'http' } };
  const settings = { mirror: text(), hidden: text('http://127.0.0.1:22903') };
  const asker = askerWith({ links, settings }, { mirror: 'http://127.0.0.1:22902/a' });
  const at = (...addresses) => addresses.map((address) => ({ address }));
  const refused = at('http://127.0.0.1:22903', 'http://127.0.0.1:22901@127.0.0.1:22904', 'ws+unix:///a.sock', '', 7);
  expectOpenings(asker, 'web', [{}, ...at('http://127.0.0.1:22901/', 'http://127.0.0.1:22902/b')], refused);
  const withNode = askerWith({ links, permissions: { node: true } });
  expectOpenings(withNode, 'web', refused, []);
});

test('a command, its variables and its folder are those declared', () => {
  const links = {
    exact: { type: 'process', command: ['engine', '--gtp'], env: { MODE: 'a', TOKEN: '...' } },
    open: { type: 'process', command: ['engine', '-x', '...'] },
    owners: { type: 'terminal' },
  };
  const settings = { program: text(), hidden: text('other'), command: { type: 'array' } };
  const launch = { command: ['engine'] };
  const asker = askerWith({ links, settings, launch }, { program: 'mine', command: ['robots -j'] });
  const outside = scratch();
  symlinkSync(outside, join(asker.cacheDir, 'link'), 'junction');
  const run = (...commands) => commands.map((command) => ({ command: command.split(' ') }));
  const places = [
    outside,
    asker.home,
    `${asker.cacheDir}/..`,
    `${asker.cacheDir}/link`,
    `${asker.cacheDir}/link/..`,
    '.',
  ];
  expectOpenings(
    asker,
    'exact',
    [...run('engine --gtp', 'mine --gtp'), { env: { MODE: 'a', TOKEN: 'b' }, cwd: join(asker.cacheDir, 'a') }],
    [
      ...run('other --gtp', 'engine', 'engine --gtp more', `${join(asker.cacheDir, 'engine')} --gtp`),
      { command: 'engine --gtp' },
      { env: { MODE: 'b' } },
      { env: { NODE_OPTIONS: 'a' } },
      ...places.map((cwd) => ({ cwd })),
    ],
  );
  expectOpenings(asker, 'open', run('engine -x', 'engine -x a b'), run('engine -y', 'other -x'));
  const copying = (path) => ({ options: { folder: { copy: [path] } } });
  expectOpenings(
    asker,
    'owners',
    [...run('robots -j'), copying(join(asker.pack.dir, 'a'))],
    [...run('robots', 'mine'), copying(join(asker.home, 'host.json')), copying(join(outside, 'a'))],
  );
  const launches = [...run('engine', 'other'), { cwd: 'a' }, { cwd: '..' }, { env: { A: 'b' } }];
  expect(launches.map((given) => outcome(() => refuseUnshownLaunch(asker, given)) === 'allowed')).toEqual([
    true,
    false,
    true,
    false,
    false,
  ]);
});

test("a driver gets only the pack's own files, or what the owner names", () => {
  const [project, outside] = [scratch(), scratch()];
  const links = { godot: { type: 'godot' }, web: { type: 'web' } };
  const asker = askerWith({ links, settings: { project: text(), url: text() } }, { project, url: 'localhost:22901' });
  const given = (...all) => all.map((options) => ({ options }));
  const own = asker.pack.dir;
  expectOpenings(
    asker,
    'godot',
    given({ project }, { project: own }),
    given({ project: outside }, { program: 'other' }),
  );
  expectOpenings(
    asker,
    'web',
    given({ root: project, url: 'play.html' }, { url: 'localhost:22901', origins: [], sandbox: true }),
    given(
      { root: asker.home },
      { url: 'localhost:22902' },
      { origins: ['*'] },
      { browser: 'other' },
      { sandbox: false },
    ),
  );
});

test('the home stays closed even where it lies inside a granted folder', () => {
  const root = writeFiles(scratch(), { 'home/host.json': 'key', 'home/cache/other/a': 'a', 'notes.txt': 'a' });
  const fields = { settings: { data: text(root) }, permissions: { files: { data: { setting: 'data', write: true } } } };
  const folder = new PackFolder(grantOf(askerWith(fields, {}, root), 'data'));
  symlinkSync(join(root, 'home'), join(root, 'link'), 'junction');
  expect(folder.list().map(({ name }) => name)).toEqual(['notes.txt']);
  const tries = [
    () => folder.read('home/host.json'),
    () => folder.read('link/host.json'),
    () => folder.list('home/cache/other'),
    () => folder.write('home/pins/probe.json', ''),
    () => folder.move('home', 'elsewhere'),
    () => folder.remove('home'),
  ];
  expect(tries.map(outcome)).toEqual(tries.map(() => 'NOT_ALLOWED'));
  expect(readFileSync(join(root, 'home', 'host.json'), 'utf8')).toBe('key');
});

test('the owner is asked about programs, further folders and foreign variables, and not about a plain link', () => {
  const asks = (fields) => rightsOf({ id: 'probe', ...fields }, false).some(({ needsConsent }) => needsConsent);
  const variable = (name, type = 'string') => ({ settings: { a: { ...text(), type, env: [name] } } });
  const link = (type, address?) => ({ links: { game: { type, address } } });
  expect([link('ws', 'ws://a'), link('worker'), variable('PROBE_PORT', 'integer')].filter(asks)).toEqual([]);
  const more = [
    ...['process', 'terminal', 'web', 'godot'].map((type) => link(type)),
    link('ws', 'ws+unix:///a.sock'),
    variable('CLOUD_KEY'),
    variable('CLOUD_PIN', 'integer'),
    variable('PROBE_TOKEN'),
    variable('PROBE_KEYS', 'array'),
    { launch: {} },
    { settings: { launch_command: { type: 'array', default: ['a'] } } },
    { permissions: { files: { a: { userData: 'a' } } } },
    { mod: { steamFolder: 'a' } },
  ];
  expect(more.filter(asks)).toEqual(more);
});

test('a pack has Node if its running code imports what needs it, and no bundled pack has', () => {
  const needs = ([source, manifest = {}]) => {
    const files = { 'index.ts': source, 'disk.ts': `import fs from 'fs';` };
    return hasNode({ manifest, files: new Map(Object.entries(files).map(([path, it]) => [path, Buffer.from(it)])) });
  };
  const free = [
    [`import './disk.js';`],
    [`await import("node:os")`],
    [`require('net')`],
    ['', { packages: { ws: '*' } }],
  ];
  const confined = [
    [`// import fs from 'fs'\n/* require('fs') */ const a = "from 'events'";`],
    [`import type { Stats } from 'node:fs';`],
    [`import 'fs';`, { permissions: { node: false } }],
  ];
  expect([free.filter(needs), confined.filter(needs)]).toEqual([free, []]);
  const bundled = [...bundledFolders()].filter(([, [dir]]) => hasNode(verifyFolder(readFolder(dir))));
  expect(bundled).toEqual([]);
});
