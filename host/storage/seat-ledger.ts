import type { Entry, EntryChange, SeatRecord, SeatStore } from '../../core/play/ports.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { allSeatsOf } from '../../core/protocol/seat-name.ts';
import type { JsonObject } from '../../core/util/json.ts';
import type { Committer } from './database.ts';
import type { TakeoverMarks } from './takeover-marks.ts';

/** What the host keeps for a seat beside what the rules do. */
export interface StoredRecord extends SeatRecord {
  /** The single-player address that the seat last used. */
  endpoint?: string;
  /** The seat whose match this one has joined, and whose saved game it plays. */
  guestOf?: string | null;
  /** The clients that have seen this seat in a match between seats. */
  privy?: { match: number; clients: string[] };
  /** What the seat's flow scripts remember. */
  flowMemory?: JsonObject;
  /** Version 0.1 wrote over a part of the saved game. */
  overwritten?: boolean;
  /** What became of the last game that existed only in a linked program. */
  processGame?:
    | { is: 'playing' }
    | { is: 'lost'; why: string }
    | { is: 'ended'; code: number | null; signal: string | null; stdout: string; stderr: string }
    | null;
}

const PRUNE_EVERY = 500;

/** One seat's record, saved game and actions. */
export class SeatLedger implements SeatStore {
  readonly #ledger: Committer & { marks?: TakeoverMarks };
  readonly #name: string;
  #lastSync: Promise<void> = Promise.resolve();
  /** The seat whose saved game an action changes, if not this one. Its first action there makes this one a guest. */
  playsAt?: string;

  constructor(ledger: Committer & { marks?: TakeoverMarks }, name: string) {
    this.#ledger = ledger;
    this.#name = name;
  }

  record(): StoredRecord {
    const record = this.#ownRecord();
    const all = allSeatsOf(this.#name);
    const marked = this.#ledger.marks?.bySeat;
    const takeover = record.takeover ?? this.#ownRecord(all).takeover ?? marked?.get(this.#name) ?? marked?.get(all);
    return { ...record, takeover };
  }

  /** A takeover that the ledger cannot take is stored beside it. */
  update(change: StoredRecord): void {
    const { takeover } = change;
    const { marks } = this.#ledger;
    const before = this.#ownRecord();
    const isNothingToLift = takeover === null && !before.takeover && Object.keys(change).length === 1;
    try {
      if (!isNothingToLift) this.#commit(() => this.#putRecord(change));
    } catch (error) {
      if (!takeover || !marks) throw error;
      marks.add(this.#name, takeover);
    }
    if (takeover === null) marks?.remove(this.#name);
  }

  synced(): Promise<void> {
    return this.#lastSync;
  }

  saved(): string | undefined {
    return this.#ledger.database.value<string>('SELECT json FROM saved WHERE seat = ?', this.#name);
  }

  save(json: string): void {
    this.#commit(() => this.#putSaved(json));
  }

  /** Stops being a guest, with a copy of the game. */
  leaveWith(saved: string): void {
    this.#commit(() => {
      this.#putSaved(saved);
      this.#putRecord({ guestOf: null });
    });
  }

  /** The seats that have joined this one's match. */
  guests(): string[] {
    return this.#ledger.database.column("SELECT name FROM seats WHERE record ->> 'guestOf' = ?", this.#name);
  }

  /** Moves the saved game to the table `set_aside`, so that the pack starts from nothing and nothing is lost. */
  setSavedAside(at: number): void {
    const { database } = this.#ledger;
    this.#commit(() => {
      database.run('INSERT INTO set_aside SELECT seat, ?, json FROM saved WHERE seat = ?', at, this.#name);
      database.run('DELETE FROM saved WHERE seat = ?', this.#name);
      database.run("UPDATE seats SET record = json_remove(record, '$.overwritten') WHERE name = ?", this.#name);
    });
  }

  append(entry: Omit<Entry, 'number'>, saved?: string): number {
    const { database } = this.#ledger;
    return this.#commit(() => {
      const number = (database.value<number>('SELECT max(number) FROM actions WHERE seat = ?', this.#name) ?? 0) + 1;
      this.#put({ number, ...entry });
      if (saved !== undefined) this.#putSaved(saved, this.playsAt);
      if (this.playsAt && this.#ownRecord().guestOf !== this.playsAt) this.#putRecord({ guestOf: this.playsAt });
      if (number % PRUNE_EVERY === 0)
        database.run(
          'DELETE FROM actions WHERE seat = ? AND number <= ?',
          this.#name,
          number - LIMITS.ledgerRowsPerSeat,
        );
      return number;
    });
  }

  amend(number: number, change: EntryChange): void {
    this.#commit(() => {
      for (const entry of this.between(number, number)) this.#put(Object.assign(entry, change));
    });
  }

  withId(id: string): Entry[] {
    return this.#entries('INDEXED BY actions_by_id WHERE seat = ? AND id = ? ORDER BY number', id);
  }

  latest(): Entry | undefined {
    return this.newest(1)[0];
  }

  /** Oldest first. */
  newest(count: number): Entry[] {
    return this.#entries('WHERE seat = ? ORDER BY number DESC LIMIT ?', count).toReversed();
  }

  between(first: number, last: number): Entry[] {
    return this.#entries('WHERE seat = ? AND number BETWEEN ? AND ? ORDER BY number', first, last);
  }

  #commit<Result>(write: () => Result): Result {
    const result = this.#ledger.commit(write);
    this.#lastSync = this.#ledger.synced();
    return result;
  }

  #entries(clause: string, ...values: (string | number)[]): Entry[] {
    return this.#ledger.database.json<Entry>(`SELECT entry FROM actions ${clause}`, this.#name, ...values);
  }

  #put(entry: Entry): void {
    const { number, id = null, verdict, thinkMs, gameMs = null } = entry;
    const row = [this.#name, number, id, verdict?.outcome ?? null, thinkMs, gameMs, JSON.stringify(entry)];
    this.#ledger.database.run('REPLACE INTO actions VALUES (?, ?, ?, ?, ?, ?, ?)', ...row);
  }

  #putRecord(change: StoredRecord): void {
    const record = JSON.stringify({ ...this.#ownRecord(), ...change });
    this.#ledger.database.run('REPLACE INTO seats VALUES (?, ?)', this.#name, record);
  }

  #putSaved(json: string, seat = this.#name): void {
    // REPLACE would move the row, and so write its index too.
    this.#ledger.database.run('INSERT INTO saved VALUES (?1, ?2) ON CONFLICT DO UPDATE SET json = ?2', seat, json);
  }

  #ownRecord(name = this.#name): StoredRecord {
    return this.#ledger.database.json<StoredRecord>('SELECT record FROM seats WHERE name = ?', name)[0] ?? {};
  }
}
