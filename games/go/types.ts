import { sideOf, type Context, type Duel } from 'gamehost/pack';
import type { Call, Settings } from './plugin.js';

export type Color = 'black' | 'white';

export interface Result {
  winner: Color | 'nobody';
  /** Absent after a resignation, or a loss on time. */
  points?: number;
  onTime?: boolean;
  dead: string[];
}

/** All that a new engine needs to stand where the last one did. */
export interface Game {
  /** Counts the seat's games, so that two with one seed are told apart. */
  number?: number;
  size: number;
  /** That of the seat that began the game. */
  color: Color;
  /** Set if the opponent is another seat. */
  duel?: Duel;
  level: number;
  handicap: number;
  komi: number;
  seed: number;
  /** Points or `PASS`. The colours take turns. */
  moves: string[];
  result?: Result;
}

export interface Position {
  game: Game;
  you: Color;
  stones: Record<Color, string[]>;
  /** The stones that each side has taken. */
  captures: Record<Color, number>;
  playable: string[];
}

export interface Types {
  call: Call;
  settings: Settings;
  state: Position | null;
  frame: string;
  saved: { game: Game };
}

export type Ctx = Context<Types>;

export const PASS = 'PASS';

export function other(color: Color): Color {
  return color === 'black' ? 'white' : 'black';
}

export function colorOf({ color, duel }: Game, seat: string): Color {
  return sideOf(duel, seat) === 0 ? color : other(color);
}

export function toMove(game: Game): Color {
  return moverOf(game, game.moves.length);
}

/** Who makes the move with this index. Handicap stones stand for black's first move. */
export function moverOf({ handicap }: Game, index: number): Color {
  const first = handicap > 0 ? 'white' : 'black';
  return index % 2 === 0 ? first : other(first);
}
