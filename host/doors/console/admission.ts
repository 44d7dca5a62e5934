import type { Context, MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { sha256 } from '../../../core/packaging/lock.ts';
import { fault } from '../../../core/protocol/errors.ts';
import { systemClock } from '../../processes/clock.ts';
import { isSameSecret, newSecret } from '../http/secrets.ts';
import { CSRF_HEADER } from './protocol.ts';

export const LINK_MINUTES = 10;

/**
 * Lets in the one browser that first opens the link. A browser sends its cookie to every port of this machine, so
 * reads need the CSRF token too, which only the page's own origin can get at.
 */
export class Admission {
  readonly code = newSecret();
  readonly #cookieName: string;
  readonly #cookie: string;
  readonly #csrf: string;
  #openUntil = systemClock.now() + LINK_MINUTES * 60_000;

  /** The command keeps `key` and gives it to each host in turn, so a session outlives a host but not the command. */
  constructor(key: string) {
    this.#cookieName = `gamehost-${sha256(`name ${key}`).slice(0, 8)}`;
    this.#cookie = sha256(`cookie ${key}`);
    this.#csrf = sha256(`csrf ${key}`);
  }

  /** Sets the cookie, and returns the CSRF token. */
  redeem(context: Context, code: unknown): string {
    if (typeof code !== 'string' || !isSameSecret(code, this.code) || systemClock.now() > this.#openUntil)
      throw fault('UNAUTHORIZED', 'This link has been used, or has expired.');
    this.#openUntil = 0;
    setCookie(context, this.#cookieName, this.#cookie, { httpOnly: true, sameSite: 'Strict', path: '/api' });
    return this.#csrf;
  }

  readonly check: MiddlewareHandler = (context, next) => {
    if (!isSameSecret(getCookie(context, this.#cookieName), this.#cookie))
      throw fault('UNAUTHORIZED', 'This browser has no session.');
    if (!isSameSecret(context.req.header(CSRF_HEADER), this.#csrf))
      throw fault('UNAUTHORIZED', "The request lacks the session's CSRF token.");
    return next();
  };
}
