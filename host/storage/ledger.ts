import { join } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import type { Entry, EntryChange, Intent, SeatRecord, SeatStore } from '../../core/play/ports.ts';
import { asGameError, fault } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { allSeatsOf, packIdOf } from '../../core/protocol/seat-name.ts';
import type { JsonObject } from '../../core/util/json.ts';

export const LEDGER_FILE = 'ledger.db';
export const LEDGER_FORMAT = 1;

const SCHEMA = `
  CREATE TABLE seats (name TEXT PRIMARY KEY, record TEXT NOT NULL DEFAULT '{}') WITHOUT ROWID;
  CREATE TABLE saved (seat TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE actions (
    seat TEXT NOT NULL, number INTEGER NOT NULL, id TEXT, outcome TEXT, think_ms REAL NOT NULL, game_ms REAL,
    entry TEXT NOT NULL, PRIMARY KEY (seat, number)
  ) WITHOUT ROWID;
  CREATE INDEX actions_by_id ON actions (seat, id) WHERE id IS NOT NULL;
  PRAGMA user_version = ${LEDGER_FORMAT};`;
const PRUNE_EVERY = 500;

/** What the host keeps for a seat beside what the rules do. */
export interface StoredRecord extends SeatRecord {
  /** The single-player address that the seat last used. */
  endpoint?: string;
  /** What the seat's flow scripts remember. */
  flowMemory?: JsonObject;
  /** What became of the last game that existed only in a linked program. */
  processGame?:
    | { is: 'playing' }
    | { is: 'lost'; why: string }
    | { is: 'ended'; code: number | null; signal: string | null; stdout: string; stderr: string }
    | null;
}

export interface Totals {
  outcome: string | null;
  count: number;
  thinkMs: number;
  gameMs: number;
}

/** Every seat's actions, record and saved state, in one SQLite file. Each write is one synced commit. */
export class Ledger {
  readonly #db: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();

  /** Without a home it lives in memory. */
  constructor(home: string | undefined) {
    const path = home === undefined ? ':memory:' : join(home, LEDGER_FILE);
    let db: DatabaseSyncInstance | undefined;
    try {
      this.#db = db = new DatabaseSync(path, { timeout: 2_000 });
      const { user_version: format } = db.prepare('PRAGMA user_version').get() as { user_version: number };
      if (format > LEDGER_FORMAT)
        throw new Error(`it has format ${format}, from a newer gamehost; this one reads up to ${LEDGER_FORMAT}`);
      // fullfsync: on macOS a plain sync stops at the drive's cache.
      db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON');
      if (format === 0) this.atomically(() => this.#db.exec(SCHEMA));
    } catch (error) {
      db?.close();
      throw fault('LEDGER_FAILED', `The ledger ${path} does not open: ${asGameError(error).message}`);
    }
  }

  seat(name: string): SeatLedger {
    return new SeatLedger(this, name);
  }

  /** The seats of a pack, or of all, that have anything stored. */
  seatNames(packId?: string): string[] {
    const names = (this.sql('SELECT name FROM seats').all() as { name: string }[]).map(({ name }) => name);
    return names.filter((name) => packId === undefined || packIdOf(name) === packId);
  }

  sql(text: string): StatementSyncInstance {
    const statement = this.#statements.get(text) ?? this.#db.prepare(text);
    this.#statements.set(text, statement);
    return statement;
  }

  atomically<Value>(write: () => Value): Value {
    this.sql('BEGIN IMMEDIATE').run();
    try {
      const value = write();
      this.sql('COMMIT').run();
      return value;
    } catch (error) {
      if (this.#db.isTransaction) this.#db.exec('ROLLBACK');
      throw error;
    }
  }

  close(): void {
    this.#db.close();
  }
}

export class SeatLedger implements SeatStore {
  readonly #ledger: Ledger;
  readonly #name: string;

  constructor(ledger: Ledger, name: string) {
    this.#ledger = ledger;
    this.#name = name;
  }

  record(): StoredRecord {
    const record = this.#ownRecord(this.#name);
    return { ...record, takeover: record.takeover ?? this.#ownRecord(allSeatsOf(this.#name)).takeover };
  }

  update(change: StoredRecord): void {
    const record = JSON.stringify({ ...this.#ownRecord(this.#name), ...change });
    try {
      this.#ledger.sql('REPLACE INTO seats VALUES (?, ?)').run(this.#name, record);
    } catch (error) {
      throw fault('LEDGER_FAILED', `The ledger cannot be written: ${asGameError(error).message}`);
    }
  }

  saved(): string | undefined {
    return (this.#ledger.sql('SELECT json FROM saved WHERE seat = ?').get(this.#name) as { json: string } | undefined)
      ?.json;
  }

  save(json: string): void {
    this.#ledger.sql('REPLACE INTO saved VALUES (?, ?)').run(this.#name, json);
  }

  append(entry: Intent & EntryChange, saved?: string): number {
    return this.#ledger.atomically(() => {
      const last = this.#ledger.sql('SELECT max(number) AS number FROM actions WHERE seat = ?').get(this.#name) as {
        number: number | null;
      };
      const number = (last.number ?? 0) + 1;
      this.put({ ...entry, number });
      if (saved !== undefined) this.save(saved);
      if (number % PRUNE_EVERY === 0) {
        this.#ledger
          .sql('DELETE FROM actions WHERE seat = ? AND number <= ?')
          .run(this.#name, number - LIMITS.ledgerRowsPerSeat);
      }
      return number;
    });
  }

  amend(number: number, change: EntryChange): void {
    const [entry] = this.between(number, number);
    if (entry) this.put({ ...entry, ...change });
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

  totals(): Totals[] {
    const query =
      'SELECT outcome, count(*) AS count, total(think_ms) AS thinkMs, total(game_ms) AS gameMs FROM actions WHERE seat = ? GROUP BY outcome';
    return this.#ledger.sql(query).all(this.#name) as Totals[];
  }

  #entries(clause: string, ...values: (string | number)[]): Entry[] {
    const rows = this.#ledger.sql(`SELECT entry FROM actions ${clause}`).all(this.#name, ...values) as {
      entry: string;
    }[];
    return rows.map(({ entry }) => JSON.parse(entry) as Entry);
  }

  /** Writes an entry under its own number. */
  put(entry: Entry): void {
    const { number, id = null, verdict, thinkMs, gameMs = null } = entry;
    const json = JSON.stringify(entry);
    this.#ledger
      .sql('REPLACE INTO actions VALUES (?, ?, ?, ?, ?, ?, ?)')
      .run(this.#name, number, id, verdict?.outcome ?? null, thinkMs, gameMs, json);
  }

  #ownRecord(name: string): StoredRecord {
    const row = this.#ledger.sql('SELECT record FROM seats WHERE name = ?').get(name) as { record: string } | undefined;
    return row ? (JSON.parse(row.record) as StoredRecord) : {};
  }
}
