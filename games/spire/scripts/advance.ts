import type { Observation } from 'gamehost/pack';
import type { Call } from '../plugin.js';
import { atRest, ending, isFighting, offered, sectionsOf, type SpirePlayer } from './seen.ts';

/** Gold and potions are taken only from a screen that holds nothing else, and potions only if all of them fit. */
function freeReward(seen: Observation): Call | undefined {
  const { rewards = {}, potions } = sectionsOf(seen);
  const all = Object.entries(rewards);
  if (all.length === 0) return offered(seen, 'proceed')[0];
  const ofType = (type: string) => all.filter(([, reward]) => reward.type === type);
  if (ofType('gold').length + ofType('potion').length < all.length) return undefined;
  const allFit = ofType('potion').reduce((total, [, { count }]) => total + count, 0) <= (potions?.free ?? 0);
  const [reward] = ofType('gold')[0] ?? (allFit ? ofType('potion')[0] : undefined) ?? [];
  return reward === undefined ? undefined : { action: 'claim_reward', args: { reward } };
}

function stepWithNoChoice(seen: Observation): Call | undefined {
  const { run, menu } = sectionsOf(seen);
  if (run.screen === 'rewards') return freeReward(seen);
  const [only, ...others] = seen.legal.filter(({ action }) => !action.endsWith('_potion')) as Call[];
  if (!only || others.length > 0) return undefined;
  const leavesChest = run.screen === 'treasure' && only.action === 'proceed';
  const resumes = menu?.name === 'main' && only.action === 'menu_select' && only.args.option === 'continue';
  return leavesChest || resumes || only.action === 'advance_dialogue' ? only : undefined;
}

export async function advance(player: SpirePlayer, { max }: Record<string, unknown>) {
  let seen = await atRest(player);
  for (let steps = 0; ; steps++) {
    const call = stepWithNoChoice(seen);
    const stuck = sectionsOf(seen).note?.stuck;
    if (stuck) return ending('stuck', steps, stuck);
    if (!call) return ending(isFighting(seen) ? 'combat_started' : 'needs_decision', steps);
    if (steps >= Number(max)) return ending('step_budget', steps);
    seen = await player.act(call);
  }
}
