import { fault, messageOf } from '../../../core/protocol/errors.ts';
import type { Log } from '../../storage/log.ts';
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

  constructor(home: string, log: Log, login: Login | undefined) {
    this.#home = home;
    this.#log = log;
    this.#login = login;
  }

  get challenge(): string {
    return `Bearer realm="gamehost"${this.#login ? ', Basic realm="gamehost", charset="UTF-8"' : ''}`;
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
