import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { hashOf, LOCK_FILE } from '../../core/packaging/lock.ts';
import { fault } from '../../core/protocol/errors.ts';
import { noSuch } from '../../core/util/suggest.ts';
import { readIfPresent } from '../storage/files.ts';
import type { Log } from '../storage/log.ts';
import { idsIn, listPack, scanPackFolders, type Listing, type PackFolders } from './catalogue.ts';
import { parseLock } from './folder.ts';
import { pinnedIds, readPin } from './pins.ts';
import { sweepStore, type StoredPack } from './store.ts';

/** The packs of a running host. Each is loaded when it is first asked for, so start-up does not grow with their number. */
export class Registry extends EventEmitter<{ changed: [id: string, pack: StoredPack | undefined] }> {
  readonly #home: string;
  readonly #log: Log;
  readonly #listings = new Map<string, Listing>();
  /** Unlocked packs that `dev` or `test` has lent to the host. They hide a pack of the same id. */
  readonly #lent = new Map<string, Listing>();
  #folders: PackFolders;

  constructor(home: string, log: Log) {
    super();
    this.setMaxListeners(0);
    this.#home = home;
    this.#log = log;
    this.#folders = scanPackFolders(home);
  }

  ids(): string[] {
    return [...new Set([...idsIn(this.#folders), ...this.#lent.keys()])];
  }

  /** Looks for what has changed in the home while nothing was watching it. */
  catchUp(): void {
    const known = new Set(this.#folders.home.keys());
    this.#rescan();
    this.refresh([...this.#folders.home.keys()].filter((id) => this.#listings.has(id) || !known.has(id)));
  }

  /** A pack that is missing or refused is looked at again, so that a call need not wait for the watcher. */
  listing(id: string): Listing | undefined {
    const known = this.#lent.get(id) ?? this.#listings.get(id);
    if (known?.pack) return known;
    this.refresh([id]);
    return this.#listings.get(id);
  }

  all(): Listing[] {
    const unsettled = [...this.#listings.values()].filter(({ problem }) => problem).map(({ id }) => id);
    this.#rescan();
    this.refresh([...unsettled, ...this.ids().filter((id) => !this.#listings.has(id))]);
    return this.ids().flatMap((id) => this.#lent.get(id) ?? this.#listings.get(id) ?? []);
  }

  pack(id: string): StoredPack {
    const listing = this.listing(id);
    if (listing?.pack) return listing.pack;
    throw listing?.problem ?? fault('UNKNOWN_GAME', noSuch('game', id, this.ids()));
  }

  lend(id: string, listing: Listing | undefined): void {
    if (listing) this.#lent.set(id, listing);
    else this.#lent.delete(id);
    this.emit('changed', id, this.listing(id)?.pack);
  }

  /** Reads the folders of these ids again. */
  refresh(ids: Iterable<string>): void {
    this.#rescan();
    for (const id of new Set(ids)) {
      const before = this.#listings.get(id);
      const listing = listPack(this.#home, id, this.#folders);
      if (listing) this.#listings.set(id, listing);
      else this.#listings.delete(id);
      if (listing?.problem && listing.problem.message !== before?.problem?.message)
        this.#log.warn({ pack: id }, listing.problem.message);
      if (listing && before?.pack && listing.pack?.hash === before.pack.hash) listing.pack = before.pack;
      if (listing?.pack === before?.pack || this.#lent.has(id)) continue;
      this.#log.info({ pack: id, hash: listing?.pack?.hash }, listing?.pack ? 'pack loaded' : 'pack gone');
      this.emit('changed', id, listing?.pack);
    }
  }

  /** These entries of the home's games folder, or these pins, have changed. */
  touched(names: Set<string>): void {
    const touchedIds = ({ home }: PackFolders) =>
      [...home]
        .filter(
          ([id, dirs]) => names.has(id) || [...names].some((name) => dirs.includes(join(this.#home, 'games', name))),
        )
        .map(([id]) => id);
    const before = touchedIds(this.#folders);
    this.#rescan();
    this.refresh([...before, ...touchedIds(this.#folders)]);
  }

  /** Removes the copies that no pin, bundled pack or open seat needs. */
  sweep(inUse: string[]): void {
    const pins = pinnedIds(this.#home).map((id) => readPin(this.#home, id));
    const bundled = [...this.#folders.bundled.values()].flat().map((dir) => readIfPresent(join(dir, LOCK_FILE)));
    const kept = [
      ...inUse,
      ...pins.flatMap(({ hash, previous, approved }) => [hash, previous, approved]),
      ...bundled.map((bytes) => bytes && hashOf(parseLock(bytes))),
      ...[...this.#listings.values(), ...this.#lent.values()].map(({ pack }) => pack?.hash),
    ];
    sweepStore(this.#home, new Set(kept));
  }

  #rescan(): void {
    this.#folders = scanPackFolders(this.#home, this.#folders.bundled);
    for (const [id, { origin }] of this.#listings) {
      if (origin !== 'home' || this.#folders.home.has(id)) continue;
      this.#listings.delete(id);
      queueMicrotask(() => this.emit('changed', id, this.listing(id)?.pack));
    }
  }
}
