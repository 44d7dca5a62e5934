import type { Move } from '@pkmn/sim';
import type { Choice } from './choices.ts';
import type { Knowledge, Seen, SideKnowledge } from './knowledge.ts';
import { idOf, type Dex } from './library.ts';
import { conditionOf, detailsOf, foeOf, type Member, type Request, type SideId } from './protocol.ts';

export interface Position {
  side: SideId;
  request: Request;
  knowledge: () => Knowledge;
  choices: Choice[];
  dex: Dex;
  /** From 0 to 1. */
  random: () => number;
}

interface Fighter {
  level: number;
  types: string[];
  stats: Member['stats'];
  maxHp: number;
  /** Health left, from 0 to 1. */
  health: number;
  status: string;
  abilities: string[];
}

const IMMUNE_BY_ABILITY: Record<string, string[]> = {
  Ground: ['levitate', 'eartheater'],
  Water: ['waterabsorb', 'stormdrain', 'dryskin'],
  Electric: ['voltabsorb', 'lightningrod', 'motordrive'],
  Fire: ['flashfire', 'wellbakedbody'],
  Grass: ['sapsipper'],
};
/** Moves whose power is not their listed one, or that fail unless the moment is right. */
const DISCOUNTED = /^(fakeout|firstimpression|focuspunch|futuresight|dreameater|solarbeam|hyperbeam|gigaimpact)$/;

export const OPPONENTS = {
  random: ({ choices, random }: Position) => choices[Math.floor(random() * choices.length)],
  smart: (position: Position) => {
    const knowledge = position.knowledge();
    const [ours, theirs] = [knowledge.of(position.side), knowledge.of(foeOf(position.side))];
    const scored = position.choices.map((choice) => ({
      choice,
      score: scoreOf(position, ours, theirs, choice) + position.random() * 0.04,
    }));
    return scored.toSorted((a, b) => b.score - a.score)[0]?.choice;
  },
};

function boosted(stats: Member['stats'], boosts: Record<string, number>): Member['stats'] {
  const stage = (stages = 0) => (stages >= 0 ? (2 + stages) / 2 : 2 / (2 - stages));
  return Object.fromEntries(
    Object.entries(stats).map(([stat, value]) => [stat, value * stage(boosts[stat])]),
  ) as Member['stats'];
}

function ownFighter(dex: Dex, member: Member, side: SideKnowledge): Fighter {
  const { species, level } = detailsOf(member.details);
  const { percent, status } = conditionOf(member.condition);
  const types = member.terastallized ? [member.terastallized] : dex.species.get(species).types;
  const stats = boosted(member.stats, member.active ? side.boosts : {});
  const maxHp = Number(/\/(\d+)/.exec(member.condition)?.[1] ?? 300);
  return {
    level,
    types,
    stats,
    maxHp,
    health: percent / 100,
    status,
    abilities: [member.ability ?? member.baseAbility],
  };
}

/** Random teams all have about the same training, so base stats and level give a close guess. */
function guessedFighter(dex: Dex, seen: Seen, side: SideKnowledge): Fighter {
  const { baseStats, types, abilities } = dex.species.get(seen.species);
  const guess = (base: number) => ((2 * base + 52) * seen.level) / 100 + 5;
  const { hp, atk, def, spa, spd, spe } = baseStats;
  return {
    ...seen,
    types: seen.tera ? [seen.tera] : types,
    stats: boosted(
      { atk: guess(atk), def: guess(def), spa: guess(spa), spd: guess(spd), spe: guess(spe) },
      side.boosts,
    ),
    maxHp: guess(hp) + seen.level + 5,
    health: seen.percent / 100,
    abilities: (seen.ability ? [seen.ability] : (Object.values(abilities) as string[])).map(idOf),
  };
}

/** The share of the defender's full health that a move should take. */
function damage(
  dex: Dex,
  move: Pick<Move, 'type' | 'category' | 'basePower'> & Partial<Move>,
  attacker: Fighter,
  defender: Fighter,
): number {
  if (move.category === 'Status' || !dex.getImmunity(move.type, defender.types)) return 0;
  if (defender.abilities.some((ability) => IMMUNE_BY_ABILITY[move.type]?.includes(ability))) return 0;
  if (move.damage) return (move.damage === 'level' ? attacker.level : Number(move.damage)) / defender.maxHp;
  const physical = move.category === 'Physical';
  const ratio = physical ? attacker.stats.atk / defender.stats.def : attacker.stats.spa / defender.stats.spd;
  const hits = Array.isArray(move.multihit) ? 3 : (move.multihit ?? 1);
  const base = (((2 * attacker.level) / 5 + 2) * (move.basePower || 70) * hits * ratio) / 50 + 2;
  const sameType = attacker.types.includes(move.type) ? 1.5 : 1;
  const burn = physical && attacker.status === 'brn' ? 0.5 : 1;
  return (0.92 * base * sameType * burn * 2 ** dex.getEffectiveness(move.type, defender.types)) / defender.maxHp;
}

function scoreOf({ request, dex }: Position, ours: SideKnowledge, theirs: SideKnowledge, choice: Choice): number {
  const member = 'member' in choice ? choice.member : request.side.pokemon.find(({ active }) => active);
  if (!member || !theirs.active) return 0;
  const [self, foe] = [ownFighter(dex, member, ours), guessedFighter(dex, theirs.active, theirs)];
  const category = foe.stats.atk > foe.stats.spa ? 'Physical' : 'Special';
  const feared = [
    ...theirs.active.moves.map((id) => dex.moves.get(id)),
    ...foe.types.map((type) => ({ type, category, basePower: 80 }) as const),
  ];
  const threat = Math.max(...feared.map((move) => damage(dex, move, foe, self)));
  const isFaster =
    self.stats.spe * (self.status === 'par' ? 0.5 : 1) > foe.stats.spe * (foe.status === 'par' ? 0.5 : 1);

  if ('member' in choice) {
    const blow = Math.min(
      1,
      Math.max(...member.moves.map((id) => damage(dex, dex.moves.get(id), self, foe))) / Math.max(0.05, foe.health),
    );
    const edge = blow - Math.min(1, threat / Math.max(0.05, self.health)) + (isFaster ? 0.15 : 0);
    // A switch by choice gives the foe a free blow, so it has to beat a poor attack clearly.
    return request.forceSwitch ? edge : edge * 0.5 - threat * 0.5 - (ours.lastMove ? 0.05 : 0.4);
  }

  const move = dex.moves.get(choice.move);
  const accuracy = move.accuracy === true ? 1 : move.accuracy / 100;
  const isDoomed = threat >= self.health;
  const extra =
    choice.boost === 'mega' ||
    choice.boost === 'ultra' ||
    (choice.boost && !isDoomed && self.health > 0.7 && move.basePower >= 80)
      ? 0.05
      : choice.boost
        ? -1
        : 0;
  if (move.category === 'Status') return extra + accuracy * statusValue(dex, move, { self, foe, ours, theirs, threat });
  const dealt = damage(dex, move, self, foe) * (DISCOUNTED.test(move.id) ? 0.3 : 1);
  const strikesFirst = move.priority > 0 || (isFaster && move.priority === 0);
  const value = dealt >= foe.health ? 1 + (strikesFirst ? 0.5 : 0) : dealt;
  return extra + accuracy * value * (isDoomed && !strikesFirst ? 0.5 : 1) - (move.selfdestruct && !isDoomed ? 0.8 : 0);
}

interface Scene {
  self: Fighter;
  foe: Fighter;
  ours: SideKnowledge;
  theirs: SideKnowledge;
  threat: number;
}

function statusValue(dex: Dex, move: Move, { self, foe, ours, theirs, threat }: Scene): number {
  const isSafe = threat < self.health / 2.5;
  if (move.flags.heal) return self.health < 0.5 && threat < 0.45 && move.id !== 'wish' ? 0.6 : 0;
  if (move.status) {
    const lands =
      !foe.status &&
      ours.lastMove !== move.id &&
      dex.getImmunity(move.status === 'tox' ? 'psn' : move.status, foe.types) &&
      dex.getImmunity(move.type, foe.types);
    return lands ? (move.status === 'slp' ? 0.55 : 0.33) : 0;
  }
  if (move.target === 'foeSide') {
    return theirs.left > 3 && !theirs.conditions.has(move.name) ? 0.36 : 0;
  }
  const raises =
    move.target === 'self'
      ? Object.entries(move.boosts ?? {}).filter(([stat, stages]) => stages > 0 && (ours.boosts[stat] ?? 0) < 2)
      : [];
  return isSafe && raises.some(([stat]) => stat === 'atk' || stat === 'spa') ? 0.55 : 0;
}
