import { GameError, sleep } from 'gamehost/pack';
import { replyOf, type Incoming, type Outgoing, type Page } from './packets.ts';
import { explainFailure, explainRefusal } from './receipts.ts';
import { isLaunchable, removePasswordFile } from './server.ts';
import type { Ctx, Reply } from './types.ts';

const SCRIPT_PROTOCOL = 1;
const WELCOME_MS = 8_000;
export const HELD_MS = 700;
/** The server closes the connection before its reason has left, so the two cannot be told apart. */
const HUNG_UP =
  'it hung up. Either the password is wrong, or it is OpenTTD 15 or later and lacks allow_insecure_admin_login = true under [network] in its openttd.cfg';
/** A server that ends while it starts hangs up too, but only once. */
const LASTING_REFUSALS = 3;
const FOUNDING = { tries: 10, pauseMs: 200 };

type Greeting = Extract<Incoming, { type: 'welcome' | 'refusal' }>;
type Hello = { protocol: number; hasCompany: boolean };

/** Not in `live`, which is emptied when the server hangs up after a refusal. */
let greeting: Greeting | undefined;
let refusalsInARow = 0;

export const hasCode = (error: unknown, code: string) => (error as GameError).code === code;

export function scriptRequest({ settings }: Ctx, op: string, args?: object): Outgoing {
  return { type: 'script', op, company: settings.company - 1, args };
}

/** Asks the script a question, and fetches every page of its answer. */
export async function ask<Value>(ctx: Ctx, op: string, args?: object, timeoutMs?: number): Promise<Value> {
  const request = (...asked: [string, object?]) =>
    ctx.link().request<Page>(scriptRequest(ctx, ...asked), { timeoutMs });
  const first = await request(op, args);
  const rest = await Promise.all(
    Array.from({ length: first.pages - 1 }, (_, index) => request('page', { of: String(first.of), page: index + 1 })),
  );
  if (rest.some(({ pages }) => pages !== first.pages))
    throw new GameError('BAD_FRAME', 'The script lost a long answer before it was read.');
  const reply = replyOf<Reply<Value>>([first, ...rest].map(({ text }) => text).join(''));
  if (reply.refused) throw new GameError(reply.refused, explainRefusal(reply));
  if (reply.failed) throw new GameError('SCRIPT_FAILED', explainFailure(reply.failed));
  return reply.value as Value;
}

/** The answer to a login carries no id, so it arrives through `receive`. */
export function greeted(frame: Greeting): void {
  greeting ??= frame;
}

/** Logs in, and gives the game's version. */
async function join(ctx: Ctx): Promise<string> {
  const link = ctx.link();
  // A second login on one connection is an error, and after a crash nobody knows whether there was a first.
  await link.close();
  await link.open();
  const password = isLaunchable(ctx.settings) ? ctx.secrets.password : ctx.settings.password;
  if (!password)
    throw new GameError(
      'NO_PASSWORD',
      'This server was not launched from here. Ask the person for its admin password in the setting password.',
    );
  greeting = undefined;
  link.send({ type: 'join', password } satisfies Outgoing);
  const lost = await link.request({ type: 'ping' } satisfies Outgoing).then(
    () => false,
    (error: unknown) => (hasCode(error, 'LINK_TIMEOUT') ? Promise.reject(error) : true),
  );
  const answer = await ctx.until(() => greeting, lost ? HELD_MS : WELCOME_MS);
  refusalsInARow = answer?.type === 'welcome' ? 0 : refusalsInARow + 1;
  if (answer?.type === 'welcome') return answer.version;
  // This code ends a launch, which would otherwise wait for minutes.
  if (isLaunchable(ctx.settings) && refusalsInARow >= LASTING_REFUSALS)
    throw new GameError(
      'BAD_SETTING',
      'The server at admin_port refuses the login of a launched game. Either it is another server, or the setting program names an OpenTTD that takes no plain login.',
    );
  const reason = answer?.reason ?? HUNG_UP;
  throw new GameError(
    'LOGIN_REFUSED',
    `The server refused the login: ${reason}. Ask the person to check the settings.`,
  );
}

/** Undefined if the server answers but its script does not. */
export async function unlessHeld<Value>(ctx: Ctx, asking: Promise<Value>): Promise<Value | undefined> {
  try {
    return await asking;
  } catch (error) {
    if (!hasCode(error, 'LINK_TIMEOUT')) throw error;
    await ctx.link().request({ type: 'ping' } satisfies Outgoing);
    ctx.live.held = true;
    return undefined;
  }
}

export async function hello(ctx: Ctx, timeoutMs?: number): Promise<Hello | undefined> {
  const answer = await unlessHeld(ctx, ask<Hello>(ctx, 'hello', undefined, timeoutMs));
  if (answer && answer.protocol !== SCRIPT_PROTOCOL)
    throw new GameError(
      'SCRIPT_VERSION',
      "The server runs another version of the pack's script. Ask the person to restart it with this one.",
    );
  return answer;
}

export async function connect(ctx: Ctx): Promise<{ version: string }> {
  const version = await join(ctx);
  await removePasswordFile(ctx);
  for (const to of ['script', 'chat'] as const) ctx.link().send({ type: 'subscribe', to } satisfies Outgoing);
  // A server that has just been launched founds its company a moment after it begins to listen.
  for (let tries = 0; tries < FOUNDING.tries && (await hello(ctx))?.hasCompany === false; tries++)
    await sleep(FOUNDING.pauseMs);
  return { version };
}
