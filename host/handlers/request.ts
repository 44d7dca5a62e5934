import type { Caller } from '../../core/caller.ts';
import { fault } from '../../core/errors.ts';
import type { OperationArgs, OperationName } from '../../core/operations.ts';
import type { Reply } from '../../core/reply.ts';
import { noSuch } from '../../core/suggest.ts';
import { shorten } from '../../core/text.ts';
import type { Client } from '../client.ts';
import type { Host } from '../host.ts';
import type { OpenSeat } from '../seats/seats.ts';
import type { Services } from '../services.ts';

/** One call, as every handler gets it. */
export interface Request {
  host: Host;
  services: Services;
  client: Client;
  signal: AbortSignal;
  deadline: number;
  progress: (text: string) => void;
}

export type Handler<Name extends OperationName> = (
  request: Request,
  args: OperationArgs<Name>,
) => Promise<Reply> | Reply;

/** The seat that `game` names: `nim`, `nim:2`, or the client's only game. */
export function seatNameOf({ services, client }: Request, game: string | undefined): string {
  const offered = client.games?.length ? client.games : services.registry.ids();
  const named = game?.trim() || (offered.length === 1 ? offered[0] : undefined);
  if (named === undefined) throw fault('USAGE', `Say which game: ${offered.join(', ')}.`);
  const [, id, number] = /^([^:]+)(?::([1-9]\d{0,3}))?$/.exec(named) ?? [];
  const isOffered = !client.games?.length || client.games.some((allowed) => allowed.split(':')[0] === id);
  if (id === undefined)
    throw fault('USAGE', `A seat is a game's id, or id:2 and so on, not ${JSON.stringify(shorten(named, 80))}.`);
  if (!isOffered) throw fault('UNKNOWN_GAME', noSuch('game', named, offered));
  return number === undefined || number === '1' ? id : named;
}

/** Opens the seat if need be, and says who is calling it. */
export function seated(request: Request, game: string | undefined): OpenSeat & { caller: Caller } {
  const { client, signal, deadline, progress, services } = request;
  const seat = seatNameOf(request, game);
  if (seat.includes(':') && !services.seats.find(seat)) refuseWatcher(request);
  const { permits, ...open } = services.seats.use(seat, client);
  const { id, name, anonymous, person, watchOnly, json } = client;
  return { ...open, caller: { id, name, anonymous, person, watchOnly, json, permits, signal, deadline, progress } };
}

export function refuseWatcher({ client }: Request): void {
  if (client.watchOnly) throw fault('NOT_ALLOWED', 'This client may only watch.');
}
