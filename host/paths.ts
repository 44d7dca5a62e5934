import { dirname, join } from 'node:path';

/** This file and every bundle sit one folder below the package's root. */
export const PACKAGE_ROOT = dirname(import.meta.dirname);
export const BUNDLED_GAMES = join(PACKAGE_ROOT, 'games');
export const CLI_FILE = join(PACKAGE_ROOT, 'dist', 'cli.cjs');

export function builtFile(name: string): string {
  return join(PACKAGE_ROOT, 'dist', name);
}
