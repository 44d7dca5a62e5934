import type { Ending, Line, Run } from '../run.ts';
import { average, bradleyTerry, proportion, sum, type Estimate } from './statistics.ts';

export interface Standing {
  player: string;
  /** All of them, however they ended. */
  matches: number;
  won: number;
  drawn: number;
  lost: number;
  /** Of the matches that did not fail on our side. */
  winRate?: Estimate;
  score?: Estimate;
  rating?: number;
  decisions: number;
  refused: number;
  tokens: number;
  seconds: number;
  endings: Partial<Record<Ending, number>>;
}

/** How much better `player` did than `other`, on the seeds that both have played. */
export interface Difference {
  player: string;
  other: string;
  seeds: number;
  /** A win is 1 and a draw ½. */
  points?: Estimate;
  score?: Estimate;
}

export interface Summary {
  standings: Standing[];
  differences: Difference[];
}

type Pair = [own: Line, other: Line];

const MEAN_RATING = 1500;
/** Each way between each two players, so that one who is unbeaten has a finite rating. */
const PRIOR_WINS = 0.5;

const pointsOf = ({ result }: Line) => (result === 'won' ? 1 : result === 'drawn' ? 0.5 : 0);

export function summarize({ players, versus }: Pick<Run, 'players' | 'versus'>, lines: Line[]): Summary {
  const names = players.map(({ name }) => name);
  const counted = lines.filter(({ ending }) => ending !== 'failed');
  const pairsOf = (player: string, other: string) => paired(counted, player, other, versus);
  const winsOver = (player: string, other: string) =>
    player === other ? 0 : PRIOR_WINS + sum(pairsOf(player, other).map((pair) => shareOf(pair, versus)));
  const strengths =
    names.length > 1 ? bradleyTerry(names.map((one) => names.map((other) => winsOver(one, other)))) : [];
  const standings = names.map((player, index) => {
    const strength = strengths[index];
    const standing = standingOf(player, lines);
    return {
      ...standing,
      rating: strength && standing.winRate && Math.round(MEAN_RATING + 400 * Math.log10(strength)),
    };
  });
  const ranked = standings.toSorted((one, other) => (other.rating ?? 0) - (one.rating ?? 0));
  const differences = ranked.flatMap(({ player }, index) =>
    ranked.slice(index + 1).map(({ player: other }) => differenceOf(player, other, pairsOf(player, other))),
  );
  return { standings: ranked, differences };
}

function standingOf(player: string, lines: Line[]): Standing {
  const own = lines.filter((line) => line.player === player);
  const counted = own.filter(({ ending }) => ending !== 'failed');
  const count = (result: Line['result']) => counted.filter((line) => line.result === result).length;
  const total = (figure: 'decisions' | 'refused' | 'tokens' | 'seconds') => sum(own.map((line) => line[figure]));
  const endings: Standing['endings'] = {};
  for (const { ending } of own) endings[ending] = (endings[ending] ?? 0) + 1;
  return {
    player,
    matches: own.length,
    won: count('won'),
    drawn: count('drawn'),
    lost: count('lost'),
    winRate: proportion(count('won'), counted.length),
    score: average(counted.flatMap(({ score }) => score ?? [])),
    decisions: total('decisions'),
    refused: total('refused'),
    tokens: total('tokens'),
    seconds: Math.round(total('seconds') * 1000) / 1000,
    endings,
  };
}

/** The two sides of each match between them, or their two matches of each seed. */
function paired(lines: Line[], player: string, other: string, versus: boolean): Pair[] {
  const keyOf = ({ match, seed }: Line) => (versus ? match : seed);
  const others = new Map(lines.filter((line) => line.player === other).map((line) => [keyOf(line), line]));
  return lines.flatMap((line) => {
    const counterpart = line.player === player && others.get(keyOf(line));
    return counterpart ? [[line, counterpart] as Pair] : [];
  });
}

/** Who did better: by the result, and between two matches of one seed then by the score. */
function shareOf([own, other]: Pair, versus: boolean): number {
  const byScore = versus || own.score === null || other.score === null ? 0 : own.score - other.score;
  return (Math.sign(pointsOf(own) - pointsOf(other) || byScore) + 1) / 2;
}

/** No lead can be more than a win over a loss, however few the seeds. */
function withinOnePoint(lead: Estimate | undefined): Estimate | undefined {
  return lead?.interval ? { ...lead, interval: [Math.max(-1, lead.interval[0]), Math.min(1, lead.interval[1])] } : lead;
}

/** The two matches of a seed share its luck, so they are one observation. */
function differenceOf(player: string, other: string, pairs: Pair[]): Difference {
  const bySeed = new Map<number, Pair[]>();
  for (const pair of pairs) bySeed.set(pair[0].seed, [...(bySeed.get(pair[0].seed) ?? []), pair]);
  const lead = (measure: (line: Line) => number | null) =>
    average(
      [...bySeed.values()].flatMap((ofSeed) => {
        const leads = ofSeed.map(([own, theirs]) => (measure(own) ?? NaN) - (measure(theirs) ?? NaN));
        return leads.some(Number.isNaN) ? [] : sum(leads) / leads.length;
      }),
    );
  return {
    player,
    other,
    seeds: bySeed.size,
    points: withinOnePoint(lead(pointsOf)),
    score: lead(({ score }) => score),
  };
}
