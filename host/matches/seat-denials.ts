import { Denial } from '../../core/play/denial.ts';

/**
 * What a pack must not do of its own accord. All clients of a seat share its view, so a denial that one of them brought
 * holds for all until the seat closes, while those of config.json hold as the file is now.
 */
export class SeatDenials {
  readonly #brought = new Set<string>();
  #present: () => string[];

  constructor(untilFirstCall: () => string[]) {
    this.#present = untilFirstCall;
  }

  /** `present` gives all that is denied to the latest client. */
  note(brought: string[] | undefined, present: () => string[]): void {
    for (const text of brought ?? []) this.#brought.add(text);
    this.#present = present;
  }

  covers(game: string, action: string, kind: string, gameName?: string): boolean {
    return [...this.#brought, ...this.#present()].some((text) => new Denial(game, text).covers(action, kind, gameName));
  }
}
