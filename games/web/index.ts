import {
  definePack,
  GameError,
  type Context,
  type Screenshot,
  type WebAbout,
  type WebOptions,
  type WebReceipt,
  type WebRequest,
  type WebSight,
} from 'gamehost/pack';
import { hookNameOf } from './hook.ts';
import type { Call, Settings } from './plugin.js';
import { view } from './view.ts';

type Types = { call: Call | { action: string; args: object }; settings: Settings; state: WebSight; frame: WebReceipt };
type Ctx = Context<Types>;

/** The driver gives these before the page has heard of anything. */
const REFUSALS = ['BAD_ARGUMENTS', 'NOT_LEGAL', 'BAD_SETTING', 'NOT_CONNECTED'];

function open(ctx: Ctx): Promise<void> {
  const { root, url, origins, seed, window, width, height, browser, sandbox, hang_seconds: hangSeconds } = ctx.settings;
  const options: WebOptions = { root, url, origins, seed, window, width, height, browser, sandbox, hangSeconds };
  return ctx.link().open({ options });
}

async function ask<Reply>(ctx: Ctx, request: WebRequest): Promise<Reply> {
  const reply = await ctx.link().request<Reply & WebReceipt>(request);
  if (reply.error) throw new GameError(reply.error.code, reply.error.message);
  return reply;
}

export default definePack<Types>({
  connect: open,

  async read(ctx) {
    const sight = await ask<WebSight>(ctx, { do: 'look' });
    for (const event of sight.events) ctx.event(event);
    for (const fault of sight.faults) ctx.fault(fault);
    return { ...sight, events: [], faults: [] };
  },

  view: (sight, { settings }) => view(sight, settings.keys),

  prepare(_, { action, args }, sight) {
    const name = hookNameOf(sight, action);
    return { send: name === undefined ? { ...args, do: action } : { do: 'call', name, args } };
  },

  judge({ receipt: { error, said } }) {
    if (!error) return { outcome: 'done', message: said };
    return { outcome: REFUSALS.includes(error.code) ? 'refused' : 'unknown', ...error };
  },

  async screenshot(ctx) {
    await open(ctx);
    return { ...(await ask<Screenshot>(ctx, { do: 'picture' })), clickAction: 'click' };
  },

  async doctor(ctx) {
    if (ctx.replaying) return [];
    await open(ctx);
    const { browser, absence = '' } = await ask<WebAbout>(ctx, { do: 'about' });
    const fix = 'Install Chrome, Edge or Chromium, or correct the setting browser.';
    return [
      browser
        ? { name: 'browser', status: 'ok', detail: `It is at ${browser}.` }
        : { name: 'browser', status: 'problem', detail: absence, fix },
    ];
  },
});
