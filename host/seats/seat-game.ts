import type { ControlOp, Send } from '../../core/pack/index.ts';
import type { Verdict } from '../../core/pack/view.ts';
import type { CheckedCall } from '../../core/play/actions.ts';
import { resultOf, type Table } from '../../core/play/match/table.ts';
import type { Asking, Attempt, Game, GameListener, Prepared, Reading } from '../../core/play/ports.ts';
import type { Seat } from '../../core/play/seat.ts';
import { fault } from '../../core/protocol/errors.ts';
import { own, type JsonObject } from '../../core/util/json.ts';
import type { Mutex } from '../../core/util/time.ts';
import type { PackGame } from '../matches/pack-game.ts';
import type { PackInstance } from '../matches/pack-instance.ts';
import type { SeatLedger } from '../storage/seat-ledger.ts';

interface Parts {
  name: string;
  /** The seat's own, which it uses unless it is a guest. */
  instance: PackInstance;
  table: Table;
  store: SeatLedger;
  seat: () => Seat;
  /** The seat whose match has waited longest for another player. */
  waiting: () => SeatGame | undefined;
}

/** Resolves with the function that releases the mutex. */
function acquire(mutex: Mutex): Promise<() => void> {
  return new Promise((acquired) => void mutex.run(() => new Promise<void>((release) => acquired(release))));
}

/**
 * The game that a seat plays: its own, or as a guest that of the seat whose match it has joined. Once that match is
 * over, the guest leaves with a copy of it, so that each seat can go on to another and still show how this one ended.
 */
export class SeatGame implements Game {
  readonly #parts: Parts;
  #listener?: GameListener;
  #game: PackGame;
  /** The number of the last shared match whose end was read for this seat. */
  #endShownOf?: number;
  endShown?: Promise<void>;
  host?: SeatGame;
  readonly guests = new Set<SeatGame>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#game = parts.instance.game;
  }

  get name(): string {
    return this.#parts.name;
  }

  /** The instance that runs the seat's game now. */
  get instance(): PackInstance {
    return (this.host ?? this).#parts.instance;
  }

  get manifest(): Game['manifest'] {
    return this.#game.manifest;
  }

  get mirrorsLease(): boolean {
    return this.#game.mirrorsLease;
  }

  /** The other seats in its match. */
  get others(): SeatGame[] {
    const host = this.host ?? this;
    return [host, ...host.guests].filter((other) => other !== this);
  }

  listen(listener: GameListener): void {
    this.#game.listen((this.#listener = listener));
  }

  async read(attempt?: Attempt): Promise<Reading> {
    return this.#taken(await this.#game.read(attempt));
  }

  translate(step: JsonObject, state: string, first: string): ReturnType<Game['translate']> {
    return this.#game.translate(step, state, first);
  }

  async prepare(call: CheckedCall, on: Reading, asking: Asking): Promise<Prepared> {
    const leaves = this.#leavesMatch(call, on);
    if (leaves) await this.partWays();
    if (this.#joins(call)) return this.#join(call, asking);
    return this.#told(await this.#game.prepare(call, leaves ? await this.#game.read() : on, asking));
  }

  async readAndPrepare(call: CheckedCall, expected: Reading, asking: Asking): ReturnType<Game['readAndPrepare']> {
    if (this.#joins(call) || this.#leavesMatch(call, expected)) return { reading: await this.read() };
    const { reading, prepared } = await this.#game.readAndPrepare(call, expected, asking);
    return prepared ? { reading, prepared: this.#told(prepared) } : { reading: this.#taken(reading) };
  }

  send(plan: Send, checked: Reading): ReturnType<Game['send']> {
    return this.#game.send(plan, checked);
  }

  judge(attempt: Attempt): ReturnType<Game['judge']> {
    return this.#game.judge(attempt);
  }

  conclude(attempt: Attempt, verdict: Verdict, after: string): ReturnType<Game['conclude']> {
    return this.#game.conclude(attempt, verdict, after);
  }

  control(op: ControlOp, lease: { leaseMs: number; key?: string }): Promise<void> {
    return this.#game.control(op, lease);
  }

  /** Sits down at another seat's table, or with none at its own. */
  sitWith(host: SeatGame | undefined): void {
    const { name, store, seat } = this.#parts;
    this.standUp();
    this.host = host;
    host?.guests.add(this);
    store.playsAt = host?.name;
    this.#game = this.instance.gameOf(name);
    if (this.#listener) this.#game.listen(this.#listener);
    seat().sitAt((host ?? this).#parts.table);
  }

  /** For a seat that closes. It is still its host's guest when it opens again. */
  standUp(): void {
    this.host?.guests.delete(this);
    if (this.host) this.instance.dismiss(this.name);
  }

  /** Ends this seat's share in a game: a guest leaves, and a host's guests all do. */
  async partWays(): Promise<void> {
    for (const guest of this.host ? [this] : [...this.guests]) {
      const { store, instance, table, seat } = guest.#parts;
      const { saved } = guest.instance.memory.memory;
      const { match } = seat().table;
      seat().history.catchUp();
      store.leaveWith(saved);
      const adopting = instance.replaceSaved(saved);
      if (match) table.goOnWith(match);
      guest.sitWith(undefined);
      await adopting;
    }
  }

  #joins({ action }: Pick<CheckedCall, 'action'>): boolean {
    return Boolean(own(this.manifest.actions, action)?.joins);
  }

  #taken(reading: Reading): Reading {
    this.#showEnd(reading);
    return this.#withJoins(reading);
  }

  /** Each seat's result comes from its own view, so the others read theirs although no client may look again. */
  #showEnd({ view }: Reading): void {
    if (resultOf(view) === undefined) return;
    for (const other of this.others) {
      const { reader, history, table } = other.#parts.seat();
      if (other.#endShownOf === table.match?.number) continue;
      other.#endShownOf = table.match?.number;
      other.endShown = reader.read().then(
        (sight) => history.saw(sight),
        () => {},
      );
    }
  }

  /** Only the host knows whether another seat waits, so it is the host that lists the actions that join. */
  #withJoins(reading: Reading): Reading {
    const { view } = reading;
    if (view.match !== null && resultOf(view) === undefined) return reading;
    const joins = Object.keys(this.manifest.actions ?? {}).filter((action) => this.#joins({ action }));
    if (joins.length === 0 || !this.#parts.waiting()) return reading;
    const legal = [...view.legal, ...joins.map((action) => ({ action, basis: null }))];
    return { ...reading, view: { ...view, legal } };
  }

  #leavesMatch({ action }: CheckedCall, { view }: Reading): boolean {
    const isShared = this.host !== undefined || this.guests.size > 0;
    return isShared && resultOf(view) !== undefined && own(this.manifest.actions, action)?.kind !== 'read';
  }

  /** What an action tells the other seats is stored with it, however long they take to look. */
  #told(prepared: Prepared): Prepared {
    if (this.others.length === 0) return prepared;
    const accept = () => {
      const after = prepared.accept();
      for (const other of this.others) other.#parts.seat().history.catchUp();
      if (after) this.#showEnd(after);
      return after;
    };
    return { ...prepared, accept };
  }

  /** The action is prepared in the waiting seat's game, whose table is held until it is committed or undone. */
  async #join(call: CheckedCall, { key }: Asking): Promise<Prepared> {
    const { name, store, table, waiting } = this.#parts;
    const host = this.host ? undefined : waiting();
    const nobodyWaits = fault('NOT_LEGAL', 'No match is waiting for a player. Another seat must start one first.');
    if (!host) throw nobodyWaits;
    const { table: theirs, instance } = host.#parts;
    const releases = [await acquire(theirs.writes), await acquire(theirs.reads)];
    const end = (hasJoined: boolean) => {
      if (!hasJoined) instance.dismiss(name);
      if (!hasJoined) store.playsAt = undefined;
      for (const release of releases) release();
    };
    try {
      const game = instance.gameOf(name);
      const reading = await game.read();
      if (!reading.view.match?.open) throw nobodyWaits;
      const prepared = await game.prepare(call, reading, { key });
      const discard = () => prepared.discard().finally(() => end(false));
      if ('send' in prepared.plan) {
        await prepared.discard();
        throw fault(
          'PACK_FAILED',
          'The pack is at fault: an action that joins must change `saved` and give a verdict.',
        );
      }
      store.playsAt = host.name;
      const accept = () => {
        table.abandon();
        theirs.intents++;
        this.sitWith(host);
        const after = this.#told(prepared).accept();
        end(true);
        theirs.changed();
        return after;
      };
      return { ...prepared, accept, discard };
    } catch (error) {
      end(false);
      throw error;
    }
  }
}
