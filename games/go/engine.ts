import { GameError, quote, type FoundProgram } from 'gamehost/pack';
import type { Ctx } from './types.ts';

export const HOW_TO_INSTALL =
  'install GNU Go (Debian, Ubuntu: apt install gnugo; Fedora: dnf install gnugo; macOS: brew install gnu-go; ' +
  'Windows: gnugo.exe, by way of gnu.org/software/gnugo) and have it on PATH, or give its full path in the setting engine';

export function findEngine(ctx: Ctx): Promise<FoundProgram> {
  return ctx.findProgram('gnugo', { setting: 'engine' });
}

/** Starts the engine, unless it runs already, and gives its version. */
export async function startEngine(ctx: Ctx): Promise<string> {
  const { path: program, absence } = ctx.replaying ? { path: 'gnugo', absence: '' } : await findEngine(ctx);
  if (!program) throw new GameError('NO_ENGINE', `${absence} Ask the person to ${HOW_TO_INSTALL}.`);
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
