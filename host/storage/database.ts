import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';

type Value = string | number | null;

/** One SQLite database, with each statement prepared once. */
export class Database {
  readonly #handle: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();
  /** Runs after each transaction has been committed. It must not throw. */
  afterWrite = () => {};

  constructor(path: string) {
    this.#handle = new DatabaseSync(path, { timeout: 2_000 });
  }

  exec(script: string): void {
    this.#handle.exec(script);
  }

  run(query: string, ...values: Value[]): void {
    this.#statement(query).run(...values);
  }

  all<Row>(query: string, ...values: Value[]): Row[] {
    return this.#statement(query).all(...values) as Row[];
  }

  /** The first column of each row. */
  column<Cell = Value>(query: string, ...values: Value[]): Cell[] {
    return this.all<Record<string, Cell>>(query, ...values).map((row) => Object.values(row)[0] as Cell);
  }

  value<Cell = Value>(query: string, ...values: Value[]): Cell | undefined {
    return this.column<Cell | null>(query, ...values)[0] ?? undefined;
  }

  /** The first column of each row, parsed. */
  json<Parsed>(query: string, ...values: Value[]): Parsed[] {
    return this.column<string>(query, ...values).map((text) => JSON.parse(text) as Parsed);
  }

  /** All of the writes or none. It may be nested. */
  atomically<Result>(write: () => Result): Result {
    const isOutermost = !this.#handle.isTransaction;
    this.run(isOutermost ? 'BEGIN IMMEDIATE' : 'SAVEPOINT part');
    try {
      const result = write();
      this.run(isOutermost ? 'COMMIT' : 'RELEASE part');
      if (isOutermost) this.afterWrite();
      return result;
    } catch (error) {
      if (this.#handle.isTransaction) this.exec(isOutermost ? 'ROLLBACK' : 'ROLLBACK TO part; RELEASE part');
      throw error;
    }
  }

  close(): void {
    this.#handle.close();
  }

  #statement(query: string): StatementSyncInstance {
    let statement = this.#statements.get(query);
    if (!statement) this.#statements.set(query, (statement = this.#handle.prepare(query)));
    return statement;
  }
}

/** A database whose writes are made durable together. */
export interface Committer {
  readonly database: Database;
  commit<Result>(write: () => Result): Result;
  synced(): Promise<void>;
}
