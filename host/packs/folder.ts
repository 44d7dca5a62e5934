import { lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import {
  differences,
  differencesText,
  hashOf,
  isLitter,
  LOCK_FILE,
  type PackFiles,
} from '../../core/packaging/lock.ts';
import { readManifest } from '../../core/packaging/manifest.ts';
import { refuseUnfitHost } from '../../core/packaging/versions.ts';
import { asGameError, fault } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { checker } from '../../core/schema/checker.ts';
import { findingText, parseDocument, type Finding } from '../../core/schema/documents.ts';
import lockSchema from '../../schemas/lock.schema.json' with { type: 'json' };
import type { Lock } from '../../schemas/types/lock.js';
import type { Manifest } from '../../schemas/types/manifest.js';

/** A pack's folder as read once. Whatever happens to the folder later, these are the bytes that count. */
export interface Folder {
  files: PackFiles;
  lockBytes?: Buffer;
  /** Entries that cannot be part of a pack. */
  findings: Finding[];
}

export interface LockedPack {
  hash: string;
  lock: Lock;
  files: PackFiles;
  manifest: Manifest;
  /** Its owner consented to it before packs were confined. */
  keepsNode?: boolean;
}

const checkLock = checker(lockSchema);

export function readFolder(dir: string): Folder {
  const files = new Map<string, Buffer>();
  const findings: Finding[] = [];
  let [entries, bytes] = [0, 0];
  const walk = (root: string, folder: string, prefix: string, above: string[]) => {
    for (const name of readdirSync(folder).toSorted()) {
      if (isLitter(name)) continue;
      if (++entries > LIMITS.packFiles) throw fault('TOO_LARGE', `${dir} holds more than ${LIMITS.packFiles} files.`);
      const file = prefix + name.normalize('NFC');
      const path = targetOf(join(folder, name));
      const inside = path === undefined ? '..' : relative(root, path);
      if (path === undefined || inside.split(sep)[0] === '..' || isAbsolute(inside) || above.includes(path)) {
        findings.push({
          file,
          message: 'It is a link that leaves the pack or leads nowhere',
          fix: 'Put a copy in its place.',
        });
        continue;
      }
      const stats = statSync(path);
      if (stats.isDirectory()) walk(root, path, `${file}/`, [...above, path]);
      else if (!stats.isFile()) findings.push({ file, message: 'It is not an ordinary file', fix: 'Remove it.' });
      else if ((bytes += stats.size) > LIMITS.packBytes)
        throw fault('TOO_LARGE', `${dir} holds more than ${LIMITS.packBytes / 2 ** 20} MiB.`);
      else files.set(file, readFileSync(path));
    }
  };
  try {
    if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw fault('BAD_PACK', `There is no folder ${dir}.`);
    const root = realpathSync(dir);
    walk(root, root, '', [root]);
  } catch (error) {
    throw asGameError(error, 'BAD_PACK');
  }
  const lockBytes = files.get(LOCK_FILE);
  files.delete(LOCK_FILE);
  return { files, lockBytes, findings };
}

function targetOf(path: string): string | undefined {
  if (!lstatSync(path).isSymbolicLink()) return path;
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}

export function parseLock(bytes: Buffer): Lock {
  return parseDocument<Lock>(LOCK_FILE, bytes, checkLock, 'LOCK_MISMATCH');
}

/** Throws unless the bytes match their lock, and the manifest is sound and fits this host. Runs none of the pack. */
export function verifyFolder({ files, lockBytes, findings }: Folder): LockedPack {
  if (findings.length > 0) throw fault('LOCK_MISMATCH', findings.map(findingText).join(' '));
  if (!lockBytes)
    throw fault(
      'LOCK_MISMATCH',
      `It has no ${LOCK_FILE}, so it was never packed. Its author does that with gamehost pack.`,
    );
  const lock = parseLock(lockBytes);
  const found = differences(lock, files);
  if (found.length > 0) throw fault('LOCK_MISMATCH', `Its files differ from its lock: ${differencesText(found)}.`);
  return { hash: hashOf(lock), lock, files, manifest: soundManifest(files) };
}

export function soundManifest(files: PackFiles): Manifest {
  const { value: manifest, findings } = readManifest(files);
  // A pack for a later host may well have fields that this one does not know; the range is then the real cause.
  if (typeof manifest?.host === 'string' && !findings.some(({ message }) => message.startsWith('host '))) {
    refuseUnfitHost(manifest);
  }
  if (!manifest || findings.length > 0) throw fault('BAD_PACK', findings.slice(0, 5).map(findingText).join(' '));
  return manifest;
}
