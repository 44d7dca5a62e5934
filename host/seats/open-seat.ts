import type { Seat } from '../../core/play/seat.ts';
import type { JsonObject } from '../../core/util/json.ts';
import type { PackInstance } from '../matches/pack-instance.ts';
import type { SeatLedger } from '../storage/seat-ledger.ts';
import type { SeatGame } from './seat-game.ts';

export interface OpenSeat {
  name: string;
  seat: Seat;
  /** The seat's own. `game.instance` is another while it is a guest. */
  instance: PackInstance;
  game: SeatGame;
  store: SeatLedger;
  /** The settings that the client who opened it gave. */
  explicit: JsonObject;
}

/** The game has not been reached, so there is nothing to lose. */
export function isUnused({ seat, instance, game }: OpenSeat): boolean {
  const { hasBeenUp, isGreeting } = instance.connection;
  // A browser or an HTTP link comes up without its game, and only the first read finds a wrong setting.
  const isReached = hasBeenUp && (instance.hasBeenRead || !instance.problem);
  return game.others.length === 0 && !isReached && !isGreeting && !seat.jobs.current;
}
