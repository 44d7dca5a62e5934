import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { decodeText } from '../../core/documents.ts';
import { isLitter, MANIFEST_FILE } from '../../core/lock.ts';
import { namesIn, stampOf } from '../files.ts';
import { BUNDLED_GAMES } from '../paths.ts';

const ID = /^[a-z][a-z0-9]{0,19}$/;

/** Bundled packs are named after their ids, so no manifest has to be read. */
export function bundledShelf(): Map<string, string[]> {
  return shelved(BUNDLED_GAMES, () => undefined);
}

/** The pack folders in a folder, by the id that each claims. One named after its id comes first. */
export function shelved(shelf: string, idOf = claimedId): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const name of namesIn(shelf)) {
    const dir = join(shelf, name);
    if (name.startsWith('.') || isLitter(name) || !statSync(dir, { throwIfNoEntry: false })?.isDirectory()) continue;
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
