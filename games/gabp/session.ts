import { GameError, randomId, textOf } from 'gamehost/pack';
import manifest from './plugin.json' with { type: 'json' };
import { listTools } from './tools.ts';
import type { Ctx } from './types.ts';
import { askOr, errorOf, fieldsOf, namesOf, request } from './wire.ts';

const SHORTEST_TOKEN = 32;

function badToken(cause: string): GameError {
  return new GameError('BAD_TOKEN', `${cause} Ask the person to put the mod's token in the setting token.`);
}

async function hello(ctx: Ctx): Promise<unknown> {
  const token = ctx.settings.token ?? ctx.secrets.token;
  if (!token) throw badToken('The mod needs a token.');
  if (token.length < SHORTEST_TOKEN) throw badToken(`A token has at least ${SHORTEST_TOKEN} characters.`);
  const params = {
    token,
    bridgeVersion: manifest.version,
    platform: ctx.platform,
    launchId: ctx.saved.launchId ?? randomId(),
  };
  const response = await ctx.link().request(request('session/hello', params));
  const error = errorOf(response);
  if (error?.code === 'BAD_TOKEN') throw badToken('The mod refused the token, which may change each time it starts.');
  if (error) throw new GameError(error.code, `The mod refused the handshake: ${error.message}`);
  return fieldsOf(response).result;
}

async function subscribe(ctx: Ctx, channels: string[]): Promise<string[]> {
  if (channels.length === 0) return [];
  return namesOf(fieldsOf(await askOr(ctx, request('events/subscribe', { channels }), () => ({}))).subscribed);
}

/** It gives no version: what a mod reports is its own, not the game's. */
export async function connect(ctx: Ctx): Promise<void> {
  await ctx.link().open();
  const welcome = fieldsOf(await hello(ctx));
  const [app, capabilities] = [fieldsOf(welcome.app), fieldsOf(welcome.capabilities)];
  const offered = namesOf(capabilities.events);
  const forAttention = offered.filter((channel) => channel.startsWith('attention/'));
  const wanted = namesOf([...(ctx.settings.channels ?? offered), ...forAttention]);
  const subscribed = await subscribe(ctx, wanted);
  const name = textOf(app.name ?? welcome.agentId ?? 'unnamed', 100);
  ctx.live.mod = {
    name,
    title: `${name} ${textOf(app.version ?? '', 40)}`.trim(),
    methods: namesOf(capabilities.methods),
    subscribed,
    unheard: wanted.filter((channel) => !subscribed.includes(channel)),
  };
  await listTools(ctx);
}
