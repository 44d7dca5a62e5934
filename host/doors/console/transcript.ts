import { callText } from '../../../core/play/journal.ts';
import { isOperation } from '../../../core/protocol/operations.ts';
import { isObject } from '../../../core/util/json.ts';
import { shorten } from '../../../core/util/text.ts';
import type { Answered } from '../../operations/calls.ts';
import type { Services } from '../../operations/services.ts';
import type { Client } from '../../seats/client.ts';
import type { Exchange } from './protocol.ts';

export interface Overheard {
  exchanges: Exchange[];
  /** The last client that could play, whose settings decide which actions its view lists. */
  agent?: Client;
}

const EXCHANGES_KEPT = 12;
/** JSON replies have no limit of their own. */
const REPLY_CHARS = 50_000;

/** What the host has told its clients since the console opened. It only listens. */
export class Transcript {
  readonly #services: Services;
  readonly #seats = new Map<string, Overheard>();
  #count = 0;

  constructor(services: Services) {
    this.#services = services;
    services.calls.on('answered', this.#hear);
  }

  of(seat: string): Overheard {
    return this.#seats.get(seat) ?? { exchanges: [] };
  }

  close(): void {
    this.#services.calls.off('answered', this.#hear);
  }

  readonly #hear = ({ client, op, args, reply: { body, text } }: Answered): void => {
    const seat = body.game;
    if (seat === undefined || !isOperation(op) || !this.#services.seats.find(seat)) return;
    const overheard = this.of(seat);
    this.#seats.set(seat, overheard);
    if (client.person) return;
    if (!client.watchOnly) overheard.agent = client;
    // Arguments that the host refused may be of any size and depth.
    const { game: _game, ...rest } = isObject(args) && body.code !== 'TOO_LARGE' ? args : {};
    const exchange = {
      number: ++this.#count,
      at: Date.now(),
      client: client.name,
      call: callText({ action: op, args: rest }),
      text: client.json ? shorten(JSON.stringify(body), REPLY_CHARS) : text,
      ok: body.ok,
      outcome: body.outcome,
      code: body.ok ? undefined : body.code,
    };
    overheard.exchanges = [exchange, ...overheard.exchanges].slice(0, EXCHANGES_KEPT);
  };
}
