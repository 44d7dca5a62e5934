import type { Standing } from '../../../core/play/match/records.ts';
import type { Ledger } from '../../storage/ledger.ts';
import { summaryOf, withOpponents } from '../review/summary.ts';
import type { Listed, MatchList } from './protocol.ts';

const MATCHES_LISTED = 50;

export function isContested({ match }: Standing): boolean {
  return match.shared === true && match.endedAt === undefined;
}

/** The lowest seat first. */
export function seatsOf({ matches }: Ledger, match: number): string[] {
  return matches.seatsOf(match).toSorted((a, b) => a.length - b.length || a.localeCompare(b));
}

export function listedOf(ledger: Ledger, standing: Standing): Listed {
  const { seat, match } = standing.part;
  const present = ledger.matches.standing(seat)?.match;
  return { ...summaryOf(withOpponents(ledger, standing), present), seat, seats: seatsOf(ledger, match) };
}

/** Newest first, each from its lowest seat. */
export function matchList(ledger: Ledger, packId?: string, before?: number): MatchList {
  const numbers = ledger.matches.newest(MATCHES_LISTED + 1, before, packId);
  const matches = numbers.slice(0, MATCHES_LISTED).flatMap((number) => {
    const standing = ledger.matches.standing(seatsOf(ledger, number)[0] ?? '', number);
    if (!standing) return [];
    // Either side may read the list.
    return { ...listedOf(ledger, standing), ...(isContested(standing) && { seed: undefined, score: undefined }) };
  });
  return { matches, next: numbers.length > MATCHES_LISTED ? matches.at(-1)?.match : undefined };
}
