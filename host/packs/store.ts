import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { differences, LOCK_FILE, lockText } from '../../core/packaging/lock.ts';
import { asGameError, fault, messageOf } from '../../core/protocol/errors.ts';
import { namesIn, renamePatiently } from '../storage/files.ts';
import { readFolder, verifyFolder, type LockedPack } from './folder.ts';

/** A verified pack, with its copy in the store. */
export interface StoredPack extends LockedPack {
  dir: string;
}

export function storeDir(home: string, hash: string): string {
  return join(home, 'store', hash);
}

/** Writes a pack's verified bytes and its lock into a folder. */
export function writePack(dir: string, { files, lock }: LockedPack): void {
  for (const [file, bytes] of files) {
    mkdirSync(dirname(join(dir, file)), { recursive: true });
    writeFileSync(join(dir, file), bytes);
  }
  writeFileSync(join(dir, LOCK_FILE), lockText(lock));
}

/** Copies the bytes that were hashed. A copy that is already there is checked, and replaced if it has been touched. */
export function putInStore(home: string, pack: LockedPack): StoredPack {
  const dir = storeDir(home, pack.hash);
  if (!isIntact(dir, pack)) {
    mkdirSync(dirname(dir), { recursive: true, mode: 0o700 });
    const draft = mkdtempSync(`${dir}.`);
    writePack(draft, pack);
    rmSync(dir, { recursive: true, force: true });
    renamePatiently(draft, dir);
  }
  return { ...pack, dir };
}

function isIntact(dir: string, { lock }: LockedPack): boolean {
  if (!existsSync(dir)) return false;
  const { files, lockBytes, findings } = readFolder(dir);
  return findings.length === 0 && lockBytes?.toString() === lockText(lock) && differences(lock, files).length === 0;
}

export function loadFromStore(home: string, hash: string): StoredPack {
  const dir = storeDir(home, hash);
  const remedy = 'To have that version back, install it again with gamehost add.';
  const refusal = (why: string) => fault('LOCK_MISMATCH', `The stored copy ${dir} cannot be used. ${why}`, { remedy });
  let pack: LockedPack;
  try {
    pack = verifyFolder(readFolder(dir));
  } catch (error) {
    throw Object.assign(refusal(messageOf(error)), { code: asGameError(error).code });
  }
  if (pack.hash !== hash) throw refusal(`It has the hash ${pack.hash}.`);
  return { ...pack, dir };
}

export function sweepStore(home: string, kept: Set<string | undefined>): void {
  for (const name of namesIn(join(home, 'store'))) {
    if (!kept.has(name)) rmSync(storeDir(home, name), { recursive: true, force: true });
  }
}
