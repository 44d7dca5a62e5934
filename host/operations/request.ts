import type { Caller } from '../../core/protocol/caller.ts';
import { fault } from '../../core/protocol/errors.ts';
import type { OperationArgs, OperationName } from '../../core/protocol/operations.ts';
import type { Reply } from '../../core/protocol/reply.ts';
import { covers, isFirstSeat, packIdOf, parseSeat } from '../../core/protocol/seat-name.ts';
import { noSuch } from '../../core/util/suggest.ts';
import { shorten } from '../../core/util/text.ts';
import type { Client } from '../seats/client.ts';
import { admitViewer, ownSeatBeside, whyHidden } from '../seats/privacy.ts';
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

type Seated = OpenSeat & { caller: Caller };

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
export function seated(request: Request, game: string | undefined): Seated {
  const open = opened(request, game);
  admitViewer(open, request.services.seats.othersOf(open), request.client);
  return open;
}

/** As `seated`, but a client that names its opponent's seat gets its own. */
export function seatedAsSelf(request: Request, game: string | undefined): Seated {
  return seated(request, ownSeatName(request, game));
}

/** As `seatedAsSelf`, but a client that may not see the seat is let in. With `isHidden` it must be told nothing of the seat's. */
export function seatedOrOutside(request: Request, game: string | undefined): Seated & { isHidden: boolean } {
  const open = opened(request, ownSeatName(request, game));
  const others = request.services.seats.othersOf(open);
  const isHidden = whyHidden(open, others, request.client) !== undefined;
  if (!isHidden) admitViewer(open, others, request.client);
  return { ...open, isHidden };
}

function opened(request: Request, game: string | undefined): Seated {
  const { client, signal, deadline, progress, services } = request;
  const seat = seatNameOf(request, game);
  if (!isFirstSeat(seat) && !services.seats.find(seat)) refuseWatcher(request);
  const { permits, ...open } = services.seats.use(seat, client);
  const { id, name, anonymous, person, watchOnly, json } = client;
  return { ...open, caller: { id, name, anonymous, person, watchOnly, json, permits, signal, deadline, progress } };
}

function ownSeatName(request: Request, game: string | undefined): string {
  const { client, services } = request;
  const name = seatNameOf(request, game);
  const open = services.seats.find(name);
  return (open && ownSeatBeside(open, services.seats.othersOf(open), client)?.name) ?? name;
}

export function refuseWatcher({ client }: Request): void {
  if (client.watchOnly) throw fault('NOT_ALLOWED', 'This client may only watch.');
}
