import type { Socket } from 'node:net';
import { LIMITS } from '../../../core/protocol/limits.ts';

/** A client sends the key as soon as it is greeted. */
const SILENCE_MS = 30_000;

export interface Admission {
  /** Set past the limit of clients, where only the owner's urgent calls are taken. */
  refusal?: string;
  /** The connection has shown that it is wanted, and is no longer dropped for its silence or to make room. */
  keep: () => void;
}

/** The connections of the local socket. However many there are, and whatever they do, one more gets in. */
export class Crowd {
  readonly #all = new Set<Socket>();
  /** Those past the limit that have asked for nothing yet, oldest first. */
  readonly #waiting = new Set<Socket>();
  readonly #emptied: () => void;

  constructor(emptied: () => void) {
    this.#emptied = emptied;
  }

  get isEmpty(): boolean {
    return this.#all.size === 0;
  }

  admit(socket: Socket): Admission {
    const isFull = this.#all.size - this.#waiting.size >= LIMITS.clients;
    const silence = setTimeout(() => socket.destroy(), SILENCE_MS);
    const keep = () => {
      clearTimeout(silence);
      this.#waiting.delete(socket);
    };
    this.#all.add(socket);
    socket.on('close', () => {
      keep();
      if (this.#all.delete(socket) && this.isEmpty) this.#emptied();
    });
    if (!isFull) return { keep };
    const [oldest] = this.#waiting.add(socket);
    if (oldest && this.#waiting.size > LIMITS.clients) {
      this.#waiting.delete(oldest);
      this.#all.delete(oldest.destroy());
    }
    return { keep, refusal: `The host has ${LIMITS.clients} clients, which is the limit.` };
  }
}
