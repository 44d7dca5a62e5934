import { fault } from '../../core/protocol/errors.ts';
import { plainReply } from '../../core/protocol/reply.ts';
import { allSeatsOf, packIdOf, parseSeat } from '../../core/protocol/seat-name.ts';
import { within } from '../../core/util/time.ts';
import { systemClock } from '../processes/clock.ts';
import { control } from './control.ts';
import { seatNameOf, type OwnerHandler, type Request } from './request.ts';

const TELL_GAME_MS = 3_000;

/** A pack's id means all of its seats, those not yet open too. `nim:1` means the first alone. */
function target(request: Request, game: unknown): { name: string; whole: boolean; names: string[] } {
  const { ledger, seats, registry } = request.services;
  const name = seatNameOf(request, String(game));
  const id = packIdOf(name);
  if (seats.all(id).length === 0 && !registry.listing(id)) registry.pack(id);
  const whole = !parseSeat(String(game))?.numbered;
  const names = whole ? [allSeatsOf(id), ...seats.all(id).map((open) => open.name), ...ledger.seatNames(id)] : [name];
  return { name, whole, names: [...new Set(names)] };
}

export const takeover: OwnerHandler = async (request, { game }) => {
  const { ledger, seats } = request.services;
  const { name, names } = target(request, game);
  const by = request.client.person ? 'at the console' : 'from the shell';
  const open = names.flatMap((seat) => seats.find(seat)?.seat ?? []);
  // Every seat is stopped even if the ledger fails for one.
  const stopped = await Promise.allSettled(
    names.map(async (seat) =>
      (
        seats.find(seat)?.seat ?? { takeOver: () => ledger.seat(seat).update({ takeover: { by, at: Date.now() } }) }
      ).takeOver(by),
    ),
  );
  await within(systemClock, TELL_GAME_MS, Promise.all(open.map(({ lease }) => lease.told())));
  for (const result of stopped) if (result.status === 'rejected') throw result.reason;
  await ledger.synced();
  return plainReply(
    {
      ok: true,
      message: `You have taken over ${String(game)}. No agent can act until: gamehost resume ${String(game)}`,
    },
    name,
  );
};

export const resume: OwnerHandler = async (request, { game }) => {
  const { ledger, seats } = request.services;
  const { name, whole, names } = target(request, game);
  if (!whole && ledger.seat(allSeatsOf(name)).record().takeover) {
    throw fault('USAGE', `All seats of ${packIdOf(name)} were taken over together; resume ${packIdOf(name)}.`);
  }
  for (const seat of names) {
    const open = seats.find(seat);
    if (open) open.seat.lease.resume();
    else ledger.seat(seat).update({ takeover: null });
  }
  await ledger.synced();
  return plainReply({ ok: true, message: `Agents may play ${String(game)} again.` }, name);
};

/** Launches or closes for the person, whom neither a takeover nor an agent's lease keeps out. */
export const overrule: OwnerHandler = (request, { game, op }) =>
  control(
    { ...request, client: { ...request.client, person: true } },
    { game: String(game), op: op === 'close' ? 'close' : 'launch' },
  );

/**
 * Looks at a pack's folder and pin now, and returns once its seats have moved to what it finds.
 * If the owner has just `consented`, the version is loaded even when it is the first, or has failed before.
 */
export const reload: OwnerHandler = async ({ services: { registry, seats } }, { game, consented }) => {
  const id = String(game);
  const instances = seats.all(id).map(({ instance }) => instance);
  const swapped = () => Promise.all(instances.map((instance) => instance.swapped()));
  if (consented) registry.retry(id);
  else registry.refresh([id]);
  await swapped();
  await (consented ? registry.prove(id) : registry.settling(id));
  await swapped();
  const problem = registry.loadProblem(id) ?? instances.find(({ swapProblem }) => swapProblem)?.swapProblem;
  if (problem) throw problem;
  return plainReply({ ok: true });
};
