import type { Enemy, Game, HandCard, Intent, Relic } from './mod/state.ts';

/** Only what is certain is worked out here. Undefined means unknown, never zero. */

const HARMLESS_INTENTS = new Set(
  'Buff Debuff DebuffStrong CardDebuff StatusCard Defend Summon Stun Sleep Heal Escape'.split(' '),
);

function sum(parts: (number | undefined)[]): number | undefined {
  return parts.every((part) => part !== undefined) ? parts.reduce((total, part) => total + part, 0) : undefined;
}

export function intentDamage({ type, label }: Intent): number | undefined {
  if (HARMLESS_INTENTS.has(type)) return 0;
  const [, damage, hits = 1] = (type === 'Attack' && /^\s*(\d+)\s*(?:[x×]\s*(\d+)\s*)?$/.exec(label ?? '')) || [];
  return damage === undefined ? undefined : Number(damage) * Number(hits);
}

export function enemyDamage({ intents }: Enemy): number | undefined {
  return intents?.length ? sum(intents.map(intentDamage)) : undefined;
}

export function incomingDamage(enemies: Enemy[]): number | undefined {
  return sum(enemies.map(enemyDamage));
}

export function unblockedDamage({ battle, player }: Game): number | undefined {
  const incoming = battle && incomingDamage(battle.enemies);
  return incoming === undefined || !player ? undefined : Math.max(0, incoming - player.block);
}

export interface Effect {
  /** To each enemy that it hits, over all its hits. */
  damage: number;
  hitsAll: boolean;
  block: number;
}

const DAMAGE_TEXTS = [
  /^Deal (?<damage>\d+) damage(?<all> to ALL enemies)?(?: (?<hits>\d+) times| (?<twice>twice))?\.$/i,
  /^(?<all>对所有敌人)?造成(?<damage>\d+)点伤害(?:(?<hits>\d+)次|(?<twice>两次))?。$/,
];
const BLOCK_TEXT = /^(?:Gain (\d+) Block\.|获得(\d+)点格挡。)$/;

/** The effect of a card whose whole text is one plain sentence of damage or block. */
export function plainEffect({ description, cost, star_cost }: HandCard): Effect | undefined {
  if (!/^\d+$/.test(cost ?? '') || star_cost) return undefined;
  const text = description?.trim() ?? '';
  const block = BLOCK_TEXT.exec(text);
  if (block) return { damage: 0, hitsAll: false, block: Number(block[1] ?? block[2]) };
  const attack = DAMAGE_TEXTS.map((pattern) => pattern.exec(text)?.groups).find(Boolean);
  if (!attack) return undefined;
  const hits = attack.twice ? 2 : Number(attack.hits ?? 1);
  return { damage: Number(attack.damage) * hits, hitsAll: Boolean(attack.all), block: 0 };
}

/** It did all that it does when it was picked up. */
export function isSpent({ description }: Relic): boolean {
  return /^Upon pickup, [^.]*\.$/.test(description ?? '');
}

/** A relic whose one sentence acts on pickup or after the fight cannot change a card's effect. */
function isInert(relic: Relic): boolean {
  return (
    relic.id === 'BURNING_BLOOD' || isSpent(relic) || /^At the end of combat, [^.]*\.$/.test(relic.description ?? '')
  );
}

/** No power, orb, pet or relic can make a card do other than it says. */
export function cardsDoAsWritten({ player, battle }: Game): boolean {
  if (!player || !battle || player.orbs?.length || player.pets?.length) return false;
  return player.relics.every(isInert) && [player, ...battle.enemies].every(({ status }) => !status?.length);
}

export function kills({ damage }: Effect, { hp, block }: { hp: number; block: number }): boolean {
  return damage >= hp + block;
}
