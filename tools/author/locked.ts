import { hashOf, lockOf, type PackFiles } from '../../core/packaging/lock.ts';
import type { LockedPack } from '../../host/packs/folder.ts';
import type { Manifest } from '../../schemas/types/manifest.js';

export function locked(files: PackFiles, manifest: Manifest): LockedPack {
  const lock = lockOf(files);
  return { files, manifest, lock, hash: hashOf(lock) };
}
