import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PACKAGE_ROOT } from '../../host/paths.ts';
import { readIfPresent, writeUserFile } from '../../host/storage/files.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import { actionTypes, TYPES_FILE } from './action-types.ts';

export const LINKED_SCHEMA = './node_modules/gamehost/plugin.schema.json';

/**
 * Lets an editor and a test find gamehost from a pack that asks for it there. No lock covers node_modules, so no path
 * of this machine gets into the pack.
 */
export function linkGamehost(dir: string, { $schema }: Manifest): void {
  const link = join(dir, 'node_modules', 'gamehost');
  if ($schema !== LINKED_SCHEMA || existsSync(link)) return;
  try {
    mkdirSync(dirname(link), { recursive: true });
    // A link to a gamehost that has moved.
    rmSync(link, { force: true });
    // On Windows a junction needs no special rights.
    symlinkSync(PACKAGE_ROOT, link, 'junction');
  } catch {
    // Some drives have no links. That costs completion, and nothing else.
  }
}

/** An unchanged file is left alone, so that a watcher is not woken. */
export async function writeEditorFiles(dir: string, manifest: Manifest): Promise<void> {
  linkGamehost(dir, manifest);
  const types = await actionTypes(manifest);
  if (readIfPresent(join(dir, TYPES_FILE))?.toString() !== types) writeUserFile(join(dir, TYPES_FILE), types);
}
