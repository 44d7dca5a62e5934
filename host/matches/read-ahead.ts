import { canonical } from '../../core/util/json.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { Answered, Opening, PackRead } from '../runner/protocol.ts';
import { describeFailure } from '../runner/rpc.ts';

const SAME_READS_TO_LEARN = 2;

interface Parts {
  manifest: () => Manifest;
  isReplay: boolean;
  request: (opening: Opening) => Promise<unknown>;
  /** Hands the pack a reply that it did not wait for. */
  late: (reply: unknown) => void;
}

/**
 * Sends the request that a read begins with before the pack asks for it, which saves a trip to the runner and back.
 * The manifest names it, or the last reads have all begun with it. One wrong guess ends the guessing.
 */
export class ReadAhead {
  readonly #parts: Parts;
  #seen?: { opening: Opening; text: string; count: number };
  #hasMissed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** A failure is the pack's to meet, where it makes the request. */
  async send(): Promise<Answered | undefined> {
    const { frame } = this.#parts.manifest().read ?? {};
    const opening = frame === undefined ? this.#guess() : { frame };
    if (!opening) return undefined;
    return this.#parts.request(opening).then(
      (reply) => ({ frame: opening.frame, reply }),
      (error: unknown) => ({ frame: opening.frame, failure: describeFailure(error) }),
    );
  }

  learn(sent: Answered | undefined, { opening, leftAhead }: PackRead): void {
    if (this.#parts.manifest().read?.frame !== undefined) return;
    if (sent && leftAhead) {
      this.#hasMissed = true;
      if (!sent.failure) this.#parts.late(sent.reply);
    }
    const text = canonical(opening);
    this.#seen = opening && { opening, text, count: text === this.#seen?.text ? this.#seen.count + 1 : 1 };
  }

  /** After a new connection, or a new version of the pack, reads may begin otherwise. */
  forget(): void {
    this.#seen = undefined;
  }

  #guess(): Opening | undefined {
    // A request that the pack would not have made must not be able to change the game.
    if (this.#hasMissed || this.#parts.isReplay || this.#parts.manifest().read?.sideEffects) return undefined;
    return this.#seen && this.#seen.count >= SAME_READS_TO_LEARN ? this.#seen.opening : undefined;
  }
}
