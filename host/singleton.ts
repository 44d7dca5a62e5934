import { join } from 'node:path';
import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';

const SQLITE_BUSY = 5;

// The lock would drop silently if its handle were collected.
let held: DatabaseSyncInstance | undefined;

/** True for exactly one process per home. The system frees the lock when that process ends, however it ends. */
export function becomeTheHost(home: string): boolean {
  held = new DatabaseSync(join(home, 'host.lock'));
  try {
    held.exec('BEGIN IMMEDIATE');
    return true;
  } catch (error) {
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return false;
    throw error;
  }
}
