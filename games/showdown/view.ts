import {
  isOpen,
  section,
  type Duel,
  type Legal,
  type MatchFacts,
  type Row,
  type Section,
  type View,
} from 'gamehost/pack';
import { choicesOf, teamKeys, type Choice } from './choices.ts';
import { definitionsOf, speedRange } from './definitions.ts';
import type { Seen, SideKnowledge, Turns } from './knowledge.ts';
import { idOf, type Dex } from './library.ts';
import type { Match } from './match.ts';
import { activeMember, moveKey, otherNames, slotsOf } from './own-moves.ts';
import type { Call } from './plugin.js';
import {
  conditionOf,
  detailsOf,
  foeOf,
  nameOf,
  type Member,
  type Request,
  type SideId,
  type Slot,
} from './protocol.ts';

export type BattleView = View<Call['action']>;

const START: Legal<'start'> = { action: 'start', basis: null };

export const NO_BATTLE: BattleView = {
  status: 'turn',
  basis: 'no battle',
  sections: { battle: section({ state: 'none yet' }) },
  legal: [START],
  match: null,
};

export function resultOf({ battle }: Match, side: SideId): 'won' | 'lost' | 'tied' | undefined {
  return battle.ended ? (battle.winner === battle[side].name ? 'won' : battle.winner ? 'lost' : 'tied') : undefined;
}

function factsOf(match: Match, side: SideId): MatchFacts {
  const { number = 0, seed, format, opponent } = match.script;
  const result = resultOf(match, side);
  const facts = {
    id: number,
    seed,
    result: result === 'tied' ? 'drawn' : result,
    record: result && { script: match.script, side },
  } as const;
  if (opponent === 'seat') return facts;
  return { ...facts, start: { action: 'start', args: { seed, format, opponent } }, others: [`built-in ${opponent}`] };
}

/** The team stays hidden until the other seat is in, so that nobody starts again and again for a better one. */
function waitingView(match: Match): BattleView {
  const { format, number } = match.script;
  return {
    status: 'idle',
    basis: number,
    match: { ...factsOf(match, 'p1'), open: true },
    sections: { battle: section({ format, state: 'waiting for another seat to join' }) },
    legal: [START],
  };
}

/** Made only from that side's own request and its part of the log. */
export function viewOf(match: Match, side: SideId, duel?: Duel): BattleView {
  if (isOpen(duel)) return waitingView(match);
  const { dex, script } = match;
  const request = match.request(side);
  const knowledge = match.knowledge(side);
  const { field, turn } = knowledge;
  const [ours, theirs] = [knowledge.of(side), knowledge.of(foeOf(side))];
  const choices = choicesOf(request);
  const keys = teamKeys(request);
  const team = request.side.pokemon;
  const active = activeMember(request);
  const offered = request.active?.[0];
  const foe = theirs.active;
  const result = resultOf(match, side);
  const boosts = [...new Set(choices.flatMap((choice) => ('boost' in choice && choice.boost) || []))];
  const usable = [...new Set(choices.flatMap((choice) => ('name' in choice ? choice.name : [])))];
  const slots = slotsOf(request);
  const zMoves = offered?.canZMove?.flatMap((z, index) => (z ? `${moveKey(slots[index]?.move ?? '')}: ${z.move}` : []));
  const isFoeUp = foe !== undefined && foe.percent > 0;

  const sections: Record<string, Section | undefined> = {
    battle: section({ format: script.format, opponent: script.opponent, turn, result, seed: result && script.seed }),
    field:
      field.size > 0
        ? { rows: [...field].map(([key, turns]) => ({ key, text: turnsText(turns) || 'lasts' })) }
        : undefined,
    you: section({
      active: keys[active ? team.indexOf(active) : 0],
      ...standing(ours),
      form: active && formOf(dex, active, ours),
      tera: (!active?.condition.endsWith('fnt') && active?.terastallized) || undefined,
      zmoves: zMoves?.join(', '),
      trapped: offered?.trapped || undefined,
      reviving: team.some((member) => member.reviving) || undefined,
    }),
    pp: { rows: usesOf(slots) },
    team: { rows: team.map((member, index) => ({ key: keys[index] ?? '', ...healthOf(member) })) },
    sets: { rows: team.map((member, index) => ({ key: keys[index] ?? '', data: setOf(dex, member) })) },
    foe: section({
      active: foe?.key,
      left: theirs.left,
      ...standing(theirs),
      tera: isFoeUp ? foe.tera : undefined,
      speed: isFoeUp && !theirs.effects.has('Transform') ? { data: speedRange(dex, foe) } : undefined,
    }),
    foes: { rows: theirs.seen.map((seen) => foeRow(seen, seen === foe)) },
    revealed: section(Object.fromEntries(theirs.seen.map((seen) => [seen.key, revealed(seen)]))),
  };
  return {
    status: result ? 'over' : request.wait ? 'idle' : 'turn',
    basis: [script.seed, script.format, duel ? match.progress(side) : script.inputs.length],
    deadline: result ? undefined : duel?.due,
    match: factsOf(match, side),
    sections,
    legal: result
      ? [START]
      : [...choices.map((choice) => legalOf(choice, request)), { action: 'forfeit', basis: script.seed }],
    legalText: { move: `move=${usable.join('|')}${boosts.length > 0 ? ` boost?=${boosts.join('|')}` : ''}` },
    definitions: definitionsOf(dex, request, keys, ours, theirs),
  };
}

/** Mimic can give a monster one move twice. The row is of the one that would be used. */
function usesOf(slots: Slot[]): Row[] {
  const used = ({ id }: Slot) =>
    slots.find((slot) => slot.id === id && !slot.disabled) ?? slots.find((slot) => slot.id === id);
  return slots
    .filter((slot) => slot === used(slot))
    .map((slot) => ({ key: moveKey(slot.move), text: usesText(slot), data: slot.pp ?? null }));
}

/** An unused move has no row; its definition gives its uses. */
function usesText({ pp, maxpp, disabled }: Slot): string | undefined {
  if (pp === undefined) return 'locked in';
  return disabled ? `${pp} disabled` : pp === maxpp ? undefined : String(pp);
}

function turnsText(turns: Turns): string {
  return turns.length > 0 ? `${turns.join(' or ')} ${turns.at(-1) === 1 ? 'turn' : 'turns'} left` : '';
}

function legalOf(choice: Choice, request: Request): Legal<Call['action']> {
  if ('to' in choice)
    return { action: 'switch', args: { to: choice.to }, aliases: { to: [nameOf(choice.member.ident)] } };
  const { name: move, boost } = choice;
  return { action: 'move', args: boost ? { move, boost } : { move }, aliases: { move: otherNames(request, move) } };
}

function standing({ boosts, effects, conditions }: SideKnowledge) {
  const listed = (parts: string[]) => parts.map((part) => part.trim()).join(', ') || undefined;
  return {
    boosts: listed(
      Object.entries(boosts).flatMap(([stat, stages]) => (stages ? `${stat} ${stages > 0 ? '+' : ''}${stages}` : [])),
    ),
    effects: listed([...effects].map(([effect, detail]) => `${effect} ${detail}`)),
    side: listed(
      [...conditions].map(([name, { layers, turns }]) => `${name} ${layers > 1 ? `x${layers}` : turnsText(turns)}`),
    ),
  };
}

/** A form that lasts only while the monster is in, which a request does not tell. Under a disguise the log has another name. */
function formOf(dex: Dex, { ident, details }: Member, { active }: SideKnowledge): string | undefined {
  if (active?.key !== idOf(nameOf(ident)) || active.percent === 0 || active.species === detailsOf(details).species)
    return undefined;
  return `${active.species} ${dex.species.get(active.species).types.join('/')}`;
}

/** The active monster's tera has a row of its own. */
function healthOf({ condition, terastallized, active }: Member) {
  const data = conditionOf(condition);
  const tera = (data.percent > 0 && terastallized) || undefined;
  return {
    text: condition.replace(/^0 /, '') + (tera && !active ? ` tera ${tera}` : ''),
    data: { ...data, ...(tera && { tera }) },
  };
}

function foeRow({ key, percent, status, tera }: Seen, isActive: boolean) {
  const text = [percent > 0 && `${percent}%`, status, tera && !isActive && `tera ${tera}`].filter(Boolean).join(' ');
  return { key, text, data: { percent, status, ...(tera && { tera }) } };
}

/** For programs: a model reads the same in the definitions. */
function setOf(dex: Dex, { details, stats, moves, baseAbility, item, teraType }: Member) {
  const { species, level } = detailsOf(details);
  return {
    species,
    level,
    stats,
    moves: moves.map(moveKey),
    ability: dex.gen > 2 ? baseAbility : undefined,
    item,
    teraType,
  };
}

function revealed({ moves, ability, item }: Seen) {
  const text = [moves.join(' '), ability && idOf(ability), item === '' ? 'no item' : item && idOf(item)]
    .filter(Boolean)
    .join(', ');
  return text ? { text, data: { moves, ability, item } } : undefined;
}
