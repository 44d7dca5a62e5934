import { fault } from '../../../core/protocol/errors.ts';
import { plainReply, type Reply } from '../../../core/protocol/reply.ts';
import { allSeatsOf, packIdOf, seatName } from '../../../core/protocol/seat-name.ts';
import type { Manifest } from '../../../schemas/types/manifest.js';
import type { Host } from '../../operations/host.ts';
import type { Services } from '../../operations/services.ts';
import type { Client } from '../../seats/client.ts';

/** The person's side of a match between seats. They take over their own seat alone, so that the opponent plays on. */

function joinActionOf({ actions = {} }: Manifest): string | undefined {
  return Object.keys(actions).find((name) => actions[name]?.joins);
}

/** To a takeover, a bare id would mean all seats. */
function seatAlone(seat: string): string {
  return seat === packIdOf(seat) ? `${seat}:1` : seat;
}

/** The seat that waits for an opponent, unless it is the person who waits there. */
export function invitationTo({ ledger }: Services, manifest: Manifest, person: Client): string | undefined {
  if (!joinActionOf(manifest)) return undefined;
  const waiting = ledger.matches.waitingSeats().find((seat) => packIdOf(seat) === manifest.id);
  return waiting && ledger.seat(waiting).latest()?.client !== person.name ? waiting : undefined;
}

/** The first seat where joining costs nobody a match. */
function vacantSeat({ ledger, seats }: Services, packId: string, person: Client): string {
  for (let number = 1; ; number++) {
    const name = seatName(packId, number);
    const holder = seats.find(name)?.seat.lease.holder;
    const match = ledger.matches.standing(name)?.match;
    const isPlaying = match !== undefined && match.endedAt === undefined && ledger.seat(name).latest() !== undefined;
    if (!isPlaying && (!holder || holder.id === person.id)) return name;
  }
}

export async function join(host: Host, person: Client, game: string): Promise<Reply> {
  const { services } = host;
  const { manifest } = services.seats.packOf(game);
  if (!invitationTo(services, manifest, person)) throw fault('NOT_LEGAL', 'No match is waiting for a player any more.');
  const seat = vacantSeat(services, manifest.id, person);
  const asOwner = (op: string) => host.call(person, op, { game: seatAlone(seat) }, { owner: true });
  const wasTakenOver = services.ledger.seat(seat).record().takeover;
  let reply = await asOwner('takeover');
  if (reply.body.ok) reply = await host.call(person, 'observe', { game: seat });
  if (reply.body.ok) reply = await host.call(person, 'act', { game: seat, action: joinActionOf(manifest) });
  if (reply.body.outcome === 'refused' && !wasTakenOver) await asOwner('resume');
  return reply;
}

/** Turns a takeover of all of a game's seats into one of this seat, which is never free meanwhile. */
export async function freeOtherSeats(host: Host, person: Client, seat: string): Promise<Reply> {
  const { ledger, seats } = host.services;
  const asOwner = (op: string, name: string) => host.call(person, op, { game: seatAlone(name) }, { owner: true });
  const kept = await asOwner('takeover', seat);
  if (!kept.body.ok) return kept;
  const all = allSeatsOf(seat);
  ledger.seat(all).update({ takeover: null });
  const names = new Set([...ledger.seatNames(packIdOf(seat)), ...seats.all(packIdOf(seat)).map(({ name }) => name)]);
  const others = [...names].filter((name) => name !== seat && name !== all);
  const replies = await Promise.all(others.map((name) => asOwner('resume', name)));
  await ledger.synced();
  return replies.find(({ body }) => !body.ok) ?? plainReply({ ok: true }, seat);
}
