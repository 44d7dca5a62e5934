import { cardsInFight, type Enemy, type Game, type HandCard, type Hero, type Intent, type Relic } from './mod/state.ts';
import { plain } from './wording.ts';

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

export function incomingDamage({ battle, odd = [] }: Game): number | undefined {
  const lacksOne = odd.some(({ path, setAside }) => setAside && /^battle\.enemies\[\d+\]($|\.intents)/.test(path));
  return battle && !lacksOne ? sum(battle.enemies.map(enemyDamage)) : undefined;
}

/** The attacks on show less the player's block, before anything in `influencesOn`. */
export function unblockedDamage(game: Game): number | undefined {
  const unblocked = (incomingDamage(game) ?? NaN) - (game.player?.block ?? NaN);
  return Number.isNaN(unblocked) ? undefined : Math.max(0, unblocked);
}

/** A pet takes attacks in the player's place. */
export function petHp({ pets = [] }: Hero): number {
  return pets.reduce((total, { alive, hp }) => total + (alive && hp > 0 ? hp : 0), 0);
}

/** The numbers of cards and intents include these, and they do nothing else before the attacks land. */
const COUNTED_POWERS = /^(STRENGTH|DEXTERITY|WEAK|VULNERABLE|FRAIL|ARTIFACT)_POWER$/;
/** Such a card acts from the hand or a pile, without being played. */
const ACTS_BY_ITSELF = /\bif this (card )?is\b|如果这张牌(在|位于)/i;

/** The names of all that could make the enemies' turn end otherwise than its attacks say. */
export function influencesOn(game: Game): string[] {
  const { player, battle, odd } = game;
  if (!player) return [];
  const powers = [player, ...(battle?.enemies ?? [])].flatMap(({ status = [] }) => status);
  const things = [
    ...(player.pets ?? []).filter(({ alive }) => alive !== false),
    ...(player.orbs ?? []),
    ...powers.filter(({ id }) => !COUNTED_POWERS.test(id)),
    ...player.relics.filter((relic) => !isInert(relic)),
    // One that cannot be drunk is used by the game, such as on death.
    ...player.potions.filter(({ can_use_in_combat }) => !can_use_in_combat),
    ...cardsInFight(game).filter(({ description }) => ACTS_BY_ITSELF.test(description ?? '')),
  ];
  return [...new Set(things.map(({ name }) => plain(name) || 'something unnamed')), ...(odd ? ['what is odd'] : [])];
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
    isSpent(relic) || /^(At the end of combat, [^.]*\.|(在战斗结束时|拾起时)，[^。]*。)$/.test(relic.description ?? '')
  );
}

/** No power, orb, pet or relic can make a card do other than it says. */
export function cardsDoAsWritten({ player, battle, odd }: Game): boolean {
  if (!player || !battle || odd || player.orbs?.length || player.pets?.length) return false;
  return player.relics.every(isInert) && [player, ...battle.enemies].every(({ status }) => !status?.length);
}

export function kills({ damage }: Pick<Effect, 'damage'>, { hp, block }: { hp: number; block: number }): boolean {
  return damage >= hp + block;
}
