import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { JsonObject } from '../../core/util/json.ts';
import type { ModSpec } from '../../schemas/types/manifest.js';
import { readIfPresent } from '../storage/files.ts';

export interface GameFolder {
  dir?: string;
  modDir?: string;
  searched: string[];
}

function steamRoots(): string[] {
  if (process.platform === 'darwin') return [join(homedir(), 'Library', 'Application Support', 'Steam')];
  if (process.platform === 'win32') {
    return [process.env['ProgramFiles(x86)'], process.env.ProgramFiles].flatMap((folder) =>
      folder ? join(folder, 'Steam') : [],
    );
  }
  const places = [
    '.steam/steam',
    '.local/share/Steam',
    '.var/app/com.valvesoftware.Steam/.local/share/Steam',
    'snap/steam/common/.local/share/Steam',
  ];
  return places.map((place) => join(homedir(), place));
}

function librariesOf(root: string): string[] {
  const listing = readIfPresent(join(root, 'steamapps', 'libraryfolders.vdf'))?.toString() ?? '';
  return [root, ...[...listing.matchAll(/"path"\s+"([^"]+)"/g)].map(([, path = '']) => path.replaceAll('\\\\', '\\'))];
}

/** The folder that the owner named, or else the game's folder in any Steam library. */
export function findGame(mod: ModSpec | undefined, settings: JsonObject): GameFolder {
  if (!mod) return { searched: [] };
  const named = mod.dirSetting === undefined ? undefined : settings[mod.dirSetting];
  const inSteam = () =>
    [...new Set(steamRoots().flatMap(librariesOf))].map((library) =>
      join(library, 'steamapps', 'common', mod.steamFolder),
    );
  const searched = typeof named === 'string' && named ? [named] : inSteam();
  const dir = searched.find((candidate) => existsSync(candidate));
  const target = (mod.target as Record<string, string>)[process.platform] ?? mod.target.default;
  return { dir, modDir: dir && join(dir, target), searched };
}
