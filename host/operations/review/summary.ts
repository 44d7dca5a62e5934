import { actionsIn, decisionsIn, type Match, type Standing } from '../../../core/play/match/records.ts';
import { resultText } from '../../../core/play/match/told.ts';
import { counted, indented, shorten } from '../../../core/util/text.ts';
import { seconds } from '../../../core/util/time.ts';
import type { Ledger } from '../../storage/ledger.ts';

export type Summary = ReturnType<typeof summaryOf>;

/** Adds the clients of the other seats to the players of a match between seats. */
export function withOpponents({ matches }: Ledger, standing: Standing): Standing {
  const { match, part } = standing;
  if (!match.shared) return standing;
  const seats = matches.seatsOf(match.number).filter((seat) => seat !== part.seat);
  const others = seats.flatMap((seat) => matches.standing(seat, match.number)?.part.clients ?? []);
  return { ...standing, part: { ...part, others: [...others, ...(part.others ?? [])] } };
}

/** A seed can give away all that is hidden, so a seat that did not choose it learns it when the match is over. */
export function summaryOf({ match, part, totals }: Standing, present: Match | undefined) {
  const isOver = match.endedAt !== undefined;
  const goesOnInChild = present?.parent !== undefined && present.endedAt === undefined && present.key === match.key;
  return {
    match: match.number,
    seed: (isOver && !goesOnInChild) || part.knowsSeed ? match.seed : undefined,
    result: part.result ?? (isOver ? ('ended' as const) : undefined),
    score: part.score,
    decisions: decisionsIn(totals),
    players: [...(part.clients ?? []), ...(part.others ?? [])],
    pack: match.pack,
    parent: match.parent,
    migrated: match.migrated,
    beganAt: match.beganAt,
    endedAt: match.endedAt,
  };
}

export function summaryLine(summary: Summary): string {
  const { match, seed, decisions, players, parent, migrated } = summary;
  const facts = [
    resultText(summary),
    counted(decisions, 'decision'),
    seed !== undefined && `seed ${seed}`,
    parent !== undefined && `branched from match ${parent}`,
    migrated && 'with all that was played before gamehost 0.2',
    players.length > 0 && `players ${players.join(', ')}`,
  ];
  return indented(shorten(`match ${match}: ${facts.filter(Boolean).join(', ')}`, 200));
}

export function timingLine({ totals }: Standing): string {
  const actions = actionsIn(totals);
  const byOutcome = Object.entries(totals.outcomes).map(([outcome, count]) => `, ${count} ${outcome}`);
  const turnedAway = totals.steps > actions ? `; ${counted(totals.steps - actions, 'call')} refused` : '';
  return `${counted(actions, 'action')}${byOutcome.join('')}; ${seconds(totals.gameMs)} in the game, ${seconds(totals.thinkMs)} waiting for the agent${turnedAway}`;
}
