import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readDocument } from '../../core/documents.ts';
import { isLitter, MANIFEST_FILE } from '../../core/lock.ts';
import { namesIn, readIfPresent } from '../files.ts';

const ID = /^[a-z][a-z0-9]{0,19}$/;

/** The pack folders in a folder, by the id that each claims. One named after its id comes first. */
export function shelved(shelf: string): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const name of namesIn(shelf)) {
    const dir = join(shelf, name);
    if (name.startsWith('.') || isLitter(name) || !statSync(dir, { throwIfNoEntry: false })?.isDirectory()) continue;
    const id = claimedId(dir) ?? name;
    found.set(id, id === name ? [dir, ...(found.get(id) ?? [])] : [...(found.get(id) ?? []), dir]);
  }
  return found;
}

function claimedId(dir: string): string | undefined {
  const path = join(dir, MANIFEST_FILE);
  try {
    const bytes = statSync(path).isFile() ? readIfPresent(path) : undefined;
    const id = bytes && readDocument<{ id?: unknown } | null>(MANIFEST_FILE, bytes).value?.id;
    return typeof id === 'string' && ID.test(id) ? id : undefined;
  } catch {
    // Loading the folder names the cause.
    return undefined;
  }
}
