import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isLocked, takeLock } from './file-lock.ts';

const LOCK_FILE = 'host.lock';
/** Every host makes it, and it is never removed by one. */
const SIGN_OF_USE = 'ledger.db';
/** How often a host looks at its files. It mends what two looks in a row find wrong. */
export const LOOK_MS = 200;

/** Differs once another file has taken the path. Undefined if there is none. */
export function identityOf(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev} ${ino}`;
  } catch {
    return undefined;
  }
}

/** A used home without a lock may have a host all the same, which is about to make a new one. */
async function letHostMendLock(home: string): Promise<void> {
  if (!statSync(join(home, LOCK_FILE), { throwIfNoEntry: false })?.isFile() && existsSync(join(home, SIGN_OF_USE)))
    await sleep(3 * LOOK_MS);
}

/** True also of a host that is starting or stopping, or that cannot be reached just now. */
export async function hasHost(home: string): Promise<boolean> {
  await letHostMendLock(home);
  return isLocked(join(home, LOCK_FILE));
}

/** A host's sole right to play for a home. It lasts while the path leads to the same folder and the same lock. */
export class Tenancy {
  readonly #home: string;
  readonly #lockFile: string;
  readonly #folder: string | undefined;
  #lock: string | undefined;

  /** Exactly one process per home gets it. */
  static async take(home: string): Promise<Tenancy | undefined> {
    await letHostMendLock(home);
    const tenancy = new Tenancy(home);
    return tenancy.#takeLock() ? tenancy : undefined;
  }

  private constructor(home: string) {
    this.#home = home;
    this.#lockFile = join(home, LOCK_FILE);
    this.#folder = identityOf(home);
  }

  get isIntact(): boolean {
    return this.#lock !== undefined && identityOf(this.#lockFile) === this.#lock;
  }

  /**
   * False once the home is deleted, moved, emptied or replaced, or another host has had it.
   * `unrivalled` tells whether the other signs are that no host has come since.
   */
  holds(unrivalled: () => boolean): boolean {
    if (this.isIntact) return true;
    if (identityOf(this.#home) !== this.#folder || !existsSync(join(this.#home, SIGN_OF_USE))) return false;
    // A rival would have made a lock.
    return !existsSync(this.#lockFile) || (unrivalled() && this.#takeLock());
  }

  /** False if another host was quicker. */
  mend(): boolean {
    return this.isIntact || this.#takeLock();
  }

  #takeLock(): boolean {
    if (!takeLock(this.#lockFile)) return false;
    this.#lock = identityOf(this.#lockFile);
    return true;
  }
}
