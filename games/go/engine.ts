import { statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { GameError, quote } from 'gamehost/pack';
import type { Ctx } from './types.ts';

const PROGRAM = process.platform === 'win32' ? 'gnugo.exe' : 'gnugo';

export const HOW_TO_INSTALL =
  'install GNU Go (Debian, Ubuntu: apt install gnugo; Fedora: dnf install gnugo; macOS: brew install gnu-go; ' +
  'Windows: gnugo.exe, by way of gnu.org/software/gnugo) and have it on PATH, or give its full path in the setting engine';

/** Debian puts games in a folder that is not on every PATH. */
function candidates(named: string | undefined): string[] {
  if (named) return [named];
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/games'];
  return folders.filter((folder) => isAbsolute(folder)).map((folder) => join(folder, PROGRAM));
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findEngine({ settings }: Ctx): string | undefined {
  return candidates(settings.engine).find(isFile);
}

export function absence({ settings }: Ctx): string {
  return settings.engine
    ? `The setting engine names ${quote(settings.engine)}, which is not a file.`
    : `${PROGRAM} is neither on PATH nor in /usr/games.`;
}

/** Starts the engine, unless it runs already, and gives its version. */
export async function startEngine(ctx: Ctx): Promise<string> {
  const program = 'replay' in ctx.settings ? PROGRAM : findEngine(ctx);
  if (!program) throw new GameError('NO_ENGINE', `${absence(ctx)} Ask the person to ${HOW_TO_INSTALL}.`);
  await ctx.link().open({ command: [program, '--mode', 'gtp'] });
  const name = await ask(ctx, 'name');
  if (name !== 'GNU Go')
    throw new GameError('NO_ENGINE', `The engine is ${quote(name)}. Ask the person to ${HOW_TO_INSTALL}.`);
  return ask(ctx, 'version');
}

/** One GTP command. An answer starts with `=`, and a failure with `?`. */
export async function ask(ctx: Ctx, command: string, timeoutMs?: number): Promise<string> {
  const reply = await ctx.link().request<string>(command, { timeoutMs });
  const text = reply.slice(1).trim();
  if (!reply.startsWith('=')) throw new GameError('ENGINE_REFUSED', `The engine refused ${command}: ${text}`);
  return text;
}

export async function askPoints(ctx: Ctx, command: string, timeoutMs?: number): Promise<string[]> {
  return (await ask(ctx, command, timeoutMs)).match(/\S+/g) ?? [];
}
