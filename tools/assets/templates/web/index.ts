import {
  definePack,
  GameError,
  type Context,
  type Screenshot,
  type WebOptions,
  type WebReceipt,
  type WebRequest,
  type WebSight,
} from 'gamehost/pack';
import type { Call, Settings } from './plugin.js';
import { view, type State } from './view.ts';

type Types = { call: Call; settings: Settings; state: { id: string; game: State }; frame: WebReceipt };

async function ask<Reply>(ctx: Context<Types>, request: WebRequest): Promise<Reply> {
  const { root = await ctx.folder('pack').path('game'), window, browser } = ctx.settings;
  const options: WebOptions = { root, window, browser };
  await ctx.link().open({ options });
  const reply = await ctx.link().request<Reply & WebReceipt>(request);
  if (reply.error) throw new GameError(reply.error.code, reply.error.message);
  return reply;
}

export default definePack<Types>({
  async connect(ctx) {
    await ask(ctx, { do: 'about' });
  },
  async read(ctx) {
    // `state` comes from the page's hook. Without one, make your state from `sections`.
    const { id, state, events, faults } = await ask<WebSight>(ctx, { do: 'look' });
    for (const event of events) ctx.event(event);
    for (const fault of faults) ctx.fault(fault);
    return { id, game: state as State };
  },
  view({ id, game }) {
    const shown = view(game);
    return { ...shown, match: { ...shown.match, id } };
  },
  // The host sends this request, once. Never send a player's decision yourself.
  prepare(_, call) {
    const send: WebRequest =
      call.action === 'take' ? { do: 'click', target: `take${call.args.count}` } : { do: 'restart' };
    return { send };
  },
  judge: ({ receipt: { error } }) => (error ? { outcome: 'refused', ...error } : { outcome: 'done' }),
  screenshot: (ctx) => ask<Screenshot>(ctx, { do: 'picture' }),
});
