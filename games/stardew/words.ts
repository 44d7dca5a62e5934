import { quote } from 'gamehost/pack';
import type { Response, Snapshot } from './protocol.ts';

export const SEASONS = ['spring', 'summer', 'fall', 'winter'];
const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];

export function timeText(time: number): string {
  return `${Math.floor(time / 100)}:${String(time % 100).padStart(2, '0')}`;
}

export function dateText({ season, day, year }: Snapshot['date']): string {
  return `${WEEKDAYS[(day - 1) % 7]} ${season} ${day}, year ${year}`;
}

const MEANINGS: Record<string, string> = {
  OUT_OF_REACH: 'Too far away. Walk there first with move near; diagonal tiles are not next to you.',
  PATH_BLOCKED: 'No path leads there. Clear the way, or choose another tile.',
  USE_MOVE: 'To sleep, move onto that tile.',
  CANNOT_PLACE: 'That item cannot go on that tile.',
  INVENTORY_FULL: 'There is no room for it.',
  MISSING_INGREDIENTS: 'The bag lacks ingredients; recipes shows which.',
  NO_CHANGE: 'That would change nothing.',
  LOW_HEALTH: 'Health is at or below minHealth. Eat, retreat, or pass a lower minHealth.',
  NO_TARGET: 'No monster is there.',
  PAUSE_BLOCKED: 'The game cannot be paused during this menu or scene.',
  STALE_REF: 'The target has gone, or the world has changed. Decide again from this view.',
  MENU_MISMATCH: 'The menu has changed. Decide again from this view.',
  NO_SAVE_LOADED: 'No save is loaded.',
  INCOMPATIBLE_PROTOCOL: 'That save is from a newer version of the game.',
  CONTROL_BUSY: 'Another program controls the game. Ask the person to stop it.',
  CONTROL_EXPIRED: 'Control of the game was lost just before the action.',
  ACTION_BUSY: 'The mod is still busy with an earlier request. Try again shortly.',
  PROTOCOL_MISMATCH: 'The mod has dropped its handshake, as it does for a new world. Observe again.',
  CANCELLED: 'It was stopped before it had finished.',
  TIMEOUT: 'The game did not finish it in time.',
};

/** These codes have many causes, which only the mod's own message tells apart. */
const VAGUE_MEANINGS: Record<string, string> = {
  INVALID_ARGUMENT: 'That does not apply to this target or item.',
  UNSUPPORTED: 'The mod cannot do that with this target or item.',
  INSUFFICIENT_RESOURCE: 'Energy, water, money, stock or room is short, or the seed is out of season.',
  BUSY: 'A menu, scene or animation is in the way.',
  NOT_FOUND: 'The game has no such thing.',
  OUTPUT_LIMIT: 'Ask the person for a smaller window if this was a screenshot, or else to load the save again.',
};

export function refusalOf({ code, message }: NonNullable<Response['error']>): { code: string; message: string } {
  return {
    // The host's own BUSY means that an earlier call is still running.
    code: code === 'BUSY' ? 'GAME_BUSY' : code,
    message: MEANINGS[code] ?? `${VAGUE_MEANINGS[code] ?? ''} The mod says ${quote(message)}.`.trim(),
  };
}

/** Why a cast or a fight ended short. */
export const REASONS: Record<string, string> = {
  budget_exhausted: 'The time ran out.',
  menu_pending: 'A menu has opened; deal with it.',
  catch_pending: 'The catch is not collected yet; fish again.',
  inventory_not_verified: 'Nothing new is in the bag.',
  fish_escaped: 'The fish got away.',
  no_catch: 'Nothing was caught.',
  cast_not_in_water: 'The cast missed the water.',
  target_removed: 'The monster is gone.',
  target_out_of_reach: 'The monster moved out of reach.',
  location_changed: 'The map changed.',
  interrupted: 'The game interrupted it.',
  low_health: 'Health fell to minHealth.',
  weapon_changed: 'The held weapon changed.',
};
