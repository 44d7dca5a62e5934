import { closeSync, openSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Takeover } from '../../core/play/ports.ts';
import { seatFileName, seatOfFile } from '../../core/protocol/seat-name.ts';
import { namesIn } from './files.ts';

const PREFIX = 'taken-over.';

export function marksIn(home: string): string[] {
  return namesIn(home).filter((file) => file.startsWith(PREFIX));
}

/** Takeovers that the ledger could not store, as empty files in the home. A full disk still has room for those. */
export class TakeoverMarks {
  readonly #home: string;
  readonly bySeat = new Map<string, Takeover>();

  constructor(home: string) {
    this.#home = home;
    for (const name of marksIn(home)) {
      const at = Math.round(statSync(join(home, name)).mtimeMs);
      this.bySeat.set(seatOfFile(name.slice(PREFIX.length)), { by: 'while the ledger could not be written', at });
    }
  }

  add(seat: string, takeover: Takeover): void {
    closeSync(openSync(this.#path(seat), 'w'));
    this.bySeat.set(seat, takeover);
  }

  remove(seat: string): void {
    if (!this.bySeat.has(seat)) return;
    rmSync(this.#path(seat), { force: true });
    this.bySeat.delete(seat);
  }

  #path(seat: string): string {
    return join(this.#home, PREFIX + seatFileName(seat));
  }
}
