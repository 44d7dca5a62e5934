import type { Entry } from '../../core/play/ports.ts';
import { SeatLedger } from '../storage/seat-ledger.ts';

/** The store of a seat that plays against a recording. Its actions are kept, but the real saved game is out of reach. */
export class ReplayStore extends SeatLedger {
  #saved?: string;

  override saved(): string | undefined {
    return this.#saved;
  }

  override save(json: string): void {
    this.#saved = json;
  }

  override append(entry: Omit<Entry, 'number'>, saved = this.#saved): number {
    const number = super.append(entry);
    this.#saved = saved;
    return number;
  }

  override leaveWith(saved: string): void {
    this.update({ guestOf: null });
    this.#saved = saved;
  }

  override setSavedAside(): void {
    this.#saved = undefined;
  }
}
