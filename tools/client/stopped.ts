import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** `gamehost stop` makes this empty file anew, so it is noticed even by a client that has no host at that moment. */
const STOP_FILE = 'host.stopped';

function lastStop(home: string): string | undefined {
  try {
    const { ino, ctimeMs } = statSync(join(home, STOP_FILE));
    return `${ino} ${ctimeMs}`;
  } catch {
    return undefined;
  }
}

export function announceStop(home: string): void {
  try {
    rmSync(join(home, STOP_FILE), { force: true, recursive: true });
    writeFileSync(join(home, STOP_FILE), '', { mode: 0o600 });
  } catch {
    // There is no home, or no host could start in it.
  }
}

/** Gives a test of whether the owner has, since now, stopped the host or taken its home away. A crash is neither. */
export function watchForStop(home: string): () => boolean {
  const before = lastStop(home);
  return () => !existsSync(home) || (lastStop(home) ?? before) !== before;
}
