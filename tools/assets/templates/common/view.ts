import { section, type View } from 'gamehost/pack';
import type { Call } from './plugin.js';

/** What the game says of itself. */
export interface State {
  pile: number;
  reply: number;
  winner: 'player' | 'opponent' | null;
}

/** What a player sees and may do. The host works out what changed, and refuses what is not listed as legal. */
export function view({ pile, reply, winner }: State): View<Call['action']> {
  const counts = [1, 2, 3].filter((count) => count <= pile);
  return {
    status: winner ? 'over' : 'turn',
    // An action that was chosen at another basis is refused as stale.
    basis: pile,
    // For `review`. A game that can tell one match from the next also gives an `id`, and its `seed`.
    match: winner ? { result: winner === 'player' ? 'won' : 'lost' } : undefined,
    sections: { table: section({ pile, opponent_took: reply || undefined, winner: winner ?? undefined }) },
    legal: [
      ...counts.map((count) => ({ action: 'take' as const, args: { count } })),
      { action: 'restart', basis: null },
    ],
  };
}
