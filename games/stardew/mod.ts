import { GameError } from 'gamehost/pack';
import { PROTOCOL, type Response } from './protocol.ts';
import { createToken, storedToken, tokenPath } from './token.ts';
import type { Ctx } from './types.ts';
import { refusalOf } from './words.ts';

/** Shorter than the link's deadline, so a request that we gave up on has also expired in the mod's queue. */
const REQUEST_MS = 6_000;

export function frameOf(command: string, args: object, timeoutMs = REQUEST_MS): object {
  return { op: 'request', protocol: PROTOCOL, command, args, timeoutMs };
}

export function request<Result>(ctx: Ctx, command: string, args: object = {}): Promise<Response<Result>> {
  return ctx.link().request(frameOf(command, args));
}

export function resultOf<Result>({ status, result, error }: Response<Result>): Result {
  if (status === 'succeeded' && result) return result;
  if (!error) throw new GameError('BAD_FRAME', 'The mod answered with neither a result nor an error.');
  const { code, message } = refusalOf(error);
  throw new GameError(code, message);
}

/** Any command but a write. A new world cancels the handshake, which the mod reports as a wrong protocol. */
export async function respond<Result>(ctx: Ctx, command: string, args: object = {}): Promise<Response<Result>> {
  const response = await request<Result>(ctx, command, args);
  if (response.error?.code !== 'PROTOCOL_MISMATCH') return response;
  const [, again] = await Promise.all([request(ctx, 'hello'), request<Result>(ctx, command, args)]);
  return again;
}

export async function ask<Result>(ctx: Ctx, command: string, args: object = {}): Promise<Result> {
  return resultOf(await respond<Result>(ctx, command, args));
}

export async function dial(ctx: Ctx): Promise<void> {
  if (ctx.replaying) return;
  const path = await tokenPath(ctx);
  const token = (await storedToken(ctx)) ?? (ctx.diagnosing ? undefined : await createToken(ctx));
  if (token) ctx.hide(token);
  try {
    await ctx.link().open({ headers: token ? { Authorization: `Bearer ${token}` } : {} });
  } catch (error) {
    const status = (error as Partial<GameError>).detail?.status;
    if (status === 429)
      throw new GameError('MOD_FULL', 'The mod has four connections already. Ask the person to close another bridge.');
    if (status !== 401 && status !== 503) throw error;
    if (!token) throw new GameError('NO_TOKEN', `The mod answers, but ${path} has no token yet. Playing makes one.`);
    throw new GameError(
      'TOKEN_REFUSED',
      `The mod ${status === 401 ? 'has another token than' : 'does not see the token in'} ${path}, so it reads another folder. Ask the person to set data_dir (SAB_HOME) to that one.`,
    );
  }
}
