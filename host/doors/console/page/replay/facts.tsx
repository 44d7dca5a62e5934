import type { ComponentChildren } from 'preact';
import type { MatchResult } from '../../../../../core/pack/view.ts';
import { packIdOf } from '../../../../../core/protocol/seat-name.ts';
import type { Listed, Overview } from '../../../../operations/replays/protocol.ts';
import { Chip, type Tone } from '../parts.tsx';

const RESULT_TONES: Record<MatchResult, Tone> = { won: 'good', lost: 'bad', drawn: 'warn', ended: 'plain' };

export function ResultChip({ of: { result, score } }: { of: Listed }) {
  return (
    <Chip tone={result ? RESULT_TONES[result] : 'info'}>
      {result ?? 'under way'}
      {score !== undefined && `, score ${score}`}
    </Chip>
  );
}

export function titleOf({ seat, match }: Listed): string {
  return `${packIdOf(seat)}, match ${match}`;
}

export function dateText(at: number): string {
  return new Date(at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
}

export function Heading({ overview, tools }: { overview: Overview; tools?: ComponentChildren }) {
  const { seat, seats, players, seed, parent, beganAt } = overview;
  const facts = [
    seats.length > 1 && `as ${seat} saw it`,
    players.join(', '),
    seed !== undefined && `seed ${seed}`,
    parent !== undefined && `branched from match ${parent}`,
    dateText(beganAt),
  ];
  return (
    <header class="replay-heading">
      <div>
        <h1>
          {titleOf(overview)} <ResultChip of={overview} />
        </h1>
        <small>{facts.filter(Boolean).join(' · ')}</small>
      </div>
      <div class="row">{tools}</div>
    </header>
  );
}
