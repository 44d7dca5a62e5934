// Stones, the tiny game that this pack plays until you point it at yours.

export const VERSION = '1.0.0';

/** @typedef {{ pile: number, reply: number, winner: 'player' | 'opponent' | null }} Game */

/** @returns {Game} */
export const newGame = () => ({ pile: 13, reply: 0, winner: null });

/**
 * The game after the player's move and the opponent's reply; undefined if the rules forbid the move.
 * @param {Game} game
 * @param {{ op: string, count?: number }} move
 * @returns {Game | undefined}
 */
export function play({ pile }, { op, count = 0 }) {
  if (op === 'restart') return newGame();
  if (op !== 'take' || ![1, 2, 3].includes(count) || count > pile) return undefined;
  const left = pile - count;
  if (left === 0) return { pile: 0, reply: 0, winner: 'player' };
  const reply = left % 4 || 1;
  return { pile: left - reply, reply, winner: left === reply ? 'opponent' : null };
}
