import { ask, HELD_MS, hello, unlessHeld } from './admin.ts';
import { setClock } from './clock.ts';
import { groundOf } from './ground.ts';
import { autosave, untilOffDisk } from './saves.ts';
import { noteWorld } from './setback.ts';
import { readableWorld } from './shape.ts';
import type { Ctx, State } from './types.ts';

export async function read(ctx: Ctx): Promise<State> {
  if (ctx.live.isAtDisk) await untilOffDisk(ctx);
  // Questions queue up behind a held script, so it is asked only the cheapest.
  const isFree = !ctx.live.held || (await hello(ctx, HELD_MS));
  const world = isFree ? await unlessHeld(ctx, ask(ctx, 'state').then(readableWorld)) : undefined;
  if (!world) return { world: ctx.live.world, ground: ctx.live.ground, held: true };
  if (await setClock(ctx, world)) return read(ctx);
  const isDated = Number.isFinite(world.day);
  if (isDated) await autosave(ctx, world);
  Object.assign(ctx.live, { world, held: false });
  if (isDated) noteWorld(ctx, world);
  if (world.paused === false || world.waits) delete ctx.saved.ownPause;
  return { world, ground: await groundOf(ctx, world), held: false };
}
