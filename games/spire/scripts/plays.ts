import type { Observation } from 'gamehost/pack';
import { kills, type Effect } from '../arithmetic.ts';
import type { Call } from '../plugin.js';
import { joined } from '../wording.ts';
import { offered, sectionsOf } from './seen.ts';

type CardCall = Extract<Call, { action: 'play_card' }>;

/** One card at one target, with its effect if that is certain. */
export interface CardPlay {
  call: CardCall;
  label: string;
  cost: number;
  copies: number;
  effect?: Effect;
}

/** What the decider can choose: one action, or several in a row. */
export interface Line {
  calls: Call[];
  label: string;
  /** Whether the attacks on show leave the player alive after it. Undefined unless that is certain. */
  survives?: boolean;
}

/** A search for a win looks at no more positions than this, so that a hand of free cards cannot stall it. */
const POSITIONS = 20_000;

export const END_TURN: Line = { calls: [{ action: 'end_turn', args: {} }], label: 'End turn' };

/** Potions are scarce, so they are never the decider's to spend. */
export function cardPlays(seen: Observation): CardPlay[] {
  const { hand = {}, enemies = {} } = sectionsOf(seen);
  return (offered(seen, 'play_card') as CardCall[]).map((call) => {
    const { card: key, target } = call.args;
    const { name, text, cost, effect, count = 1 } = hand[key] ?? {};
    const enemy = target === undefined ? undefined : enemies[target];
    const label = `${name}: ${text} (energy ${cost})${enemy ? ` -> ${enemy.name} (${enemy.hp} HP), enemy ${target}` : ''} [${key}]`;
    return { call, label, cost: Number(cost), copies: count, effect };
  });
}

/** The fight after plays whose effects are certain. */
function outcomeOf(plays: CardPlay[], seen: Observation) {
  const { enemies = {}, player } = sectionsOf(seen);
  const total = (amount: (play: CardPlay) => number | false | undefined) =>
    plays.reduce((sum, play) => sum + (amount(play) || 0), 0);
  const damageTo = (key: string) =>
    total(({ call, effect }) => (effect?.hitsAll || call.args.target === key) && effect?.damage);
  const left = Object.entries(enemies).filter(([key, enemy]) => !kills({ damage: damageTo(key) }, enemy));
  const incoming = left.reduce((sum, [, { damage }]) => sum + (damage ?? Infinity), 0);
  const block = total(({ effect }) => effect?.block);
  return {
    left: left.map(([key]) => key),
    killed: Object.keys(enemies).length - left.length,
    damage: total(({ effect }) => effect?.damage),
    block,
    energy: (player?.energy ?? 0) - total(({ cost }) => cost),
    unblocked: Math.max(0, incoming - (player?.block ?? 0) - block),
  };
}

/** Those of `plays` that can be paid for after `before`, and whose card and target are still there. */
function following(before: CardPlay[], plays: CardPlay[], seen: Observation): CardPlay[] {
  const { left, energy } = outcomeOf(before, seen);
  return plays.filter(({ call: { args }, cost, copies, effect }) => {
    const used = before.filter(({ call }) => call.args.card === args.card).length;
    return (
      effect &&
      cost <= energy &&
      used < copies &&
      (args.target === undefined ? left.length > 0 : left.includes(args.target))
    );
  });
}

export function lineOf(plays: CardPlay[], seen: Observation): Line {
  const line = { calls: plays.map(({ call }) => call), label: plays.map(({ label }) => label).join(', then ') };
  if (!plays.every(({ effect }) => effect)) return line;
  const { player, fight } = sectionsOf(seen);
  const { damage, block, killed, left, unblocked } = outcomeOf(plays, seen);
  const facts = joined([damage && `damage ${damage}`, block && `block ${block}`, killed && `kills ${killed}`]);
  const isCertain = left.length === 0 || fight?.influences.length === 0;
  return {
    ...line,
    label: `${line.label}; certain: ${facts}`,
    survives: isCertain ? unblocked < (player?.hp ?? 0) : undefined,
  };
}

/** At most two lines of two cards: the one that kills and hurts most, and the one that lets least through. */
export function pairsOf(plays: CardPlay[], seen: Observation): Line[] {
  const pairs = following([], plays, seen)
    .flatMap((first) => following([first], plays, seen).map((second) => [first, second]))
    .map((pair) => ({ pair, ...outcomeOf(pair, seen) }));
  const [boldest] = pairs.toSorted((a, b) => b.killed - a.killed || b.damage - a.damage || a.unblocked - b.unblocked);
  const [safest] = pairs.toSorted((a, b) => a.unblocked - b.unblocked || b.killed - a.killed || b.damage - a.damage);
  return [...new Set([boldest, safest])].flatMap((best) => (best ? lineOf(best.pair, seen) : []));
}

/** The fewest attacks that are certain to kill every enemy this turn. */
export function winningLine(plays: CardPlay[], seen: Observation): Line | undefined {
  // Attacks on all come last, when no target can have died of them. Beyond that, order changes nothing.
  const attacks = plays
    .filter(({ effect }) => effect?.damage)
    .toSorted((a, b) => Number(a.effect?.hitsAll) - Number(b.effect?.hitsAll));
  const lines: CardPlay[][] = [[]];
  for (const line of lines) {
    if (line.length > 0 && outcomeOf(line, seen).left.length === 0) return lineOf(line, seen);
    if (lines.length > POSITIONS) continue;
    const later = attacks.slice(Math.max(0, attacks.indexOf(line.at(-1) as CardPlay)));
    lines.push(...following(line, later, seen).map((next) => [...line, next]));
  }
  return undefined;
}
