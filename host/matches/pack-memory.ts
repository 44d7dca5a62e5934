import { messageOf } from '../../core/protocol/errors.ts';
import type { Memory } from '../runner/protocol.ts';
import type { Log } from '../storage/log.ts';
import { readSecrets, writeSecrets } from '../storage/pack-secrets.ts';
import { REDACTED, type Redactor } from '../storage/redactor.ts';
import type { SeatLedger } from '../storage/seat-ledger.ts';

export interface PackMemoryOptions {
  home: string;
  seat: string;
  store: SeatLedger;
  redactor: Redactor;
  log: Log;
  /** Keep changes in memory alone. */
  diagnosing?: boolean;
}

/** What a pack carries over a restart: `saved` in the ledger, and its secrets in a private file beside it. */
export class PackMemory {
  readonly #options: PackMemoryOptions;
  #saved: string;
  #savedIsStored = true;
  #secrets: Record<string, string>;

  constructor(options: PackMemoryOptions) {
    this.#options = options;
    this.#saved = options.store.saved() ?? '{}';
    this.#secrets = readSecrets(options.home, options.seat);
    for (const secret of Object.values(this.#secrets)) options.redactor.hide(secret);
  }

  get memory(): Pick<Memory, 'saved' | 'secrets'> {
    return { saved: this.#saved, secrets: this.#secrets };
  }

  /** What an earlier write failed to store, so that the next intent can take it along. */
  get unstored(): string | undefined {
    return this.#savedIsStored ? undefined : this.#saved;
  }

  /** The ledger has this already. */
  committed(saved: string): void {
    this.#saved = saved;
    this.#savedIsStored = true;
  }

  save(saved: string): void {
    this.#saved = saved;
    this.#savedIsStored = this.#write(() => this.#options.store.save(saved));
  }

  keepSecrets(secrets: Record<string, string>): void {
    this.#secrets = secrets;
    for (const secret of Object.values(secrets)) this.#options.redactor.hide(secret);
    // A recording's stand-in must not replace the real secret.
    if (JSON.stringify(secrets).includes(REDACTED)) return;
    this.#write(() => writeSecrets(this.#options.home, this.#options.seat, secrets));
  }

  #write(write: () => void): boolean {
    try {
      if (!this.#options.diagnosing) write();
      return true;
    } catch (error) {
      this.#options.log.error(
        { seat: this.#options.seat },
        `the pack's state could not be stored: ${messageOf(error)}`,
      );
      return false;
    }
  }
}
