import { groupsOf } from './board.ts';
import { moverOf, other, PASS, type Color, type Game, type Position } from './types.ts';

/** A sentence for each capture among the game's moves from the index `from` on, before which `stones` stood. */
export function capturesSince(game: Game, from: number, before: Position['stones'], you: Color): string[] {
  const stones = { ...before };
  return game.moves.slice(from).flatMap((move, offset) => {
    if (move === PASS) return [];
    const mover = moverOf(game, from + offset);
    const victim = other(mover);
    stones[mover] = [...stones[mover], move];
    const taken = groupsOf({ game, stones })
      .filter(({ color, liberties }) => color === victim && liberties.length === 0)
      .flatMap((group) => group.stones);
    if (taken.length === 0) return [];
    stones[victim] = stones[victim].filter((stone) => !taken.includes(stone));
    const whose = victim === you ? 'yours' : 'theirs';
    return [`${mover} ${move} captured ${taken.length} of ${whose}: ${taken.join(' ')}`];
  });
}
