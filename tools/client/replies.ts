import type { Page, Screenshot } from '../../core/pack/index.ts';
import type { Observation } from '../../core/pack/player.ts';
import type { Call, MatchResult } from '../../core/pack/view.ts';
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
  /** With the contents: what players of this game have written down. */
  lessons?: string[];
  page?: Page;
  results?: Page[];
}

export interface Flows extends Result {
  flows: { name: string; [field: string]: unknown }[];
}

export interface Games extends Result {
  games: { id: string; status: 'ready' | 'refused'; version?: string; problem?: string; [field: string]: unknown }[];
}

export interface MatchSummary {
  match: number;
  /** Once the match is over, or if this seat chose it. */
  seed?: string | number;
  result?: MatchResult;
  score?: number;
  decisions: number;
  players: string[];
  /** The hash of the pack that it began under. */
  pack?: string;
  /** The match that this one branched from. */
  parent?: number;
  beganAt: number;
  endedAt?: number;
}

export interface Matches extends Result {
  matches: MatchSummary[];
  total: number;
  /** The `from` of the next page. */
  next?: number;
}

export interface PastStep extends Call {
  step: number;
  client: string;
  outcome: Outcome;
  code?: string;
  message?: string;
  events: string[];
  note?: string;
}

/** The view that a step was decided from, with that step. */
export interface PastView extends Result {
  status: Observation['status'];
  over: boolean;
  view: Observation['view'];
  legal: Observation['legal'];
  steps: PastStep[];
}

export interface Review extends Result, Partial<MatchSummary> {
  /** The pack's own, for the present match. */
  figures?: Record<string, unknown>;
  /** Absent when an `id` was asked for. */
  steps?: PastStep[];
  /** The `from` of the next page. */
  next?: number;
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
