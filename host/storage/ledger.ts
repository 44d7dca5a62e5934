import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { packIdOf } from '../../core/protocol/seat-name.ts';
import { Grouped } from '../../core/util/grouped.ts';
import type { Database } from './database.ts';
import { fileDisk, LEDGER_FILE, memoryDisk, type Disk } from './ledger-file.ts';
import { Lessons } from './lessons.ts';
import { MatchLedger } from './match-ledger.ts';
import { SeatLedger } from './seat-ledger.ts';
import { TakeoverMarks } from './takeover-marks.ts';

function notWritten(error: unknown): Error {
  return fault('LEDGER_FAILED', `The ledger cannot be written: ${messageOf(error)}`);
}

/** All that a home stores of play, in one SQLite file: seats, their actions and saved games, matches and lessons. */
export class Ledger {
  readonly database: Database;
  readonly matches: MatchLedger;
  readonly marks?: TakeoverMarks;
  readonly #disk: Disk;
  readonly #syncs: Grouped;
  #lastSync: Promise<void> = Promise.resolve();

  static open(home: string): Ledger {
    const path = join(home, LEDGER_FILE);
    try {
      return new Ledger(fileDisk(path), new TakeoverMarks(home));
    } catch (error) {
      throw fault('LEDGER_FAILED', `The ledger ${path} does not open: ${messageOf(error)}`);
    }
  }

  /** By default it lives in memory. `gather` is the pause in which further commits can join a sync. */
  constructor(disk = memoryDisk(), marks?: TakeoverMarks, gather: () => Promise<unknown> = () => nextTurn()) {
    this.#disk = disk;
    this.database = disk.database;
    this.matches = new MatchLedger(disk.database, gather);
    this.marks = marks;
    this.#syncs = new Grouped(() => disk.sync().catch((error: unknown) => Promise.reject(notWritten(error))), gather);
  }

  seat(name: string): SeatLedger {
    return new SeatLedger(this, name);
  }

  lessons(packId: string): Lessons {
    return new Lessons(this, packId);
  }

  /** The seats of a pack, or of all, that have anything stored. */
  seatNames(packId?: string): string[] {
    const stored = this.database.column<string>('SELECT name FROM seats UNION SELECT seat FROM saved');
    const names = new Set([...stored, ...(this.marks?.bySeat.keys() ?? [])]);
    return [...names].filter((name) => packId === undefined || packIdOf(name) === packId);
  }

  /** Throws if its files have been deleted, replaced or cut since it was opened. */
  checkFiles(): void {
    this.#disk.check();
  }

  /** Writes at once, and starts the sync that `synced` waits for. */
  commit<Result>(write: () => Result): Result {
    try {
      this.checkFiles();
      const result = this.database.atomically(write);
      this.#lastSync = this.#syncs.request();
      return result;
    } catch (error) {
      throw notWritten(error);
    }
  }

  /** Resolves once every commit so far is durable. */
  synced(): Promise<void> {
    return this.#lastSync;
  }

  /** The same, for the histories too, which otherwise reach the disk with the next commit. */
  sync(): Promise<void> {
    this.matches.flush();
    this.commit(() => {});
    return this.#lastSync;
  }

  async close(): Promise<void> {
    for (let awaited; awaited !== this.#lastSync;) await (awaited = this.#lastSync).catch(() => {});
    this.matches.flush();
    this.#disk.close();
  }
}
