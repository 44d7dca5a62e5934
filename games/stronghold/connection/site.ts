import { GameError, type HttpReply, type HttpRequest } from 'gamehost/pack';
import type { Settings } from '../plugin.js';
import type { Ctx } from '../state.ts';
import { isRecord } from '../wire.ts';

export interface Health {
  app?: string;
  content?: { vanilla?: string };
}

let loginCookie: string | undefined;
let loggingIn: Promise<void> | undefined;

/** The site that an address of its socket or its pages belongs to. */
export function siteAt(address: string): URL | undefined {
  const asHttp = address.trim().replace(/^ws/i, 'http');
  if (!/^https?:\/\//i.test(asHttp) || !URL.canParse(asHttp)) return undefined;
  const site = new URL(asHttp);
  site.pathname = site.pathname.replace(/(\/ws)?\/?$/, '/');
  site.search = site.hash = '';
  return site;
}

export function siteOf({ url, http_url: httpUrl }: Settings): URL {
  const site = siteAt(httpUrl ?? url);
  if (site) return site;
  const [setting, example] = httpUrl ? ['http_url', 'https://game.example'] : ['url', 'wss://game.example/ws'];
  throw new GameError('BAD_SETTING', `${setting} must be an address such as ${example}.`);
}

export function cookieHeader(ctx: Ctx): Record<string, string> {
  const cookie = loginCookie ?? ctx.settings.cookie;
  return cookie ? { cookie } : {};
}

async function ask(ctx: Ctx, request: HttpRequest): Promise<HttpReply> {
  const web = ctx.link('web');
  await web.open({ address: siteOf(ctx.settings).href, headers: cookieHeader(ctx) });
  return web.request<HttpReply>(request);
}

/** Only for a site that has asked for it: most have no login, and the password should not travel for nothing. */
export function logIn(ctx: Ctx): Promise<void> {
  return (loggingIn ??= fetchCookie(ctx).finally(() => (loggingIn = undefined)));
}

async function fetchCookie(ctx: Ctx): Promise<void> {
  const { user, password, cookie } = ctx.settings;
  if (!user || !password) {
    const cause = cookie ? 'The site no longer accepts the cookie' : 'The site asks for a login';
    throw new GameError('BAD_SETTING', `${cause}, and user and password are not both set.`);
  }
  const { status, headers } = await ask(ctx, { path: 'login', form: { username: user, password } });
  const pairs = [headers['set-cookie'] ?? []].flat().map((line) => line.split(';')[0] ?? '');
  if (![200, 302, 303].includes(status) || pairs.length === 0)
    throw new GameError('BAD_SETTING', `The site refused the user and password (HTTP ${status}).`);
  for (const pair of pairs) ctx.hide(pair);
  loginCookie = pairs.join('; ');
}

function wantsLogin({ status }: HttpReply): boolean {
  return [401, 302, 303, 307].includes(status);
}

/** A JSON object from the game's site, or undefined if the site has no such path. */
export async function getJson<Body>(ctx: Ctx, path: string, query?: Record<string, string>): Promise<Body | undefined> {
  let reply = await ask(ctx, { path, query });
  if (wantsLogin(reply)) {
    await logIn(ctx);
    reply = await ask(ctx, { path, query });
  }
  if (reply.status === 404) return undefined;
  if (reply.status === 200 && isRecord(reply.body)) return reply.body as Body;
  const answer = reply.status === 200 ? 'something other than a JSON object' : `HTTP ${reply.status}`;
  throw new GameError('NOT_CONNECTED', `The site answered /${path} with ${answer}.`);
}

export async function healthOf(ctx: Ctx): Promise<Health> {
  return (await getJson<Health>(ctx, 'healthz')) ?? {};
}
