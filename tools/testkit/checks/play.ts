import { callText } from '../../../core/play/journal.ts';
import { asGameError } from '../../../core/protocol/errors.ts';
import { headline } from '../../../core/protocol/reply.ts';
import { counted } from '../../../core/util/text.ts';
import { withCodeFrame } from '../../author/dev-text.ts';
import type { Bench } from '../bench.ts';
import { Player, type Move } from '../player.ts';
import { failed, passed, type CheckResult } from '../report.ts';
import { ReloadCheck } from './reload.ts';
import { DeltaCheck, SizeCheck } from './replies.ts';

export interface PlayOptions {
  seed: number;
  moves: number;
  reloads: boolean;
}

const STALE_IN_A_ROW = 10;
/** A game in real time can move on while an action is on its way, but not often. */
const OVERTAKEN_AT_MOST = 2;
const LOOK_EVERY = 3;
/** No argument, however made up, excuses these. */
const NEVER_EXCUSED = new Set(['PACK_FAILED', 'BAD_PACK', 'BAD_FRAME', 'LINK_LOST', 'NOT_CONNECTED', 'REPLAY_DIFFERS']);

export function wasAccepted({ reply: { body } }: Move): boolean {
  return body.outcome === 'done' || body.outcome === 'partial' || body.outcome === 'no_effect';
}

/** Counts what became of the legal actions, until one shows a fault. */
class LegalCheck {
  readonly #accepted: string[] = [];
  #refusedGuesses = 0;
  #stale = 0;
  #overtaken = 0;
  fault?: string;

  get accepted(): number {
    return this.#accepted.length;
  }

  note(move: Move): void {
    const { call, guessed, withdrawn, reply } = move;
    const { outcome, code = '' } = reply.body;
    const mayBeExcused = outcome === 'refused' && !NEVER_EXCUSED.has(code);
    this.#stale = code === 'STALE' ? this.#stale + 1 : 0;
    if (wasAccepted(move)) this.#accepted.push(call.action);
    else if (this.#stale >= STALE_IN_A_ROW)
      this.fault = `${STALE_IN_A_ROW} actions in a row were stale. Keep clocks and scenery out of the view's basis.`;
    else if (code === 'STALE') return;
    else if (mayBeExcused && guessed) this.#refusedGuesses++;
    else if (mayBeExcused && withdrawn && this.#overtaken < OVERTAKEN_AT_MOST) this.#overtaken++;
    else this.fault = `${callText(call)} was to be legal, but gave ${headline(reply.body)}`;
  }

  result(): CheckResult {
    if (this.fault) return failed('legal', this.fault);
    const guesses = this.#refusedGuesses > 0 ? ` ${this.#refusedGuesses} with made-up arguments were refused.` : '';
    if (this.accepted === 0)
      return failed('legal', `No action was accepted.${guesses && `${guesses} Give their schemas "examples".`}`);
    const overtaken = this.#overtaken > 0 ? ` ${this.#overtaken} came just after the game had moved on.` : '';
    const names = [...new Set(this.#accepted)].join(', ');
    return passed('legal', `${counted(this.accepted, 'action')} accepted: ${names}.${guesses}${overtaken}`);
  }
}

/** One game at random, for the checks legal, deltas, size and reload. */
export async function playAtRandom(bench: Bench, { seed, moves, reloads }: PlayOptions): Promise<CheckResult[]> {
  const player = new Player(bench, seed);
  const [legal, deltas, size, reload] = [
    new LegalCheck(),
    new DeltaCheck(),
    new SizeCheck(),
    new ReloadCheck(bench, player),
  ];
  player.onSeen = (reply, seen) => {
    deltas.see(reply, seen);
    size.see(reply, seen);
  };
  let reloadFault: CheckResult | undefined;
  try {
    await player.look();
    for (let made = 0; made < moves && !legal.fault && !reloadFault; made++) {
      const move = await player.move();
      if (!move) break;
      legal.note(move);
      // A reply without a view may hide a read that failed.
      if (!legal.fault && (made % LOOK_EVERY === 0 || move.reply.body.rev === undefined))
        await deltas.lookAgain(player);
      if (!reloads || !wasAccepted(move)) continue;
      await reload.afterMove(legal.accepted).catch((error: unknown) => {
        reloadFault = failed('reload', `After a reload: ${troubleText(error)}`);
      });
    }
    if (player.seen.status === 'turn' && player.seen.legal.length === 0)
      legal.fault ??= 'The status is turn, but no action is legal. Use idle, busy or over.';
  } catch (error) {
    legal.fault = troubleText(error);
  }
  legal.fault &&= withCodeFrame(bench.draft.files, legal.fault);
  return [legal.result(), deltas.result(), size.result(), reloadFault ?? reload.result()];
}

/** An interrupted test is no fault of the pack, so that is thrown on. */
export function troubleText(error: unknown): string {
  const { code, message } = asGameError(error);
  if (code === 'STOPPED') throw error;
  return message;
}
