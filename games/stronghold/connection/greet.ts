import { GameError } from 'gamehost/pack';
import { refusalText } from '../actions/refusals.ts';
import { noteNoRoom } from '../review/log.ts';
import type { Ctx } from '../state.ts';
import type { Refusal, Welcome } from '../wire.ts';
import { cookieHeader, healthOf, logIn, siteAt, siteOf } from './site.ts';

const WIRE_VERSION = 1;
const NAME_UNITS = 12;
const RESYNC_PATIENCE_MS = 10_000;

export function nameOf({ settings, seat }: Pick<Ctx, 'settings' | 'seat'>): string {
  const [, further] = seat.split(':');
  const name = settings.name ?? (further ? `Agent ${further}`.slice(0, NAME_UNITS) : 'Agent');
  if (name.trim() !== '' && name.length <= NAME_UNITS) return name;
  throw new GameError('BAD_SETTING', `name must have 1 to ${NAME_UNITS} characters; an emoji counts as two.`);
}

export async function connect(ctx: Ctx): Promise<{ version?: string }> {
  nameOf(ctx);
  const { app } = await healthOf(ctx);
  const version = typeof app === 'string' ? app : undefined;
  await openSocket(ctx);
  ctx.live = { version };
  const { seatedAs } = ctx.saved;
  await resync(ctx, seatedAs);
  if (seatedAs !== undefined && seatedAs !== ctx.live.playerId && !ctx.diagnosing) {
    ctx.event('The server no longer knows this seat, so its room and match are gone. You are a new player.');
    ctx.report('reset');
  }
  return { version };
}

async function openSocket(ctx: Ctx): Promise<void> {
  const open = () => ctx.link().open({ headers: cookieHeader(ctx) });
  try {
    await open();
  } catch (error) {
    if ((error as Partial<GameError>).detail?.status !== 401) throw error;
    await logIn(ctx);
    await open();
  }
}

/** Forgets every frame and has the server send the present ones. `seatedAs` is a player whose room is expected. */
export async function resync(ctx: Ctx, seatedAs?: string): Promise<void> {
  // A token goes only to the server that gave it. The doctor sends none, which would throw the playing seat out.
  const tokenKey = `token of ${(siteAt(ctx.settings.url) ?? siteOf(ctx.settings)).origin}`;
  const token = ctx.diagnosing ? undefined : ctx.secrets[tokenKey];
  Object.assign(ctx.live, { frames: {}, reports: [] });
  const hello = { t: 'hello', name: nameOf(ctx), version: WIRE_VERSION, token };
  const welcome = await ctx.link().request<Welcome | Refusal>(hello);
  if (welcome.t === 'error')
    throw new GameError(welcome.code, `The server refused the greeting. ${refusalText(welcome)}`);
  ctx.secrets[tokenKey] = welcome.token;
  Object.assign(ctx.live, { playerId: welcome.playerId, content: welcome.content?.vanilla });
  ctx.saved.content = welcome.content?.vanilla;

  // No frame ends a resync. The pong follows one that is sent at once; one that is delayed has to be waited for.
  await ctx.link().request({ t: 'ping', c: 0 });
  const hasHeard = () => !ctx.live.frames || ctx.live.frames['room.state'] || ctx.live.frames['room.closed'];
  if (seatedAs === welcome.playerId && !hasHeard()) {
    await ctx.until(hasHeard, RESYNC_PATIENCE_MS);
    // The room's frame is only the first of several.
    await ctx.link().request({ t: 'ping', c: 0 });
  }
  if (ctx.live.frames?.['room.state']) ctx.saved.seatedAs = welcome.playerId;
  else if (ctx.live.frames) noteNoRoom(ctx);
  delete ctx.live.needsResync;
}
