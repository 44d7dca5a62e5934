import { digest, type Folder } from 'gamehost/pack';
import { DATA_NAMES, fingerprinted, isLeftOut, TREES } from '../server-plugin/stronghold-agent/layout.js';

async function textOf(install: Folder, path: string): Promise<string> {
  const text = await install.readText(path);
  if (text === undefined) throw new Error(`the install in sim_root has no ${path}`);
  return text;
}

async function modulesIn(install: Folder, folder: string, url: string): Promise<[string, string][]> {
  const found: [string, string][] = [];
  for (const { name, kind } of await install.list(folder)) {
    if (isLeftOut(name)) continue;
    if (kind === 'folder') found.push(...(await modulesIn(install, `${folder}/${name}`, `${url}/${name}`)));
    else if (name.endsWith('.js')) found.push([`${url}/${name}`, await textOf(install, `${folder}/${name}`)]);
  }
  return found;
}

/** An install's simulator: module texts by URL, data texts by name, and a hash of them all. */
export async function readInstall(install: Folder) {
  const trees = await Promise.all(Object.entries(TREES).map(([url, folder]) => modulesIn(install, folder, url)));
  const sources = new Map(trees.flat());
  const data = new Map<string, string>();
  for (const name of DATA_NAMES) data.set(name, await textOf(install, `data/${name}.json`));
  const app = JSON.parse(await textOf(install, 'package.json')) as { version?: string };
  return { app, fingerprint: digest(fingerprinted(sources, data)), sources, data };
}
