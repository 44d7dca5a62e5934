import { asGameError, fault } from '../../core/protocol/errors.ts';
import { plainReply, type Reply } from '../../core/protocol/reply.ts';
import { systemClock } from '../processes/clock.ts';
import { damageOf } from '../storage/saved-damage.ts';
import { admit } from './launch/handlers.ts';
import { seated, type Request } from './request.ts';

const CLOSE_MS = 5_000;

/** Puts a seat's saved game aside. A sound game is not an agent's to walk away from, unless its owner says so. */
export async function reset(request: Request, game: string | undefined): Promise<Reply> {
  const open = seated(request, game);
  const { name, seat, store, caller } = open;
  const refuseIfInUse = () => {
    admit(request, name);
    if (seat.jobs.current) throw fault('BUSY', 'An action is still running.');
  };
  refuseIfInUse();
  if (store.saved() === undefined)
    return plainReply({ ok: true, message: `The seat ${name} has no saved game.` }, name);
  const packFails = () =>
    seat.glance(caller).then(
      () => false,
      (error: unknown) => asGameError(error).code === 'PACK_FAILED',
    );
  // A pack can fail for many reasons, so that alone does not show that its game is damaged.
  const damage = damageOf(store);
  const isDamaged = async () => (damage === 'doubtful' ? packFails() : damage !== undefined);
  // An agent that plays in the shell has a name.
  const isOwner = caller.person || (request.owner && caller.anonymous);
  if (!isOwner && !caller.permits('reset', 'destructive') && !(await isDamaged()))
    throw fault(
      'NOT_ALLOWED',
      'The saved game is not damaged, so only the owner may reset it, from the shell without --as.',
    );
  refuseIfInUse();
  await open.game.partWays();
  // Closed first, so that the pack cannot save again.
  await request.services.seats.close(open, CLOSE_MS);
  store.setSavedAside(systemClock.date());
  seat.table.abandon();
  await request.services.ledger.sync();
  return plainReply({ ok: true, message: `The saved game of ${name} is put aside. Observe to begin anew.` }, name);
}
