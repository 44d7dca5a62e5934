import type { JSONRPCMessage, Server, Transport } from '@modelcontextprotocol/server';
import { messageOf } from '../../../core/protocol/errors.ts';
import type { Offer } from './offer.ts';
import { openingAnswer } from './opening.ts';

const REPLAYED_ID = 'gamehost-opening';
const INTERNAL_ERROR = -32603;
/** The SDK is loaded in the pause after the opening, so that the first call does not wait for it. */
const WARM_UP_MS = 150;

/** Carries one connection's messages to the SDK, which is loaded late and then told of the opening that it missed. */
export class SdkLink {
  readonly #client: Transport;
  readonly #offer: Offer;
  readonly #sdk: Transport;
  readonly #opening: JSONRPCMessage[] = [];
  #loaded?: Promise<void>;
  #warmUp?: NodeJS.Timeout;
  #server?: Server;

  constructor(client: Transport, offer: Offer) {
    this.#client = client;
    this.#offer = offer;
    this.#sdk = {
      start: async () => {},
      send: async (message, options) => {
        if (!('id' in message) || message.id !== REPLAYED_ID) await client.send(message, options);
      },
      close: () => client.close(),
    };
  }

  deliver(message: JSONRPCMessage): void {
    const answer = this.#loaded ? undefined : openingAnswer(message, this.#opening, this.#offer.tools);
    if (!answer) return this.#whenLoaded(() => this.#sdk.onmessage?.(message));
    this.#opening.push(message);
    this.#warmUp ??= setTimeout(() => this.#whenLoaded(() => {}), WARM_UP_MS).unref();
    const id = 'id' in message ? message.id : undefined;
    if (id === undefined) return;
    answer.result
      ?.then(
        (result) => ({ result }),
        (error: unknown) => ({ error: { code: INTERNAL_ERROR, message: messageOf(error) } }),
      )
      .then((outcome) => this.#client.send({ jsonrpc: '2.0', id, ...outcome }))
      .catch(() => {});
  }

  /** A list can change before the SDK is loaded, which then needs a turn to take in the opening. */
  announce(send: (server: Server) => Promise<void>): void {
    this.#whenLoaded(() => setImmediate(() => void (this.#server && send(this.#server).catch(() => {}))));
  }

  close(): void {
    clearTimeout(this.#warmUp);
    if (this.#loaded) this.#whenLoaded(() => this.#sdk.onclose?.());
  }

  #whenLoaded(work: () => void): void {
    this.#loaded ??= import('./server.ts').then(({ serveOver }) => {
      serveOver(this.#sdk, this.#offer, (server) => (this.#server = server));
      for (const message of this.#opening)
        this.#sdk.onmessage?.('id' in message ? { ...message, id: REPLAYED_ID } : message);
    });
    this.#loaded.then(work).catch(() => this.#client.close());
  }
}
