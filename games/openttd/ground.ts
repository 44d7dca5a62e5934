import { ask, hasCode, unlessHeld } from './admin.ts';
import type { Ctx, Ground, Place, World } from './types.ts';

/** The tiles that the picture shows. The script is slow, so they are few, and asked for only when they may have changed. */

const [LEAST, MOST, MARGIN] = [12, 24, 4];
const ASPECT = 1.5;

/** Around all that the company has built, or if that is too wide, around its last station. */
function windowOf({ company }: World) {
  const things = [...(company?.depots ?? []), ...(company?.stations ?? [])];
  const places = things.map(({ at }) => at).filter((at) => at.length === 2 && at.every(Number.isFinite));
  const last = places.at(-1);
  // Without a centre, the script takes the largest town.
  if (!last) return { width: 2 * LEAST * ASPECT, height: 2 * LEAST };
  const [xs, ys] = [places.map(([x]) => x), places.map(([, y]) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const reach = Math.ceil(Math.max((right - left) / ASPECT, bottom - top) / 2) + MARGIN;
  const [x, y]: Place = reach > MOST ? last : [(left + right) >> 1, (top + bottom) >> 1];
  const height = 2 * Math.min(MOST, Math.max(LEAST, reach));
  return { x, y, width: height * ASPECT, height };
}

export async function groundOf(ctx: Ctx, world: World): Promise<Ground | undefined> {
  const area = windowOf(world);
  // Towns and other companies build too, which shows by the next year.
  const basis = JSON.stringify([area, world.actions, world.date[0]]);
  if (ctx.live.groundBasis === basis) return ctx.live.ground;
  try {
    const ground = await unlessHeld(ctx, ask<Ground>(ctx, 'ground', area));
    if (!ground) return ctx.live.ground;
    ctx.live.ground = ground;
  } catch (error) {
    // A server with an older copy of the script is played without a picture.
    if (!hasCode(error, 'SCRIPT_FAILED') && !hasCode(error, 'NO_COMPANY')) throw error;
  }
  ctx.live.groundBasis = basis;
  return ctx.live.ground;
}
