import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { hashOf, LOCK_FILE } from '../../core/packaging/lock.ts';
import { fault, GameError, messageOf } from '../../core/protocol/errors.ts';
import { noSuch } from '../../core/util/suggest.ts';
import { Mutex } from '../../core/util/time.ts';
import type { Loads } from '../../schemas/types/loads.js';
import { trialLoad } from '../runner/trial-load.ts';
import type { ConfigFile } from '../storage/config.ts';
import { readIfPresent } from '../storage/files.ts';
import type { Log } from '../storage/log.ts';
import { idsIn, listPack, scanPackFolders, short, type Listing, type PackFolders } from './catalogue.ts';
import { parseLock } from './folder.ts';
import { readLoads, withResult, writeLoads } from './loads.ts';
import { pinnedIds, readPin } from './pins.ts';
import { sweepStore, type StoredPack } from './store.ts';

/** The packs of a running host. Each is loaded when it is first asked for, so start-up does not grow with their number. */
export class Registry extends EventEmitter<{
  changed: [id: string, pack: StoredPack | undefined, newerFailed?: GameError];
}> {
  readonly #home: string;
  readonly #log: Log;
  readonly #listings = new Map<string, Listing>();
  /** Unlocked packs that `dev` or `test` has lent to the host. They hide a pack of the same id. */
  readonly #lent = new Map<string, Listing>();
  readonly #config: ConfigFile;
  /** What is known of loads and could not be stored, as on a full disk. */
  readonly #unstored = new Map<string, Loads>();
  readonly #trials = new Map<string, Promise<void>>();
  readonly #turns = new Mutex();
  #folders: PackFolders;
  /** Any call may look at the folders again, so they cannot tell what is new since the start. */
  readonly #idsAtStart: Set<string>;

  constructor(home: string, log: Log, config: ConfigFile) {
    super();
    this.setMaxListeners(0);
    this.#home = home;
    this.#log = log;
    this.#config = config;
    this.#folders = scanPackFolders(home);
    this.#idsAtStart = new Set(this.#folders.home.keys());
  }

  get lent(): ReadonlyMap<string, Listing> {
    return this.#lent;
  }

  ids(): string[] {
    return [...new Set([...idsIn(this.#folders), ...this.#lent.keys()])];
  }

  /** Looks for what has changed in the home while nothing was watching it. */
  catchUp(): void {
    this.#rescan();
    this.refresh([...this.#folders.home.keys()].filter((id) => this.#listings.has(id) || !this.#idsAtStart.has(id)));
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
    // With no earlier version there is nothing to lose by trying again.
    const pack = listing?.pack ?? listing?.unloadable?.pack;
    if (pack) return pack;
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
      const listing = listPack(this.#home, id, this.#folders, false, this.#unstored.get(id));
      if (listing) this.#listings.set(id, listing);
      else this.#listings.delete(id);
      if (listing?.problem && listing.problem.message !== before?.problem?.message)
        this.#log.warn({ pack: id }, listing.problem.message);
      if (listing && before?.pack && listing.pack?.hash === before.pack.hash) listing.pack = before.pack;
      const isSame = listing?.pack === before?.pack && listing?.unloadable?.pack.hash === before?.unloadable?.pack.hash;
      if (isSame || this.#lent.has(id)) continue;
      this.#log.info({ pack: id, hash: listing?.pack?.hash }, listing?.pack ? 'pack loaded' : 'pack gone');
      this.emit('changed', id, listing?.pack, listing?.unloadable?.why);
    }
  }

  /** A runner has loaded this version, or has failed to. One that has loaded before is not given up. */
  noteLoad(pack: StoredPack, failure?: GameError): void {
    const { id } = pack.manifest;
    const listing = this.#listings.get(id);
    if (!listing?.unproven?.includes(pack.hash)) return;
    this.#store(id, withResult(this.#loadsOf(id), pack.hash, failure));
    if (failure ?? listing.unloadable) return this.refresh([id]);
    Object.assign(listing, { unproven: [], isOnTrial: false });
  }

  /** Reads the folder again, and gives a version that did not load another chance. */
  retry(id: string): void {
    this.refresh([id]);
    const hash = this.#listings.get(id)?.unloadable?.pack.hash;
    if (!hash) return;
    const loads = this.#loadsOf(id);
    this.#store(id, { ...loads, failed: loads.failed?.filter((failure) => failure.hash !== hash) });
    this.refresh([id]);
  }

  /** Loads the version that serves unless it has loaded before, and likewise each that takes its place. */
  async prove(id: string): Promise<void> {
    const { pack, unproven } = this.listing(id) ?? {};
    if (!pack || !unproven?.includes(pack.hash)) return;
    await this.#try(pack).catch(() => {});
    if (this.listing(id)?.pack !== pack) await this.prove(id);
  }

  /** Undefined if it is known already which version serves. */
  settling(id: string): Promise<void> | undefined {
    return this.listing(id)?.isOnTrial ? this.prove(id) : undefined;
  }

  /** Throws if this version is on trial and does not load. */
  async vet(pack: StoredPack): Promise<void> {
    const listing = this.#listings.get(pack.manifest.id);
    if (listing?.unloadable?.pack.hash === pack.hash) throw listing.unloadable.why;
    if (listing?.isOnTrial && listing.pack?.hash === pack.hash) await this.#try(pack);
  }

  /** Why the version that the owner consented to does not serve, and which does. */
  loadProblem(id: string): GameError | undefined {
    const { pack, unloadable } = this.#listings.get(id) ?? {};
    if (!unloadable) return undefined;
    const fate = pack ? `${pack.manifest.version} ${short(pack.hash)} serves on` : 'the pack is refused';
    const { code, message } = unloadable.why;
    return new GameError(code, `${id} ${unloadable.pack.manifest.version} did not load, so ${fate}. ${message}`);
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
      ...pinnedIds(this.#home).map((id) => this.#loadsOf(id).loaded),
      ...bundled.map((bytes) => bytes && hashOf(parseLock(bytes))),
      ...[...this.#listings.values(), ...this.#lent.values()].map(({ pack }) => pack?.hash),
    ];
    sweepStore(this.#home, new Set(kept));
  }

  #loadsOf(id: string): Loads {
    return this.#unstored.get(id) ?? readLoads(this.#home, id);
  }

  #store(id: string, loads: Loads): void {
    try {
      writeLoads(this.#home, id, loads);
      this.#unstored.delete(id);
    } catch (error) {
      this.#unstored.set(id, loads);
      this.#log.warn({ pack: id }, messageOf(error));
    }
  }

  #try(pack: StoredPack): Promise<void> {
    const options = { pack, limits: this.#config.last, log: this.#log, loaded: this.noteLoad.bind(this) };
    const trial =
      this.#trials.get(pack.hash) ??
      this.#turns.run(() => trialLoad(options)).finally(() => this.#trials.delete(pack.hash));
    this.#trials.set(pack.hash, trial);
    return trial;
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
