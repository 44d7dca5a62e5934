import type { Caller } from '../protocol/caller.ts';
import { fault } from '../protocol/errors.ts';
import { Mutex, seconds, type Clock } from '../util/time.ts';
import type { Game, Reading, SeatRecord, SeatStore } from './ports.ts';

type Holder = Pick<Caller, 'id' | 'name'>;

/** Who may write. A person's takeover outranks every holder, and is stored. */
export class Lease {
  readonly #game: Game;
  readonly #store: SeatStore;
  readonly #clock: Clock;
  readonly #lengthMs: () => number;
  readonly #controls = new Mutex();
  #holder?: Holder;
  #epoch: number;
  #expiresAt = 0;
  #cancelExpiry = () => {};
  #uses = 0;
  /** The holder has acted, or asked for the lease. One whose calls were all refused keeps nobody out. */
  #isKept = false;
  /** The epoch, connection and world in which the game's own lease was last taken. */
  #mirrored?: string;
  #takeover: SeatRecord['takeover'];

  constructor(game: Game, store: SeatStore, clock: Clock, lengthMs: () => number) {
    this.#game = game;
    this.#store = store;
    this.#clock = clock;
    this.#lengthMs = lengthMs;
    this.#epoch = store.latest()?.epoch ?? 0;
    this.#takeover = store.record().takeover;
  }

  get holder(): Holder | undefined {
    return this.#holder;
  }

  get epoch(): number {
    return this.#epoch;
  }

  get takeover(): SeatRecord['takeover'] {
    return this.#takeover;
  }

  get msLeft(): number {
    return this.#uses > 0 ? this.#lengthMs() : Math.max(0, this.#expiresAt - this.#clock.now());
  }

  /** Throws if the caller could not have the lease now. */
  admit(caller: Pick<Caller, 'id' | 'person'>): void {
    if (this.#takeover && !caller.person) throw fault('TAKEN_OVER', `A person has taken over (${this.#takeover.by}).`);
    if (this.#holder && this.#holder.id !== caller.id) {
      throw fault(
        'LEASE_HELD',
        `${this.#holder.name} is playing; its lease lasts ${seconds(this.msLeft)} more unless it plays on.`,
      );
    }
  }

  /** Takes or renews the lease, which cannot expire until `end` is called. */
  use(caller: Caller): { epoch: number; end: () => void } {
    this.admit(caller);
    if (!this.#holder) {
      this.#holder = { id: caller.id, name: caller.name };
      this.#epoch++;
    }
    const epoch = this.#epoch;
    this.#uses++;
    this.#cancelExpiry();
    const end = () => {
      if (epoch !== this.#epoch || --this.#uses > 0) return;
      if (caller.anonymous || !this.#isKept) return this.release(caller.id);
      this.#expiresAt = this.#clock.now() + this.#lengthMs();
      this.#cancelExpiry = this.#clock.after(this.#lengthMs(), () => this.release(caller.id));
    };
    return { epoch, end };
  }

  /** The lease outlasts its present use. */
  keep(): void {
    this.#isKept = true;
  }

  release(clientId: string): void {
    if (this.#holder?.id !== clientId) return;
    this.#vacate();
    void this.#controls
      .run(async () => {
        if (this.#mirrored === undefined) return;
        this.#mirrored = undefined;
        await this.#game.control('release', { leaseMs: this.#lengthMs() });
      })
      .catch(() => {});
  }

  /** Holds at once, even if it cannot be stored; the failure to store is thrown last. */
  takeOver(by: string): void {
    const repeated = Boolean(this.#takeover);
    this.#takeover ??= { by, at: this.#clock.date() };
    if (!repeated || this.#holder) {
      this.#vacate();
      const tell = () => this.#game.control('takeover', { leaseMs: this.#lengthMs() });
      void this.#controls.run(tell).catch(() => {});
    }
    this.#store.update({ takeover: this.#takeover });
  }

  resume(): void {
    this.#store.update({ takeover: null });
    if (this.#takeover && this.#holder) this.release(this.#holder.id);
    this.#takeover = undefined;
  }

  /** A write on this state would take nothing from the game that it has not given already. */
  isMirrored(reading: Reading): boolean {
    return !this.#game.mirrorsLease || this.#mirrored === this.#placeOf(reading);
  }

  /** Brings the game's own lease, if it has one, in line with ours before a write. */
  mirror(epoch: number, reading: Reading): Promise<void> {
    return this.#controls.run(async () => {
      if (epoch !== this.#epoch) return;
      const place = this.#placeOf(reading);
      const op = this.#mirrored === place ? 'renew' : 'acquire';
      this.#mirrored = undefined;
      await this.#game.control(op, { leaseMs: this.#lengthMs() });
      this.#mirrored = place;
    });
  }

  /** Asks the game to end the action under way. Its outcome still comes through the transaction. */
  interrupt(key: string): void {
    void this.#controls.run(() => this.#game.control('stop', { leaseMs: this.#lengthMs(), key })).catch(() => {});
  }

  /** Resolves once the game has been told of every change so far. */
  told(): Promise<void> {
    return this.#controls.run(async () => {});
  }

  #placeOf({ connection, world }: Reading): string {
    return `${this.#epoch} ${connection} ${world}`;
  }

  #vacate(): void {
    this.#cancelExpiry();
    this.#holder = undefined;
    this.#uses = 0;
    this.#isKept = false;
    this.#epoch++;
  }
}
