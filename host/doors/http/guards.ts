import { isIP } from 'node:net';
import type { Context, ErrorHandler, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { asGameError, fault, isGameError, messageOf } from '../../../core/protocol/errors.ts';
import { LIMITS } from '../../../core/protocol/limits.ts';
import { failure } from '../../../core/protocol/reply.ts';
import { decodeText } from '../../../core/schema/documents.ts';
import { isObject, own, type JsonObject } from '../../../core/util/json.ts';
import { shorten } from '../../../core/util/text.ts';
import type { Log } from '../../storage/log.ts';

/** What the HTTP door and the console both check, before they look at who is asking. */

const STATUS: Record<string, ContentfulStatusCode> = {
  USAGE: 400,
  BAD_SETTING: 400,
  UNAUTHORIZED: 401,
  NOT_ALLOWED: 403,
  HIDDEN: 403,
  NOT_FOUND: 404,
  UNKNOWN_GAME: 404,
  STALE: 409,
  TOO_LARGE: 413,
  BUSY: 429,
};

export function refuseWithJson(log: Log): ErrorHandler {
  return (error, context) => {
    if (!isGameError(error)) log.error({ err: error }, 'an HTTP request failed');
    return context.json(failure(error), own(STATUS, asGameError(error).code) ?? 500);
  };
}

/**
 * A web page reaches a local port by pointing a name of its own at it, so names must be known. An address cannot be
 * turned that way. A page from any other origin is refused whatever it calls us.
 */
export function checkHostAndOrigin(names: string[]): MiddlewareHandler {
  const known = new Set(['localhost', ...names].map((name) => name.toLowerCase()));
  return (context, next) => {
    const host = context.req.header('host')?.toLowerCase() ?? '';
    const name = host.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
    if (!known.has(name) && !isIP(name))
      throw fault('NOT_ALLOWED', `The owner has not allowed the host name ${JSON.stringify(shorten(name, 80))}.`);
    const origin = context.req.header('origin')?.toLowerCase();
    if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`)
      throw fault('NOT_ALLOWED', `Pages from ${JSON.stringify(shorten(origin, 80))} may not call this server.`);
    return next();
  };
}

export const limitBody = bodyLimit({
  maxSize: LIMITS.requestBytes,
  onError() {
    throw fault('TOO_LARGE', `A request has at most ${LIMITS.requestBytes} bytes.`);
  },
});

/** An empty body is an empty object. */
export async function bodyOf(context: Context): Promise<JsonObject> {
  const bytes = new Uint8Array(await context.req.arrayBuffer());
  let body: unknown;
  try {
    body = JSON.parse(decodeText(bytes) || '{}');
  } catch (error) {
    throw fault('USAGE', `The body is not JSON: ${shorten(messageOf(error), 200)}`);
  }
  if (!isObject(body)) throw fault('USAGE', 'The body must be a JSON object.');
  return body;
}
