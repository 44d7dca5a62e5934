import { UNKNOWN } from 'gamehost/pack';
import { cardsInFight, fingerprint, isFight, shopOf, type ActMap, type Game } from './mod/state.ts';
import { turnOf } from './selectors.ts';
import type { Live } from './types.ts';

const USUAL_HAND = 5;
/** No animation or loading leaves the state the same for this long. */
const STANDSTILL_MS = 15_000;

/** The mod itself shows that the game is moving. */
export function isMoving(game: Game): boolean {
  const { battle, treasure, player } = game;
  if (isFight(game) && player?.hp === 0) return true;
  if (isFight(game))
    return (
      !battle ||
      !(battle.ready_for_action ?? (['player', UNKNOWN].includes(battle.turn) && battle.is_play_phase !== false))
    );
  const opening = Boolean(treasure?.message) && !treasure?.relics;
  return game.state_type === 'unknown' || opening || Boolean(shopOf(game)?.error);
}

/** During travel the map stays open, with the chosen room missing from the options. */
function isTravelling({ current_position: here, nodes, next_options: options }: ActMap): boolean {
  const exits = nodes.find(({ col, row }) => col === here?.col && row === here.row)?.children ?? [];
  return exits.some(([col, row]) => !options.some((option) => option.col === col && option.row === row));
}

function isDealing(game: Game, live: Partial<Live>): boolean {
  const { hand = [], energy = 0, max_energy = 0, draw_pile_count = 0, discard_pile_count = 0 } = game.player ?? {};
  const nothingSpent = energy >= max_energy || hand.length === 0;
  const cardsLeft = draw_pile_count + discard_pile_count > 0;
  return live.dealtTurn !== turnOf(game) && hand.length < USUAL_HAND && nothingSpent && cardsLeft;
}

/** Signs of an animation that a game at rest can also show, such as a short hand under a relic that draws less. */
function looksUnfinished(game: Game, live: Partial<Live>): boolean {
  if (game.map) return isTravelling(game.map);
  if (game.event) return game.event.options.some((option) => option.was_chosen);
  if (!isFight(game) || !game.battle) return false;
  if (game.battle.enemies.length === 0) return true;
  if (game.battle.ready_for_action) return false;
  return isDealing(game, live) || cardsInFight(game).length < (live.sent?.cardsOnceLanded ?? 0);
}

/**
 * Whether to take a state for the middle of an animation. It is believed once it has held still: for `patienceMs`, or
 * for longer if the mod says that the game is moving. A room with no way on is most often still opening.
 */
export function isUnfinished(
  game: Game,
  hasNoWayOn: boolean,
  live: Partial<Live>,
  patienceMs: number,
  now: number,
): boolean {
  const moving = isMoving(game);
  if (!moving && !hasNoWayOn && !looksUnfinished(game, live)) delete live.doubt;
  else if (live.doubt?.fingerprint !== fingerprint(game)) live.doubt = { fingerprint: fingerprint(game), since: now };
  const unfinished = live.doubt !== undefined && now - live.doubt.since < (moving ? STANDSTILL_MS : patienceMs);
  if (isFight(game) && !moving && !unfinished) live.dealtTurn = turnOf(game);
  if (!game.player?.hand) delete live.dealtTurn;
  return unfinished;
}
