import { quote, sameJson } from 'gamehost/pack';
import { cacheFolder, cacheOf, isHash, publish } from '../cache.ts';
import { getJson, siteAt, siteOf } from '../connection/site.ts';
import { dataFiles } from '../data/load.ts';
import type { Settings } from '../plugin.js';
import { DATA_NAMES, DATA_SHIM } from '../server-plugin/stronghold-agent/layout.js';
import type { Ctx } from '../state.ts';
import { isRecord } from '../wire.ts';
import { readInstall } from './local-install.ts';

/** A simulator that could be had. Looking costs little and writes nothing. */
export interface Source {
  from: string;
  fingerprint: string;
  /** Its files by their place in the game's own layout, on which their imports depend. */
  files: () => Promise<Map<string, string>>;
}

interface Manifest {
  app?: { version?: unknown } | null;
  fingerprint?: unknown;
  files?: { url?: unknown }[];
}

type Answer = Record<string, unknown>;

const MAX_MODULES = 5_000;
const MAX_CHARS = 128 * 1024 * 1024;
const MODULE_URL = /^\/(sim|shared)(\/[^./\\:*?"<>|\p{Cc}][^/\\:*?"<>|\p{Cc}]*)+\.js$/u;

/** Why the owner's settings keep the simulator off, if they do. */
export function whyOff(settings: Settings): string | undefined {
  if (settings.local_battle === false) return 'the owner has switched that off';
  const { origin } = siteOf(settings);
  const isTrusted =
    settings.local_battle || settings.trusted_servers.some((server) => siteAt(server)?.origin === origin);
  return isTrusted || settings.sim_root ? undefined : `the owner has not allowed code from ${origin}`;
}

export function findSource(ctx: Ctx, { version, content }: { version?: string; content?: string }): Promise<Source> {
  return ctx.settings.sim_root ? localSource(ctx, version, content) : pluginSource(ctx, version);
}

/** The folder in the cache that holds the source's files, whole. */
export async function cached(ctx: Ctx, source: Source): Promise<string> {
  const folder = cacheFolder(ctx, 'simulator', source.fingerprint);
  const cache = cacheOf(ctx);
  if (!(await cache.stat(folder))) await publish(cache, folder, await source.files());
  return folder;
}

/** The server accepts any plausible result, so a simulator that differs from its own would go unnoticed. */
function refuseOtherVersion(what: string, found: unknown, wanted: string | undefined): void {
  if (found !== wanted)
    throw new Error(`${what} is version ${quote(String(found))}, but the server is ${wanted ?? 'of no known version'}`);
}

async function localSource(ctx: Ctx, version?: string, content?: string): Promise<Source> {
  const install = ctx.folder('install');
  if (!(await install.stat())) throw new Error('sim_root is not in an install of the game');
  const { app, fingerprint, sources, data } = await readInstall(install);
  refuseOtherVersion('the install in sim_root', app.version, version);
  for (const [name, theirs] of Object.entries((await dataFiles(ctx, content)).files)) {
    const ours = data.get(name);
    if (ours && theirs && !sameJson(JSON.parse(ours), theirs))
      throw new Error(`${name}.json in sim_root differs from the server's`);
  }
  return { from: await install.path(), fingerprint, files: async () => laidOut(sources, data) };
}

async function askPlugin(ctx: Ctx, route: string, query?: Record<string, string>): Promise<Answer> {
  const answer = await getJson<Answer>(ctx, `x/stronghold-agent/${route}`, query);
  if (!answer) throw new Error('the server lacks the stronghold-agent plugin');
  if (answer.ok !== true)
    throw new Error(`the server's plugin refused ${route}: ${quote(String(answer.error).slice(0, 200))}`);
  return answer;
}

async function pluginSource(ctx: Ctx, version?: string): Promise<Source> {
  const { app, fingerprint, files }: Manifest = await askPlugin(ctx, 'manifest');
  if (!isHash(fingerprint) || !Array.isArray(files) || files.length > MAX_MODULES)
    throw new Error(`the server's plugin sent no fingerprint, or no list of at most ${MAX_MODULES} modules`);
  if (version) refuseOtherVersion("the server's simulator", app?.version, version);
  const urls = files.map((file) => String(file?.url));
  for (const url of urls) placeOf(url);
  return { from: "the server's plugin", fingerprint, files: () => download(ctx, fingerprint, urls) };
}

/** In one bundle if the plugin will send it, else file by file. */
async function download(ctx: Ctx, fingerprint: string, urls: string[]): Promise<Map<string, string>> {
  const bundle = await askPlugin(ctx, 'bundle').catch(() => undefined);
  const partOf = (part: unknown, key: string) => (isRecord(part) ? part[key] : undefined);
  let chars = 0;
  const kept = (name: string, text: unknown): string => {
    if (typeof text !== 'string') throw new Error(`the server's plugin did not send ${quote(name)}`);
    if ((chars += text.length) > MAX_CHARS) throw new Error("the server's simulator is larger than 128 MiB");
    return text;
  };
  const [sources, data] = [new Map<string, string>(), new Map<string, string>()];
  for (const path of urls)
    sources.set(
      path,
      kept(path, bundle ? partOf(bundle.sources, path) : (await askPlugin(ctx, 'file', { path })).source),
    );
  for (const name of DATA_NAMES)
    data.set(
      name,
      kept(name, JSON.stringify(bundle ? partOf(bundle.data, name) : (await askPlugin(ctx, 'data', { name })).value)),
    );
  if ((bundle ?? (await askPlugin(ctx, 'manifest'))).fingerprint !== fingerprint)
    throw new Error("the server's simulator changed while it was fetched");
  return laidOut(sources, data);
}

/** The server names these paths, so only plain ones inside the two trees pass. */
export function placeOf(url: string): string {
  if (!MODULE_URL.test(url))
    throw new Error(`the simulator lists a file outside its folders: ${quote(url.slice(0, 200))}`);
  return url.startsWith('/sim/') ? `server${url}` : url.slice(1);
}

function laidOut(sources: Map<string, string>, data: Map<string, string>): Map<string, string> {
  return new Map([
    ...[...sources].map(([url, text]) => [placeOf(url), text] as const),
    ...[...data].map(([name, text]) => [`data/${name}.json`, text] as const),
    ['server/data.js', DATA_SHIM],
  ]);
}
