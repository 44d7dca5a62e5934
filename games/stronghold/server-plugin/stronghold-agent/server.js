// A server plugin for Stronghold Protocol. It only reads, and only files that the server already gives to browsers.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

const ID = 'stronghold-agent';
const BUNDLE_BYTES = 32 * 1024 * 1024;

/** The data files that the simulator needs. */
export const DATA_NAMES = [
  'chess',
  'enemies',
  'tokens',
  'stages',
  'waves',
  'bonds',
  'items',
  'garrisons',
  'bands',
  'effects',
  'backups',
];

/** Takes the place of server/data.js, which reads the server's own disk. */
export const DATA_SHIM = `import * as simdata from './sim/simdata.js';
export const getData = () => simdata.getSimData() ?? {};
export const resetData = () => {};
`;

/** The game's folder at or above `start`. */
export function findInstall(start) {
  const folder = resolve(start);
  if (existsSync(join(folder, 'server', 'sim', 'spec.js'))) return folder;
  return dirname(folder) === folder ? undefined : findInstall(dirname(folder));
}

/** `[url, text]` of each module. Links are not followed, and nodeData.js is for the server alone. */
function modulesIn(folder, url) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const [path, entryUrl] = [join(folder, entry.name), `${url}/${entry.name}`];
    if (entry.name.startsWith('.') || entry.name.toLowerCase() === 'nodedata.js') return [];
    if (entry.isDirectory()) return modulesIn(path, entryUrl);
    return entry.isFile() && entry.name.endsWith('.js') ? [[entryUrl, readFileSync(path, 'utf8')]] : [];
  });
}

/** An install's simulator: module texts by URL, data texts by name, and a hash of them all. */
export function readInstall(root) {
  const modules = [...modulesIn(join(root, 'server', 'sim'), '/sim'), ...modulesIn(join(root, 'shared'), '/shared')];
  const sources = new Map(modules.sort(([a], [b]) => (a < b ? -1 : 1)));
  const data = new Map(DATA_NAMES.map((name) => [name, readFileSync(join(root, 'data', `${name}.json`), 'utf8')]));
  const hash = createHash('sha256').update(DATA_SHIM);
  for (const [name, text] of [...sources, ...data]) hash.update(`\n${name} ${Buffer.byteLength(text)}\n`).update(text);
  const { name, version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  return { app: { name, version }, fingerprint: hash.digest('hex'), sources, data };
}

/** The answers of the four routes. The files are read once, as the server's own simulator is. */
export function routesFor(root) {
  const { app, fingerprint, sources, data } = readInstall(root);
  const files = [...sources].map(([url, text]) => ({ url, bytes: Buffer.byteLength(text) }));
  const dataFiles = [...data].map(([name, text]) => ({ name, bytes: Buffer.byteLength(text) }));
  const totalBytes = [...files, ...dataFiles].reduce((sum, { bytes }) => sum + bytes, 0);
  const served = new Map([...sources, ['/data.js', DATA_SHIM]]);
  const scannedAt = Date.now();
  const refusal = (error) => ({ ok: false, error });
  return {
    manifest: () => ({
      ok: true,
      plugin: ID,
      root: basename(root),
      app,
      fingerprint,
      files,
      data: dataFiles,
      hasShim: true,
      scannedAt,
    }),
    bundle() {
      if (totalBytes > BUNDLE_BYTES) return refusal('The bundle is too large; ask for each file.');
      const values = [...data].map(([name, text]) => [name, JSON.parse(text)]);
      return { ok: true, fingerprint, sources: Object.fromEntries(served), data: Object.fromEntries(values) };
    },
    // Names are looked up among the files that were read, and never become paths.
    file(query) {
      const path = query.get('path');
      return served.has(path) ? { ok: true, path, source: served.get(path) } : refusal('No such module.');
    },
    data(query) {
      const name = query.get('name');
      return data.has(name) ? { ok: true, name, value: JSON.parse(data.get(name)) } : refusal('No such data file.');
    },
  };
}

/** The game does not say where it is installed, but the program that runs its plugins lies inside it. */
export function activate(api) {
  const root = findInstall(process.argv[1] ?? '.') ?? findInstall('.');
  if (!root) throw new Error(`${ID} cannot find the game's folder. Start the server from inside it.`);
  const routes = routesFor(root);
  for (const [name, answer] of Object.entries(routes))
    api.http.route(`/x/${ID}/${name}`, ({ url }) => answer(new URL(url, 'http://localhost').searchParams));
  api.health.extend({ fingerprint: routes.manifest().fingerprint });
}
