import { fault } from '../../../core/protocol/errors.ts';
import { systemClock } from '../../processes/clock.ts';
import type { Access, Grant } from './access.ts';

export interface Session {
  readonly grant: Grant;
  readonly isBusy: boolean;
  readonly usedAt: number;
  /** Nobody has come back to it, so it is the first to make room. */
  readonly isSpare?: boolean;
  /** Stops its calls and ends its leases. */
  close(): void;
}

export const SESSIONS_PER_TOKEN = 32;
const SWEEP_MS = 1_000;

/** The open sessions of one door. Each ends when it is idle, or when its token changes. */
export class Sessions {
  readonly #open = new Map<string, Session>();
  readonly #sweeper: NodeJS.Timeout;

  /** With `idleMs` at 0, idleness ends no session. */
  constructor(access: Access, idleMs: number) {
    const isIdle = ({ isBusy, usedAt }: Session) => idleMs > 0 && !isBusy && systemClock.now() - usedAt > idleMs;
    const sweep = () => {
      for (const [id, session] of this.#open) if (isIdle(session) || !access.stillHolds(session.grant)) this.end(id);
    };
    this.#sweeper = setInterval(sweep, SWEEP_MS).unref();
  }

  /** Another token's session does not exist for this one. */
  find(id: string, grant: Grant): Session | undefined {
    const session = this.#open.get(id);
    return session?.grant.key === grant.key ? session : undefined;
  }

  /** The session with this id, which is made if there is none. Ids of different kinds of session must differ. */
  obtain<Kind extends Session>(id: string, grant: Grant, make: () => Kind): Kind {
    const known = this.find(id, grant) as Kind | undefined;
    if (known) return known;
    const session = make();
    this.add(id, session);
    return session;
  }

  /** Many clients never say goodbye, so a token at its limit loses its least used session. */
  add(id: string, session: Session): void {
    const siblings = [...this.#open].filter(([, { grant }]) => grant.key === session.grant.key);
    if (siblings.length >= SESSIONS_PER_TOKEN) {
      const [stalest] = siblings
        .filter(([, { isBusy }]) => !isBusy)
        .toSorted(([, a], [, b]) => Number(!a.isSpare) - Number(!b.isSpare) || a.usedAt - b.usedAt);
      if (!stalest) {
        session.close();
        throw fault('BUSY', `This token has ${SESSIONS_PER_TOKEN} busy sessions, which is the limit.`);
      }
      this.end(stalest[0]);
    }
    this.#open.set(id, session);
  }

  end(id: string): void {
    const session = this.#open.get(id);
    this.#open.delete(id);
    session?.close();
  }

  close(): void {
    clearInterval(this.#sweeper);
    for (const id of this.#open.keys()) this.end(id);
  }
}
