import { EventEmitter } from 'node:events';
import { traitsOf } from '../../core/packaging/link-traits.ts';
import { Table } from '../../core/play/match/table.ts';
import type { Permits } from '../../core/play/permissions.ts';
import { Seat } from '../../core/play/seat.ts';
import { fault, type GameError } from '../../core/protocol/errors.ts';
import { packIdOf, seatName } from '../../core/protocol/seat-name.ts';
import type { JsonObject } from '../../core/util/json.ts';
import { counted } from '../../core/util/text.ts';
import { LATE, within } from '../../core/util/time.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import { PackInstance } from '../matches/pack-instance.ts';
import { countFlows } from '../packs/flow-files.ts';
import type { Registry } from '../packs/registry.ts';
import type { StoredPack } from '../packs/store.ts';
import { systemClock } from '../processes/clock.ts';
import type { RunnerPlace } from '../runner/place.ts';
import { Secrets } from '../secrets/secrets.ts';
import type { ConfigFile } from '../storage/config.ts';
import type { Ledger } from '../storage/ledger.ts';
import type { Log } from '../storage/log.ts';
import type { Redactor } from '../storage/redactor.ts';
import { damageNotices } from '../storage/saved-damage.ts';
import type { Client } from './client.ts';
import { Endpoints } from './endpoints.ts';
import { Idleness } from './idleness.ts';
import { Listeners } from './listeners.ts';
import { isUnused, type OpenSeat } from './open-seat.ts';
import { ReplayStore } from './replay-store.ts';
import { SeatGame } from './seat-game.ts';
import { SeatSettings, seatSettingsThatDiffer, settingsConflict, type ClientSettings } from './settings.ts';

export type { OpenSeat };

interface Services {
  home: string;
  confirmHome: () => void;
  config: ConfigFile;
  ledger: Ledger;
  registry: Registry;
  /** The log's, which knows the secrets of every pack. */
  redactor: Redactor;
  log: Log;
  place?: RunnerPlace;
}

/** The open seats of a host. A seat opens on first use, and starts no process until the pack is needed. */
export class Seats extends EventEmitter<{ opened: [OpenSeat]; closed: [OpenSeat] }> {
  readonly #services: Services;
  readonly #open = new Map<string, OpenSeat>();
  readonly #listeners = new Listeners();
  readonly #idleness: Idleness;
  readonly #settings: SeatSettings;
  readonly endpoints: Endpoints;
  readonly secrets: Secrets;

  constructor(services: Services) {
    super();
    this.setMaxListeners(0);
    this.#services = services;
    this.secrets = new Secrets(services.redactor);
    this.#settings = new SeatSettings(services);
    this.#idleness = new Idleness({
      config: services.config,
      keepsListener: (open) => this.#listeners.has(packIdOf(open.name)) && this.all(packIdOf(open.name))[0] === open,
      close: (open) => this.#discard(open),
    });
    this.endpoints = new Endpoints(services.ledger);
  }

  /** With the parked ones, which a takeover, a reload and a stop must reach too. */
  all(packId?: string): OpenSeat[] {
    return [...this.#open.values()].filter(({ name }) => packId === undefined || packIdOf(name) === packId);
  }

  /** The seats that count as open. */
  listed(packId: string): OpenSeat[] {
    return this.all(packId).filter((open) => !this.#idleness.isParked(open));
  }

  find(name: string): OpenSeat | undefined {
    return this.#open.get(name);
  }

  /** The other seats in a seat's match. They open and close together. */
  othersOf({ game }: OpenSeat): OpenSeat[] {
    return game.others.flatMap(({ name }) => this.#open.get(name) ?? []);
  }

  /** The version that serves. An open seat plays on when its pack's folder is taken away. */
  packOf(name: string): StoredPack {
    return this.#open.get(name)?.instance.pack ?? this.#services.registry.pack(packIdOf(name));
  }

  /** What a client's own settings, config.json and the defaults come to for a seat. */
  settingsOf(name: string, client: Client): ClientSettings {
    return this.#settings.forClient(name, this.packOf(name).manifest, client, this.#open.get(name)?.instance.settings);
  }

  /** The seat for a client's call, with what the owner permits that client. */
  use(name: string, client: Client): OpenSeat & { permits: Permits } {
    const { explicit, settings, permits } = this.settingsOf(name, client);
    let open = this.#open.get(name);
    const differing = open ? seatSettingsThatDiffer(open.instance.settings, settings) : [];
    const conflict = differing.find((key) => key in explicit);
    // Until the game has been reached there is nothing to lose, so corrected settings simply apply.
    if (open && (conflict ?? differing.some((key) => !(key in (open?.explicit ?? {})))) && isUnused(open)) {
      this.#discard(open);
      open = undefined;
    }
    if (open && conflict)
      throw settingsConflict(name, open.instance.manifest, conflict, open.instance.settings, settings);
    open ??= this.#create(name, this.#services.registry.pack(packIdOf(name)), explicit, client.env);
    if (client.env && isUnused(open)) open.instance.inherit(client.env);
    open.instance.denials.note(explicit.deny as string[] | undefined, () => {
      this.#services.config.read();
      return this.settingsOf(name, client).settings.deny as string[];
    });
    for (const each of [...this.othersOf(open), open]) this.#call(each);
    if (typeof settings.record === 'string') open.instance.record(settings.record);
    return { ...open, permits };
  }

  /** A seat of the pack that nobody is playing, if its game has room for more than one. */
  freeSeat({ id, links = {} }: Manifest): string | undefined {
    const [main] = Object.values(links);
    if (main && !main.shared && !traitsOf(main).ownsProgram) return undefined;
    return this.#firstSeat(id, (open) => !open?.seat.lease.holder && !open?.game.others.length);
  }

  async swap(pack: StoredPack, newerFailed?: GameError): Promise<void> {
    const swaps = this.all(pack.manifest.id).map(({ name, instance, explicit }) =>
      instance.swap(pack, (manifest) => this.#settings.forSeat(name, manifest, explicit), newerFailed),
    );
    await Promise.all(swaps);
  }

  /**
   * Waits up to `ms` for the action in flight, which is `unknown` afterwards if it has no outcome by then.
   * True if a game in progress was lost.
   */
  async close(open: OpenSeat, ms: number, why = fault('STOPPED', 'The seat is being closed.')): Promise<boolean> {
    const drained = Promise.all([open, ...this.othersOf(open)].map(({ seat }) => seat.drain(why)));
    if ((await within(systemClock, ms, drained)) === LATE)
      this.#services.log.warn({ seat: open.name }, 'closed in mid-action');
    const { isInProgress } = open.instance.processGame;
    this.#discard(open, why.code === 'HOST_RESTARTED' ? 'the host was stopped or replaced' : undefined);
    return isInProgress;
  }

  #call(open: OpenSeat): OpenSeat {
    this.#idleness.makeRoom(open);
    this.#idleness.called(open);
    return open;
  }

  #discard(open: OpenSeat, reason?: string): void {
    if (this.#open.get(open.name)?.seat !== open.seat) return;
    this.#open.delete(open.name);
    const others = this.othersOf(open);
    open.game.standUp();
    for (const other of others) this.#discard(other, reason);
    open.instance.close(reason);
    this.endpoints.release(open.name);
    this.#idleness.forget(open);
    if (this.all(packIdOf(open.name)).length === 0) this.#listeners.close(packIdOf(open.name));
    this.emit('closed', open);
  }

  #firstSeat(packId: string, suits: (open: OpenSeat | undefined) => boolean): string {
    for (let number = 1; ; number++) {
      const name = seatName(packId, number);
      if (suits(this.#open.get(name))) return name;
    }
  }

  #create(name: string, pack: StoredPack, explicit: JsonObject, env: Client['env']): OpenSeat {
    this.#idleness.makeRoom();
    const { ledger, config } = this.#services;
    const settings = this.#settings.forSeat(name, pack.manifest, explicit);
    const store = settings.replay === undefined ? ledger.seat(name) : new ReplayStore(ledger, name);
    const instance: PackInstance = new PackInstance({
      ...this.#services,
      seat: name,
      store,
      pack,
      env,
      loaded: (version, failure) => this.#services.registry.noteLoad(version, failure),
      vet: (version) => this.#services.registry.vet(version),
      settings,
      redactor: this.secrets.open(name, explicit),
      limits: config.last,
      claim: (address) => this.endpoints.claim(name, address),
      listen: (link, address) => this.#listen(open, link, address),
    });
    const leaseMs = () => Number(instance.settings.lease_seconds) * 1000;
    const table = new Table(ledger.matches, systemClock, () => instance.pack.hash);
    const game = new SeatGame({
      name,
      instance,
      table,
      store,
      seat: () => seat,
      waiting: () => this.#waitingFor(open),
    });
    const seat: Seat = new Seat({
      name,
      game,
      store,
      matches: ledger.matches,
      table,
      clock: systemClock,
      leaseMs,
      hints: () => [...damageNotices(name, store), ...hintsFor(this.#services, instance)],
    });
    const open: OpenSeat = { name, seat, instance, game, store, explicit };
    this.#open.set(name, open);
    this.emit('opened', open);
    this.#idleness.called(open);
    // The seats of a match open together, so that none misses what it is told.
    const { guestOf } = store.record();
    if (guestOf) game.sitWith(this.#beside(open, guestOf).game);
    for (const guest of store.guests()) this.#beside(open, guest);
    return open;
  }

  /** Another seat of the same pack, opened as this one was if it is not open. */
  #beside({ instance, explicit }: OpenSeat, name: string): OpenSeat {
    return this.#open.get(name) ?? this.#create(name, instance.pack, explicit, instance.env);
  }

  #waitingFor(joiner: OpenSeat): SeatGame | undefined {
    const name = this.#services.ledger.matches
      .waitingSeats()
      .find((other) => other !== joiner.name && packIdOf(other) === packIdOf(joiner.name));
    const waiting = name === undefined ? undefined : this.#call(this.#beside(joiner, name));
    // A replay and a real game share no table.
    return waiting?.instance.links.isReplay === joiner.instance.links.isReplay ? waiting.game : undefined;
  }

  /** Each game that dials in takes the first seat without one. */
  #listen({ instance, explicit, name: opener }: OpenSeat, link: string, address: string): Promise<string | undefined> {
    const { config, log } = this.#services;
    const packId = instance.manifest.id;
    const spec = instance.links.spec(link);
    return this.#listeners.open(address, {
      packId,
      spec,
      origins: () => {
        config.read();
        const settings = this.all(packId).map((open) =>
          this.#settings.forSeat(packId, instance.manifest, open.explicit),
        );
        return settings.flatMap((each) => (each[spec.origins ?? ''] ?? []) as string[]);
      },
      connected: (transport) => {
        const name = this.#firstSeat(packId, (open) => !open?.instance.links.link(link).isOpen);
        const taken = this.#call(
          this.#open.get(name) ?? this.#create(name, this.packOf(packId), explicit, instance.env),
        ).instance;
        // The runner must be on its way before the first frame arrives, or that frame would have nowhere to go.
        taken.supervisor.ready().catch(() => {});
        taken.links.attach(link, transport);
        taken.connection.ensure().catch(() => {});
      },
      warn: (why) => log.warn({ seat: opener }, why),
    });
  }
}

function hintsFor({ home, ledger }: Services, { pack }: PackInstance): string[] {
  const [flows, lessons] = [countFlows(home, pack), ledger.lessons(pack.manifest.id).count];
  return [
    ...(flows > 0 ? [`This game has ${counted(flows, 'flow')}: flow op=list.`] : []),
    ...(lessons > 0 ? [`This game has ${counted(lessons, 'lesson')} from earlier play: guide page=lessons.`] : []),
  ];
}
