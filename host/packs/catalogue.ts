import { join } from 'node:path';
import { differences, type Difference } from '../../core/packaging/lock.ts';
import type { ShownRights } from '../../core/packaging/rights.ts';
import { asGameError, fault, GameError } from '../../core/protocol/errors.ts';
import type { Loads } from '../../schemas/types/loads.js';
import { readFolder, verifyFolder, type LockedPack } from './folder.ts';
import { readLoads } from './loads.ts';
import { bundledFolders, packFoldersIn } from './pack-folders.ts';
import { asPinned, readPin, writePin } from './pins.ts';
import { needsConsent, shownRights } from './shown-rights.ts';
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
  waiting?: { hash: string; version: string; changes: Difference[]; rights: ShownRights };
  /** The version that the owner consented to did not load, so `pack` is an earlier one, if there is any. */
  unloadable?: { pack: StoredPack; why: GameError };
  /** Those of these two versions that are not the last to have loaded. */
  unproven?: string[];
  /** `pack` is unproven and not the only version, so it is tried before a call depends on it. */
  isOnTrial?: boolean;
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
export function listPack(
  home: string,
  id: string,
  folders: PackFolders,
  dryRun = false,
  knownLoads?: Loads,
): Listing | undefined {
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

  const loads: Loads = knownLoads ?? (dir ? readLoads(home, id) : { format: 1 });
  const failureOf = (hash?: string) => loads.failed?.find((failure) => failure.hash === hash);
  const bundled = () => (bundledDir ? attempt(() => keep(load(bundledDir))) : undefined);
  const pin = dir ? attempt(() => readPin(home, id)) : undefined;
  const serveLastThatLoads = (pinned: StoredPack | undefined, previous?: string) => {
    if (!pinned) return;
    const earlier = (previous ? [loads.loaded, previous] : []).filter(
      (hash): hash is string => hash !== undefined && hash !== pinned.hash && !failureOf(hash),
    );
    const failure = failureOf(pinned.hash);
    let own: StoredPack | undefined = pinned;
    if (failure) {
      const version = `${pinned.manifest.version} ${short(pinned.hash)}`;
      listing.unloadable = { pack: pinned, why: new GameError(failure.code, failure.cause) };
      listing.problem ??= new GameError(failure.code, `${id} ${version} did not load. ${failure.cause}`);
      own = undefined;
      for (const hash of earlier) own ??= attempt(() => asPinned(loadFromStore(home, hash), pin));
    }
    listing.pack = own ?? bundled();
    listing.unproven = [pinned, own].flatMap((pack) => (pack && pack.hash !== loads.loaded ? pack.hash : []));
    listing.isOnTrial = own && own.hash !== loads.loaded && (earlier.length > 0 || bundledDir !== undefined);
  };

  const offered = dir ? attempt(() => asPinned(load(dir), pin)) : undefined;
  const firstSight = pin?.hash === undefined && bundledDir === undefined;
  const isAgreed = offered && (offered.hash === pin?.hash || offered.hash === pin?.approved);
  if (pin && offered && (isAgreed || (firstSight && !needsConsent(offered)))) {
    const isNew = offered.hash !== pin.hash;
    const before = isNew && !failureOf(pin.hash) ? pin.hash : pin.previous;
    const previous = before === offered.hash ? undefined : before;
    const pinned = attempt(() => {
      const stored = keep(offered);
      if (isNew && !dryRun) writePin(home, id, { format: 2, hash: offered.hash, previous, keepNode: pin.keepNode });
      return stored;
    });
    serveLastThatLoads(pinned, previous);
    if (twin) listing.problem ??= fault('BAD_PACK', `The folder ${twin} also has the id ${id}, and is ignored.`);
    return listing;
  }
  if (offered) {
    const cause = pin?.hash
      ? `has the lock ${short(offered.hash)}, but ${short(pin.hash)} is pinned`
      : bundledDir
        ? 'has the id of a bundled pack'
        : 'asks for more than a confined pack gets';
    listing.problem ??= fault('UNTRUSTED', `The folder of ${id} ${cause}, so it waits for the owner's trust.`);
  }
  const pinned = pin?.hash;
  if (pinned)
    serveLastThatLoads(
      attempt(() => asPinned(loadFromStore(home, pinned), pin)),
      pin.previous,
    );
  // With a damaged pin, the bundled pack may not be the one whose games the home holds.
  else if (pin || !dir) listing.pack = bundled();
  if (offered) {
    const changes = differences(listing.pack?.lock ?? { format: 1, files: {} }, offered.files);
    const rights = shownRights(offered, listing.pack);
    listing.waiting = { hash: offered.hash, version: offered.manifest.version, changes, rights };
  }
  return listing;
}

export function short(hash: string): string {
  return hash.slice(0, 12);
}
