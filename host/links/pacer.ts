import { undeliverable, unsent } from '../../core/play/delivery.ts';
import type { Delivery } from '../../core/play/ports.ts';
import { fault } from '../../core/protocol/errors.ts';
import type { LinkSpec } from '../../schemas/types/manifest.js';

/** One frame's way out. */
export interface Ticket {
  /** Call just before writing. False if the frame has been withdrawn and must not leave. */
  commit: () => boolean;
  resolve: (receipt: unknown) => void;
  reject: (error: Error) => void;
}

interface Queued {
  depart: () => void | Promise<void>;
  holdsSlot: boolean;
  drop: (error: unknown) => void;
}

const QUEUE_LENGTH = 10_000;

/** Lets frames leave in order, within a link's limits on rate and on requests in flight. */
export class Pacer {
  readonly #spec: Pick<LinkSpec, 'rate' | 'inFlight'>;
  readonly #queue = new Set<Queued>();
  readonly #inFlight = new Set<Queued>();
  #tokens: number;
  #countedAt = performance.now();
  #blocked = false;

  constructor(spec: Pick<LinkSpec, 'rate' | 'inFlight'>) {
    this.#spec = spec;
    this.#tokens = spec.rate?.burst ?? Infinity;
  }

  /** `write` throws only if nothing was written. If it returns a promise, later frames wait for it. */
  enqueue(holdsSlot: boolean, write: (ticket: Ticket) => void | Promise<void>): Delivery {
    if (this.#queue.size >= QUEUE_LENGTH)
      return undeliverable(fault('TOO_LARGE', `More than ${QUEUE_LENGTH} frames are waiting to be sent.`));
    let state: 'waiting' | 'sent' | 'dropped' = 'waiting';
    let ticket: Ticket;
    const receipt = new Promise((resolve, reject) => {
      const commit = () => state !== 'dropped' && Boolean((state = 'sent'));
      ticket = { commit, resolve, reject };
    });
    const fail = (error: unknown) => ticket.reject(unsent(error));
    const queued: Queued = {
      holdsSlot,
      depart() {
        try {
          return write(ticket)?.catch(fail);
        } catch (error) {
          return fail(error);
        }
      },
      drop: (error) => {
        if (state !== 'waiting') return;
        state = 'dropped';
        this.#queue.delete(queued);
        fail(error);
      },
    };
    const giveWay = () => {
      this.#inFlight.delete(queued);
      this.#pump();
    };
    receipt.then(giveWay, giveWay);
    this.#queue.add(queued);
    this.#pump();
    return { receipt, giveWay, withdraw: () => queued.drop(fault('STOPPED', 'It was taken back before it was sent.')) };
  }

  dropAll(error: unknown): void {
    for (const queued of this.#queue) queued.drop(error);
  }

  #pump(): void {
    for (const queued of this.#queue) {
      if (this.#blocked) return;
      // Frames that await no reply, heartbeats among them, pass the ones that wait for a slot.
      if (queued.holdsSlot && this.#inFlight.size >= (this.#spec.inFlight ?? Infinity)) continue;
      const delay = this.#takeToken();
      if (delay > 0) return this.#blockUntil(new Promise((resolve) => setTimeout(resolve, delay)));
      this.#queue.delete(queued);
      if (queued.holdsSlot) this.#inFlight.add(queued);
      const leaving = queued.depart();
      if (leaving) return this.#blockUntil(leaving);
    }
  }

  #blockUntil(promise: Promise<unknown>): void {
    this.#blocked = true;
    void promise.then(() => {
      this.#blocked = false;
      this.#pump();
    });
  }

  /** Returns how long to wait if there is none. */
  #takeToken(): number {
    const { rate } = this.#spec;
    if (!rate) return 0;
    const now = performance.now();
    this.#tokens = Math.min(rate.burst, this.#tokens + ((now - this.#countedAt) * rate.perSecond) / 1000);
    this.#countedAt = now;
    if (this.#tokens < 1) return ((1 - this.#tokens) * 1000) / rate.perSecond;
    this.#tokens--;
    return 0;
  }
}
