import { oneLine } from '../../../core/util/text.ts';
import { seconds } from '../../../core/util/time.ts';
import type { Line } from '../run.ts';
import type { Estimate } from './statistics.ts';
import type { Standing, Summary } from './summary.ts';

/** The summary in words, for the terminal and the report alike. A table's first row is its head. */

export type Table = string[][];

const percent = (share: number) => `${Math.round(share * 100)}%`;
const figure = (value: number) => String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
const signed = (value: number) => `${value > 0 ? '+' : ''}${figure(value)}`;

function estimateText(estimate: Estimate | undefined, format: (value: number) => string): string {
  if (!estimate) return '-';
  const { mean, interval } = estimate;
  return interval ? `${format(mean)} (${interval.map(format).join(' to ')})` : format(mean);
}

function unfinishedText({ endings }: Standing): string {
  const { finished: _finished, opponent: _opponent, ...others } = endings;
  const words = Object.entries(others).map(([ending, count]) => `${count} ${ending}`);
  return words.join(', ') || '-';
}

export function standingsTable({ standings }: Summary): Table {
  const head = ['player', 'matches', 'won', 'drawn', 'lost', 'wins (95%)', 'score (95%)', 'rating'];
  return [
    [...head, 'decisions', 'refused', 'tokens', 'time', 'unfinished'],
    ...standings.map((standing) => [
      standing.player,
      ...[standing.matches, standing.won, standing.drawn, standing.lost].map(String),
      estimateText(standing.winRate, percent),
      estimateText(standing.score, figure),
      ...[standing.rating ?? '-', standing.decisions, standing.refused, standing.tokens].map(String),
      seconds(standing.seconds * 1000),
      unfinishedText(standing),
    ]),
  ];
}

export function differencesTable({ differences }: Summary): Table {
  return [
    ['paired difference', 'seeds', 'points (95%)', 'score (95%)'],
    ...differences.map(({ player, other, seeds, points, score }) => [
      `${player} - ${other}`,
      String(seeds),
      estimateText(points, signed),
      estimateText(score, signed),
    ]),
  ];
}

/** The first cause of each way in which a player's matches went unfinished. */
export function causesOf(lines: Line[]): string[] {
  const causes = new Map<string, string>();
  for (const { player, ending, seed, why } of lines) {
    const kind = `${player}, ${ending}`;
    if (why && !causes.has(kind)) causes.set(kind, oneLine(`${kind}, first with seed ${seed}: ${why}`));
  }
  return [...causes.values()];
}

export function tableText(table: Table): string {
  const widthOf = (column: number) => Math.max(...table.map((row) => row[column]?.length ?? 0));
  const padded = (cell: string, column: number) => cell[column === 0 ? 'padEnd' : 'padStart'](widthOf(column));
  return table.map((row) => row.map(padded).join('  ')).join('\n');
}
