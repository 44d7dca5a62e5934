import { existsSync, rmSync, statSync, truncateSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';

const SQLITE_BUSY = 5;
const PROBE_WAIT_MS = 20;

// A lock would drop silently if its handle were collected.
const held = new Set<object>();

/** Gives the lock's release, or nothing if it is taken. The system frees it when its process ends, however it ends. */
export function takeLock(path: string, waitMs = 0): (() => void) | undefined {
  // A lock is an empty file. One that was written to is emptied in place, since somebody may still hold it.
  const found = statSync(path, { throwIfNoEntry: false });
  if (found?.isDirectory()) rmSync(path, { recursive: true });
  else if (found?.size) truncateSync(path);
  const handle = new DatabaseSync(path, { timeout: waitMs });
  try {
    // A journal on disk would need space, which a full disk does not have.
    handle.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
  } catch (error) {
    handle.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
  held.add(handle);
  return () => held.delete(handle) && handle.close();
}

/** A pid may have passed to another program since; a lock cannot. */
export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const release = takeLock(path, PROBE_WAIT_MS);
  release?.();
  return !release;
}
