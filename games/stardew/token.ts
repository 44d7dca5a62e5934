import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { GameError } from 'gamehost/pack';
import type { Ctx } from './types.ts';

type Fields = Record<string, unknown>;

/** Undefined for a file that is not a JSON object. */
function fieldsIn(path: string): Fields | undefined {
  if (!existsSync(path)) return {};
  const text = new TextDecoder().decode(readFileSync(path));
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : undefined;
  } catch {
    return undefined;
  }
}

/** The mod's own settings, if the game's folder can be found. */
export async function modConfig(ctx: Ctx): Promise<{ Port?: unknown; DataDirectory?: unknown }> {
  const { modDir } = await ctx.findGame();
  return (modDir && fieldsIn(join(modDir, 'config.json'))) || {};
}

export function defaultDataDir(platform = process.platform, env = process.env, home = homedir()): string {
  const [given, usual] =
    platform === 'win32'
      ? [env.LOCALAPPDATA, join(home, 'AppData', 'Local')]
      : [env.XDG_DATA_HOME?.startsWith('/') && env.XDG_DATA_HOME, join(home, '.local', 'share')];
  return join(given || usual, 'StardewAgentBridge');
}

export async function tokenPath(ctx: Ctx): Promise<string> {
  const named = ctx.settings.data_dir || (await modConfig(ctx)).DataDirectory;
  const dir = typeof named === 'string' && named ? named : defaultDataDir();
  if (!isAbsolute(dir))
    throw new GameError('BAD_SETTING', `data_dir (SAB_HOME) must be an absolute path, not ${JSON.stringify(dir)}.`);
  return join(dir, 'credentials.json');
}

function credentialsIn(path: string): Fields {
  const fields = fieldsIn(path);
  if (fields) return fields;
  throw new GameError('BAD_TOKEN_FILE', `${path} is not a JSON object. Ask the person to repair or delete it.`);
}

export function storedToken(path: string): string | undefined {
  const { modToken } = credentialsIn(path);
  return typeof modToken === 'string' && modToken.trim() ? modToken : undefined;
}

/** The mod never makes its token. Other programs keep keys in the same file, and those stay. */
export function createToken(path: string): string {
  const modToken = randomBytes(32).toString('hex');
  const text = JSON.stringify({ schemaVersion: 1, ...credentialsIn(path), modToken }, null, 2);
  const draft = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(draft, `${text}\n`, { mode: 0o600 });
  renameSync(draft, path);
  return modToken;
}
