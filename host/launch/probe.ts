import { asGameError, type GameError } from '../../core/errors.ts';
import type { RecordingLine } from '../../schemas/types/recording.js';
import type { OpenSeat } from '../seats/seats.ts';

export interface Silence {
  why: GameError;
  /** Something is at the game's address, though it could not be greeted. */
  occupied: boolean;
}

/** Failures that neither a launch nor waiting will cure. */
const LASTING = new Set(['GAME_VERSION', 'ENDPOINT_TAKEN', 'BAD_PACK', 'BAD_SETTING', 'REPLAY_DIFFERS']);
const REACHED = new Set(['LINK_TIMEOUT', 'LINK_LOST', 'BAD_FRAME']);

/** Greets the game. Gives nothing if it answers. */
export async function probe({ session, seat }: OpenSeat): Promise<Silence | undefined> {
  let heard = false;
  const linksLost = session.connection.count;
  const wasUp = session.connection.isUp;
  const listen = ({ link, dir }: RecordingLine) => (heard ||= dir === 'in' && link === session.links.mainName);
  const isHttp = session.links.main && session.links.spec().type === 'http';
  session.on('traffic', listen);
  try {
    // HTTP has no connection whose loss would show that the game has gone.
    if (isHttp) session.connection.forget();
    await session.connection.ensure();
    if (isHttp && !heard) await seat.lookout.read();
    session.problem = undefined;
    return undefined;
  } catch (error) {
    const why = asGameError(error);
    if (LASTING.has(why.code)) throw why;
    // A failed greeting closes the link, which it can only do if the link had opened. HTTP opens none.
    const opened = !isHttp && !wasUp && session.connection.count > linksLost;
    return { why, occupied: heard || opened || REACHED.has(why.code) || why.detail.status !== undefined };
  } finally {
    session.off('traffic', listen);
  }
}
