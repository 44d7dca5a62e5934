import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BUNDLED_GAMES, CLI_FILE } from '../../../host/paths.ts';

/** Locks the bundled packs again, or the ones named. A throwaway home keeps the developer's own pins as they are. */
const named = process.argv.slice(2);
const home = mkdtempSync(join(tmpdir(), 'gamehost-repack-'));
try {
  for (const id of named.length > 0 ? named : readdirSync(BUNDLED_GAMES)) {
    execFileSync(process.execPath, [CLI_FILE, 'pack', join(BUNDLED_GAMES, id)], {
      stdio: 'inherit',
      env: { ...process.env, GAMEHOST_HOME: home },
    });
  }
} catch {
  process.exitCode = 1;
} finally {
  rmSync(home, { recursive: true, force: true });
}
