import { digest, GameError, type ControlOp, type Oddity } from 'gamehost/pack';
import { compare } from './epoch.ts';
import { request, respond, resultOf } from './mod.ts';
import type { Hello, Response } from './protocol.ts';
import { readable } from './shapes.ts';
import type { Ctx } from './types.ts';

export const LONGEST_ACTION_MS = 120_000;
/** The mod's lease is given back this long before it would expire. */
const MARGIN_MS = 10_000;

/** The same after a restart, so that a lease left behind is known as ours, and another home's is not. */
function holderName(ctx: Ctx): string {
  return `gamehost-${digest(ctx.cacheDir).slice(0, 8)}`;
}

/** A recording may have been made in any home. */
export function isOurs(ctx: Ctx, holder: string | null): boolean {
  return holder === holderName(ctx) || ctx.replaying;
}

/** Tells the host what a hello reveals. True if the player pressed the stop key. */
function notice(ctx: Ctx, response: Response<Hello>): boolean {
  const result = readable('hello', resultOf(response));
  const { watch, reset, takeover } = compare(ctx.live.watch, { ...response, result }, (holder) => isOurs(ctx, holder));
  ctx.live.watch = watch;
  // Only the next read can tell whether the new world has lost anything, which makes it a reset to the host.
  if (reset) ctx.report('change');
  if (takeover) ctx.report('takeover');
  return takeover;
}

export async function greet(ctx: Ctx, odd?: Oddity[]): Promise<Hello> {
  const response = await request<Hello>(ctx, 'hello');
  notice(ctx, response);
  return readable('hello', resultOf(response), odd);
}

/** The host's lease can be kept alive without a write, and an earlier host may have left one behind in the mod. */
export async function onHeartbeat(ctx: Ctx, response: Response<Hello>): Promise<void> {
  notice(ctx, response);
  if (holds(ctx) && endsWithin(ctx, MARGIN_MS) && !ctx.diagnosing) await release(ctx, true);
}

export async function control(ctx: Ctx, op: ControlOp, { leaseMs, key }: { leaseMs: number; key?: string }) {
  const leaseExpiresAt = new Date(Date.now() + leaseMs + LONGEST_ACTION_MS + 3 * MARGIN_MS).toISOString();
  if (op === 'stop') await respond(ctx, 'stop', { actionId: key });
  else if (op === 'release' || op === 'takeover') await letGo(ctx, op);
  else if (op === 'acquire' || !(await renew(ctx, leaseExpiresAt))) await acquire(ctx, leaseExpiresAt);
}

export function modeOf({ live, settings }: Pick<Ctx, 'live' | 'settings'>): Ctx['settings']['mode'] {
  return live.mode ?? settings.mode;
}

/** The mod takes a mode only with a new lease. That one ends when the present one would have. */
export async function changeMode(ctx: Ctx, mode: Ctx['settings']['mode']): Promise<void> {
  if (mode === modeOf(ctx)) return;
  await acquire(ctx, new Date(ctx.live.watch?.lease?.expiresAt ?? Date.now() + LONGEST_ACTION_MS).toISOString(), mode);
  ctx.live.mode = mode;
}

async function letGo(ctx: Ctx, op: 'release' | 'takeover'): Promise<void> {
  delete ctx.live.mode;
  const { lease } = await greet(ctx);
  if (holds(ctx)) await (op === 'takeover' ? raiseEpoch(ctx, { operation: 'takeover' }) : release(ctx, true));
  // Loading a save drops the lease and leaves the clock running. With no lease, only `stop` can pause.
  else if (op === 'release' && !lease.held) await respond(ctx, 'stop');
}

function holds(ctx: Ctx): boolean {
  return ctx.live.watch?.lease?.ours === true;
}

function endsWithin({ live: { watch } }: Ctx, ms: number): boolean {
  return watch?.lease !== undefined && watch.lease.expiresAt - watch.heardAt < ms;
}

async function renew(ctx: Ctx, leaseExpiresAt: string): Promise<boolean> {
  // This near its end, a heartbeat may already be giving the lease back.
  if (!holds(ctx) || endsWithin(ctx, 2 * MARGIN_MS)) return false;
  const renewed = await respond(ctx, 'control', { operation: 'renew', epoch: ctx.live.watch?.epoch, leaseExpiresAt });
  return renewed.status === 'succeeded';
}

/** The mod would let us take control straight after the stop key, so we look both before and after. */
async function acquire(ctx: Ctx, leaseExpiresAt: string, mode = modeOf(ctx)): Promise<void> {
  const refuseIfStopped = async () => {
    if (notice(ctx, await request<Hello>(ctx, 'hello')))
      throw new GameError('TAKEN_OVER', 'A person has taken over (in the game).');
  };
  await refuseIfStopped();
  if (holds(ctx)) await release(ctx, false);
  const terms = { holder: holderName(ctx), mode, leaseExpiresAt };
  resultOf(await raiseEpoch(ctx, { operation: 'acquire', ...terms }));
  await refuseIfStopped();
}

function release(ctx: Ctx, pause: boolean): Promise<Response> {
  return raiseEpoch(ctx, { operation: 'release', epoch: ctx.live.watch?.epoch, pause });
}

/** A heartbeat can show the rise before our own answer does, so it is booked first and taken back on failure. */
async function raiseEpoch(ctx: Ctx, args: object): Promise<Response> {
  const book = (rises: number) => ctx.live.watch && (ctx.live.watch.explained += rises);
  let response: Response | undefined;
  book(1);
  try {
    return (response = await respond(ctx, 'control', args));
  } finally {
    if (response?.status !== 'succeeded') book(-1);
  }
}
