import { GameError, type Send } from 'gamehost/pack';
import type { Outgoing } from './packets.ts';
import { clockCommand, GAME_START, isLaunchable, isWhole, worldFolder } from './server.ts';
import { forgetProgress } from './setback.ts';
import type { Ctx, World } from './types.ts';

/** Saving and loading on a launched server, whose folder the pack shares. */

const DISK_MS = 100_000;
/** A larger map takes so long to save that it is saved less often. */
const TILES_SAVED_PER_ACTION = 512 * 512;
const NAMED = 'named-';

const fileOf = (ctx: Ctx, save: string) => `${worldFolder(ctx)}/save/${save}.sav`;

export async function untilOffDisk(ctx: Ctx): Promise<void> {
  await ctx.link().request({ type: 'ping' } satisfies Outgoing, { timeoutMs: DISK_MS });
  ctx.live.isAtDisk = false;
}

/** `file` is in the cache folder, and is replaced only by a whole save. */
export async function saveTo(ctx: Ctx, file: string): Promise<void> {
  const [cache, fresh] = [ctx.folder('cache'), fileOf(ctx, 'fresh')];
  await cache.remove(fresh);
  ctx.link().send({ type: 'console', command: 'save fresh' } satisfies Outgoing);
  await untilOffDisk(ctx);
  if (ctx.replaying) return;
  if (!(await isWhole(cache, fresh)))
    throw new GameError('SAVE_FAILED', `The game could not write ${await cache.path(fresh)}. Is the disk full?`);
  await cache.move(fresh, file);
}

/** The frame that has the server load a save, and then run a line of its console. */
export async function loading(ctx: Ctx, save: string, afterwards: string): Promise<Outgoing> {
  const [cache, folder] = [ctx.folder('cache'), worldFolder(ctx)];
  await cache.write(`${folder}/${GAME_START}`, `${afterwards}\n`);
  // The console loads only files that it has listed.
  await cache.write(`${folder}/scripts/load.scr`, `ls\nload ${save}.sav\n`);
  ctx.live.isAtDisk = true;
  return { type: 'console', command: 'exec scripts/load.scr' };
}

export function saveNamed(ctx: Ctx, name: string): Promise<void> {
  return saveTo(ctx, fileOf(ctx, NAMED + name));
}

export async function loadNamed(ctx: Ctx, name: string): Promise<Send> {
  const cache = ctx.folder('cache');
  if (!ctx.replaying && !(await isWhole(cache, fileOf(ctx, NAMED + name)))) {
    const files = (await cache.list(`${worldFolder(ctx)}/save`)).filter((file) => file.name.startsWith(NAMED));
    const others = files.map((file) => file.name.slice(NAMED.length, -'.sav'.length)).filter((other) => other !== name);
    throw new GameError(
      'NO_SUCH_SAVE',
      `This world has no whole save named ${name}. Others: ${others.join(', ') || 'none'}.`,
    );
  }
  ctx.live.isPassing = false;
  forgetProgress(ctx);
  return { send: await loading(ctx, NAMED + name, clockCommand(ctx.settings)), resets: true };
}

/** A game that waits does not save by itself, so it is saved before the agent is shown what has changed. */
export async function autosave(ctx: Ctx, { waits, day, actions = 0, size: [width, height] }: World): Promise<void> {
  const last = ctx.live.autosaved;
  const isDue = day !== last?.day || actions - last.actions >= (width * height) / TILES_SAVED_PER_ACTION;
  if (!waits || !isDue || ctx.diagnosing || !isLaunchable(ctx.settings)) return;
  await saveTo(ctx, fileOf(ctx, 'autosave/latest'));
  ctx.live.autosaved = { day, actions };
}
