import { traitsOf } from '../../core/packaging/link-traits.ts';
import type { Memory } from '../runner/protocol.ts';
import type { PackInstance } from './pack-instance.ts';

/** Ending an idle pack's runner. The next one takes over its memory as after a reload, so the game is not greeted again. */

/** The game goes on without the agent, or would be gone without its link. */
export function needsItsRunner({ manifest, links, supervisor, connection, processGame }: PackInstance): boolean {
  const listens = Boolean(supervisor.has('receive') || supervisor.has('closed'));
  const isLive = Object.entries(manifest.links ?? {}).some(([name, { type, beat, reconnect }]) =>
    links.link(name).isOpen
      ? !traitsOf({ type }).connectionless && (listens || beat)
      : reconnect && connection.hasBeenUp,
  );
  return isLive || processGame.isInProgress;
}

/** False if the runner holds something that its successor would lack. */
export async function rest(instance: PackInstance): Promise<boolean> {
  const { supervisor, connection, processGame, links, settings } = instance;
  // It has served only the guide or a review, so whatever it holds is no game.
  if (!connection.hasBeenUp && !connection.isGreeting && supervisor.renew()) return true;
  // A new engine is greeted again, which a recording could not replay.
  if (!supervisor.isBusy && processGame.canBeStartedAgain && settings.record === undefined)
    links.main?.close('the seat was idle');
  const isEmbedded = links.main === undefined;
  return supervisor.rest(async (memory) => !isEmbedded || !connection.isUp || isAllInSaved(instance, memory));
}

/** Only a trial shows whether a pack keeps part of its game in variables. */
async function isAllInSaved({ manifest, supervisor }: PackInstance, memory: Memory): Promise<boolean> {
  if (Object.keys(memory.live).length > 0 || manifest.read?.sideEffects) return false;
  return supervisor.readsTheSameAnew(memory);
}
