import { closeSync, fdatasync, fdatasyncSync, openSync, rmSync } from 'node:fs';
import { promisify } from 'node:util';
import { Database } from './database.ts';
import { damagedLedger, logOf, NEEDS_LOG, refuseDamaged, sizeOf } from './ledger-damage.ts';
import { formatOf, LEDGER_FORMAT, migrate } from './ledger-format.ts';
import { identityOf } from './tenancy.ts';
import { renamePatiently } from './files.ts';

export const LEDGER_FILE = 'ledger.db';

/** Where a ledger lies. A commit outlasts its process at once, and a loss of power once `sync` has ended. */
export interface Disk {
  database: Database;
  sync(): Promise<void>;
  /** Throws if a later host would not find what is written now. */
  check(): void;
  close(): void;
}

/** A disk that syncs faster than this is waited for, since another thread would take as long to wake. */
const QUICK_SYNC_MS = 1;
/** The log is moved into the file once it is longer. Its size is looked at every few writes. */
const LOG_BYTES = 8 * 2 ** 20;
const WRITES_PER_LOOK = 16;

export function memoryDisk(): Disk {
  const database = new Database(':memory:');
  migrate(database);
  return { database, async sync() {}, check() {}, close: () => database.close() };
}

/** It gets its name only when it is whole, so a ledger with nothing in it has been damaged. */
function create(path: string): void {
  const draft = `${path}.new`;
  rmSync(draft, { force: true });
  // A connection of its own would keep the draft open for a while, and Windows renames no open file.
  const { database } = memoryDisk();
  database.run('VACUUM INTO ?', draft);
  database.close();
  renamePatiently(draft, path);
}

function open(path: string): Database {
  if (sizeOf(path) === undefined && !sizeOf(logOf(path))) create(path);
  refuseDamaged(path);
  const database = new Database(path);
  try {
    const format = formatOf(database);
    if (format === 0) throw damagedLedger(path, 'holds nothing');
    if (format > LEDGER_FORMAT)
      throw new Error(`it has format ${format}, from a newer gamehost; this one reads up to ${LEDGER_FORMAT}`);
    // SQLite syncs only around checkpoints. Commits are synced from outside, many at a time.
    // fullfsync: on macOS a plain sync stops at the drive's cache.
    database.exec(`
      PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON;
      PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = ${LOG_BYTES}`);
    migrate(database);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Moves the log into the file, and syncs that. False if a reader in another program has held some of it back. */
function checkpoint(database: Database): boolean {
  const [frames] = database.all<{ log: number; checkpointed: number }>('PRAGMA wal_checkpoint(PASSIVE)');
  return frames !== undefined && frames.log >= 0 && frames.checkpointed === frames.log;
}

/** Leaves the file saying that it needs its log, and the log saying otherwise. Whoever joins the two clears the sign. */
function checkpointInUse(database: Database): boolean {
  database.exec(`PRAGMA application_id = ${NEEDS_LOG}`);
  try {
    return checkpoint(database);
  } finally {
    database.exec('PRAGMA application_id = 0');
  }
}

/** For work that a full disk may refuse. The log then simply keeps what it has. */
function ifThereIsRoom(work: () => unknown): void {
  try {
    work();
  } catch {
    // The writes that matter report the disk's state themselves.
  }
}

function fileSyncer(): (descriptor: number) => Promise<void> {
  const syncOnOtherThread = promisify(fdatasync);
  let lastMs = Infinity;
  return async (descriptor) => {
    const start = performance.now();
    if (lastMs < QUICK_SYNC_MS) fdatasyncSync(descriptor);
    else await syncOnOtherThread(descriptor);
    lastMs = performance.now() - start;
  };
}

export function fileDisk(path: string, syncLog = fileSyncer()): Disk {
  const log = logOf(path);
  const database = open(path);
  let leastSize = 0;
  // A checkpoint would fill a cut file up with zeros, and so hide the damage.
  const isCut = () => (sizeOf(path) ?? Infinity) < leastSize;
  const trimLog = () => {
    if (isCut()) return;
    ifThereIsRoom(() => checkpointInUse(database));
    leastSize = sizeOf(path) ?? 0;
  };
  trimLog();
  let writes = 0;
  database.afterWrite = () => {
    if (++writes % WRITES_PER_LOOK === 0 && (sizeOf(log) ?? 0) > LOG_BYTES) trimLog();
  };
  const files = [path, log].map((file) => ({ file, identity: identityOf(file) }));
  // SQLite holds no lock on the log, so this descriptor can drop none.
  const descriptor = openSync(log, 'r+');
  let hasGap = false;
  return {
    database,
    async sync() {
      // A failed sync drops its pages for good, and recovery would stop at that gap and lose every later commit.
      if (hasGap && !checkpointInUse(database)) throw new Error(`another program is reading ${path}`);
      hasGap = false;
      await syncLog(descriptor).catch((error: unknown) => {
        hasGap = true;
        throw error;
      });
    },
    check() {
      const lost = files.find(({ file, identity }) => identityOf(file) !== identity);
      if (lost) throw new Error(`${lost.file} has been deleted or replaced. Run gamehost stop.`);
      if (isCut()) throw new Error(`${path} has been cut short. Run gamehost stop.`);
    },
    /**
     * Leaves the file whole and the log empty, since an old log would spoil a backup that is put in the file's place.
     * SQLite does not see to it: the binding keeps a connection open for as long as its statements exist.
     */
    close() {
      const emptyLog = () => database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
      ifThereIsRoom(() => {
        if (isCut()) return;
        emptyLog();
        if (!database.value('PRAGMA application_id')) return;
        database.exec('PRAGMA application_id = 0');
        emptyLog();
      });
      closeSync(descriptor);
      database.close();
    },
  };
}
