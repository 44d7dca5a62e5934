import { influencesOn, petHp, unblockedDamage } from './arithmetic.ts';
import type { Game } from './mod/state.ts';

export interface HandBack {
  reason: string;
  detail?: string;
}

const LOW_HP = { floor: 15, share: 0.3 };
const WORTH_A_POTION = { floor: 8, share: 0.25 };

/** Why this turn of a fight is not one for the decider, as far as the state alone shows it. */
export function guardOf(game: Game): HandBack | undefined {
  const { player } = game;
  const unblocked = unblockedDamage(game);
  if (game.odd) return { reason: 'odd_state', detail: 'the mod left something out' };
  if (!player || unblocked === undefined) return { reason: 'unknown_intent', detail: 'an intent cannot be read' };
  const { hp, max_hp, hand = [], potions } = player;
  const taken = unblocked - petHp(player);
  if (taken >= hp) {
    const influences = influencesOn(game).join(', ');
    return {
      reason: 'lethal_incoming',
      detail: `${unblocked} unblocked at ${hp} HP${influences && `, before ${influences}`}`,
    };
  }
  if (hp <= Math.max(LOW_HP.floor, max_hp * LOW_HP.share)) return { reason: 'low_hp', detail: `${hp} HP` };
  const hurts = taken >= Math.max(WORTH_A_POTION.floor, hp * WORTH_A_POTION.share);
  if (hurts && !hand.some(({ can_play }) => can_play) && potions.some(({ can_use_in_combat }) => can_use_in_combat))
    return { reason: 'potion_review', detail: `${unblocked} unblocked, and only potions are left to play` };
  return undefined;
}
