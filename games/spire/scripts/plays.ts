import type { Observation } from 'gamehost/pack';
import { kills } from '../arithmetic.ts';
import type { Call } from '../plugin.js';
import { joined } from '../wording.ts';
import { offered, sectionsOf } from './seen.ts';

export interface Play {
  call: Call;
  label: string;
  /** Whether the attacks on show leave the player alive after it. Undefined unless that is certain. */
  survives?: boolean;
}

function cardPlay(call: Extract<Call, { action: 'play_card' }>, seen: Observation): Play {
  const { hand = {}, enemies = {}, player } = sectionsOf(seen);
  const { card: key, target } = call.args;
  const { name, text, cost, effect } = hand[key] ?? {};
  const enemy = target === undefined ? undefined : enemies[target];
  const label = `${name}: ${text} (energy ${cost})${enemy ? ` -> ${enemy.name} (${enemy.hp} HP), enemy ${target}` : ''} [${key}]`;
  if (!effect || !player) return { call, label };
  const all = Object.values(enemies);
  const left = all.filter((one) => !((effect.hitsAll || one === enemy) && kills(effect, one)));
  const incoming = left.reduce((total, { damage }) => total + (damage ?? Infinity), 0);
  const survives = incoming - player.block - effect.block < player.hp;
  const killed = all.length - left.length;
  const facts = joined([
    effect.damage && `damage ${effect.damage}`,
    effect.block && `block ${effect.block}`,
    killed && `kills ${killed}`,
  ]);
  return { call, label: `${label}; certain: ${facts}`, survives };
}

/** Potions are scarce, so they are never the decider's to spend. */
export function cardPlays(seen: Observation): Play[] {
  return offered(seen, 'play_card').flatMap((call) => (call.action === 'play_card' ? cardPlay(call, seen) : []));
}

export const END_TURN: Play = { call: { action: 'end_turn', args: {} }, label: 'End turn' };
