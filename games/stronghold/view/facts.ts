import type { MatchFacts, MatchResult } from 'gamehost/pack';
import type { Scene } from '../scene.ts';

/** By the server's reason. The others, `abandoned` and `error`, have no winner. */
const RESULTS: Record<string, MatchResult> = { victory: 'won', defeat: 'lost', eliminated: 'lost' };

/** A lobby belongs to the match to come. A seat with no room has come out of its last one. */
export function matchFacts({ log, room, match, result, me }: Scene): MatchFacts | null {
  if (!log || !(match || result || (log.closed && !room))) return null;
  const { number = 0, closed, outcome } = log;
  const players = (result ?? match)?.players;
  return {
    id: number,
    seed: result?.seed,
    others: players
      ?.filter(({ playerId }) => playerId !== me)
      .map(({ seat, isBot }) => `seat${seat}${isBot ? ' (bot)' : ''}`),
    result: closed ? (RESULTS[outcome?.reason ?? ''] ?? 'ended') : undefined,
    score: outcome?.roundsPassed,
  };
}
