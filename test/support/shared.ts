import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A recording or schema from outside the project. It is looked for beside the checkout, or in GAMEHOST_SHARED. */
export function sharedFile(...parts) {
  const path = join(
    process.env.GAMEHOST_SHARED ?? fileURLToPath(new URL('../../../shared', import.meta.url)),
    ...parts,
  );
  if (!existsSync(path))
    throw new Error(`This test needs ${path}. Put the recordings there, or name their folder in GAMEHOST_SHARED.`);
  return path;
}

/** A loopback port that was free a moment ago, for a program that must be told one. */
export function freePort() {
  return new Promise((resolve) => {
    const server = createServer().listen(0, '127.0.0.1', () => {
      const { port } = server.address();
      server.close(() => resolve(port));
    });
  });
}
