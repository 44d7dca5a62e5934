import { fault } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import type { LinkSpec } from '../../schemas/types/manifest.js';
import { listen } from '../links/listener.ts';
import type { Transport } from '../links/transports.ts';

export interface Listening {
  packId: string;
  spec: LinkSpec;
  /** The pages that may dial in. It is asked each time, and one that throws allows none. */
  origins: () => string[];
  connected: (transport: Transport) => void;
  warn: (why: string) => void;
}

interface Listener {
  packId: string;
  close: Promise<() => void>;
  /** Why the last game that dialled in was turned away. */
  refusal?: string;
}

/** The addresses on which packs wait for games that dial in. A listener belongs to its pack, not to one seat. */
export class Listeners {
  readonly #byAddress = new Map<string, Listener>();

  has(packId: string): boolean {
    return [...this.#byAddress.values()].some((listener) => listener.packId === packId);
  }

  /** Makes sure that the pack listens there. Gives the reason if a game has been turned away. */
  async open(address: string, listening: Listening): Promise<string | undefined> {
    const listener = this.#byAddress.get(address) ?? start(address, listening);
    if (listener.packId !== listening.packId)
      throw fault('ENDPOINT_TAKEN', `The pack ${listener.packId} is listening on ${address}.`);
    this.#byAddress.set(address, listener);
    await listener.close.catch((error: unknown) => {
      this.#byAddress.delete(address);
      throw error;
    });
    return listener.refusal;
  }

  close(packId: string): void {
    for (const [address, listener] of this.#byAddress) {
      if (listener.packId !== packId) continue;
      this.#byAddress.delete(address);
      listener.close.then((stop) => stop()).catch(() => {});
    }
  }
}

function start(address: string, { packId, spec, origins, connected, warn }: Listening): Listener {
  const listener: Listener = {
    packId,
    close: listen({
      address,
      maxBytes: spec.maxFrameBytes ?? LIMITS.frameBytes,
      refusePaths: spec.refusePaths,
      origins() {
        try {
          return origins();
        } catch {
          // The next call says what is wrong with config.json.
          return [];
        }
      },
      connected(transport) {
        connected(transport);
        listener.refusal = undefined;
      },
      refused(why) {
        if (listener.refusal !== why) warn(why);
        listener.refusal = why;
      },
    }),
  };
  return listener;
}
