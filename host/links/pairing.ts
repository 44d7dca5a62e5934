import { randomBytes, randomInt, randomUUID } from 'node:crypto';
import pointer from 'jsonpointer';
import { canonical, isObject } from '../../core/util/json.ts';
import type { LinkSpec } from '../../schemas/types/manifest.js';
import type { Outgoing } from './link.ts';
import type { Ticket } from './pacer.ts';

type Waiter = Pick<Outgoing, 'action' | 'match'> & Pick<Ticket, 'resolve' | 'reject'>;
type Id = string | number;

const WAITERS_KEPT = 2_000;

/** Finds the request that a frame answers. A request keeps its place however long its reply takes. */
export class Pairing {
  readonly #spec: NonNullable<LinkSpec['pair']>;
  readonly #waiters = new Map<Id, Waiter>();
  // Random, so that a reply meant for an earlier connection never fits a request on this one.
  readonly #prefix = randomBytes(4).toString('hex');
  #count = randomInt(2 ** 30);

  constructor(spec: NonNullable<LinkSpec['pair']>) {
    this.#spec = spec;
  }

  /** The frame as it must be sent, with its id. */
  stamp(frame: unknown): { id: Id; frame: unknown } {
    const count = (this.#count = (this.#count + 1) % 2 ** 31);
    if (this.#spec === 'order') return { id: count, frame };
    if (!isObject(frame)) throw new Error('a frame that gets an id must be an object');
    const id =
      this.#spec.as === 'integer'
        ? count
        : this.#spec.as === 'uuid'
          ? randomUUID()
          : `${this.#prefix}-${count.toString(36)}`;
    const stamped = structuredClone(frame);
    pointer.set(stamped, this.#spec.id, id);
    return { id, frame: stamped };
  }

  /** False if too many requests are unanswered for the link to be trusted. */
  expect(id: Id, waiter: Waiter): boolean {
    this.#waiters.set(id, waiter);
    if (this.#waiters.size <= WAITERS_KEPT) return true;
    if (this.#spec === 'order') return false;
    for (const [oldest, { action }] of this.#waiters) if (!action) return this.#waiters.delete(oldest);
    return false;
  }

  /** False if the frame answers nothing, and so is the pack's to receive. */
  claim(frame: unknown): boolean {
    const id = this.#idOf(frame);
    const waiter = id === undefined ? undefined : this.#waiters.get(id);
    if (id === undefined || !waiter) return false;
    const wanted = Object.entries(waiter.match ?? {});
    if (wanted.some(([key, value]) => !isObject(frame) || canonical(frame[key]) !== canonical(value))) return true;
    this.#waiters.delete(id);
    waiter.resolve(frame);
    return true;
  }

  /** An unreadable frame still answers its request, by order or by what is `legible` of it. False if it answers nothing. */
  claimUnreadable(error: Error, legible?: unknown): boolean {
    const id = this.#idOf(legible);
    const waiter = id === undefined ? undefined : this.#waiters.get(id);
    if (id === undefined || !waiter || waiter.match) return false;
    this.#waiters.delete(id);
    waiter.reject(error);
    return true;
  }

  rejectAll(error: Error): void {
    for (const { reject } of this.#waiters.values()) reject(error);
    this.#waiters.clear();
  }

  #idOf(frame: unknown): Id | undefined {
    if (this.#spec === 'order') return this.#waiters.keys().next().value;
    return valueAt(frame, this.#spec.replyId ?? this.#spec.id) as Id | undefined;
  }
}

export function valueAt(frame: unknown, path: string): unknown {
  const keys = path
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  return keys.reduce(
    (holder, key) =>
      typeof holder === 'object' && holder !== null ? (holder as Record<string, unknown>)[key] : undefined,
    frame,
  );
}
