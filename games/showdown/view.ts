import { section, type Legal, type MatchFacts, type Section, type View } from 'gamehost/pack';
import { choicesOf, teamKeys, type Choice } from './choices.ts';
import type { Seen, SideKnowledge } from './knowledge.ts';
import { idOf, type Dex } from './library.ts';
import type { Match } from './match.ts';
import type { Call } from './plugin.js';
import { conditionOf, detailsOf, type Member, type Request } from './protocol.ts';
import { baseStatsText, moveText } from './reference.ts';

export type BattleView = View<Call['action']>;

type Offered = NonNullable<Request['active']>[number];

const START: Legal<'start'> = { action: 'start', basis: null };

export const NO_BATTLE: BattleView = {
  status: 'turn',
  basis: 'no battle',
  sections: { battle: section({ state: 'none yet' }) },
  legal: [START],
  match: null,
};

export function resultOf({ battle }: Match): 'won' | 'lost' | 'tied' | undefined {
  return battle.ended ? (battle.winner === 'You' ? 'won' : battle.winner ? 'lost' : 'tied') : undefined;
}

function factsOf(match: Match): MatchFacts {
  const { number = 0, seed, format, opponent } = match.script;
  const result = resultOf(match);
  return {
    id: number,
    seed,
    start: { action: 'start', args: { seed, format, opponent } },
    others: [`built-in ${opponent}`],
    result: result === 'tied' ? 'drawn' : result,
  };
}

/** Made only from the player's own request and the player's part of the log. */
export function viewOf(match: Match): BattleView {
  const { dex, script } = match;
  const request = match.request('p1');
  const { sides, field, turn } = match.knowledge.p1;
  const choices = choicesOf(request);
  const keys = teamKeys(request);
  const team = request.side.pokemon;
  const active = team.find((member) => member.active) ?? team[0];
  const offered = request.active?.[0];
  const foe = sides.p2.active;
  const result = resultOf(match);
  const boosts = [...new Set(choices.flatMap((choice) => ('boost' in choice && choice.boost) || []))];
  const usable = [...new Set(choices.flatMap((choice) => ('move' in choice ? choice.move : [])))];
  const zMoves = offered?.canZMove?.flatMap((z, index) => (z ? `${offered.moves[index]?.id}: ${z.move}` : []));
  const foesLeft = sides.p2.size - [...sides.p2.seen.values()].filter(({ percent }) => percent === 0).length;
  // While a replacement is due the request lists no moves; the monster's own slots keep the rows as they were.
  const moves =
    offered?.moves ??
    match.battle.p1.active[0]?.moveSlots.map(({ id, pp, maxpp }) => ({ id, pp, maxpp, disabled: false })) ??
    [];

  const sections: Record<string, Section | undefined> = {
    battle: section({ format: script.format, opponent: script.opponent, turn, result, seed: result && script.seed }),
    field:
      field.size > 0
        ? section(Object.fromEntries([...field].map(([effect, since]) => [effect, `since turn ${since}`])))
        : undefined,
    you: section({
      active: keys[active ? team.indexOf(active) : 0],
      ...standing(sides.p1),
      zmoves: zMoves?.join(', '),
      trapped: offered?.trapped || undefined,
      reviving: team.some((member) => member.reviving) || undefined,
    }),
    pp: section(Object.fromEntries(moves.map((move) => [move.id, { text: usesText(move), data: move.pp ?? null }]))),
    team: section(
      Object.fromEntries(
        team.map(({ condition }, index) => [
          keys[index],
          { text: condition.replace(/^0 /, ''), data: conditionOf(condition) },
        ]),
      ),
    ),
    foe: section({ active: foe?.key, left: foesLeft, ...standing(sides.p2) }),
    foes: section(
      Object.fromEntries(
        [...sides.p2.seen.values()].map(({ key, percent, status }) => [
          key,
          { text: percent > 0 ? `${percent}% ${status}`.trim() : 'fnt', data: { percent, status } },
        ]),
      ),
    ),
    revealed: section(Object.fromEntries([...sides.p2.seen.values()].map((seen) => [seen.key, revealed(seen)]))),
  };
  return {
    status: result ? 'over' : 'turn',
    basis: [script.seed, script.format, script.inputs.length],
    match: factsOf(match),
    sections,
    legal: result ? [START] : [...choices.map(legalOf), { action: 'forfeit', basis: script.seed }],
    legalText: { move: `move=${usable.join('|')}${boosts.length > 0 ? ` boost?=${boosts.join('|')}` : ''}` },
    definitions: {
      ...Object.fromEntries(team.map((member, index) => [keys[index], memberText(dex, member)])),
      ...Object.fromEntries(
        [...sides.p2.seen.values()]
          .filter(({ percent }) => percent > 0)
          .map((seen) => [`foe ${seen.key}`, foeText(dex, seen)]),
      ),
      ...rulesOf(
        dex,
        [...moves.map(({ id }) => id), ...(foe?.moves ?? [])],
        [active?.ability ?? active?.baseAbility, foe?.ability],
        [active?.item, foe?.item],
      ),
    },
  };
}

/** An unused move has no row; its definition gives its uses. */
function usesText({ pp, maxpp, disabled }: Offered['moves'][number]): string | undefined {
  if (pp === undefined) return 'locked in';
  return disabled ? `${pp} disabled` : pp === maxpp ? undefined : String(pp);
}

function legalOf(choice: Choice): Legal<Call['action']> {
  if ('to' in choice) return { action: 'switch', args: { to: choice.to } };
  return { action: 'move', args: choice.boost ? { move: choice.move, boost: choice.boost } : { move: choice.move } };
}

function standing({ boosts, effects, conditions, active }: SideKnowledge) {
  const listed = (parts: string[]) => parts.join(', ') || undefined;
  const isUp = active !== undefined && active.percent > 0;
  return {
    boosts: listed(
      Object.entries(isUp ? boosts : {}).flatMap(([stat, stages]) =>
        stages ? `${stat} ${stages > 0 ? '+' : ''}${stages}` : [],
      ),
    ),
    effects: listed([...(isUp ? effects : [])].map(([effect, detail]) => `${effect} ${detail}`.trim())),
    side: listed([...conditions].map(([condition, layers]) => (layers > 1 ? `${condition} x${layers}` : condition))),
    tera: isUp ? active.tera : undefined,
  };
}

function revealed({ moves, ability, item }: Seen) {
  const text = [moves.join(' '), ability && idOf(ability), item === '' ? 'no item' : item && idOf(item)]
    .filter(Boolean)
    .join(', ');
  return text ? { text, data: { moves, ability, item } } : undefined;
}

function memberText(dex: Dex, { details, stats, moves, baseAbility, item, teraType }: Member): string {
  const { species, level } = detailsOf(details);
  const { forme, types } = dex.species.get(species);
  const facts = [
    `L${level} ${forme ? `${forme} ` : ''}${types.join('/')} ${Object.values(stats).join('/')}`,
    dex.gen > 2 && baseAbility,
    item,
    teraType && `tera ${teraType}`,
    moves.join(' '),
  ];
  return facts.filter(Boolean).join(', ');
}

function foeText(dex: Dex, { species: name, level }: Seen): string {
  const species = dex.species.get(name);
  const abilities = dex.gen > 2 ? `, ${Object.values(species.abilities).join('/')}` : '';
  return `L${level} ${species.forme ? `${species.forme} ` : ''}${species.types.join('/')} ${baseStatsText(species)}${abilities}`;
}

function rulesOf(
  dex: Dex,
  moves: string[],
  abilities: (string | undefined)[],
  items: (string | undefined)[],
): Record<string, string> {
  const entries = [
    ...moves.map((id) => dex.moves.get(id)).map((move) => [move.id, move.exists ? moveText(dex, move) : ''] as const),
    ...[
      ...(dex.gen > 2 ? abilities : []).map((name) => dex.abilities.get(name)),
      ...items.map((name) => dex.items.get(name)),
    ].map(({ id, shortDesc, desc }) => [id, shortDesc || desc] as const),
  ];
  return Object.fromEntries(entries.filter(([id, text]) => id && text));
}
