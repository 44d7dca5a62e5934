import { unsettledEntry } from '../../core/play/journal.ts';
import { fault } from '../../core/protocol/errors.ts';
import { shownAddress } from '../links/link.ts';
import type { Ledger } from '../storage/ledger.ts';

/** `ws://localhost:80/a` and `127.0.0.1:80` are one endpoint. */
function endpointOf(address: string): string {
  const written = address.includes('://') ? address : `tcp://${address}`;
  if (!URL.canParse(written)) return address;
  const { hostname, port, protocol } = new URL(written);
  const host = /^(localhost|\[::1\])$/i.test(hostname) ? '127.0.0.1' : hostname;
  return `${host}:${port || (/^(https|wss):$/.test(protocol) ? 443 : 80)}`;
}

/** Keeps two seats off one single-player game, where each would pass the other's lease, halt and takeover. */
export class Endpoints {
  readonly #ledger: Ledger;
  readonly #endpointsBySeat = new Map<string, string>();

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  claim(seat: string, address: string, diagnosing = false): void {
    const endpoint = endpointOf(address);
    if (this.#endpointsBySeat.get(seat) === endpoint) return;
    const open = [...this.#endpointsBySeat].find(([, taken]) => taken === endpoint)?.[0];
    const holder = open ?? this.#ledger.seatNames().find((other) => other !== seat && this.#isHeldUp(other, endpoint));
    if (holder)
      throw fault(
        'ENDPOINT_TAKEN',
        `The game at ${shownAddress(address)} has room for one seat, and ${holder} has it.`,
      );
    if (diagnosing) return;
    const store = this.#ledger.seat(seat);
    if (store.record().endpoint !== endpoint) store.update({ endpoint });
    this.#endpointsBySeat.set(seat, endpoint);
  }

  release(seat: string): void {
    this.#endpointsBySeat.delete(seat);
  }

  /** A seat that is not open keeps its endpoint while it is halted or taken over. */
  #isHeldUp(seat: string, endpoint: string): boolean {
    const store = this.#ledger.seat(seat);
    const record = store.record();
    return record.endpoint === endpoint && Boolean(unsettledEntry(store) ?? record.takeover);
  }
}
