import { isObject, textOf, type Verdict } from 'gamehost/pack';
import type { Ctx, Fields } from './types.ts';

const VERSION = 'gabp/1';

const ERROR_CHARS = 2_000;

/** The specification's codes, and those that Lib.GAB uses instead. */
const CODES: Record<string, number[]> = {
  BAD_TOKEN: [-32100, -32101, -32102, -31000],
  UNKNOWN_METHOD: [-32601],
  UNKNOWN_TOOL: [-32400, -31002],
  UNKNOWN_RESOURCE: [-32300, -31004],
  UNAVAILABLE: [-32401, -32302],
  DENIED: [-32103, -32301, -31005],
  BAD_PARAMS: [-32602],
  TOOL_FAILED: [-32603, -32402, -32403],
};

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function namesOf(value: unknown): string[] {
  return [...new Set(listOf(value).filter((name): name is string => typeof name === 'string' && name !== ''))];
}

export function fieldsOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}

/** The host adds the id. */
export function request(method: string, params: object = {}): object {
  return { v: VERSION, type: 'request', method, params };
}

export function toolCall({ settings }: Ctx, name: string, args: object): object {
  return request('tools/call', { name, [settings.argument_key]: args });
}

/** Real responses hold both `result` and `error`, one of them null. */
export function errorOf(response: unknown): { code: string; message: string } | undefined {
  const { error } = fieldsOf(response);
  if (error === undefined || error === null) return undefined;
  const { code, message = error, data } = fieldsOf(error);
  const named = Object.keys(CODES).find((name) => CODES[name]?.some((known) => known === code));
  const detail = data === undefined || data === null ? '' : ` ${textOf(data, ERROR_CHARS)}`;
  return { code: named ?? 'MOD_ERROR', message: `${textOf(message, ERROR_CHARS)} (${textOf(code, 20)})${detail}` };
}

/** For what a mod may lack or fail at without making the game unplayable. A failing link still throws. */
export async function askOr(ctx: Ctx, frame: object, instead: (why: string) => unknown): Promise<unknown> {
  const response = await ctx.link().request(frame);
  const error = errorOf(response);
  return error ? instead(error.message) : fieldsOf(response).result;
}

export function failureOf(response: unknown): Verdict | undefined {
  const error = errorOf(response);
  // A tool that threw or ran out of time may have done any part of its work.
  return error && { outcome: error.code === 'TOOL_FAILED' ? 'unknown' : 'refused', ...error };
}
