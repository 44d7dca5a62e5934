import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { systemClock } from '../../processes/clock.ts';
import type { Log } from '../../storage/log.ts';
import { Guesses } from './guesses.ts';
import { isSameSecret } from './secrets.ts';
import { readRecord, recordOfToken, type NamedRecord, type TokenLimits } from './tokens.ts';

export interface Login {
  user: string;
  password: string;
}

/** What one request's credentials allow. */
export interface Grant extends TokenLimits {
  name: string;
  /** Differs between any two credentials, and when limits change. A session lasts only as long as this holds. */
  key: string;
}

/** Where a request comes from. */
export interface Origin {
  socket: { remoteAddress?: string };
  signal?: AbortSignal;
  /** Whether the request names an open session of this grant. */
  isInSessionOf?: (grant: Grant) => boolean;
}

const LOGIN_KEY = 'login';

export function loginFrom(env: Record<string, string | undefined> = {}): Login | undefined {
  const { MCP_HTTP_USER: user, MCP_HTTP_PASSWORD: password } = env;
  if (!user !== !password) throw fault('USAGE', 'Set both MCP_HTTP_USER and MCP_HTTP_PASSWORD, or neither.');
  if (user?.includes(':'))
    throw fault('USAGE', 'MCP_HTTP_USER cannot hold a colon, which ends the name in Basic auth.');
  return user && password ? { user, password } : undefined;
}

function grantOf(record: NamedRecord | undefined): Grant | undefined {
  return record && { name: record.name, watchOnly: record.watchOnly, games: record.games, key: JSON.stringify(record) };
}

/** Who may come in: the holders of tokens, and the one login that is kept in memory. */
export class Access {
  readonly #home: string;
  readonly #log: Log;
  readonly #login?: Login;
  readonly #guesses = new Guesses(systemClock);
  /** Connections whose last password was right. */
  readonly #loggedIn = new WeakSet<object>();

  constructor(home: string, log: Log, login: Login | undefined) {
    this.#home = home;
    this.#log = log;
    this.#login = login;
  }

  get challenge(): string {
    return `Bearer realm="gamehost"${this.#login ? ', Basic realm="gamehost", charset="UTF-8"' : ''}`;
  }

  /** A token is too long to guess, so it never waits. The login's password may have to. */
  async admit(
    authorization: string | undefined,
    { socket, signal, isInSessionOf }: Origin,
  ): Promise<Grant | undefined> {
    const grant = this.grantFor(authorization);
    if (!this.#login || !/^basic /i.test(authorization ?? '') || (grant && grant.key !== LOGIN_KEY)) return grant;
    const isKnown = this.#loggedIn.delete(socket) || isInSessionOf?.({ name: this.#login.user, key: LOGIN_KEY });
    const isRight =
      (isKnown && grant) || (await this.#guesses.check(socket.remoteAddress ?? '', () => Boolean(grant), signal));
    if (isRight) this.#loggedIn.add(socket);
    return grant;
  }

  grantFor(authorization: string | undefined): Grant | undefined {
    const [, scheme = '', value = ''] = /^(\w+) +(\S+)$/.exec(authorization ?? '') ?? [];
    if (scheme.toLowerCase() === 'bearer') return this.#read(() => recordOfToken(this.#home, value));
    if (scheme.toLowerCase() !== 'basic') return undefined;
    const pair = Buffer.from(value, 'base64').toString();
    const login = this.#login;
    if (login && isSameSecret(pair, `${login.user}:${login.password}`)) return { name: login.user, key: LOGIN_KEY };
    return this.#read(() => recordOfToken(this.#home, pair.slice(pair.indexOf(':') + 1)));
  }

  stillHolds({ name, key }: Grant): boolean {
    return key === LOGIN_KEY || this.#read(() => readRecord(this.#home, name))?.key === key;
  }

  /** A damaged record lets nobody in, and a stranger is not told what is wrong with it. */
  #read(record: () => NamedRecord | undefined): Grant | undefined {
    try {
      return grantOf(record());
    } catch (error) {
      this.#log.warn(messageOf(error));
      return undefined;
    }
  }
}
