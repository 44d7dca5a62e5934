import { packIdOf, parseSeat } from '../../core/protocol/seat-name.ts';
import type { JsonObject } from '../../core/util/json.ts';
import { Redactor } from '../storage/redactor.ts';
import { isCommon } from './forms.ts';

/** Whose secret is whose. Each seat has a redactor, which never knows another pack's secrets. */
export class Secrets {
  readonly #all: Redactor;
  readonly #bySeat = new Map<string, Redactor>();
  /** What all the seats of a pack hide, since they may meet in one game. */
  readonly #byPack = new Map<string, Set<string>>();

  /** `all` learns every secret, for the host's log. */
  constructor(all: Redactor) {
    this.#all = all;
  }

  /** For a seat that opens. Its client's own settings stay with it, or one client could blot out another's game. */
  open(seat: string, clientSettings: JsonObject): Redactor {
    const packId = packIdOf(seat);
    const shared = this.#byPack.get(packId) ?? new Set<string>();
    this.#byPack.set(packId, shared);
    const given = Object.values(clientSettings).flat().map(String);
    const redactor = new Redactor((secret) => {
      this.#all.hide(secret);
      if (shared.has(secret) || isCommon(secret) || given.some((value) => value.includes(secret))) return;
      shared.add(secret);
      for (const [name, other] of this.#bySeat) if (packIdOf(name) === packId) other.hide(secret);
    });
    redactor.hide([...shared]);
    this.#bySeat.set(seat, redactor);
    return redactor;
  }

  /** What the seat hides, or hid when it was last open. */
  of(seat: string | undefined): Redactor {
    return this.#bySeat.get(parseSeat(seat ?? '')?.name ?? '') ?? new Redactor();
  }
}
