import type { Caller } from '../../core/protocol/caller.ts';
import { fault } from '../../core/protocol/errors.ts';
import type { OperationArgs, OperationName } from '../../core/protocol/operations.ts';
import type { Reply } from '../../core/protocol/reply.ts';
import { covers, isFirstSeat, packIdOf, parseSeat } from '../../core/protocol/seat-name.ts';
import { noSuch } from '../../core/util/suggest.ts';
import { shorten } from '../../core/util/text.ts';
import type { Client } from '../seats/client.ts';
import { admitViewer, ownSeatBeside } from '../seats/privacy.ts';
import type { OpenSeat } from '../seats/seats.ts';
import type { Services } from './services.ts';

/** One call, as every handler gets it. */
export interface Request {
  services: Services;
  client: Client;
  /** The door has made sure that this is the person, not an agent. */
  owner?: boolean;
  signal: AbortSignal;
  deadline: number;
  progress: (text: string) => void;
}

export type Handler<Name extends OperationName> = (
  request: Request,
  args: OperationArgs<Name>,
) => Promise<Reply> | Reply;

export type OwnerHandler = (request: Request, args: Record<string, unknown>) => Promise<Reply> | Reply;

/** The seat that `game` names: `nim`, `nim:2`, or the client's only game. */
export function seatNameOf({ services, client }: Request, game: string | undefined): string {
  const offered = client.games?.length ? client.games : services.registry.ids();
  const named = game?.trim() || (offered.length === 1 ? offered[0] : undefined);
  if (named === undefined) throw fault('USAGE', `Say which game: ${offered.join(', ')}.`);
  const seat = parseSeat(named);
  if (!seat)
    throw fault('USAGE', `A seat is a game's id, or id:2 and so on, not ${JSON.stringify(shorten(named, 80))}.`);
  if (client.games?.length && !client.games.map(packIdOf).includes(seat.packId))
    throw fault('UNKNOWN_GAME', noSuch('game', named, offered));
  if (client.limitedTo && !client.limitedTo.some((limit) => covers(limit, seat.name)))
    throw fault('NOT_ALLOWED', `This token is only for ${client.limitedTo.join(', ')}.`);
  return seat.name;
}

/** Opens the seat if need be, and says who is calling it. */
export function seated(request: Request, game: string | undefined): OpenSeat & { caller: Caller } {
  const { client, signal, deadline, progress, services } = request;
  const seat = seatNameOf(request, game);
  if (!isFirstSeat(seat) && !services.seats.find(seat)) refuseWatcher(request);
  const { permits, ...open } = services.seats.use(seat, client);
  admitViewer(open, services.seats.othersOf(open), client);
  const { id, name, anonymous, person, watchOnly, json } = client;
  return { ...open, caller: { id, name, anonymous, person, watchOnly, json, permits, signal, deadline, progress } };
}

/** As `seated`, but a client that names its opponent's seat gets its own. */
export function seatedAsSelf(request: Request, game: string | undefined): ReturnType<typeof seated> {
  const { client, services } = request;
  const name = seatNameOf(request, game);
  const open = services.seats.find(name);
  return seated(request, (open && ownSeatBeside(open, services.seats.othersOf(open), client)?.name) ?? name);
}

export function refuseWatcher({ client }: Request): void {
  if (client.watchOnly) throw fault('NOT_ALLOWED', 'This client may only watch.');
}
