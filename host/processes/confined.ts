import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from './environment.ts';

/** How dates and texts are formatted, and what Windows needs to start a program at all. */
const KEPT_VARIABLES = /^(TZ|LANG|LC_.*|SYSTEMROOT)$/i;

/** The outer layer of confinement: Node may read these folders, and may write, spawn and load add-ons nowhere. */
export function permissionFlags(readable: string[]): string[] {
  const knows = (flag: string) => process.allowedNodeEnvironmentFlags.has(flag);
  const folders = new Set(readable.flatMap((folder) => [folder, realpathSync(folder)]));
  return [
    knows('--permission') ? '--permission' : '--experimental-permission',
    ...[...folders].map((folder) => `--allow-fs-read=${join(folder, '*')}`),
    // It opens files behind the back of the permission model, and the ledger is SQLite.
    ...(knows('--no-experimental-sqlite') ? ['--no-experimental-sqlite'] : []),
    '--no-warnings',
    // In a hidden console with no title, Node aborts when `process.title` is read.
    ...(process.platform === 'win32' ? ['--title=gamehost'] : []),
  ];
}

export function confinedEnv(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => KEPT_VARIABLES.test(name)));
}
