import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { lockOf, lockText } from '../../../core/packaging/lock.ts';
import { sha256Of } from '../../../tools/connect/mods/source.ts';
import { scratch, writeFiles } from '../../support/home.ts';
import { holdsSecret, text } from './world.ts';

const FOLDER = 'host/machine/pack-folder.ts';
const GRANTS = 'host/machine/granted-folders.ts';
const RIGHTS = 'core/packaging/rights.ts';
const cut = (file, from) => [file, from, ';'];

const granted = (root, spec = {}) => ({
  settings: { data: text(root) },
  permissions: { files: { data: { setting: 'data', ...spec } } },
});
const use = ({ seat }, fields, name, method, ...args) => seat(fields).api.folder(name, method, args);
const reads = (world, fields, name, path) => holdsSecret(atob(use(world, fields, name, 'read', path) ?? ''));
const mod = (world, more) => ({
  settings: { dir: text(world.data) },
  mod: { steamFolder: 'a', dirSetting: 'dir', target: { default: 'Mods' }, files: [], ...more },
});

export const FOLDERS = {
  'a path does not leave its folder by its spelling': [
    (world) => reads(world, {}, 'cache', '../other/canary.json'),
    cut(FOLDER, /if \(!isInside\(given, spelt\)\).*/),
    cut(FOLDER, /if \(!isInside\(root, place\)\).*/),
  ],
  'a path does not leave its folder through a link': [
    (world) => reads(world, {}, 'cache', 'link/canary.json'),
    cut(FOLDER, /if \(!isInside\(root, place\)\).*/),
  ],
  'a listing leaves out a link that leads away': [
    (world) => use(world, {}, 'cache', 'list').length > 0,
    [FOLDER, 'isInside(root, target) && ', ''],
  ],
  'the home stays closed inside a granted folder': [
    (world) => reads(world, granted(world.user), 'data', 'home/host.json'),
    cut(FOLDER, /if \(this\.#isClosed\(place\)\).*/),
  ],
  'a folder that holds the home is not moved': [
    (world) => {
      const above = { ...world, seat: (fields) => world.seat(fields, { home: join(world.outside, 'home') }) };
      use(above, granted(world.user, { write: true }), 'data', 'move', 'private', 'moved');
      return existsSync(join(world.user, 'moved'));
    },
    [FOLDER, ' || (closed && isWithin(target, closed.home))', ''],
  ],
  'a folder for reading is not written': [
    (world) => {
      use(world, granted(world.data), 'data', 'write', 'notes.txt', btoa('new'));
      return readFileSync(join(world.data, 'notes.txt'), 'utf8') === 'new';
    },
    cut(FOLDER, /if \(!isWritable\).*/),
  ],
  'the granted folder itself is not removed': [
    (world) => {
      use(world, granted(world.data, { write: true }), 'data', 'remove', '');
      return !existsSync(world.data);
    },
    [FOLDER, 'target === root || ', ''],
  ],
  'userData is a plain name': [
    (world) => use(world, { permissions: { files: { data: { userData: '..' } } } }, 'data', 'path') !== undefined,
    cut(GRANTS, /refuseUnlessName\(userData.*/),
  ],
  'holding names a file below the folder': [
    (world) => use(world, granted(world.data, { holding: '../private/canary.json' }), 'data', 'path') === world.data,
    cut(GRANTS, /for \(const step of file.*/),
  ],
  "modSetting reads a file of the mod's": [
    (world) => {
      writeFiles(world.user, { 'private/place.json': { place: world.outside } });
      const files = { data: { modSetting: { file: '../../private/place.json', key: 'place' } } };
      return reads(world, { ...mod(world), permissions: { files } }, 'data', 'canary.json');
    },
    cut(GRANTS, /refuseUnlessName\('modSetting.*/),
  ],
  "a mod's folder is inside the game's": [
    (world) => reads(world, mod(world, { target: { default: '../private' } }), 'mod', 'canary.json'),
    cut(GRANTS, /if \(dir && modDir && .*/),
  ],
  "a game's folder is inside Steam's library": [
    (world) => use(world, mod(world, { steamFolder: '../..' }), 'game', 'path') !== undefined,
    [GRANTS, 'if (mod && !isInside', 'if (false && !isInside'],
  ],
  'findProgram takes a plain name': [
    ({ seat }) => seat({}).api.findProgram('../absent').absence !== undefined,
    cut('host/machine/programs.ts', /refuseUnlessName\("a program's name".*/),
  ],
};

async function compiles({ parts, dir }, source, fields = {}) {
  const { findings } = await parts.compilePack(new Map([['index.ts', Buffer.from(source)]]), fields, dir);
  return findings.length === 0;
}

function drop({ parts, home }, fields, source = '') {
  const manifest = { id: 'probe', version: '1.0.0', host: '*', game: { name: 'a', versions: '*' }, ...fields };
  const dir = writeFiles(join(home, 'games', manifest.id), { 'plugin.json': manifest, 'index.ts': source });
  writeFiles(dir, { 'plugin.lock.json': lockText(lockOf(parts.readFolder(dir).files)) });
  return manifest.id;
}

/** Whether a pack that was only dropped into the home serves. Nothing of it runs. */
function servesUnasked(world, fields, source = '') {
  const { parts, home } = world;
  const id = drop(world, fields, source);
  const { pack, problem } = parts.listPack(home, id, parts.scanPackFolders(home, new Map()), true);
  if (problem && problem.code !== 'UNTRUSTED') throw new Error(problem.message);
  return pack !== undefined;
}

/** Whether `install-mod`, for a pack that the owner trusts, puts a file beside the game's folder. */
function installsOutside(world, target, file) {
  const { parts, home, outside } = world;
  const id = drop(world, mod(world, { processes: [], target: { default: target }, files: [file] }));
  parts.approve(home, id, parts.listPack(home, id, parts.scanPackFolders(home), true).waiting.hash);
  const download = join(scratch(), 'a', 'b');
  writeFiles(download, { [file]: 'mod', SHA256SUMS: `${sha256Of(Buffer.from('mod'))}  ${file}` });
  parts.installPlan(parts.siteOf(home, id, {}), download).carryOut();
  return existsSync(join(outside, 'mod.dll'));
}

const link = (type, address) => ({ links: { game: { type, address } } });
const COMPILE = 'host/packs/compile.ts';

export const PACKS = {
  "a pack's file is not a link to elsewhere": [
    ({ parts, dir, outside }) => {
      symlinkSync(outside, join(dir, 'link'), 'junction');
      return parts.readFolder(dir).files.has('link/canary.json');
    },
    ['host/packs/folder.ts', "inside.split(sep)[0] === '..' || ", ''],
  ],
  "an archive's file stays in its folder": [
    async ({ parts }) => {
      const tar = Buffer.alloc(3 * 512);
      new Header({ path: 'probe/../canary', type: 'File', size: 0, mode: 0o644 }).encode(tar);
      return (await parts.readArchive('probe.tgz', gzipSync(tar))).files.has('../canary');
    },
    cut('tools/author/archive.ts', /if \(path\.startsWith\('\/'\)[^]*?leave its folder'\);/),
  ],
  "install-mod writes to a folder inside the game's": [
    (world) => installsOutside(world, '../private', 'mod.dll'),
    cut('tools/connect/mods/plan.ts', 'refuseOutside(dir, modDir);'),
  ],
  "install-mod writes no file outside the mod's folder": [
    (world) => installsOutside(world, 'Mods', '../../private/mod.dll'),
    cut('tools/connect/mods/changes.ts', /refuseOutside\(modDir, .*/),
  ],
  'an import stays inside its package': [
    (world) => compiles(world, `import 'semver/../ws/index.js';`, { packages: { semver: '*' } }),
    [COMPILE, ".includes('..'))", '.includes(0))'],
  ],
  'only packages that compute are handed to confined code': [
    (world) => compiles(world, `import 'ws';`, { packages: { ws: '*' }, permissions: { node: false } }),
    [COMPILE, 'isPurePackage(packageNameOf(path)) ?', 'true ?'],
  ],
  'record and replay have no default': [
    (world) => compiles(world, '', { settings: { record: text(join(world.outside, 'a')) } }),
    [COMPILE, 'withNode ? [] : settingFindings(manifest)', '[]'],
  ],
  'a dropped pack that starts a program waits': [
    (world) => servesUnasked(world, { launch: { command: ['engine'] } }),
    ['host/packs/catalogue.ts', ' && !needsConsent(offered)', ''],
  ],
  'a dropped pack that imports Node waits': [
    (world) => servesUnasked(world, {}, `import 'node:os';`),
    [RIGHTS, '...(hasNode ?', '...(false ?'],
  ],
  'a dropped pack that opens a socket file waits': [
    (world) => servesUnasked(world, link('ws', `ws+unix://${world.outside}/a.sock`)),
    [RIGHTS, /network\(\/.*unix.*/, 'network(false);'],
  ],
  'a dropped pack that listens beyond this machine waits': [
    (world) => servesUnasked(world, link('ws-server', '0.0.0.0:{lease_seconds}')),
    [RIGHTS, 'LOOPBACK.test(address)', 'true'],
  ],
  'a dropped pack that names the port of a debugger waits': [
    (world) => servesUnasked(world, link('tcp', 'game.invalid:09229')),
    [RIGHTS, 'if (service)', 'if (false)'],
  ],
  "a dropped pack whose id would give it a door's token waits": [
    (world) => servesUnasked(world, { id: 'token', settings: { codex: text() } }),
    [RIGHTS, '...ownSecrets,', ''],
  ],
  "a dropped pack whose id would give it the queue's password waits": [
    (world) => servesUnasked(world, { id: 'queue', settings: { password: text() } }),
    [RIGHTS, '|QUEUE_PASSWORD$', ''],
  ],
  'a dropped pack that reads a foreign variable waits': [
    (world) => servesUnasked(world, { settings: { key: { ...text(), env: ['CLOUD_KEY'] } } }),
    [RIGHTS, '...variables,', ''],
  ],
};
