import { definePack, GameError, type GodotReply, type GodotSight } from 'gamehost/pack';
import { requestFor } from './actions.ts';
import { ask, doctor, greet, HOW_TO_GET_PICTURES } from './driver.ts';
import type { Call } from './plugin.js';
import type { Types } from './types.ts';
import { view } from './view.ts';

/** The driver ends a game that hangs, so this only bounds a great many slow frames. */
const PATIENCE_MS = 600_000;

export default definePack<Types>({
  connect: greet,

  async read(ctx) {
    const { faults, ...sight } = await ask<GodotSight>(ctx, { op: 'look' });
    for (const fault of faults) ctx.fault(fault);
    return sight;
  },

  view,

  prepare: (_, call, sight) => ({ send: requestFor(call as Call, sight), timeoutMs: PATIENCE_MS }),

  judge: ({ receipt: { error } }) => (error ? { outcome: 'refused', ...error } : { outcome: 'done' }),

  async screenshot(ctx) {
    if (!(await greet(ctx)).pictures)
      throw new GameError('NOT_SUPPORTED', `Godot runs headless. ${HOW_TO_GET_PICTURES}`);
    const { png } = await ask<GodotReply & { png: string }>(ctx, { op: 'screenshot' });
    return { mimeType: 'image/png', base64: png, clickAction: 'click' };
  },

  doctor,
});
