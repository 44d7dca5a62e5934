import { definePack, GameError, type Context } from 'gamehost/pack';
import type { GodotHello, GodotOptions, GodotReply, GodotRequest, GodotSight } from 'gamehost/pack';
import type { Call, Settings } from './plugin.js';
import { view, type State } from './view.ts';

type Types = { call: Call; settings: Settings; state: State; frame: GodotReply };

/** docs/games/godot.md in gamehost lists the driver's requests. */
async function ask<Reply>(ctx: Context<Types>, request: GodotRequest): Promise<Reply> {
  const reply = await ctx.link().request<Reply & GodotReply>(request);
  if (reply.error) throw new GameError(reply.error.code, reply.error.message);
  return reply;
}

/** Named actions are a player's input: here, a click on a button by its node's name. */
function requestFor(call: Call): GodotRequest {
  return call.action === 'take' ? { op: 'click', target: `Take${call.args.count}` } : { op: 'restart' };
}

export default definePack<Types>({
  async connect(ctx) {
    const { project = `${ctx.packDir}/game`, program } = ctx.settings;
    const options: GodotOptions = { project, program, leaveNothing: ctx.diagnosing };
    await ctx.link().open({ options });
    return ask<GodotHello>(ctx, { op: 'hello' });
  },

  async read(ctx) {
    // `state` is from `_gamehost_state` in game/main.gd. The sight also has texts, controls, actors and terrain.
    const { state, faults } = await ask<GodotSight & { state: State }>(ctx, { op: 'look' });
    for (const fault of faults) ctx.fault(fault);
    return state;
  },

  view,

  // The host sends this frame, once. Never send a player's decision yourself.
  prepare: (_, call) => ({ send: requestFor(call), timeoutMs: 600_000 }),

  judge: ({ receipt: { error } }) => (error ? { outcome: 'refused', ...error } : { outcome: 'done' }),

  async screenshot(ctx) {
    return { mimeType: 'image/png', base64: (await ask<{ png: string }>(ctx, { op: 'screenshot' })).png };
  },
});
