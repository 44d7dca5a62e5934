import { DatabaseSync } from '@photostructure/sqlite';

const SQLITE_BUSY = 5;

// A lock would drop silently if its handle were collected.
const held = new Set<object>();

/** Gives the lock's release, or nothing if it is taken. The system frees it when its process ends, however it ends. */
export function takeLock(path: string, waitMs = 0): (() => void) | undefined {
  const handle = new DatabaseSync(path, { timeout: waitMs });
  try {
    handle.exec('BEGIN IMMEDIATE');
  } catch (error) {
    handle.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
  held.add(handle);
  return () => held.delete(handle) && handle.close();
}
