import { definePack } from 'gamehost/pack';
import type { Call, Settings } from './plugin.js';
import { view, type State } from './view.ts';

export default definePack<{ call: Call; settings: Settings; state: State; frame: { error?: string } }>({
  connect: (ctx) => ctx.link().request<{ version: string }>({ op: 'hello' }),
  read: async (ctx) => (await ctx.link().request<{ state: State }>({ op: 'state' })).state,
  view,
  // The host sends this frame, once. Never send a player's decision yourself.
  prepare: (_, { action, args }) => ({ send: { op: action, ...args } }),
  // If your game says ok before the effect shows, return undefined until `after` differs from `before`.
  judge: ({ receipt }) => (receipt.error ? { outcome: 'refused', code: receipt.error } : { outcome: 'done' }),
});
