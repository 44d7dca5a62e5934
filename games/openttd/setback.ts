import type { MatchFacts, Verdict } from 'gamehost/pack';
import type { Call } from './plugin.js';
import { isLaunchable } from './server.ts';
import type { Ctx, Progress, World } from './types.ts';
import { dateText } from './view.ts';

/** A server that is killed comes back with an older save. The script's count of actions is saved too, and shows which are gone. */

const ACTIONS_KEPT = 40;

function worldName({ settings }: Ctx): string {
  return isLaunchable(settings) ? settings.world : `${settings.host}:${settings.admin_port}`;
}

/** A save keeps its map's seed, so the seed tells an older save of this game from another game. */
export function matchOf(ctx: Ctx, { company }: World): MatchFacts {
  const seed = ctx.saved.mapSeed;
  const score = company?.quarter.value ?? 0;
  return { id: `${worldName(ctx)} ${seed}`, seed, score: Number.isFinite(score) ? score : undefined };
}

/** For a load that the agent asked for, which is no setback. */
export function forgetProgress(ctx: Ctx): void {
  delete ctx.saved.progress?.[worldName(ctx)];
}

export function noteAction(ctx: Ctx, { action, args }: Call, number: number, { message }: Verdict): void {
  const progress = ctx.saved.progress?.[worldName(ctx)];
  if (!progress) return;
  const call = [action, ...Object.entries(args).map((pair) => pair.join('='))].join(' ');
  progress.actions = Math.max(progress.actions, number);
  progress.latest = [...progress.latest, { number, text: message ? `${call} (${message})` : call }].slice(
    -ACTIONS_KEPT,
  );
}

export function noteWorld(ctx: Ctx, world: World): void {
  const worlds = (ctx.saved.progress ??= {});
  const name = worldName(ctx);
  const before = Object.hasOwn(worlds, name) ? worlds[name] : undefined;
  const { day, actions = before?.actions ?? 0 } = world;
  const latest = before?.latest.filter(({ number }) => number <= actions) ?? [];
  const now = (worlds[name] = { day, date: dateText(world), actions, latest });
  if (!before || (day >= before.day && actions >= before.actions)) return;
  ctx.event(setbackText(before, now));
  ctx.report('reset');
}

function setbackText(before: Progress, now: Progress): string {
  const gone = before.latest.filter(({ number }) => number > now.actions).map(({ text }) => text);
  const unnamed = before.actions - now.actions - gone.length;
  const list = [...(unnamed > 0 ? [`${unnamed} that are not remembered`] : []), ...gone].join('; ');
  return [
    `The game went back: the server has loaded an older save or another game. It is ${now.date}; you last saw ${before.date}.`,
    list ? `These actions are gone: ${list}.` : 'All that happened after that save is gone.',
  ].join(' ');
}
