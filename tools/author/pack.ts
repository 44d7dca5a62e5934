import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf, LOCK_FILE, lockOf, lockText } from '../../core/lock.ts';
import { counted } from '../../core/text.ts';
import { readFolder } from '../../host/packs/folder.ts';
import { approve } from '../../host/packs/pins.ts';
import { done, type Result } from '../commands/command.ts';
import { actionTypes, TYPES_FILE } from './action-types.ts';
import { checkContent, findingsResult } from './check.ts';

/** Writes the types and the lock of a sound pack. With a home, that version is trusted there. */
export async function packFolder(dir: string, home?: string): Promise<Result> {
  const folder = readFolder(dir);
  const checked = await checkContent(dir, folder);
  const { manifest, findings } = checked;
  if (!manifest || findings.length > 0) return findingsResult(dir, checked);
  const types = Buffer.from(await actionTypes(manifest));
  const files = new Map(folder.files).set(TYPES_FILE, types);
  const lock = lockOf(files);
  const hash = hashOf(lock);
  if (home) approve(home, manifest.id, hash);
  writeFileSync(join(dir, TYPES_FILE), types);
  writeFileSync(join(dir, LOCK_FILE), lockText(lock));
  return done(`Packed ${manifest.id} ${manifest.version}: ${counted(files.size, 'file')}, sha256 ${hash}`, {
    id: manifest.id,
    version: manifest.version,
    hash,
  });
}
