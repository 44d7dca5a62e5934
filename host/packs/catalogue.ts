import { join } from 'node:path';
import { differences, type Difference } from '../../core/packaging/lock.ts';
import { asGameError, fault, type GameError } from '../../core/protocol/errors.ts';
import { readFolder, verifyFolder, type LockedPack } from './folder.ts';
import { bundledFolders, packFoldersIn } from './pack-folders.ts';
import { readPin, writePin } from './pins.ts';
import { loadFromStore, putInStore, storeDir, type StoredPack } from './store.ts';

/** What one id stands for in a home. */
export interface Listing {
  id: string;
  origin: 'bundled' | 'home' | 'unlocked';
  /** The folder that the owner sees. */
  dir: string;
  /** The version that serves, if any does. */
  pack?: StoredPack;
  /** Why the folder is not what serves. */
  problem?: GameError;
  /** The folder is sound, but the owner has not consented to it. */
  waiting?: { hash: string; version: string; changes: Difference[] };
}

export interface PackFolders {
  bundled: Map<string, string[]>;
  home: Map<string, string[]>;
}

export function scanPackFolders(home: string, bundled = bundledFolders()): PackFolders {
  return { bundled, home: packFoldersIn(join(home, 'games')) };
}

export function idsIn(folders: PackFolders): string[] {
  return [...new Set([...folders.bundled.keys(), ...folders.home.keys()])].toSorted();
}

/** Applies "Lock and trust" to one id. With `dryRun` nothing is pinned or copied, and `pack.dir` may not exist. */
export function listPack(home: string, id: string, folders: PackFolders, dryRun = false): Listing | undefined {
  const [dir, twin] = folders.home.get(id) ?? [];
  const [bundledDir] = folders.bundled.get(id) ?? [];
  const keep = (pack: LockedPack): StoredPack =>
    dryRun ? { ...pack, dir: storeDir(home, pack.hash) } : putInStore(home, pack);
  const load = (folder: string) => {
    const pack = verifyFolder(readFolder(folder));
    if (pack.manifest.id !== id) throw fault('BAD_PACK', `Its id changed to ${pack.manifest.id} while it was read.`);
    return pack;
  };
  const shown = dir ?? bundledDir;
  if (shown === undefined) return undefined;
  const listing: Listing = { id, origin: dir ? 'home' : 'bundled', dir: shown };
  const attempt = <Value>(step: () => Value): Value | undefined => {
    try {
      return step();
    } catch (error) {
      const { code, message } = asGameError(error, 'BAD_PACK');
      listing.problem ??= Object.assign(fault('BAD_PACK', `The pack ${id} is refused. ${message}`), { code });
      return undefined;
    }
  };

  const pin = dir ? attempt(() => readPin(home, id)) : undefined;
  const offered = dir ? attempt(() => load(dir)) : undefined;
  const firstSight = pin?.hash === undefined && bundledDir === undefined;
  if (pin && offered && (firstSight || offered.hash === pin.hash || offered.hash === pin.approved)) {
    listing.pack = attempt(() => {
      const stored = keep(offered);
      if (offered.hash !== pin.hash && !dryRun)
        writePin(home, id, { format: 1, hash: offered.hash, previous: pin.hash });
      return stored;
    });
    if (twin) listing.problem ??= fault('BAD_PACK', `The folder ${twin} also has the id ${id}, and is ignored.`);
    return listing;
  }
  if (offered) {
    const cause = pin?.hash
      ? `has the lock ${short(offered.hash)}, but ${short(pin.hash)} is pinned`
      : 'has the id of a bundled pack';
    listing.problem ??= fault('UNTRUSTED', `The folder of ${id} ${cause}, so it waits for the owner's trust.`);
  }
  const pinned = pin?.hash;
  if (pinned) listing.pack = attempt(() => loadFromStore(home, pinned));
  // With a damaged pin, the bundled pack may not be the one whose games the home holds.
  else if (bundledDir && (pin || !dir)) listing.pack = attempt(() => keep(load(bundledDir)));
  if (offered) {
    const changes = differences(listing.pack?.lock ?? { format: 1, files: {} }, offered.files);
    listing.waiting = { hash: offered.hash, version: offered.manifest.version, changes };
  }
  return listing;
}

export function short(hash: string): string {
  return hash.slice(0, 12);
}
