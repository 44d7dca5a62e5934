import { fileURLToPath } from 'node:url';
import { findingText } from '../../core/schema/documents.ts';
import { checkContent } from '../author/check.ts';
import type { Draft } from '../author/lend.ts';

/** A folder as `pack` would lock it, or what `check` finds in it. A stale or missing lock is no fault here. */
export async function readDraft(folder: string | URL): Promise<Draft | string> {
  const dir = folder instanceof URL ? fileURLToPath(folder) : folder;
  const { manifest, files, findings } = await checkContent(dir);
  return manifest && findings.length === 0 ? { dir, manifest, files } : findings.map(findingText).join('\n');
}
