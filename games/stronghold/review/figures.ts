import type { Review } from 'gamehost/pack';
import { label, labelList, type GameData } from '../data/records.ts';
import type { MatchLog, RoundLog } from '../state.ts';
import { amounts, joined } from '../words.ts';

const WORST_ROUNDS = 3;

type Round = RoundLog & { lost: number };

export function reviewOf(log: MatchLog | undefined, data: GameData): Review {
  if (!log) return { figures: {}, notes: ['This seat has played no match yet.'] };
  // Teammates can stop leaks, and the loss is capped, so it is the difference in LP and not the number of leaks.
  const rounds = log.rounds.map((round, index): Round => {
    const after = log.rounds[index + 1]?.lp ?? log.lp ?? round.lp;
    return { ...round, lost: round.boss ? 0 : Math.max(0, round.lp - after) };
  });
  const sum = (field: 'lost' | 'funds') => rounds.reduce((total, round) => total + round[field], 0);
  const keepsFunds = data.config.economy?.leftoverFundsKeptByBands?.includes(log.bandId ?? '');
  const series = (name: string, field: 'lp' | 'level') => ({
    name,
    points: rounds.map((round) => ({ x: round.round, y: round[field] })),
  });
  const { outcome } = log;
  return {
    figures: {
      mode: log.modeId,
      outcome: outcome?.reason ?? (log.closed ? 'not seen' : 'under way'),
      ...(outcome && { 'rounds passed': outcome.roundsPassed }),
      ...(typeof outcome?.teamLp === 'number' && { 'team LP left': outcome.teamLp }),
      ...(outcome?.seed && { seed: outcome.seed }),
      ...(log.bandId && { band: label(data, log.bandId) }),
      'LP lost': sum('lost'),
      ...(!keepsFunds && { 'funds left unspent': sum('funds') }),
    },
    series: [series('LP by round', 'lp'), series('level by round', 'level')],
    notes: [...findings(rounds), ...(outcome?.seats ?? []), ...rounds.map((round) => roundText(round, data))],
  };
}

function findings(rounds: Round[]): string[] {
  const costly = rounds.filter(({ lost }) => lost > 0);
  const worst = costly.toSorted((a, b) => b.lost - a.lost).slice(0, WORST_ROUNDS);
  const wasteful = costly.filter(({ funds, emptyPlaces }) => funds >= 2 && emptyPlaces > 0).map(({ round }) => round);
  return [
    ...(worst.length > 0 ? [`Worst rounds: ${joined(worst.map(({ round, lost }) => `${round} (${lost} LP)`))}`] : []),
    ...(wasteful.length > 0 ? [`LP was lost with funds unspent and places empty in round ${wasteful.join(', ')}`] : []),
  ];
}

function roundText(
  { round, boss, level, lineup, bonds, funds, leaks, lost, topDamage = [] }: Round,
  data: GameData,
): string {
  const named = (id: string) => label(data, id);
  const parts = [
    joined([
      `level ${level}`,
      `${funds} unspent`,
      leaks !== undefined && `${leaks} leaks`,
      boss ? 'boss' : `${lost} LP lost`,
    ]),
    labelList(data, lineup) || 'empty board',
    Object.keys(bonds).length > 0 && `layers ${amounts(bonds, named)}`,
    topDamage.length > 0 && `damage ${joined(topDamage.map(([id, dealt]) => `${named(id)} ${dealt}`))}`,
  ];
  return `Round ${round}: ${joined(parts, '; ')}`;
}
