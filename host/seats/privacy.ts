import { fault, type GameError } from '../../core/protocol/errors.ts';
import type { Client } from './client.ts';
import type { OpenSeat } from './open-seat.ts';

/**
 * While a match between seats lasts, each client sees one of them at most. The ledger remembers which, so that a
 * restart gives nobody a look at the other side.
 */

const CLIENTS_KEPT = 64;
const UNNAMED = 'unnamed';

function identityOf({ anonymous, identity, id }: Client): string {
  return anonymous ? UNNAMED : (identity ?? id);
}

/** Undefined unless the seat is in a match between seats that is not over. */
function privyTo({ seat, store }: OpenSeat): string[] | undefined {
  const { match } = seat.table;
  if (!match?.shared || match.endedAt !== undefined) return undefined;
  const { privy } = store.record();
  return privy?.match === match.number ? privy.clients : [];
}

/** The seat in the same match that the client plays or watches, if that is another one. */
export function ownSeatBeside(open: OpenSeat, others: OpenSeat[], client: Client): OpenSeat | undefined {
  const isPrivy = (each: OpenSeat) => privyTo(each)?.includes(identityOf(client));
  return others.length === 0 || isPrivy(open) ? undefined : others.find(isPrivy);
}

export function whyHidden(open: OpenSeat, others: OpenSeat[], client: Client): GameError | undefined {
  const privy = privyTo(open);
  if (!privy || privy.includes(identityOf(client))) return undefined;
  const hidden = (why: string) => fault('HIDDEN', `The seat ${open.name} is in a match between seats, and ${why}.`);
  const own = ownSeatBeside(open, others, client);
  if (own) return hidden(`yours is ${own.name}`);
  // The owner may look at both sides, until they play one.
  if (client.person) return undefined;
  if (client.anonymous && privy.length > 0) return hidden('a command with no name could be its opponent');
  const { holder } = open.seat.lease;
  return holder && holder.id !== client.id && !client.watchOnly ? hidden(`${holder.name} plays it`) : undefined;
}

/** Throws unless the client may see the seat now. */
export function admitViewer(open: OpenSeat, others: OpenSeat[], client: Client): void {
  const refusal = whyHidden(open, others, client);
  if (refusal) throw refusal;
  if (!client.person) noteViewer(open, client);
}

export function noteViewer(open: OpenSeat, client: Client): void {
  const privy = privyTo(open);
  const match = open.seat.table.match?.number;
  if (!privy || match === undefined || privy.includes(identityOf(client))) return;
  if (privy.length >= CLIENTS_KEPT)
    throw fault('TOO_LARGE', `At most ${CLIENTS_KEPT} clients may see one seat of a match between seats.`);
  open.store.update({ privy: { match, clients: [...privy, identityOf(client)] } });
}
