import { GameError, isObject, randomSecret } from 'gamehost/pack';
import type { Ctx } from './types.ts';

type Fields = Record<string, unknown>;

export const TOKEN_FILE = 'credentials.json';

/** Undefined for a file that is not a JSON object. */
function fieldsIn(text = '{}'): Fields | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The mod's own settings, if they can be found and read. */
export async function modConfig(ctx: Ctx): Promise<{ Port?: unknown; DataDirectory?: unknown }> {
  const text = await ctx
    .folder('mod')
    .readText('config.json')
    .catch(() => undefined);
  return fieldsIn(text) ?? {};
}

export function tokenPath(ctx: Ctx): Promise<string> {
  return ctx.folder('data').path(TOKEN_FILE);
}

async function credentials(ctx: Ctx): Promise<Fields> {
  const fields = fieldsIn(await ctx.folder('data').readText(TOKEN_FILE));
  if (fields) return fields;
  const path = await tokenPath(ctx);
  throw new GameError('BAD_TOKEN_FILE', `${path} is not a JSON object. Ask the person to repair or delete it.`);
}

export async function storedToken(ctx: Ctx): Promise<string | undefined> {
  const { modToken } = await credentials(ctx);
  return typeof modToken === 'string' && modToken.trim() ? modToken : undefined;
}

/** The mod never makes its token. Other programs keep keys in the same file, and those stay. */
export async function createToken(ctx: Ctx): Promise<string> {
  const modToken = randomSecret();
  const text = JSON.stringify({ schemaVersion: 1, ...(await credentials(ctx)), modToken }, null, 2);
  await ctx.folder('data').write(TOKEN_FILE, `${text}\n`);
  return modToken;
}
