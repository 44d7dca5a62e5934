import type { Coverage, Failure, FlowResult } from '../../../core/flows/result.ts';
import type { Screenshot } from '../../../core/pack/index.ts';
import { callText } from '../../../core/play/journal.ts';
import { isOperation } from '../../../core/protocol/operations.ts';
import { isObject } from '../../../core/util/json.ts';
import { shorten } from '../../../core/util/text.ts';
import type { Answered } from '../../operations/calls.ts';
import type { Services } from '../../operations/services.ts';
import type { Client } from '../../seats/client.ts';
import { FlowEndings } from './flow-endings.ts';
import type { FlowList } from './flows.ts';
import type { Exchange, FlowRun } from './protocol.ts';

export interface Overheard {
  exchanges: Exchange[];
  screenshot?: Screenshot & { at: number };
  /** The last client that could play, whose settings decide which actions its view lists. */
  agent?: Client;
  flowEndings: FlowEndings;
  lastRun?: FlowRun;
}

const EXCHANGES_KEPT = 12;
/** JSON replies have no limit of their own. */
const REPLY_CHARS = 50_000;

/** What the host has told its clients since the console opened. It only listens. */
export class Transcript {
  readonly #services: Services;
  readonly #flows: FlowList;
  readonly #seats = new Map<string, Overheard>();
  #count = 0;

  constructor(services: Services, flows: FlowList) {
    this.#flows = flows;
    this.#services = services;
    services.calls.on('answered', this.#hear);
  }

  of(seat: string): Overheard {
    return this.#seats.get(seat) ?? { exchanges: [], flowEndings: new FlowEndings() };
  }

  close(): void {
    this.#services.calls.off('answered', this.#hear);
  }

  readonly #hear = ({ client, op, args, reply: { body, text, image } }: Answered): void => {
    const seat = body.game;
    if (seat === undefined || !isOperation(op) || !this.#services.seats.find(seat)) return;
    const overheard = this.of(seat);
    this.#seats.set(seat, overheard);
    if (image) overheard.screenshot = { ...image, at: Date.now() };
    if (body.coverage) {
      overheard.lastRun = {
        flow: String(body.flow),
        client: client.name,
        at: Date.now(),
        coverage: body.coverage as Coverage,
      };
      const pack = this.#services.seats.packOf(seat);
      overheard.flowEndings.note(body.flows as FlowResult[], body.failure as Failure | undefined, (flow) =>
        this.#flows.versionOf(pack, flow),
      );
    }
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
