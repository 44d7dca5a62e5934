import { isOpen, section, type MatchFacts, type Section, type View } from 'gamehost/pack';
import { colorsOf, columnsOf, groupsOf, rowsOf } from './board.ts';
import type { Call } from './plugin.js';
import { moverOf, PASS, toMove, type Game, type Position, type Result } from './types.ts';

type GoView = View<Call['action']>;

const MARKS = { black: 'X', white: 'O' };
const FEW_LIBERTIES = 2;
const START: GoView['legal'] = [{ action: 'start', basis: null }];

export function view(position: Position | null): GoView {
  if (!position)
    return {
      status: 'idle',
      basis: null,
      sections: {},
      legal: START,
      match: null,
      paused: 'no game has been started.',
    };
  const { game, you, playable } = position;
  const sections = { game: facts(position), board: board(position), moves: history(game) };
  const basis = [game.seed, game.moves, game.result ?? null];
  const match = matchOf(position);
  if (game.result) return { status: 'over', basis, match, sections, legal: START };
  const resign = { action: 'resign', basis: game.number } as const;
  if (isOpen(game.duel)) return { status: 'idle', basis, match, sections, legal: [...START, resign] };
  const deadline = game.duel?.due;
  if (toMove(game) !== you) return { status: 'idle', basis, match, sections, legal: [resign], deadline };
  const plays = playable.map((at) => ({ action: 'play' as const, args: { at }, aliases: { at: [at.toLowerCase()] } }));
  return {
    status: 'turn',
    basis,
    match,
    sections: { ...sections, weak: weakGroups(position) },
    legal: [...plays, { action: 'pass' }, { action: 'resign' }],
    legalText: { play: playText(position) },
    deadline,
    paused: game.duel ? undefined : 'it is your move.',
  };
}

function matchOf({ game, you }: Position): MatchFacts {
  const { number = 0, size, color, level, handicap, komi, seed, duel, result } = game;
  const args = { size, color, level, ...(handicap > 0 && { handicap }), komi, seed };
  const match = duel
    ? { id: number, seed, open: !result && isOpen(duel) }
    : { id: number, seed, start: { action: 'start', args }, others: [`GNU Go level ${level}`] };
  if (!result) return match;
  const { winner, points } = result;
  if (winner === 'nobody') return { ...match, result: 'drawn', score: 0 };
  return winner === you
    ? { ...match, result: 'won', score: points }
    : { ...match, result: 'lost', score: points && -points };
}

function facts({ game, you, captures }: Position): Section {
  const last = game.moves.at(-1);
  return section({
    you: { text: `${you} (${MARKS[you]})`, data: you },
    komi: game.komi,
    level: game.duel ? undefined : game.level,
    waiting: !game.result && isOpen(game.duel) ? 'for another seat to join' : undefined,
    last: last && { text: `${moverOf(game, game.moves.length - 1)} ${last === PASS ? 'passed' : last}`, data: last },
    captured: { text: `${captures.black} by black, ${captures.white} by white`, data: captures },
    result: game.result && { text: resultText(game.result), data: game.result },
    seed: game.result && game.seed,
  });
}

export function resultText({ winner, points, onTime, dead }: Result): string {
  const how = onTime ? 'time' : points === undefined ? 'resignation' : `${points} points`;
  const outcome = winner === 'nobody' ? 'a draw' : `${winner} wins by ${how}`;
  return dead.length > 0 ? `${outcome}; dead: ${dead.join(' ')}` : outcome;
}

function board(position: Position): Section {
  const { size } = position.game;
  const [colors, columns] = [colorsOf(position), columnsOf(size)];
  const mark = (color?: keyof typeof MARKS) => (color ? MARKS[color] : '.');
  // A line starts with its key, so those with a shorter key are moved over to keep the columns straight.
  const line = (key: string, cells: string[]) => {
    const data = cells.join(' ');
    return { key, text: ' '.repeat(String(size).length - key.length) + data, data };
  };
  const rows = rowsOf(size).map((row) =>
    line(
      String(row),
      columns.map((column) => mark(colors.get(`${column}${row}`))),
    ),
  );
  return { rows: [line('#', columns), ...rows, { key: 'stones', data: position.stones }] };
}

/** Counting liberties on a drawn board is where a reader of text goes wrong. */
function weakGroups(position: Position): Section {
  const weak = groupsOf(position).filter(({ liberties }) => liberties.length <= FEW_LIBERTIES);
  const rows = weak.map((group) => {
    const { color, stones, liberties } = group;
    const owner = color === position.you ? 'yours' : 'theirs';
    const count = stones.length > 1 ? `, ${stones.length} stones` : '';
    const danger = liberties.length === 1 ? 'in atari at' : 'liberties';
    return { key: stones[0] ?? '', text: `${owner}${count}, ${danger} ${liberties.join(' ')}`, data: group };
  });
  return { rows };
}

function history(game: Game): Section {
  const rows = game.moves.map((move, index) => ({ key: String(index + 1), text: `${moverOf(game, index)} ${move}` }));
  return { summary: 'the game so far', rows };
}

function playText(position: Position): string {
  const { game, playable } = position;
  const colors = colorsOf(position);
  const points = rowsOf(game.size).flatMap((row) => columnsOf(game.size).map((column) => `${column}${row}`));
  const barred = points.filter((point) => !colors.has(point) && !playable.includes(point));
  return `at=any empty point${barred.length > 0 ? ` but ${barred.join(' ')}` : ''}`;
}
