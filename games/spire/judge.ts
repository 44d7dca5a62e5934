import type { Step, Verdict } from 'gamehost/pack';
import { receiptVerdict, runVerdict } from './mod/api.ts';
import { fingerprint, isFight, shopOf, type Blocks, type Game, type HandCard } from './mod/state.ts';
import type { Call } from './plugin.js';
import { isCharacter } from './screens/menus.ts';
import type { Spire, State } from './types.ts';

const STARTS_A_RUN = ['embark', 'confirm', 'continue'];
const INTERRUPTIONS = ['popup', 'tutorial', 'tutorial_prompt'];

function leftScreen(before: Game, after: Game): boolean {
  return before.state_type !== after.state_type || before.run?.floor !== after.run?.floor;
}

function turnPassed({ battle, player }: Game, after: Game): boolean {
  // An extra turn deals a new hand within the same round.
  const dealtAgain = Boolean(after.player?.hand?.length) && after.player?.draw_pile_count !== player?.draw_pile_count;
  return (after.battle?.round ?? 0) > (battle?.round ?? 0) || dealtAgain;
}

/** The action's own sign. A state that merely differs can be one from the middle of it. */
function showsEffect(call: Call, before: Game, after: Game): boolean {
  const differs = (part: (game: Game) => unknown) => fingerprint(part(before)) !== fingerprint(part(after));
  if (leftScreen(before, after)) return true;
  switch (call.action) {
    case 'choose_map_node':
      return false;
    case 'end_turn':
      return turnPassed(before, after);
    case 'proceed':
      return differs((game) => game.rewards?.items);
    case 'claim_reward':
    case 'choose_rest_option':
    case 'claim_treasure_relic':
    case 'shop_purchase':
      return differs((game) => game[before.state_type as keyof Blocks]);
    case 'menu_select':
      if (STARTS_A_RUN.includes(call.args.option) && before.menu_screen !== 'popup')
        return INTERRUPTIONS.includes(after.menu_screen ?? '');
      return differs((game) => game);
    default:
      return differs((game) => game);
  }
}

/** Actions that can work and leave the mod's state as it was. */
function mayBeInvisible(call: Call, before: Game): boolean {
  const { card_select: grid, hand_select: hand } = before;
  switch (call.action) {
    case 'advance_dialogue':
      return true;
    case 'select_card':
      return grid?.screen_type !== 'choose' && (!grid?.selection_observable || grid.can_confirm !== false);
    case 'combat_select_card':
      return Boolean(hand?.can_confirm);
    case 'menu_select':
      return (
        isCharacter(before, call.args.option) ||
        (before.menu_screen !== 'popup' && /^(advance|proceed)$/.test(call.args.option))
      );
    default:
      return false;
  }
}

export function playedCard(call: Call, { game, keys }: State): HandCard | undefined {
  return call.action === 'play_card' ? game.player?.hand?.[keys.hand.indexOf(call.args.card)] : undefined;
}

/** A card came to the hand that the player could not have named: a draw or a random one, but not a promised token. */
function gainedUnknownCard(before: Game, after: Game, played: HandCard | undefined): boolean {
  const kept = (before.player?.hand ?? []).filter((card) => card !== played).map(({ id }) => id);
  const gained = (after.player?.hand ?? []).filter(({ id }) => {
    const place = kept.indexOf(id);
    if (place >= 0) kept.splice(place, 1);
    return place < 0;
  });
  const drawPileMoved = before.player?.draw_pile_count !== after.player?.draw_pile_count;
  const promised = ({ id, name }: HandCard) =>
    id === played?.id || Boolean(name && played?.description?.includes(name));
  return gained.some((card) => drawPileMoved || !promised(card));
}

function restocked(before: Game, after: Game): boolean {
  const wares = (game: Game) =>
    (shopOf(game)?.items ?? []).map((item) => item.card_id ?? item.relic_id ?? item.potion_id);
  return wares(after).some((id) => id && !wares(before).includes(id));
}

function reveals(call: Call, state: State, after: Game): boolean {
  const before = state.game;
  if (['end_turn', 'choose_map_node', 'crystal_sphere_click_cell'].includes(call.action)) return true;
  const offersAtRandom = after.card_reward ?? after.relic_select ?? after.bundle_select;
  if (leftScreen(before, after) && (offersAtRandom || after.card_select?.screen_type === 'choose')) return true;
  if (before.player?.hand) return !after.player?.hand || gainedUnknownCard(before, after, playedCard(call, state));
  if (call.action === 'shop_purchase') return restocked(before, after);
  if (call.action !== 'choose_event_option') return false;
  return isFight(after) || Boolean(after.rewards ?? after.event?.options.some((option) => !option.is_proceed));
}

export function judge({ call, before, receipt, after }: Step<Spire>): Verdict | undefined {
  if (call.action === 'run_id') return runVerdict(receipt);
  if (!after) return receiptVerdict(receipt);
  if (showsEffect(call, before.game, after.game))
    return { outcome: 'done', revealed: reveals(call, before, after.game) || undefined };
  return mayBeInvisible(call, before.game) ? { outcome: 'done', unverified: true } : undefined;
}
