import type { Pokemon } from '@pkmn/client';
import { Client } from './client.ts';
import { idOf, perDex, type Dex } from './library.ts';
import { sideOf, type Line, type SideId } from './protocol.ts';

export interface Seen {
  key: string;
  species: string;
  level: number;
  percent: number;
  status: string;
  tera?: string;
  moves: string[];
  ability?: string;
  /** Empty once it is known to be gone. */
  item?: string;
}

/** The turns that an effect has left, this one included: two figures if an item may have prolonged it, none if it stays. */
export type Turns = number[];

export interface SideKnowledge {
  left: number;
  seen: Seen[];
  active?: Seen;
  boosts: Record<string, number>;
  /** What the active monster loses when it leaves, with a detail where it has one. */
  effects: Map<string, string>;
  /** Hazards and screens. */
  conditions: Map<string, { layers: number; turns: Turns }>;
  /** The ability that works now, if it is known. */
  ability?: string;
  lastMove?: string;
}

/** Notes of the client's own, and what other rows tell. */
const UNLISTED = new Set(['itemremoved', 'airballoon', 'formechange']);

const titleOf = perDex(
  (dex, id) => [dex.moves.get(id), dex.abilities.get(id)].find(({ exists }) => exists)?.name ?? id,
);

/** All that one side can know from its log. Views and the built-in opponent are made from this, so neither can peek. */
export class Knowledge {
  readonly #turnStarts: Record<SideId, number>[] = [];
  readonly #dex: Dex;
  readonly #client: Client;
  /** Counted apart from the monsters, since one may faint under another's name. */
  readonly #down = { p1: 0, p2: 0 };
  #weather = '';

  constructor(dex: Dex) {
    this.#dex = dex;
    this.#client = new Client(dex);
  }

  get turn(): number {
    return this.#client.turn;
  }

  /** The weather, terrain and rooms. */
  get field(): Map<string, Turns> {
    const { weather, weatherState, terrain, terrainState, pseudoWeather } = this.#client.field;
    const field = new Map<string, Turns>();
    if (weather) field.set(this.#weather, turnsOf(weatherState));
    if (terrain) field.set(`${terrain} Terrain`, turnsOf(terrainState));
    for (const [id, state] of Object.entries(pseudoWeather)) field.set(titleOf(this.#dex, id), turnsOf(state));
    return field;
  }

  learn(line: Line): void {
    const { kind, args, tags } = line;
    this.#client.follow(line);
    const side = sideOf(args[0]);
    if (side && kind === 'faint') this.#down[side]++;
    else if (side && kind === '-heal' && tags.from === 'move: Revival Blessing') this.#down[side]--;
    else if (kind === '-weather') this.#weather = args[0] ?? '';
    else if (kind === 'turn') this.#turnStarts.push(this.#healths());
  }

  /** The share of each side's health that was left at the start, and after each turn. The last is the present one so far. */
  get course(): Record<SideId, number>[] {
    return this.#turnStarts.length > 0 ? [...this.#turnStarts, this.#healths()] : [];
  }

  of(id: SideId): SideKnowledge {
    const { team, active, lastPokemon, totalPokemon, sideConditions } = this.#client[id];
    const standing = active[0] ?? undefined;
    const boosts = standing?.boosts ?? {};
    const seen = team.map((monster) => seenOf(this.#dex, monster));
    const conditions = Object.values(sideConditions).map(
      (state) => [state.name, { layers: state.level, turns: turnsOf(state) }] as const,
    );
    return {
      left: totalPokemon - this.#down[id],
      seen,
      active: seen[team.findIndex((monster) => monster === (standing ?? lastPokemon))],
      // Generation 1 has one special stat.
      boosts: this.#dex.gen === 1 && boosts.spa ? { ...boosts, spd: boosts.spa } : boosts,
      effects: new Map(standing ? effectsOf(this.#dex, standing) : []),
      conditions: new Map(conditions),
      ability: standing?.ability || undefined,
      lastMove: standing?.lastMove || undefined,
    };
  }

  #healths(): Record<SideId, number> {
    return { p1: this.#health('p1'), p2: this.#health('p2') };
  }

  #health(id: SideId): number {
    const { team, totalPokemon } = this.#client[id];
    return Math.round(100 - team.reduce((lost, monster) => lost + 100 - percentOf(monster), 0) / totalPokemon);
  }
}

function turnsOf({ minDuration, maxDuration }: { minDuration: number; maxDuration: number }): Turns {
  return [minDuration, maxDuration].filter((turns) => turns > 0);
}

function percentOf({ hp, maxhp }: Pokemon): number {
  return Math.ceil((100 * hp) / maxhp);
}

function seenOf(dex: Dex, monster: Pokemon): Seen {
  const { name, level, hp, status, baseAbility, item, itemEffect, lastItem, moveSlots, volatiles } = monster;
  const moves = moveSlots.flatMap(({ id, virtual }) => {
    const { isZ, isMax, exists } = dex.moves.get(id);
    return virtual || isZ || isMax || !exists ? [] : id;
  });
  const isGone = item ? itemEffect === 'knocked off' : lastItem !== '';
  return {
    key: idOf(name),
    species: volatiles.transform ? monster.baseSpeciesForme : monster.speciesForme,
    level,
    percent: percentOf(monster),
    status: hp > 0 ? (status ?? '') : 'fnt',
    tera: monster.terastallized,
    moves: [...new Set(moves)],
    ability: (dex.gen > 2 && baseAbility && dex.abilities.get(baseAbility).name) || undefined,
    item: isGone ? '' : (item && dex.items.get(item).name) || undefined,
  };
}

function effectsOf(dex: Dex, { volatiles, ability, baseAbility }: Pokemon): [string, string][] {
  const effects = Object.values(volatiles).flatMap((state): [string, string][] => {
    const { id, duration, level, stat, apparentType, type, pokemon } = state;
    if (UNLISTED.has(id) || duration === 'turn') return [];
    const count = typeof duration === 'number' ? duration : level;
    return [[titleOf(dex, id), String(pokemon?.name ?? apparentType ?? type ?? stat ?? count ?? '')]];
  });
  const isBorrowed = dex.gen > 2 && ability && ability !== baseAbility;
  return isBorrowed ? [...effects, ['ability', dex.abilities.get(ability).name]] : effects;
}
