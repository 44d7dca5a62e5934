import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { isLitter, MANIFEST_FILE } from '../../core/packaging/lock.ts';
import { decodeText } from '../../core/schema/documents.ts';
import { BUNDLED_GAMES } from '../paths.ts';
import { namesIn, stampOf } from '../storage/files.ts';

const ID = /^[a-z][a-z0-9]{0,19}$/;

/** Bundled packs are named after their ids, so no manifest has to be read. */
export function bundledFolders(): Map<string, string[]> {
  return packFoldersIn(BUNDLED_GAMES, () => undefined);
}

/** The pack folders in a folder, by the id that each claims. One named after its id comes first. */
export function packFoldersIn(parent: string, idOf = claimedId): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const name of namesIn(parent)) {
    const dir = join(parent, name);
    if (name.startsWith('.') || isLitter(name) || !existsSync(dir) || !statSync(dir).isDirectory()) continue;
    const id = idOf(dir) ?? name;
    found.set(id, id === name ? [dir, ...(found.get(id) ?? [])] : [...(found.get(id) ?? []), dir]);
  }
  return found;
}

/** Reading a manifest costs far more than asking whether it has changed. */
const claims = new Map<string, { stamp: string; id?: string }>();

function claimedId(dir: string): string | undefined {
  const path = join(dir, MANIFEST_FILE);
  try {
    const stats = statSync(path);
    const stamp = stampOf(stats);
    if (stats.isFile() && claims.get(path)?.stamp !== stamp) {
      const { id } = parse(decodeText(readFileSync(path))) as { id?: unknown };
      claims.set(path, { stamp, id: typeof id === 'string' && ID.test(id) ? id : undefined });
    }
    return claims.get(path)?.id;
  } catch {
    // Loading the folder names the cause.
    return undefined;
  }
}
