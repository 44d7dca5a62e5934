import { definePack, GameError } from 'gamehost/pack';
import type { Call, Settings } from './plugin.js';
import { view, type State } from './view.ts';

type Frame = { state?: State; error?: string };

export default definePack<{ call: Call; settings: Settings; state: State; frame: Frame; live: { state: State } }>({
  connect: (ctx) => ctx.link().request<{ version: string }>({ op: 'hello' }),
  // The game pushes its state. `live` keeps it through a reload, which a variable would not.
  receive(ctx, { state }) {
    if (state) ctx.live.state = state;
  },
  read(ctx) {
    if (!ctx.live.state) throw new GameError('NO_STATE', 'The game has not sent its state yet. Observe again.');
    return ctx.live.state;
  },
  view,
  // The host sends this frame, once. Never send a player's decision yourself.
  prepare: (_, { action, args }) => ({ send: { op: action, ...args } }),
  judge: ({ receipt }) => (receipt.error ? { outcome: 'refused', code: receipt.error } : { outcome: 'done' }),
});
