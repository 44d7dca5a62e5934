import type { Review, Step } from 'gamehost/pack';
import type { Game } from './mod/state.ts';
import { turnOf } from './selectors.ts';
import type { Ctx, RunLog, Spire } from './types.ts';

/** A turn lasts from its first action to the rest after its last. What the game did not take of that was thinking. */

export function noteSending({ live }: Ctx, game: Game, now: number): void {
  // A person has finished the fight, so that turn's time is not known.
  if (!game.player?.hand) delete live.turn;
  if (game.battle && live.turn?.name !== turnOf(game))
    live.turn = { name: turnOf(game), began: now, gameMs: 0, sent: now };
  if (live.turn) live.turn.sent = now;
}

export function noteSettled({ live, saved }: Ctx, { after }: Step<Spire>, now: number): void {
  const { turn } = live;
  if (!turn || !after) return;
  turn.gameMs += now - turn.sent;
  const { game } = after;
  // A grid that is opened in a fight shows the hand, but no battle.
  if (game.battle ? turnOf(game) === turn.name : game.player?.hand && game.card_select) return;
  if (saved.run && now >= turn.began)
    (saved.run.turns ??= []).push([Math.round(now - turn.began), Math.round(turn.gameMs)]);
  delete live.turn;
}

const seconds = (ms: number) => Math.round(ms / 100) / 10;

function spreadOf(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => seconds(sorted[Math.max(0, Math.ceil(share * sorted.length) - 1)] ?? 0);
  return `least ${at(0)}, median ${at(0.5)}, 90th percentile ${at(0.9)}, most ${at(1)}`;
}

export function turnTimes({ turns = [] }: RunLog): Required<Pick<Review, 'figures' | 'series'>> {
  if (turns.length === 0) return { figures: {}, series: [] };
  return {
    figures: {
      turns: turns.length,
      'seconds per turn': spreadOf(turns.map(([ms]) => ms)),
      'of which the game': spreadOf(turns.map(([, gameMs]) => gameMs)),
      'of which thinking': spreadOf(turns.map(([ms, gameMs]) => ms - gameMs)),
    },
    series: [{ name: 'seconds by turn', points: turns.map(([ms], index) => ({ x: index + 1, y: seconds(ms) })) }],
  };
}
