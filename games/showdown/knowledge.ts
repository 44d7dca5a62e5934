import { idOf } from './library.ts';
import { conditionOf, detailsOf, effectName, nameOf, sideOf, type Line, type SideId } from './protocol.ts';

export interface Seen extends ReturnType<typeof detailsOf>, ReturnType<typeof conditionOf> {
  key: string;
  moves: string[];
  ability?: string;
  /** Empty once it is known to be gone. */
  item?: string;
}

export class SideKnowledge {
  size = 0;
  readonly seen = new Map<string, Seen>();
  active?: Seen;
  /** The active monster's entry as it was before it came in, in case it turns out to be a disguise. */
  beforeEntry?: Seen;
  boosts: Record<string, number> = {};
  /** What the active monster loses when it leaves, with a detail where it has one. */
  effects = new Map<string, string>();
  /** Hazards and screens, with their layers. */
  conditions = new Map<string, number>();
  lastMove?: string;
}

const SWAPPED_BY_DEFAULT = ['atk', 'def', 'spa', 'spd', 'spe', 'accuracy', 'evasion'];
const TRAPPING =
  /^(Bind|Wrap|Clamp|Fire Spin|Whirlpool|Sand Tomb|Magma Storm|Infestation|Snap Trap|Thunder Cage|trapped)$/;
/** Abilities that the log names on one monster although they belong to the other, given as `[of]`. */
const HEALS_ITS_HOLDER = /^(Water Absorb|Volt Absorb|Dry Skin|Earth Eater)$/;

/** All that one side can know from the log. Views and the built-in opponent are made from this, so neither can peek. */
export class Knowledge {
  readonly sides: Record<SideId, SideKnowledge> = { p1: new SideKnowledge(), p2: new SideKnowledge() };
  /** The weather, terrain and rooms, with the turn on which each began. */
  readonly field = new Map<string, number>();
  weather?: string;
  turn = 0;

  learn(line: Line): void {
    const { kind, args } = line;
    const [first = ''] = args;
    if (kind === 'turn') this.turn = Number(first);
    else if (kind === '-weather' && !('upkeep' in line.tags)) this.#changeWeather(first);
    else if (kind === '-fieldstart') this.#startField(effectName(first));
    else if (kind === '-fieldend') this.field.delete(effectName(first));
    else if (kind === '-clearallboost') for (const side of Object.values(this.sides)) side.boosts = {};
    else if (kind === '-swapsideconditions') this.#swapConditions();
    const id = sideOf(first);
    if (id) this.#learnOfSide(this.sides[id], this.sides[id === 'p1' ? 'p2' : 'p1'], line);
    this.#learnSource(line);
  }

  #changeWeather(weather: string): void {
    if (this.weather) this.field.delete(this.weather);
    this.weather = weather === 'none' ? undefined : weather;
    if (this.weather) this.field.set(this.weather, this.turn);
  }

  #startField(effect: string): void {
    for (const other of this.field.keys())
      if (effect.endsWith('Terrain') && other.endsWith('Terrain')) this.field.delete(other);
    this.field.set(effect, this.turn);
  }

  #swapConditions(): void {
    const { p1, p2 } = this.sides;
    [p1.conditions, p2.conditions] = [p2.conditions, p1.conditions];
  }

  #monster(ident = ''): Seen | undefined {
    const side = this.sides[sideOf(ident) ?? 'p1'];
    return /^p\da/.test(ident) ? side.active : side.seen.get(idOf(nameOf(ident)));
  }

  #learnOfSide(side: SideKnowledge, other: SideKnowledge, line: Line): void {
    const [ident = '', what = '', more = ''] = line.args;
    const effect = effectName(what);
    const monster = this.#monster(ident);
    if (line.kind === 'teamsize') side.size = Number(what);
    else if (line.kind === '-sidestart') side.conditions.set(effect, (side.conditions.get(effect) ?? 0) + 1);
    else if (line.kind === '-sideend') side.conditions.delete(effect);
    else if (line.kind === 'switch' || line.kind === 'drag')
      enter(side, ident, what, more, /Baton Pass|Shed Tail/.exec(line.tags.from ?? '')?.[0]);
    else if (line.kind === 'replace') unmask(side, ident, what);
    else if (line.kind === '-cureteam')
      for (const seen of side.seen.values()) seen.status = seen.percent > 0 ? '' : 'fnt';
    else if (line.kind.endsWith('boost')) learnBoosts(side, other, line);
    else if (monster) learnOfMonster(side, monster, line);
    if (line.kind === '-transform') side.boosts = { ...other.boosts };
  }

  /** `[from] item: Leftovers` shows what someone holds, and likewise for abilities. */
  #learnSource({ kind, args, tags }: Line): void {
    const named = kind === '-activate' || kind === 'cant' ? args[1] : undefined;
    const [, type, name = ''] = /^(item|ability): ?(.+)$/.exec(named ?? tags.from ?? '') ?? [];
    if (!type || kind === '-ability' || (type === 'item' && kind.endsWith('item'))) return;
    const isOwn = named !== undefined || kind === '-item' || (kind === '-heal' && HEALS_ITS_HOLDER.test(name));
    const ident = isOwn ? args[0] : (tags.of ?? args[0]);
    const holder = sideOf(ident) && this.#monster(name === 'Frisk' ? (tags.of ?? ident) : ident);
    if (holder && type === 'ability') holder.ability = name;
    else if (holder && holder.item !== '') holder.item = name;
  }
}

function enter(
  side: SideKnowledge,
  ident: string,
  details: string,
  condition: string,
  passedBy: string | undefined,
): void {
  const key = idOf(nameOf(ident));
  side.beforeEntry = structuredClone(side.seen.get(key));
  side.active = { key, moves: [], ...side.seen.get(key), ...detailsOf(details), ...conditionOf(condition) };
  side.seen.set(key, side.active);
  side.lastMove = undefined;
  if (passedBy === 'Baton Pass') return;
  side.boosts = {};
  side.effects = new Map(passedBy ? [['Substitute', '']] : []);
}

/** An illusion has broken: what was learned since it came in belongs to the monster under it. */
function unmask(side: SideKnowledge, ident: string, details: string): void {
  const { active: disguise, beforeEntry } = side;
  if (!disguise) return;
  if (beforeEntry) side.seen.set(disguise.key, beforeEntry);
  else side.seen.delete(disguise.key);
  const key = idOf(nameOf(ident));
  const used = disguise.moves.filter((move) => !beforeEntry?.moves.includes(move));
  const moves = [...new Set([...(side.seen.get(key)?.moves ?? []), ...used])];
  const item = disguise.item === beforeEntry?.item ? side.seen.get(key)?.item : disguise.item;
  side.active = { ...disguise, ...detailsOf(details), tera: disguise.tera, key, moves, item, ability: 'Illusion' };
  side.seen.set(key, side.active);
}

function learnBoosts(
  side: SideKnowledge,
  other: SideKnowledge,
  { kind, args: [, stat = '', amount = ''] }: Line,
): void {
  const mapped = (change: (stages: number) => number) =>
    Object.fromEntries(Object.entries(side.boosts).map(([name, stages]) => [name, change(stages)]));
  if (kind === '-boost') side.boosts[stat] = Math.min(6, (side.boosts[stat] ?? 0) + Number(amount));
  else if (kind === '-unboost') side.boosts[stat] = Math.max(-6, (side.boosts[stat] ?? 0) - Number(amount));
  else if (kind === '-setboost') side.boosts[stat] = Math.min(6, Number(amount));
  else if (kind === '-clearboost') side.boosts = {};
  else if (kind === '-clearnegativeboost') side.boosts = mapped((stages) => Math.max(0, stages));
  else if (kind === '-clearpositiveboost') side.boosts = mapped((stages) => Math.min(0, stages));
  else if (kind === '-invertboost') side.boosts = mapped((stages) => -stages);
  else if (kind === '-copyboost') side.boosts = { ...other.boosts };
  else if (kind === '-swapboost') {
    for (const name of amount ? amount.split(', ') : SWAPPED_BY_DEFAULT)
      [side.boosts[name], other.boosts[name]] = [other.boosts[name] ?? 0, side.boosts[name] ?? 0];
  }
}

function learnOfMonster(
  side: SideKnowledge,
  monster: Seen,
  { kind, args: [, what = '', more = ''], tags }: Line,
): void {
  const effect = effectName(what);
  switch (kind) {
    case 'move': {
      const isItsOwn =
        (!tags.from || tags.from.endsWith('Sleep Talk')) &&
        !side.effects.has('Transform') &&
        !side.effects.has('Dynamax');
      side.lastMove = idOf(what);
      if (isItsOwn && what !== 'Struggle' && !monster.moves.includes(side.lastMove)) monster.moves.push(side.lastMove);
      return;
    }
    case '-damage':
    case '-heal':
    case '-sethp':
      Object.assign(monster, conditionOf(what));
      return;
    case 'faint':
      Object.assign(monster, conditionOf('0 fnt'));
      return;
    case '-status':
    case '-curestatus':
      monster.status = kind === '-status' ? what : '';
      return;
    case 'detailschange':
      Object.assign(monster, detailsOf(what));
      return;
    case '-formechange':
      monster.species = what;
      return;
    case '-terastallize':
      monster.tera = what;
      return;
    case '-ability':
      if (tags.from) side.effects.set('ability', what);
      else monster.ability ??= what;
      return;
    case '-item':
    case '-enditem':
      monster.item = kind === '-item' ? what : '';
      return;
    case '-mega':
      monster.item = more || monster.item;
      return;
    case '-transform':
      side.effects.set('Transform', nameOf(what));
      return;
    case '-activate':
      if (TRAPPING.test(effect)) side.effects.set(effect, '');
      return;
    case '-start':
    case '-end': {
      // Counters and the boosted stat come as part of the name: perish3, stockpile2, protosynthesisspe.
      const [, name = effect, detail = more] =
        /^(perish|stockpile|fallen|protosynthesis|quarkdrive)(\w+)$/.exec(effect) ?? [];
      const known = [...side.effects.keys()].find((other) => idOf(other) === idOf(name)) ?? name;
      if (kind === '-start') side.effects.set(known, detail);
      else side.effects.delete(known);
    }
  }
}
