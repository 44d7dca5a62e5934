import type { Page, Screenshot } from '../../core/pack/index.ts';
import type { Observation } from '../../core/pack/player.ts';
import type { Call } from '../../core/pack/view.ts';
import type { Outcome, ReplyBody } from '../../core/protocol/reply.ts';

/** What any call comes to. A refusal that concerns the state of the game carries the observation too. */
export interface Result extends ReplyBody {
  /** What stands in the way of play, and other lines for the top of a reply. */
  notices?: string[];
  image?: Screenshot;
}

export interface Seen<C extends Call = Call> extends Result, Observation {
  game: string;
  rev: number;
  status: Observation['status'];
  over: boolean;
  view: Observation['view'];
  legal: (C & Observation['legal'][number])[];
}

export interface Acted<C extends Call = Call> extends Seen<C> {
  outcome: Outcome;
  /** What the pack has to say to programs. */
  data?: unknown;
  unverified?: boolean;
  /** One for each step that ran, when there were several. */
  steps?: (Partial<Call> & Pick<Acted, 'outcome' | 'code' | 'message' | 'data'>)[];
}

export type Step<C extends Call = Call> = (C | { wait: string | true; timeout?: number }) & { expect?: string };

export interface Guide extends Result {
  /** The contents. */
  pages?: Pick<Page, 'id' | 'title'>[];
  page?: Page;
  results?: Page[];
}

export interface Flows extends Result {
  flows: { name: string; [field: string]: unknown }[];
}

export interface Games extends Result {
  games: { id: string; status: 'ready' | 'refused'; version?: string; problem?: string; [field: string]: unknown }[];
}

export interface Review extends Result {
  figures?: Record<string, unknown>;
  history: (Call & { number: number; id?: string; outcome: Outcome; code?: string; message?: string })[];
}

/** A call that did not succeed. */
export class GamehostError extends Error {
  override name = 'GamehostError';
  /** The host's or the game's code. Where neither gave one, the outcome in capitals. */
  readonly code: string;
  readonly outcome?: Outcome;
  readonly reply: Result;

  constructor(reply: Result) {
    const code = reply.code ?? (reply.outcome ?? 'failed').toUpperCase();
    super(reply.message ? `${code}: ${reply.message}` : code);
    this.code = code;
    this.outcome = reply.outcome;
    this.reply = reply;
  }
}
