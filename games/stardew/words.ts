import { quote, UNKNOWN } from 'gamehost/pack';
import type { Response, Snapshot } from './protocol.ts';

export const SEASONS = ['spring', 'summer', 'fall', 'winter'];
const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];

export function timeText(time: number): string {
  if (!Number.isFinite(time)) return UNKNOWN;
  return `${Math.floor(time / 100)}:${String(time % 100).padStart(2, '0')}`;
}

export function dateText({ season, day, year }: Snapshot['date']): string {
  return `${WEEKDAYS[(day - 1) % 7] ?? UNKNOWN} ${season} ${day}, year ${year}`;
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

const TILE = String.raw`\((-?\d+,-?\d+)\)`;
const NEIGHBOURS = new RegExp(`${TILE}=(可站立|阻挡)`, 'g');

/** The facts in the mod's messages, by the words around them. */
const DETAILS: [RegExp, (tiles: string[], message: string) => string][] = [
  [
    new RegExp(`^从${TILE}到${TILE}未找到.*目标邻格`),
    ([from, to], message) => `From ${from} to ${to}. Next to the goal: ${neighboursIn(message)}.`,
  ],
  [new RegExp(`^角色在${TILE}停滞`), ([at]) => `The farmer got stuck at ${at}.`],
  [new RegExp(`^路径格${TILE}被动态障碍`), ([at]) => `Something has moved into the way at ${at}.`],
  [/^路径搜索超过范围/, () => 'The search gave up: choose a nearer goal.'],
  [new RegExp(`^角色 ${TILE} 到目标 ${TILE}`), ([at, target]) => `You are at ${at}, and the target at ${target}.`],
];

function neighboursIn(message: string): string {
  const tiles = [...message.matchAll(NEIGHBOURS)];
  return tiles.map(([, tile, word]) => `${tile} ${word === '阻挡' ? 'blocked' : 'free'}`).join('; ');
}

/** A message in unknown words is passed on if it may hold more than its code does. */
function detailOf(code: string, message: string): string | undefined {
  for (const [pattern, words] of DETAILS) {
    const match = pattern.exec(message);
    if (match) return words(match.slice(1), message);
  }
  const isNews = !Object.hasOwn(MEANINGS, code) || /\d/.test(message);
  return message && isNews ? `The mod says ${quote(message)}.` : undefined;
}

export function refusalOf({ code, message }: NonNullable<Response['error']>): { code: string; message: string } {
  return {
    // The host's own BUSY means that an earlier call is still running.
    code: code === 'BUSY' ? 'GAME_BUSY' : code,
    message: [MEANINGS[code] ?? VAGUE_MEANINGS[code], detailOf(code, message ?? '')].filter(Boolean).join(' '),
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
