import { closeSync, fdatasync, openSync, renameSync, rmSync, statSync } from 'node:fs';
import { promisify } from 'node:util';
import { Database } from './database.ts';
import { formatOf, LEDGER_FORMAT, migrate } from './ledger-format.ts';

export const LEDGER_FILE = 'ledger.db';

/** Where a ledger lies. A commit outlasts its process at once, and a loss of power once `sync` has ended. */
export interface Disk {
  database: Database;
  sync(): Promise<void>;
  /** Throws if a later host would not find what is written now. */
  check(): void;
  close(): void;
}

const syncFile = promisify(fdatasync);
const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size;

export function memoryDisk(): Disk {
  const database = new Database(':memory:');
  migrate(database);
  return { database, async sync() {}, check() {}, close: () => database.close() };
}

/** It gets its name only when it is whole, so a ledger with nothing in it has been damaged. */
function create(path: string): void {
  const draft = `${path}.new`;
  rmSync(draft, { force: true });
  const database = new Database(draft);
  try {
    database.exec('PRAGMA journal_mode = MEMORY');
    migrate(database);
  } finally {
    database.close();
  }
  renameSync(draft, path);
}

export function fileDisk(path: string): Disk {
  const log = `${path}-wal`;
  if (sizeOf(path) === undefined && !sizeOf(log)) create(path);
  // SQLite would take an empty file for a new database, and delete the log beside it.
  if (!sizeOf(path))
    throw new Error(`it is ${sizeOf(path) === 0 ? 'empty' : `missing beside ${log}`}, so it is damaged`);
  const database = new Database(path);
  try {
    const format = formatOf(database);
    if (format === 0) throw new Error(`it holds nothing, so it is damaged or was copied without ${LEDGER_FILE}-wal`);
    if (format > LEDGER_FORMAT)
      throw new Error(`it has format ${format}, from a newer gamehost; this one reads up to ${LEDGER_FORMAT}`);
    // SQLite syncs only around checkpoints. Commits are synced from outside, off this thread and many at a time.
    // fullfsync: on macOS a plain sync stops at the drive's cache.
    database.exec(`
      PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON;
      PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = ${16 * 2 ** 20}`);
    migrate(database);
  } catch (error) {
    database.close();
    throw error;
  }
  const { ino } = statSync(path, { bigint: true });
  let descriptor: number | undefined;
  return {
    database,
    sync: async () => syncFile((descriptor ??= openSync(log, 'r+'))),
    check() {
      if (statSync(path, { bigint: true, throwIfNoEntry: false })?.ino !== ino)
        throw new Error(`${path} has been deleted or replaced`);
    },
    /** SQLite moves the log into the file as it closes, so that the file alone is a whole copy. */
    close() {
      if (descriptor !== undefined) closeSync(descriptor);
      database.close();
    },
  };
}
