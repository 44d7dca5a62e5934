import { definePack, GameError, type Context, type HttpReply } from 'gamehost/pack';
import type { Call, Settings } from './plugin.js';
import { view, type State } from './view.ts';

type Types = { call: Call; settings: Settings; state: State; frame: HttpReply<{ error?: string }> };

async function get<Body>(ctx: Context<Types>, path: string): Promise<Body> {
  const { status, body } = await ctx.link().request<HttpReply<Body>>({ path });
  if (status !== 200) throw new GameError('NO_ANSWER', `The game answered ${path} with HTTP ${status}. Observe again.`);
  return body;
}

export default definePack<Types>({
  connect: (ctx) => get<{ version: string }>(ctx, '/version'),
  read: (ctx) => get<State>(ctx, '/state'),
  view,
  // The host sends this frame, once. Never send a player's decision yourself.
  prepare: (_, { action, args }) => ({ send: { path: '/move', json: { op: action, ...args } } }),
  // If your game says ok before the effect shows, return undefined until `after` differs from `before`.
  judge({ receipt: { status, body } }) {
    if (status === 200) return { outcome: 'done' };
    if (status < 500) return { outcome: 'refused', code: body.error };
    return { outcome: 'unknown', message: `The game failed with HTTP ${status}.` };
  },
});
