import { digest, GameError } from 'gamehost/pack';
import type { Outgoing } from './packets.ts';
import { clockCommand, GAME_START, isLaunchable, isWhole, worldFolder } from './server.ts';
import { forgetProgress } from './setback.ts';
import type { Ctx, World } from './types.ts';

/** Saving and loading on a launched server, whose folder the pack shares. */

const DISK_MS = 100_000;
/** A larger map takes so long to save that it is saved less often. */
const TILES_SAVED_PER_ACTION = 512 * 512;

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

export async function checkpoint(ctx: Ctx, name: string): Promise<string> {
  if (!isLaunchable(ctx.settings))
    throw new GameError('NOT_SUPPORTED', 'Checkpoints need a server that gamehost has launched.');
  const save = `checkpoint-${digest(`${ctx.seat} ${name}`).slice(0, 16)}`;
  await saveTo(ctx, fileOf(ctx, save));
  return save;
}

export async function restore(ctx: Ctx, handle: unknown): Promise<void> {
  const save = String(handle);
  if (!ctx.replaying && !(await isWhole(ctx.folder('cache'), fileOf(ctx, save))))
    throw new GameError('NO_SUCH_SAVE', `The world ${ctx.settings.world} has no whole save for that checkpoint.`);
  ctx.live.isPassing = false;
  forgetProgress(ctx);
  const before = ctx.live;
  ctx.link().send(await loading(ctx, save, clockCommand(ctx.settings)));
  // The news of a loaded game replaces `live`.
  if (!(await ctx.until(() => ctx.live !== before, DISK_MS)))
    throw new GameError('LOAD_FAILED', 'The game did not load the save of that checkpoint.');
}

/** A game that waits does not save by itself, so it is saved before the agent is shown what has changed. */
export async function autosave(ctx: Ctx, { waits, day, actions = 0, size: [width, height] }: World): Promise<void> {
  const last = ctx.live.autosaved;
  const isDue = day !== last?.day || actions - last.actions >= (width * height) / TILES_SAVED_PER_ACTION;
  if (!waits || !isDue || ctx.diagnosing || !isLaunchable(ctx.settings)) return;
  await saveTo(ctx, fileOf(ctx, 'autosave/latest'));
  ctx.live.autosaved = { day, actions };
}
