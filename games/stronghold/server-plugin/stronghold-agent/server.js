// A server plugin for Stronghold Protocol. It only reads, and only files that the server already gives to browsers.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { DATA_NAMES, DATA_SHIM, fingerprinted, isLeftOut, TREES } from './layout.js';

const ID = 'stronghold-agent';
const BUNDLE_BYTES = 32 * 1024 * 1024;

/** The game's folder at or above `start`. */
function findInstall(start) {
  const folder = resolve(start);
  if (existsSync(join(folder, 'server', 'sim', 'spec.js'))) return folder;
  return dirname(folder) === folder ? undefined : findInstall(dirname(folder));
}

/** `[url, text]` of each module. Links are not followed. */
function modulesIn(folder, url) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const [path, entryUrl] = [join(folder, entry.name), `${url}/${entry.name}`];
    if (isLeftOut(entry.name)) return [];
    if (entry.isDirectory()) return modulesIn(path, entryUrl);
    return entry.isFile() && entry.name.endsWith('.js') ? [[entryUrl, readFileSync(path, 'utf8')]] : [];
  });
}

/** An install's simulator: module texts by URL, data texts by name, and a hash of them all. */
export function readInstall(root) {
  const modules = Object.entries(TREES).flatMap(([url, folder]) => modulesIn(join(root, folder), url));
  const sources = new Map(modules.sort(([a], [b]) => (a < b ? -1 : 1)));
  const data = new Map(DATA_NAMES.map((name) => [name, readFileSync(join(root, 'data', `${name}.json`), 'utf8')]));
  const hash = createHash('sha256').update(fingerprinted(sources, data));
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
