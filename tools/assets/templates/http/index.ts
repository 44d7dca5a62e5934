import { definePack, getBody, type HttpReply } from 'gamehost/pack';
import type { Call, Settings } from './plugin.js';
import { view, type State } from './view.ts';

export default definePack<{ call: Call; settings: Settings; state: State; frame: HttpReply<{ error?: string }> }>({
  connect: (ctx) => getBody<{ version: string }>(ctx.link(), '/version'),
  read: (ctx) => getBody<State>(ctx.link(), '/state'),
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
