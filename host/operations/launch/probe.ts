import { mainLinkOf, traitsOf } from '../../../core/packaging/link-traits.ts';
import { asGameError, type GameError } from '../../../core/protocol/errors.ts';
import type { RecordingLine } from '../../../schemas/types/recording.js';
import type { OpenSeat } from '../../seats/seats.ts';

export interface Silence {
  why: GameError;
  /** Something is at the game's address, though it could not be greeted. */
  occupied: boolean;
}

/** Failures that neither a launch nor waiting will cure. */
const LASTING = new Set(['GAME_VERSION', 'ENDPOINT_TAKEN', 'BAD_PACK', 'BAD_SETTING', 'REPLAY_DIFFERS']);
const REACHED = new Set(['LINK_TIMEOUT', 'LINK_LOST', 'BAD_FRAME']);

/** Greets the game. Gives nothing if it answers. */
export async function probe({ instance, seat }: OpenSeat): Promise<Silence | undefined> {
  let heard = false;
  const linksLost = instance.connection.count;
  const wasUp = instance.connection.isUp;
  const listen = ({ link, dir }: RecordingLine) => (heard ||= dir === 'in' && link === instance.links.mainName);
  const { connectionless } = traitsOf(mainLinkOf(instance.manifest));
  instance.on('traffic', listen);
  try {
    // HTTP has no connection whose loss would show that the game has gone.
    if (connectionless) instance.connection.forget();
    await instance.connection.ensure();
    if (connectionless && !heard) await seat.reader.read();
    instance.problem = undefined;
    return undefined;
  } catch (error) {
    const why = asGameError(error);
    if (LASTING.has(why.code)) throw why;
    // A failed greeting closes the link, which it can only do if the link had opened. HTTP opens none.
    const opened = !connectionless && !wasUp && instance.connection.count > linksLost;
    return { why, occupied: heard || opened || REACHED.has(why.code) || why.detail.status !== undefined };
  } finally {
    instance.off('traffic', listen);
  }
}
