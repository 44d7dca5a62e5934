import { join } from 'node:path';
import { takeLock } from './file-lock.ts';

/** True for exactly one process per home. */
export function becomeTheHost(home: string): boolean {
  return takeLock(join(home, 'host.lock')) !== undefined;
}
