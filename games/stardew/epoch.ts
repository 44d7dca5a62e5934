import type { Hello, Response } from './protocol.ts';
import type { Watch } from './types.ts';

export interface News {
  watch: Watch;
  /** A save was loaded, or the game went back to its title. */
  reset: boolean;
  /** The player pressed the stop key. */
  takeover: boolean;
}

/**
 * The mod raises its epoch for seven reasons and never says which. Six can be seen from outside; a rise that none of
 * them accounts for is the stop key. Rises that we ask for are added to `explained` before we ask.
 */
export function compare(last: Watch | undefined, response: Response<Hello>, isOurs: (holder: string) => boolean): News {
  const { epoch, worldGeneration: generation, lease, watchdog } = response.result as Hello;
  if (last && epoch < last.epoch) return { watch: last, reset: false, takeover: false };
  const watch: Watch = {
    epoch,
    generation,
    explained: Math.max(epoch, last?.explained ?? 0),
    heardAt: Date.parse(watchdog.lastHeartbeatAt ?? '') || Date.now(),
    ...(lease.held && {
      lease: { ours: isOurs(lease.holderName ?? ''), expiresAt: Date.parse(lease.expiresAt ?? '') },
    }),
  };
  if (!last) return { watch, reset: false, takeover: false };

  // Time that this hello spent in the queue of a stalled game was not silence on our part.
  const silenceMs = watch.heardAt - last.heardAt - response.elapsedMs;
  const lapsed =
    last.lease && (last.lease.expiresAt <= watch.heardAt || silenceMs >= watchdog.linkTimeoutSeconds * 1000);
  const leaseEnded = lapsed || last.lease?.ours === false;
  const takenByAnother = watch.lease?.ours === false;
  const resets = generation - last.generation;
  const causes = resets + Number(leaseEnded) + Number(takenByAnother);
  return { watch, reset: resets > 0, takeover: epoch > last.explained + causes };
}
