import { Battle, Pokemon, type Side } from '@pkmn/client';
import { Generation, type Generations, type ID } from '@pkmn/data';
import { Protocol, type PokemonDetails, type PokemonIdent } from '@pkmn/protocol';
import { idOf, perDex, type Dex } from './library.ts';
import { effectName, sideOf, type Line } from './protocol.ts';

const DELAYED = ['futuresight', 'doomdesire'] as ID[];

/** The client works on the simulator's own data, so no second copy is installed or loaded. */
const generationOf = perDex((dex) => new Generation(dex as never, ({ exists }) => Boolean(exists)));

/** The simulator has no entry for most effects, and its ids for the rest are not the ones that the client looks for. */
const effectOf = perDex((_, text) => {
  const name = effectName(text);
  const kind = text.startsWith('ability:') ? 'Ability' : text.startsWith('item:') ? 'Item' : 'Condition';
  return { name, id: idOf(name) as ID, kind } as const;
});

/** `@pkmn/client`, following a log without requests, and put right where it departs from the simulator. */
export class Client extends Battle {
  readonly #dex: Dex;
  /** What was known under each monster's name before it came in, in case it turns out to be a disguise. */
  readonly #beforeEntry = new WeakMap<Pokemon, Pokemon>();
  /** Monsters whose ability is not their own just now. */
  readonly #borrowers = new WeakSet<Pokemon>();
  readonly #mimicked = new WeakMap<Pokemon, string | undefined>();

  constructor(dex: Dex) {
    super({ get: () => generationOf(dex, '') } as unknown as Generations);
    this.#dex = dex;
  }

  override get(type: Parameters<Battle['get']>[0], name?: string): ReturnType<Battle['get']> {
    return type === 'conditions' && name ? effectOf(this.#dex, name) : super.get(type, name);
  }

  /** A team has each name once, whereas the details that the client goes by change with forms and disguises. */
  override getSwitchedPokemon(ident: PokemonIdent, details: PokemonDetails): Pokemon {
    const { name, pokemonid } = this.parsePokemonId(ident);
    const side = this.getSide(ident.slice(0, 2));
    const monster = new Pokemon(side, Protocol.parseDetails(name, pokemonid as PokemonIdent, details));
    const known = side.team.find((member) => member.name === name);
    if (!known) {
      side.team.push(monster);
      return monster;
    }
    const { baseAbility, item, itemEffect, lastItem, lastItemEffect } = known;
    const moveSlots = known.moveSlots.map((slot) => ({ ...slot }));
    Object.assign(monster, { baseAbility, item, itemEffect, lastItem, lastItemEffect, moveSlots });
    side.team[side.team.indexOf(known)] = monster;
    this.#beforeEntry.set(monster, known);
    return monster;
  }

  follow(line: Line): void {
    const { kind, args, tags } = line;
    const id = sideOf(args[0]);
    const subject = id && (kind === 'detailschange' ? this.getPokemon(args[0] as PokemonIdent) : this[id].active[0]);
    const borrowers = kind === 'detailschange' ? [] : this.getAllActive().filter((each) => this.#borrowers.has(each));
    const ownAbilities = borrowers.map((monster) => [monster, monster.baseAbility] as const);
    this.add([kind, ...args] as never, tags as never);
    for (const [monster, ability] of ownAbilities) monster.baseAbility = ability;
    if (kind === 'upkeep') this.#dropSpentAttacks();
    if (!subject) return;
    if (kind === 'replace') this.#unmask(subject);
    else if (kind === 'switch' || kind === 'drag' || kind === 'faint') this.#leave(subject.side, tags.from);
    this.#correctAbility(subject, line);
    this.#correctMoves(subject, line);
  }

  #leave({ active: [next], foe }: Side, cause: string | undefined): void {
    const isPassed = cause === 'Baton Pass';
    const stays = (id: string) => isPassed && !this.#dex.conditions.get(id).noCopy;
    if (!stays('trapper')) foe.active[0]?.removeVolatile('trapped' as ID);
    if (isPassed) for (const { id } of Object.values(next?.volatiles ?? {})) if (!stays(id)) next?.removeVolatile(id);
  }

  #correctAbility(subject: Pokemon, { kind, tags }: Line): void {
    if (kind === '-transform' || (kind === '-ability' && tags.from)) this.#borrowers.add(subject);
    // The client gives every new form its first ability, which is a guess if the form may have another.
    if (kind === 'detailschange' && Object.keys(subject.species.abilities).length > 1)
      subject.ability = subject.baseAbility = '' as ID;
    // The log calls As One by the names of its two halves too.
    if (subject.baseAbility.startsWith('asone') && !this.#borrowers.has(subject))
      subject.ability = subject.baseAbility = idOf(subject.species.abilities[0]) as ID;
  }

  #correctMoves(subject: Pokemon, { kind, args: [, what, more = ''] }: Line): void {
    const effect = idOf(effectName(what));
    if (kind === '-transform') subject.removeVolatile('typechange' as ID);
    else if (kind === '-status' && effect === 'slp' && this.gen.num === 1) subject.removeVolatile('mustrecharge' as ID);
    else if (effect === 'mimic' && (kind === '-start' || kind === '-activate'))
      this.#mimicked.set(subject, kind === '-start' ? idOf(more) : subject.side.foe.active[0]?.lastMove);
    else if (kind === 'move' && effect === this.#mimicked.get(subject))
      subject.moveSlots = subject.moveSlots.filter(({ id }) => id !== effect);
  }

  /** The log is silent about a delayed attack that finds no target. */
  #dropSpentAttacks(): void {
    for (const side of this.sides)
      for (const id of DELAYED) if (side.sideConditions[id]?.minDuration === 0) side.removeSideCondition(id);
  }

  /** An illusion has broken: what was learned since it came in belongs to the monster under it. */
  #unmask(disguise: Pokemon): void {
    const { side } = disguise;
    const [real] = side.active;
    if (!real) return;
    const before = this.#beforeEntry.get(disguise);
    side.team = side.team.flatMap((member) => (member === disguise ? (before ?? []) : member));
    for (const id of disguise.movesUsedWhileActive) if (disguise.moves.includes(id)) real.rememberMove(id, 0);
    if (disguise.item !== (before?.item ?? '') || disguise.lastItem !== (before?.lastItem ?? '')) {
      const { item, itemEffect, lastItem, lastItemEffect } = disguise;
      Object.assign(real, { item, itemEffect, lastItem, lastItemEffect });
    }
    real.ability = real.baseAbility = 'illusion' as ID;
  }
}
