import type { Pictured, PlayedMatch } from 'gamehost/pack';
import { columnsOf } from './board.ts';
import { PASS, type Color, type Position, type Result } from './types.ts';

/** What is made of a past game. All of it comes from a view, since the game itself may be long gone. */

interface Shown {
  game?: { you: Color; komi: number; captured: Position['captures']; result?: Result };
  board: { '#': string; stones: Position['stones'] };
  moves?: Record<string, string>;
}

const LETTER = { black: 'B', white: 'W' };

export function measure({ view }: Pictured): Record<string, number> {
  const { game } = view as unknown as Shown;
  return game ? { 'captured by black': game.captured.black, 'captured by white': game.captured.white } : {};
}

const coordinate = (index: number) => String.fromCharCode('a'.charCodeAt(0) + index);

/** SGF counts from the top left, and skips no letter. */
function pointOf(move: string, size: number): string {
  if (move === PASS) return '';
  return coordinate(columnsOf(size).indexOf(move.charAt(0))) + coordinate(size - Number(move.slice(1)));
}

/** Where GTP's `fixed_handicap` puts them. */
function handicapPoints(count: number, size: number): string[] {
  const edge = size > 11 ? 3 : 2;
  const [near, middle, far] = [edge, (size - 1) / 2, size - 1 - edge].map(coordinate) as [string, string, string];
  const outer = [
    near + far,
    far + near,
    near + near,
    far + far,
    near + middle,
    far + middle,
    middle + near,
    middle + far,
  ];
  return count > 4 && count % 2 === 1 ? [...outer.slice(0, count - 1), middle + middle] : outer.slice(0, count);
}

function resultOf({ winner, points, onTime }: Result): string {
  return winner === 'nobody' ? '0' : `${LETTER[winner]}+${onTime ? 'T' : (points ?? 'R')}`;
}

/** Undefined if the seat was never shown a board. */
export function sgfOf({ last, clients, others, beganAt }: PlayedMatch): string | undefined {
  const { game, board, moves: rows = {} } = (last?.view ?? {}) as unknown as Shown;
  if (!game) return undefined;
  const size = board['#'].split(' ').length;
  const moves = Object.values(rows).map((row) => row.split(' ') as [Color, string]);
  const placed = moves.filter(([color, at]) => color === 'black' && at !== PASS).length;
  const handicap = board.stones.black.length + game.captured.white - placed;
  const namesOf = (color: Color) => (color === game.you ? clients : others).join(', ');
  const properties = {
    GM: 1,
    FF: 4,
    CA: 'UTF-8',
    SZ: size,
    KM: game.komi,
    DT: new Date(beganAt).toISOString().slice(0, 10),
    PB: namesOf('black') || undefined,
    PW: namesOf('white') || undefined,
    RE: game.result && resultOf(game.result),
    ...(handicap > 0 && { HA: handicap, AB: handicapPoints(handicap, size), PL: 'W' }),
  };
  const root = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined
      ? []
      : name +
        [value]
          .flat()
          .map((each) => `[${String(each).replace(/[\\\]]/g, '\\$&')}]`)
          .join(''),
  );
  return `(;${root.join('')}\n${moves.map(([color, at]) => `;${LETTER[color]}[${pointOf(at, size)}]\n`).join('')})\n`;
}
