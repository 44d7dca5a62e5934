import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { fault } from '../../core/protocol/errors.ts';
import { isObject, own, type JsonObject } from '../../core/util/json.ts';
import { noSuch } from '../../core/util/suggest.ts';
import type { FolderSpec, Manifest } from '../../schemas/types/manifest.js';
import { readIfPresent } from '../storage/files.ts';
import { findGame } from '../launch/game-folder.ts';
import { isInside, refuseUnlessName } from './names.ts';

export interface Grant {
  name: string;
  /** Undefined for a game that was not found, or a setting that is not set. */
  root?: string;
  isWritable: boolean;
  /** The home stays closed, but for the pack's cache, even if it lies in this folder. */
  closed?: { home: string; cacheDir: string };
}

export interface Grantee {
  readonly manifest: Manifest;
  readonly settings: JsonObject;
  readonly pack: { dir: string };
  readonly cacheDir: string;
  readonly home: string;
}

/** Where programs keep a user's data. On macOS too it is the XDG folder, as for programs ported from Linux. */
export function userDataDir(platform = process.platform, env = process.env, home = homedir()): string {
  if (platform === 'win32') return env.LOCALAPPDATA || join(home, 'AppData', 'Local');
  return env.XDG_DATA_HOME?.startsWith('/') ? env.XDG_DATA_HOME : join(home, '.local', 'share');
}

/** Where programs keep a user's configuration. */
export function userConfigDir(platform = process.platform, env = process.env, home = homedir()): string {
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME?.startsWith('/') ? env.XDG_CONFIG_HOME : join(home, '.config');
}

function gameFolders({ manifest: { mod }, settings }: Grantee): { dir?: string; modDir?: string } {
  if (mod && !isInside('common', join('common', mod.steamFolder)))
    throw fault('BAD_PACK', "mod.steamFolder leaves Steam's library.");
  const { dir, modDir } = findGame(mod, settings);
  if (dir && modDir && !isInside(dir, modDir)) throw fault('BAD_PACK', "mod.target leaves the game's folder.");
  return { dir, modDir };
}

/** A mod goes on with its defaults when its file cannot be parsed, and so does this. */
function modSetting(grantee: Grantee, { file, key }: NonNullable<FolderSpec['modSetting']>): unknown {
  refuseUnlessName('modSetting.file', file);
  const { modDir } = gameFolders(grantee);
  const bytes = modDir === undefined ? undefined : readIfPresent(join(modDir, file));
  try {
    const fields: unknown = JSON.parse(new TextDecoder().decode(bytes));
    return isObject(fields) ? own(fields, key) : undefined;
  } catch {
    return undefined;
  }
}

function absolute(path: unknown, source: string): string | undefined {
  if (typeof path !== 'string' || !path) return undefined;
  if (isAbsolute(path)) return path;
  throw fault('BAD_SETTING', `${source} must be an absolute path, not ${JSON.stringify(path)}.`);
}

function declaredRoot(
  grantee: Grantee,
  { setting = '', modSetting: inMod, userData, userConfig }: FolderSpec,
): string | undefined {
  const [variable] = own(grantee.manifest.settings, setting)?.env ?? [];
  const named =
    absolute(own(grantee.settings, setting), `${setting}${variable ? ` (${variable})` : ''}`) ??
    (inMod && absolute(modSetting(grantee, inMod), `${inMod.key} in the mod's ${inMod.file}`));
  const usual = userData ?? userConfig;
  if (named !== undefined || usual === undefined) return named;
  refuseUnlessName(userData === undefined ? 'userConfig' : 'userData', usual);
  return join(userData === undefined ? userConfigDir() : userDataDir(), usual);
}

/** The nearest folder at or above a place that holds this file. */
function holder(place: string | undefined, file: string | undefined): string | undefined {
  if (place === undefined || file === undefined) return place;
  for (const step of file.split('/')) refuseUnlessName('each step of holding', step);
  if (existsSync(join(place, file))) return place;
  return dirname(place) === place ? undefined : holder(dirname(place), file);
}

export function folderNames({ permissions }: Manifest): string[] {
  return ['pack', 'cache', 'game', 'mod', ...Object.keys(permissions?.files ?? {})];
}

/** Where one of a pack's folders is now, and what the pack may do there. */
export function grantOf(grantee: Grantee, name: string): Grant {
  if (name === 'pack') return { name, root: grantee.pack.dir, isWritable: false };
  if (name === 'cache') return { name, root: grantee.cacheDir, isWritable: true };
  const closed = { home: grantee.home, cacheDir: grantee.cacheDir };
  if (name === 'game') return { name, root: gameFolders(grantee).dir, isWritable: false, closed };
  if (name === 'mod') return { name, root: gameFolders(grantee).modDir, isWritable: false, closed };
  const declared = grantee.manifest.permissions?.files ?? {};
  const spec = own(declared, name);
  if (spec)
    return { name, root: holder(declaredRoot(grantee, spec), spec.holding), isWritable: Boolean(spec.write), closed };
  throw fault('PACK_FAILED', `The pack is at fault. ${noSuch('folder', name, folderNames(grantee.manifest))}`);
}
