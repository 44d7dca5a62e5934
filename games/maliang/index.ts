import { definePack, GameError, quote, type Send } from 'gamehost/pack';
import { choiceFor } from './choices.ts';
import { fieldsOf, type Fields } from './fields.ts';
import { translateStep } from './foreign.ts';
import { importFlows } from './import.ts';
import { judge } from './judge.ts';
import type { Call } from './plugin.js';
import { doctor, enterWorld, review, tally } from './reports.ts';
import { screenshot } from './screenshot.ts';
import { SCRIPTS } from './scripts.ts';
import { viewOf } from './view.ts';
import { ask, look, skipInheritedReplies, type Ctx, type Request, type Types, type World } from './wire.ts';

/** The game keeps only its latest line, so each is made an event before the next replaces it. */
function newLines(last: Fields | undefined, now: Fields): string[] {
  const isCurrent = now.banner_visible || now.selected !== '';
  if (!last) return isCurrent ? [now.banner_text] : [];
  const saidAnew = now.banner_text !== last.banner_text || (now.banner_visible && !last.banner_visible);
  const greeting = now.last_greeting !== last.last_greeting && now.last_greeting !== last.banner_text;
  return [...new Set([greeting ? now.last_greeting : '', saidAnew ? now.banner_text : ''])];
}

async function read(ctx: Ctx): Promise<World> {
  const world = await look(ctx);
  const { live } = ctx;
  const now = fieldsOf(world.state);
  for (const line of newLines(live.last, now)) if (line) ctx.event(quote(line));
  // The window does not run out while a name awaits confirmation.
  if (now.naming_item !== live.last?.naming_item || now.vc_confirming) live.namingSince = Date.now();
  live.beforeAction ??= now;
  live.last = now;
  enterWorld(ctx, now.world_id);
  return world;
}

async function frameFor(ctx: Ctx, call: Call, world: World): Promise<Request> {
  if (call.action === 'reset_budget') return { op: 'reset_budget' };
  if (call.action === 'say') {
    // A sentence that met a shut gate stays queued, and would be heard in place of this one. `inject` drops it.
    const { ok, error } = await ask(ctx, { op: 'inject' });
    if (!ok) throw new GameError('NO_VOICE', `The game takes no speech now: ${error}`);
    return { op: 'say', text: call.args.text };
  }
  const choice = choiceFor(world, call);
  if (!choice) throw new GameError('NOT_LEGAL', 'The game does not list that now.');
  return { op: 'do', action: choice.wire.action_id };
}

export default definePack<Types>({
  connect: skipInheritedReplies,
  read,
  view: (world, ctx) => viewOf(world, ctx.live),
  async prepare(ctx, call, world): Promise<Send> {
    const send = await frameFor(ctx, call, world);
    ctx.live.beforeAction = fieldsOf(world.state);
    return { send };
  },
  judge,
  concluded: tally,
  translateStep,
  importFlows,
  flows: SCRIPTS,
  screenshot,
  review,
  doctor,
});
