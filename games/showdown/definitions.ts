import type { Move, Species } from '@pkmn/sim';
import type { Seen, SideKnowledge } from './knowledge.ts';
import { idOf, perDex, type Dex } from './library.ts';
import { activeMember, moveKey, powerIn, slotsOf } from './own-moves.ts';
import { detailsOf, type Member, type Request } from './protocol.ts';
import { baseStatsText, moveText } from './reference.ts';

/** The key is a move as a request or the log names it, and after a `|` its type, if that depends on its user. */
const moveDefinition = perDex((dex, key) => {
  const [name = '', type] = key.split('|');
  return [moveKey(name), typedMoveText(dex, name, type)] as const;
});

function typedMoveText(dex: Dex, name: string, type: string | undefined): string {
  const id = moveKey(name);
  const move = dex.moves.get(id);
  if (!move.exists) return '';
  if (id === 'hiddenpower')
    return dex.gen < 6 ? 'Of a type and a power (up to 70) that are hidden.' : 'special 60, of a type that is hidden.';
  // Before generation 6 the power of Hidden Power varies, and is told only while its user is to move.
  const basePower = powerIn(name) ?? (id.startsWith('hiddenpower') && dex.gen < 6 ? 0 : move.basePower);
  const isSettled = powerIn(name) !== undefined || id.startsWith('hiddenpower');
  return moveText(dex, {
    ...move,
    basePower,
    type: type || move.type,
    shortDesc: isSettled ? '' : move.shortDesc,
  } as Move);
}

const abilityDefinition = perDex((dex, name) => {
  const { id, shortDesc, desc } = dex.abilities.get(name);
  return [id, dex.gen > 2 ? shortDesc || desc : ''] as const;
});

const itemDefinition = perDex((dex, name) => {
  const { id, shortDesc, desc } = dex.items.get(name);
  return [id, shortDesc || desc] as const;
});

/** Before boosts, items, abilities and paralysis. Random teams have neutral natures, and from generation 3 at most 85 EVs. */
export function speedRange(
  dex: Dex,
  { species, level }: Pick<Seen, 'species' | 'level'>,
): { min: number; max: number } {
  const base = 2 * dex.species.get(species).baseStats.spe;
  const speed = (training: number) => Math.floor(((base + training) * level) / 100) + 5;
  return dex.gen > 2 ? { min: speed(0), max: speed(31 + 21) } : { min: speed(63), max: speed(30 + 63) };
}

function kindText({ forme, types }: Species): string {
  return `${forme ? `${forme} ` : ''}${types.join('/')}`;
}

const foeText = perDex((dex, details) => {
  const { species: name, level } = detailsOf(details);
  const species = dex.species.get(name);
  const { min, max } = speedRange(dex, { species: name, level });
  const abilities = Object.values(species.abilities).filter((ability) => dex.abilities.get(ability).gen <= dex.gen);
  const facts = [
    `L${level} ${kindText(species)} ${baseStatsText(species)} speed ${min}-${max}`,
    dex.gen > 2 && abilities.join('/'),
  ];
  return facts.filter(Boolean).join(', ');
});

function memberText(dex: Dex, { details, stats, moves, baseAbility, item, teraType }: Member): string {
  const { species, level } = detailsOf(details);
  const facts = [
    `L${level} ${kindText(dex.species.get(species))} ${Object.values(stats).join('/')}`,
    dex.gen > 2 && baseAbility,
    item,
    teraType && `tera ${teraType}`,
    moves.map((move) => moveDefinition(dex, move)[0]).join(' '),
  ];
  return facts.filter(Boolean).join(', ');
}

type User = Pick<Seen, 'species' | 'item' | 'tera'>;

/** The type that a move takes from its user's item, form or tera. */
function typeFor(dex: Dex, id: string, { species, item, tera }: User): string | undefined {
  const types = () => dex.species.get(species).types;
  const held = () => dex.items.get(item ?? dex.species.get(species).requiredItem);
  if (id === 'judgment') return held().zMove ? undefined : held().onPlate;
  if (id === 'multiattack') return held().onMemory;
  if (id === 'technoblast') return held().onDrive;
  if (id === 'terablast') return tera;
  if (id === 'revelationdance') return tera || types()[0];
  if (id === 'aurawheel') return species.endsWith('Hangry') ? 'Dark' : undefined;
  return id === 'ivycudgel' || id === 'ragingbull' ? types().at(-1) : undefined;
}

function userOf({ details, item, terastallized }: Member): User {
  return { species: detailsOf(details).species, item, tera: terastallized };
}

/** Our team, the moves of all who stand, and the abilities and items of the two who fight. */
export function definitionsOf(dex: Dex, request: Request, keys: string[], ours: SideKnowledge, theirs: SideKnowledge) {
  const definitions: Record<string, string> = {};
  const define = (key: string, text: string) => {
    if (key && text) definitions[key] ??= text;
  };
  const defineMoves = (names: string[], user: User) => {
    for (const name of names) {
      const type = typeFor(dex, name, user);
      define(...moveDefinition(dex, type ? `${name}|${type}` : name));
    }
  };
  const team = request.side.pokemon;
  const active = activeMember(request);
  const foes = theirs.seen.filter(({ percent }) => percent > 0);

  for (const [index, member] of team.entries()) define(keys[index] ?? '', memberText(dex, member));
  for (const foe of foes) {
    const model = foe === theirs.active && theirs.effects.get('Transform');
    const text = foeText(dex, `${foe.species}, L${foe.level}`);
    define(`foe ${foe.key}`, model ? `L${foe.level}, with the types, moves and stats (but hp) of your ${model}` : text);
  }
  // A move that several know is defined as the first of them has it.
  if (active) {
    const form = ours.active?.key === keys[team.indexOf(active)] && { species: ours.active?.species ?? '' };
    defineMoves(
      slotsOf(request).map(({ move }) => idOf(move)),
      { ...userOf(active), ...form },
    );
  }
  for (const member of team) if (!member.condition.endsWith('fnt')) defineMoves(member.moves, userOf(member));
  for (const foe of foes) defineMoves(foe.moves, foe);
  for (const name of [active?.ability ?? ours.effects.get('ability') ?? active?.baseAbility, theirs.ability])
    if (name) define(...abilityDefinition(dex, name));
  for (const name of [active?.item, theirs.active?.item]) if (name) define(...itemDefinition(dex, name));
  return definitions;
}
