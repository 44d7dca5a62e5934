import { quote } from 'gamehost/pack';
import { cacheOf } from '../cache.ts';
import { DATA_NAMES } from '../server-plugin/stronghold-agent/layout.js';
import type { Ctx, Live, SimulatorState } from '../state.ts';
import { causeOf } from '../words.ts';
import { cached, findSource, whyOff } from './source.ts';

const ENTRY_PATIENCE_MS = 20_000;
const CAUSE_CHARS = 300;

/** The load under way in this runner. A reload loses it, and the new runner starts another. */
let loading: Promise<void> | undefined;

/** Starts to load the simulator, unless that has been tried on this connection. */
export function startSimulator(ctx: Ctx, afterwards: () => void): void {
  const { live } = ctx;
  if (loading || (live.simulator && live.simulator.is !== 'loading')) return;
  const why = ctx.diagnosing ? 'the doctor runs no battles' : whyOff(ctx.settings);
  live.simulator = why ? { is: 'off', why } : { is: 'loading' };
  if (why) return;
  loading = load(ctx, live)
    .catch((error: unknown): SimulatorState => ({ is: 'failed', why: causeOf(error) }))
    .then((state) => {
      // After a reconnect this `live` is no longer the seat's, and `afterwards` starts over.
      live.simulator = state;
      loading = undefined;
      ctx.report('change');
      afterwards();
    });
}

async function load(ctx: Ctx, live: Partial<Live>): Promise<SimulatorState> {
  const link = ctx.link('battle');
  // Node cannot unload modules, and the server may have changed.
  await link.close();
  const folder = await cached(ctx, await findSource(ctx, live));
  const cwd = await cacheOf(ctx).path(folder);
  await link.open({ cwd });
  const { problem } = await link.request<{ problem?: unknown }>({ t: 'load', data: DATA_NAMES });
  if (problem === undefined) return { is: 'ready' };
  await link.close();
  await cacheOf(ctx).remove(folder);
  throw new Error(`the simulator did not load: ${causeText(problem)}`);
}

/** The process runs the server's code, so its words are quoted. */
export function causeText(cause: unknown): string {
  return quote(String(cause).slice(0, CAUSE_CHARS));
}

/** Before entering a room: a failed load gets another try, so that the reply can say how battles will go. */
export async function simulatorSettled(ctx: Ctx): Promise<void> {
  if (ctx.live.simulator?.is === 'failed' || ctx.live.simulator?.is === 'crashed') delete ctx.live.simulator;
  startSimulator(ctx, () => {});
  await ctx.until(() => ctx.live.simulator?.is !== 'loading', ENTRY_PATIENCE_MS);
}
