import { fault, type GameError } from '../../../core/protocol/errors.ts';
import { failure, plainReply, type Reply, type ReplyBody } from '../../../core/protocol/reply.ts';
import { isObject, type JsonObject } from '../../../core/util/json.ts';
import type { CallOptions } from '../../../host/operations/host.ts';
import type { Client } from '../../../host/seats/client.ts';
import type { Ending, Limits } from '../run.ts';
import type { Arena } from './arena.ts';

/** Plays from a chair. It throws if the player crashes, and ends soon after `chair.ended` aborts. */
export type Player = (chair: Chair) => Promise<void>;

/** What a chair needs of whoever runs the match. */
export interface Umpire {
  arena: Arena;
  limits: Limits;
  seed: number;
  isVersus: boolean;
  /** The match is decided, in whatever way. */
  ended: AbortSignal;
  /** It was decided before the game was over, so a call that waits would wait in vain. */
  cutShort: AbortSignal;
  /** Ends the match if its game is over. */
  look(): void;
  /** The first ruling stands. */
  rule(chair: Chair, ending: Ending, why: string): void;
}

const REFUSALS_IN_A_ROW = 100;
const OWN_CONTROLS: unknown[] = [undefined, 'status', 'acquire', 'release', 'stop', 'resolve', 'note'];
const NOT_THE_PLAYERS_DOING = new Set([
  'BAD_FRAME',
  'BAD_SAVE',
  'BAD_SETTING',
  'GAME_VERSION',
  'INTERNAL',
  'LAUNCH_FAILED',
  'LEDGER_FAILED',
  'LINK_LOST',
  'LINK_TIMEOUT',
  'NOT_CONNECTED',
  'PACK_FAILED',
]);

function decisionsIn({ outcome, steps }: ReplyBody): number {
  const taken = Array.isArray(steps) ? (steps as JsonObject[]).filter(({ action }) => action) : [{ outcome }];
  return taken.filter((step) => step.outcome !== undefined && step.outcome !== 'refused').length;
}

/** A player's only way into a match: one seat, and the count of what it does there. */
export class Chair {
  readonly umpire: Umpire;
  readonly seat: string;
  readonly client: Client;
  readonly #textClient: Client;
  decisions = 0;
  refused = 0;
  tokens = 0;
  hasStalled = false;
  #refusedInARow = 0;
  #calls = 0;
  #waits = 0;
  #usedMs = 0;
  #tickedAt = performance.now();
  #heardAt = performance.now();

  constructor(umpire: Umpire, seat: string, client: Client) {
    this.umpire = umpire;
    this.seat = seat;
    this.client = client;
    this.#textClient = { ...client, json: false };
  }

  get ended(): AbortSignal {
    return this.umpire.ended;
  }

  get hasOverspent(): boolean {
    return this.tokens > (this.umpire.limits.tokens ?? Infinity);
  }

  get seconds(): number {
    return Math.round(this.#usedMs) / 1000;
  }

  async call(op: string, given: unknown, json = true, { signal, progress }: CallOptions = {}): Promise<Reply> {
    const { arena, cutShort, limits, isVersus } = this.umpire;
    const args: JsonObject = { ...(isObject(given) && given), ...(op !== 'games' && { game: this.seat }) };
    if (Array.isArray(args.steps)) args.steps = args.steps.slice(0, Math.max(1, limits.decisions - this.decisions));
    const barred = this.#barred(op, args);
    const waits = Number(isVersus && op === 'wait');
    const options = { progress, signal: signal ? AbortSignal.any([signal, cutShort]) : cutShort };
    this.#pass(1, waits);
    const reply = barred
      ? plainReply(failure(barred, op === 'act' ? 'refused' : undefined), this.seat)
      : await arena.host.call(json ? this.client : this.#textClient, op, args, this.ended.aborted ? {} : options);
    this.#pass(-1, -waits);
    // The act that ends a match counts, even if the other player's wait has told the umpire first.
    if (op === 'act') this.decisions += decisionsIn(reply.body);
    if (!this.ended.aborted) this.#judge(reply.body);
    return reply;
  }

  spend(tokens: number): void {
    this.tokens += tokens;
    if (this.hasOverspent) this.umpire.rule(this, 'tokens', `It used more than ${this.umpire.limits.tokens} tokens.`);
  }

  /** For a call that never reached the host. */
  countRefusal(message = ''): void {
    this.refused++;
    if (++this.#refusedInARow >= REFUSALS_IN_A_ROW)
      this.umpire.rule(
        this,
        'refused',
        `${REFUSALS_IN_A_ROW} calls were refused with no decision. The last: ${message}`,
      );
  }

  /** Time spent waiting for an opponent is not the player's own. */
  tick(): void {
    const now = performance.now();
    const { seconds, stallSeconds } = this.umpire.limits;
    if (this.#waits === 0 && !this.ended.aborted) this.#usedMs += now - this.#tickedAt;
    this.#tickedAt = now;
    this.hasStalled = this.#calls === 0 && now - this.#heardAt > stallSeconds * 1000;
    if (this.hasStalled) this.umpire.rule(this, 'stalled', `It made no call for ${stallSeconds}s.`);
    else if (this.#usedMs > seconds * 1000) this.umpire.rule(this, 'time', `It took more than ${seconds}s.`);
  }

  #pass(calls: number, waits: number): void {
    this.#heardAt = performance.now();
    this.tick();
    this.#calls += calls;
    this.#waits += waits;
  }

  #barred(op: string, args: JsonObject): GameError | undefined {
    const isOver = this.ended.aborted;
    if (isOver && (op === 'act' || this.umpire.cutShort.aborted))
      return fault('STOPPED', 'The match is over. Make no more calls.');
    if (op === 'review' && !isOver) return fault('NOT_SUPPORTED', 'In an evaluation, review would tell the seed.');
    if (op === 'flow') return fault('NOT_SUPPORTED', 'In an evaluation, the player makes each decision itself.');
    if (op === 'control' && !OWN_CONTROLS.includes(args.op))
      return fault('NOT_SUPPORTED', 'An evaluation is one match, played once, and nothing is kept for the next.');
    return undefined;
  }

  #judge({ ok, outcome, code = '', message = '' }: ReplyBody): void {
    const { umpire } = this;
    umpire.look();
    if (NOT_THE_PLAYERS_DOING.has(code) || outcome === 'unknown') umpire.rule(this, 'failed', `${code}: ${message}`);
    else if (outcome === 'refused' || (!ok && !outcome && code !== 'WAIT_TIMEOUT')) this.countRefusal(message);
    else if (outcome) this.#refusedInARow = 0;
    const { decisions } = umpire.limits;
    if (this.decisions >= decisions && outcome !== 'running')
      umpire.rule(this, 'decisions', `It reached ${decisions} decisions.`);
  }
}
