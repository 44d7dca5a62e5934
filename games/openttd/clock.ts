import { GameError, type Send } from 'gamehost/pack';
import { ask } from './admin.ts';
import { daysIn, type Span } from './calendar.ts';
import type { Outgoing } from './packets.ts';
import { loading, saveTo } from './saves.ts';
import {
  ALLOW_BUILDING_WHILE_PAUSED,
  copyScripts,
  GAME_START,
  ini,
  INI_VERSION,
  installedProgram,
  isLaunchable,
  isWhole,
  SAVE_FORMAT,
  worldFolder,
} from './server.ts';
import type { Ctx, World } from './types.ts';

/**
 * A server runs at one speed. So to pass time its game is saved, run on in a copy of the program that has neither
 * a screen nor a network, and loaded again. Until that load nothing has changed. The script's half is clock.nut.
 */

const DEFAULT_SPAN = { months: 1 };
const TICKS_A_DAY = 74;
/** For the copy to load and start its script. The script pauses it on the day, so the rest are idle. */
const SPARE_TICKS = 200;
/** The host gives a hook three minutes. */
const COPY_MS = 150_000;

/** Brings a launched game to the setting `clock`, once. True if it did so now. */
export async function setClock(ctx: Ctx, { waits }: World): Promise<boolean> {
  if (ctx.live.isClockSet || waits === undefined || ctx.diagnosing || !isLaunchable(ctx.settings)) return false;
  const isStep = ctx.settings.clock === 'step';
  await ask(ctx, 'set_clock', { waits: isStep });
  if (isStep) await ctx.link().request({ type: 'console', command: 'unpause' } satisfies Outgoing);
  ctx.live.isClockSet = true;
  return true;
}

async function runCopy(ctx: Ctx, folder: string, days: number): Promise<void> {
  const cache = ctx.folder('cache');
  const gui = { autosave: 'off', autosave_interval: 0, autosave_on_exit: true };
  await cache.write(`${folder}/openttd.cfg`, ini({ version: INI_VERSION, misc: SAVE_FORMAT, gui }));
  await cache.write(`${folder}/${GAME_START}`, `${ALLOW_BUILDING_WHILE_PAUSED}\n`);
  await copyScripts(ctx, 'script', folder);
  const drivers = ['-v', `null:ticks=${days * TICKS_A_DAY + SPARE_TICKS}`, '-s', 'null', '-m', 'null', '-b', 'null'];
  const files = ['-c', await cache.path(`${folder}/openttd.cfg`), '-x', '-g', await cache.path(`${folder}/start.sav`)];
  const copy = ctx.link('copy');
  delete ctx.live.copyEnded;
  await copy.open({ command: [await installedProgram(ctx), ...drivers, ...files], cwd: await cache.path(folder) });
  if (await ctx.until(() => ctx.live.copyEnded, COPY_MS)) return;
  await copy.close();
  throw new GameError(
    'TOO_LARGE',
    `${days} days of this world take over ${COPY_MS / 1000} seconds, so no time has passed. Pass fewer.`,
  );
}

export async function passTime(ctx: Ctx, span: Span, world: World): Promise<Send> {
  const days = daysIn(Object.keys(span).length > 0 ? span : DEFAULT_SPAN, world, ctx.settings);
  const [cache, folder] = [ctx.folder('cache'), `${worldFolder(ctx)}/copy`];
  const freeCompany = await ask<number>(ctx, 'plan_passage', { until: world.day + days });
  await cache.remove(folder);
  await saveTo(ctx, `${folder}/start.sav`);
  if (!ctx.replaying) {
    await runCopy(ctx, folder, days);
    const result = `${folder}/save/autosave/exit.sav`;
    if (!(await isWhole(cache, result)))
      throw new GameError('SAVE_FAILED', `No time has passed, because the game left no save: ${ctx.live.copyEnded}.`);
    await cache.move(result, `${worldFolder(ctx)}/save/passed.sav`);
    await cache.remove(folder);
  }
  ctx.live.isPassing = true;
  return { send: await loading(ctx, 'passed', `reset_company ${freeCompany + 1}`) };
}
