import type { Flow } from '../../../core/flows/flow.ts';
import { fault } from '../../../core/protocol/errors.ts';
import type { Ledger } from '../../storage/ledger.ts';
import { summaryOf } from '../review/summary.ts';

/** A flow saved from a match that is under way would play out that match's hidden future on another seat. */
export function refuseHiddenSeeds(ledger: Ledger, packId: string, chain: Flow[]): void {
  const saved = chain.filter(({ origin }) => origin === 'home');
  const values = new Set(saved.flatMap(({ steps }) => steps.flatMap(({ args }) => Object.values(args ?? {}))));
  for (const seat of saved.length > 0 ? ledger.seatNames(packId) : []) {
    const standing = ledger.matches.standing(seat);
    const { seed, migrated, number } = standing?.match ?? {};
    // Nothing says whether the player of a migrated match chose its seed.
    if (!standing || migrated || seed === undefined || !values.has(seed)) continue;
    if (summaryOf(standing, standing.match).seed === undefined)
      throw fault('NOT_ALLOWED', `The flow holds the seed of match ${number}, which stays hidden until that is over.`);
  }
}
