import { isOpen, section, type Duel, type View } from 'gamehost/pack';
import type { Call } from './plugin.js';

/** The whole game. Side 0 began it, and side 1 is the other seat or the built-in opponent. */
export interface Table {
  number: number;
  pile: number;
  took: number;
  mover: number;
  winner?: number;
  duel?: Duel;
}

const RESTART = { action: 'restart', basis: null } as const;

/** What one side sees and may do. Leave out whatever your game hides from that side. */
export function view(table: Table | null, side: number): View<Call['action']> {
  // Between matches the host adds `join` to the legal actions, whenever another seat waits.
  if (!table) return { status: 'idle', basis: null, match: null, sections: {}, legal: [RESTART] };
  const { number, pile, took, mover, winner, duel } = table;
  const isOver = winner !== undefined;
  const isTurn = !isOver && !isOpen(duel) && mover === side;
  const counts = isTurn ? [1, 2, 3].filter((count) => count <= pile) : [];
  return {
    status: isOver ? 'over' : isTurn ? 'turn' : 'idle',
    basis: [number, pile],
    match: { id: number, open: isOpen(duel), result: isOver ? (winner === side ? 'won' : 'lost') : undefined },
    deadline: isOver ? undefined : duel?.due,
    sections: {
      table: section({
        pile,
        waiting: isOpen(duel) ? 'for another seat to join' : undefined,
        opponent_took: (mover === side && took) || undefined,
        winner: isOver ? (winner === side ? 'player' : 'opponent') : undefined,
      }),
    },
    // Neither seat may end a game that the other still plays by starting another.
    legal: [
      ...counts.map((count) => ({ action: 'take' as const, args: { count } })),
      ...(isOver || !duel || isOpen(duel) ? [RESTART] : []),
    ],
  };
}
