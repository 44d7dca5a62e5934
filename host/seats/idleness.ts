import { fault } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { needsItsRunner, rest } from '../matches/resting.ts';
import { systemClock } from '../processes/clock.ts';
import type { ConfigFile } from '../storage/config.ts';
import { isUnused, type OpenSeat } from './open-seat.ts';

interface Parts {
  config: ConfigFile;
  /** Closing it would close its pack's listener too. */
  keepsListener: (open: OpenSeat) => boolean;
  close: (open: OpenSeat) => void;
}

const PARKED_KEPT = 256;
const REST_MINUTES = 5;
const SWEEPS_PER_REST = 5;

/**
 * Frees what idle seats hold. A seat that has not been called for a while loses its runner. At the limit, the one that
 * has been idle longest is also parked: it no longer counts as open, but keeps its settings, its events and what its
 * clients were shown, so that its next call finds it as it was.
 */
export class Idleness {
  readonly #parts: Parts;
  /** When each open seat was last called. Both run from the longest idle on. */
  readonly #calledAt = new Map<OpenSeat, number>();
  readonly #parked = new Set<OpenSeat>();
  /** Their runners were found to hold part of the game. A call may change that. */
  readonly #holdingState = new WeakSet<OpenSeat>();
  readonly #resting = new WeakSet<OpenSeat>();
  #isSweeping = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  isParked(open: OpenSeat): boolean {
    return this.#parked.has(open);
  }

  /** Throws if every open seat is in use. `open` is the seat that needs the room, if it exists. */
  makeRoom(open?: OpenSeat): void {
    if (open && this.#calledAt.has(open)) return;
    for (const idle of this.#calledAt.keys()) {
      if (this.#calledAt.size < LIMITS.seats) break;
      if (!this.#isInUse(idle)) this.#park(idle, open);
    }
    if (this.#calledAt.size >= LIMITS.seats)
      throw fault('TOO_LARGE', `${LIMITS.seats} seats are in use, which is the limit; close one with control.`);
  }

  called(open: OpenSeat): void {
    this.forget(open);
    this.#holdingState.delete(open);
    this.#calledAt.set(open, systemClock.now());
    if (!this.#isSweeping) this.#sweepLater();
  }

  forget(open: OpenSeat): void {
    this.#calledAt.delete(open);
    this.#parked.delete(open);
  }

  get #restMs(): number {
    return Math.min(REST_MINUTES, this.#parts.config.last.idleMinutes) * 60_000;
  }

  #isInUse(open: OpenSeat): boolean {
    const { seat, instance } = open;
    const mayGetLateReceipt = seat.journal.halt && instance.connection.isUp && instance.links.main;
    const holdsState = this.#holdingState.has(open) && instance.supervisor.isRunning;
    return (
      Boolean(seat.lease.holder ?? seat.jobs.current ?? mayGetLateReceipt) || holdsState || needsItsRunner(instance)
    );
  }

  #park(idle: OpenSeat, spared?: OpenSeat): void {
    this.#calledAt.delete(idle);
    this.#parked.add(idle);
    void this.#rest(idle);
    if (this.#parked.size <= PARKED_KEPT) return;
    const closable = [...this.#parked].filter(
      (open) => open !== spared && !this.#resting.has(open) && !this.#parts.keepsListener(open),
    );
    const leastMissed =
      closable.find((open) => isUnused(open) && Object.keys(open.explicit).length === 0) ?? closable[0];
    if (leastMissed) this.#parts.close(leastMissed);
  }

  async #rest(open: OpenSeat): Promise<void> {
    if (this.#resting.has(open) || !open.instance.supervisor.isRunning) return;
    this.#resting.add(open);
    const holdsState = !(await rest(open.instance));
    this.#resting.delete(open);
    if (!holdsState) return;
    this.#holdingState.add(open);
    if (this.#parked.delete(open)) this.#calledAt.set(open, systemClock.now());
  }

  async #sweep(): Promise<void> {
    // One at a time, because finding out what a runner holds may start a process.
    for (const open of [...this.#parked, ...this.#calledAt.keys()]) {
      const idleMs = systemClock.now() - (this.#calledAt.get(open) ?? -Infinity);
      if (idleMs >= this.#restMs && !this.#isInUse(open)) await this.#rest(open);
    }
    this.#sweepLater();
  }

  #sweepLater(): void {
    this.#isSweeping = true;
    setTimeout(() => void this.#sweep(), this.#restMs / SWEEPS_PER_REST).unref();
  }
}
