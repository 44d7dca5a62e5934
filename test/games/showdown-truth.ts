import { toID } from '@pkmn/sim';
import { narrate } from '../../games/showdown/narration.ts';
import { viewOf } from '../../games/showdown/view.ts';
import { newMatch } from './showdown-battles.ts';

// The oracle: it compares a view with the simulator's own objects, and uses nothing of the pack's tracking.

/** What a player is always told of, and so must be among the effects. */
const ANNOUNCED = (
  'substitute confusion leechseed taunt encore disable yawn perishsong saltcure magnetrise dynamax flashfire curse ' +
  'attract torment healblock focusenergy aquaring ingrain slowstart protosynthesis quarkdrive noretreat tarshot reflect'
).split(' ');
const BINDING = /^(bind|wrap|clamp|firespin|whirlpool|sandtomb|magmastorm|infestation|snaptrap|thundercage)$/;

const rowsOf = (view, name, part) =>
  Object.fromEntries((view.sections[name]?.rows ?? []).map((row) => [row.key, row[part] ?? row.text]));
const partsOf = (text) => text?.split(', ') ?? [];
const turnsIn = (text) => (/([\d or]+) turns? left/.exec(text)?.[1].match(/\d+/g) ?? []).map(Number);
const moveName = (monster, id) => (id === 'hiddenpower' ? id + toID(monster.hpType) : id);
const percentOf = ({ hp, maxhp }) => Math.ceil((100 * hp) / maxhp);

/** Compares one side's views with a battle as it goes on. */
class Witness {
  wrong = new Set();
  /** Monsters that a disguise has left with facts that are not theirs, as it does for any player. */
  #confused = new Set();
  #side;
  #match;
  /** This side's team and its log so far, as one id. */
  #known;
  #read = 0;
  #implied = new Set();

  constructor(match, side) {
    this.#match = match;
    this.#side = side;
    this.#known = toID(JSON.stringify(match.battle[side].team));
  }

  #same(what, shown, truth) {
    const [a, b] = [JSON.stringify(shown), JSON.stringify(truth)];
    if (a !== b) this.#fail(what, `shown ${a}, really ${b}`);
  }

  #fail(what, how) {
    if (![...this.wrong].some((earlier) => earlier.startsWith(`${what}:`)))
      this.wrong.add(`${what}: ${how} (${this.#side}, turn ${this.#match.battle.turn})`);
  }

  look() {
    const { battle } = this.#match;
    const view = viewOf(this.#match, this.#side);
    const events = narrate(this.#match.takeLines(this.#side), this.#side);
    const ours = battle[this.#side];
    this.#same('turn', rowsOf(view, 'battle', 'data').turn, battle.turn);
    this.#field(view);
    for (const [name, side] of Object.entries({ you: ours, foe: ours.foe })) {
      this.#conditions(name, rowsOf(view, name, 'text').side, side);
      this.#standing(name, rowsOf(view, name, 'text'), side.active[0]);
    }
    this.#team(view, ours);
    this.#foes(view, ours.foe);
    this.#secrets(view, events, ours);
    for (const event of events)
      if (/p[12]a?: |undefined|hitcount|(, |^)([^,]*[a-z]), \2(,|$)/.test(event)) this.#fail('event', event);
  }

  #lasts(what, text, { duration }) {
    const turns = turnsIn(text);
    if (duration ? !turns.includes(duration) : turns.length > 0) this.#fail(what, `shown ${text}, really ${duration}`);
  }

  #field(view) {
    const { weather, weatherState, terrain, terrainState, pseudoWeather } = this.#match.battle.field;
    const rooms = Object.entries(pseudoWeather).filter(([id]) => /room$|^gravity$/.test(id));
    const truth = Object.fromEntries([[weather, weatherState], [terrain, terrainState], ...rooms].filter(([id]) => id));
    const shown = Object.entries(rowsOf(view, 'field', 'text'));
    this.#same('field', shown.map(([name]) => toID(name)).toSorted(), Object.keys(truth).toSorted());
    for (const [name, text] of shown) this.#lasts(`field ${name}`, text, truth[toID(name)] ?? {});
  }

  #conditions(who, text, side) {
    const shown = partsOf(text).map((part) => [toID(/^\D+?(?= x?\d|$)/.exec(part)[0]), part]);
    const truth = { ...side.sideConditions };
    const coming = side.foe.slotConditions[0].futuremove;
    if (coming) truth[coming.move] = undefined;
    this.#same(`${who}.side`, shown.map(([id]) => id).toSorted(), Object.keys(truth).toSorted());
    for (const [id, part] of shown.filter(([name]) => truth[name])) {
      this.#lasts(`${who}.side ${id}`, part, truth[id]);
      this.#same(`${who}.side layers`, Number(/x(\d)/.exec(part)?.[1] ?? 1), truth[id].layers ?? 1);
    }
  }

  #standing(who, rows, monster) {
    const isUp = monster.hp > 0;
    const face = who === 'foe' && monster.illusion ? monster.illusion : monster;
    if (isUp || !this.#confused.has(monster)) this.#same(`${who}.active`, rows.active, toID(face.name));
    this.#same(`${who}.tera`, rows.tera, (isUp && monster.terastallized) || undefined);
    const boosts = Object.entries(isUp ? monster.boosts : {}).filter(([, stages]) => stages);
    const stagesText = ([stat, stages]) => `${stat} ${stages > 0 ? '+' : ''}${stages}`;
    this.#same(`${who}.boosts`, partsOf(rows.boosts).toSorted(), boosts.map(stagesText).toSorted());
    const effects = partsOf(rows.effects);
    for (const effect of effects)
      if (!isUp || !holds(effect, monster)) this.#fail(`${who}.effects ${effect}`, 'it is not so');
    for (const id of isUp ? ANNOUNCED : [])
      if (monster.volatiles[id] && !effects.some((effect) => toID(effect).startsWith(id)))
        this.#fail(`${who}.effects ${id}`, 'missing');
    // Not even its own side is told that a Greninja is the Bond form.
    if (who === 'you' && isUp && !monster.transformed && !monster.illusion && monster.species.id !== 'greninjabond')
      this.#same('you.form', rows.form?.replace(/ \S+$/, '') ?? monster.details.split(', ')[0], monster.species.name);
  }

  #team(view, { pokemon, active: [active], activeRequest }) {
    const { dex, gen } = this.#match.battle;
    const [health, texts, sets] = [
      rowsOf(view, 'team', 'data'),
      rowsOf(view, 'team', 'text'),
      rowsOf(view, 'sets', 'data'),
    ];
    for (const monster of pokemon) {
      const key = toID(monster.name);
      const { hp, maxhp, status, terastallized, moves, item, baseAbility } = monster;
      const tera = (hp > 0 && terastallized) || undefined;
      this.#same('team', health[key], { percent: percentOf(monster), status: hp > 0 ? status : 'fnt', tera });
      this.#same('team text', texts[key].split(' ')[0], hp > 0 ? `${hp}/${maxhp}` : 'fnt');
      const names = moves.map((id) => moveName(monster, id));
      const { moves: listed, item: held, ability = baseAbility } = sets[key];
      this.#same('sets', [listed, held, ability], [names, item, baseAbility]);
      this.#same('definition', view.definitions[key].split(', ').at(-1), names.join(' '));
      for (const name of hp > 0 ? names : []) if (!view.definitions[name]) this.#fail('bench move', name);
    }
    for (const [name, pp] of Object.entries(rowsOf(view, 'pp', 'data'))) {
      const slots = active.moveSlots.filter(({ id }) => moveName(active, id) === name);
      const slot = slots.find((each) => each.pp === pp) ?? slots[0];
      if (typeof pp === 'number') this.#same('pp', pp, slot?.pp);
      if (slot?.id !== 'hiddenpower' || !activeRequest?.active || typeof pp !== 'number') continue;
      const isSpecial =
        gen > 3 || dex.moves.all().some(({ type, category }) => type === active.hpType && category === 'Special');
      const truth = `${active.hpType} ${isSpecial ? 'special' : 'physical'} ${active.hpPower} 24pp`;
      this.#same('hidden power', view.definitions[name], truth);
    }
  }

  #foes(view, { pokemon, pokemonLeft, active: [active] }) {
    const [foe, foes, revealed] = ['foe', 'foes', 'revealed'].map((name) => rowsOf(view, name, 'data'));
    this.#same('foe.left', foe.left, pokemonLeft);
    const masked = pokemon.find(({ baseAbility }) => baseAbility === 'illusion');
    if (masked) this.#noteDisguises(masked);
    for (const [key, { percent, status, tera }] of Object.entries(foes)) {
      const named = pokemon.find(({ name }) => toID(name) === key);
      const monster = active.illusion === named && active.hp > 0 ? active : named;
      const isInSight = named === (active.illusion ?? active) && active.hp > 0;
      if ((this.#confused.has(named) || (named === active && active.illusion)) && !isInSight) continue;
      // Regenerator heals on the way out, and nobody is told.
      const mayHaveHealed =
        !isInSight && monster.hp > 0 && percent < percentOf(monster) && canHave(monster, 'regenerator');
      const truth = monster.hp < monster.maxhp ? Math.min(99, percentOf(monster)) : 100;
      if (!mayHaveHealed) this.#same('foes percent', percent, truth);
      this.#same('foes status', status, monster.hp > 0 ? monster.status : 'fnt');
      this.#same('foes tera', tera, (monster.hp > 0 && monster.terastallized) || undefined);
      if (!this.#confused.has(named) && monster === named)
        this.#revealed(revealed[key] ?? {}, monster, view.definitions[`foe ${key}`]);
    }
    for (const monster of pokemon)
      if (monster.previouslySwitchedIn && monster !== masked && !foes[toID(monster.name)])
        this.#fail('foes', `no ${monster.name}`);
    const { spe } = active.storedStats;
    if (foe.speed && !active.illusion && (spe < foe.speed.min || spe > foe.speed.max))
      this.#fail('foe.speed', `${active.species.name} shown ${JSON.stringify(foe.speed)}, really ${spe}`);
  }

  /** A name is confused once a disguise has left the field under it unbroken. The log's exact health tells who it was. */
  #noteDisguises(masked) {
    const { side } = masked;
    const log = this.#match.battle.log;
    let worn;
    for (const [at, line] of log.entries()) {
      const [, kind, ident = '', , health = ''] = line.split('|');
      if (!ident.startsWith(`${side.id}a`)) continue;
      if (kind === 'replace') worn = undefined;
      const enters = (kind === 'switch' || kind === 'drag') && log[at - 1].startsWith('|split|');
      if (worn && (enters || kind === 'faint')) this.#confused.add(worn).add(masked);
      if (!enters) continue;
      const named = side.pokemon.find(({ name }) => name === ident.slice(5));
      worn = named !== masked && parseInt(health.split('/')[1]) === masked.maxhp ? named : undefined;
    }
  }

  #revealed({ moves = [], ability, item }, monster, definition) {
    for (const id of moves) if (!monster.baseMoves.includes(id)) this.#fail('revealed move', `${monster.name} ${id}`);
    if (ability)
      this.#same('revealed ability', `${monster.name} ${toID(ability)}`, `${monster.name} ${monster.baseAbility}`);
    if (item !== undefined)
      this.#same(
        'revealed item',
        `${monster.name} ${toID(item)}`,
        `${monster.name} ${monster.itemKnockedOff ? '' : monster.item}`,
      );
    if (monster.hp > 0 && monster.species.isMega && !monster.transformed && !ability)
      this.#fail('revealed ability', 'none for a mega');
    if (monster.hp > 0 && !monster.transformed) {
      const { types, baseStats } = monster.species;
      const truth = `${types.join('/')} base ${Object.values(baseStats).join('/')}`;
      if (!definition.startsWith(`L${monster.level} `) || !definition.includes(truth))
        this.#fail('foe definition', `${definition}, really ${monster.species.name}`);
    }
  }

  /** Nothing of the foe's team may appear unless this side's own log or team has it, or it follows from a species. */
  #secrets(view, events, ours) {
    const { log, dex } = this.#match.battle;
    const isTheirs = (at) => log[at - 1] === `|split|${ours.foe.id}`;
    for (; this.#read < log.length; this.#read++) if (!isTheirs(this.#read)) this.#known += toID(log[this.#read]);
    const known = this.#known + toID(JSON.stringify(ours.activeRequest));
    const { sets: _, ...sections } = view.sections;
    const told = JSON.stringify([sections, events, Object.keys(view.definitions), view.legal]);
    const words = new Set(told.toLowerCase().match(/[a-z0-9]+/g));
    const met = ours.foe.pokemon.filter(({ previouslySwitchedIn }) => previouslySwitchedIn);
    // A form may have only one ability or item, and a Z-move comes of one crystal and perhaps one move.
    for (const { species, set } of met) {
      const abilities = Object.values(species.abilities).filter((name) => dex.abilities.get(name).gen <= dex.gen);
      const crystal = ours.foe.zMoveUsed ? dex.items.get(set.item) : {};
      const implied = [
        abilities.length === 1 && abilities[0],
        species.requiredItem,
        crystal.zMove && crystal.name,
        crystal.zMoveFrom,
      ];
      for (const name of implied) this.#implied.add(toID(name));
    }
    for (const { name, set } of ours.foe.pokemon) {
      for (const secret of [
        name,
        dex.items.get(set.item).name,
        set.ability,
        ...set.moves.map((id) => dex.moves.get(id).name),
      ]) {
        const id = toID(secret);
        const isTold = words.has(id) || (secret.includes(' ') && told.includes(secret));
        if (isTold && !this.#implied.has(id) && !known.includes(id)) this.#fail('secret', id);
      }
    }
    if (/\d\/\d/.test(JSON.stringify([sections.foes, sections.foe, events]))) this.#fail('secret', 'exact health');
  }
}

const canHave = ({ baseAbility, species }, id) =>
  baseAbility === id || toID(JSON.stringify(species.abilities)).includes(id);

/** Whether an effect that a view lists is true of the monster. */
function holds(effect, monster) {
  const { volatiles } = monster;
  const [first, ...rest] = effect.split(' ');
  const detail = rest.join(' ');
  if (first === 'ability') return toID(detail) === monster.ability;
  if (first === 'Transform') return monster.transformed;
  if (first === 'typechange') return detail === monster.getTypes(true, true).join('/');
  if (first === 'typeadd') return detail === monster.addedType;
  if (first === 'Mimic') return monster.moveSlots.some(({ virtual }) => virtual);
  if (first === 'Autotomize') return monster.weighthg < monster.species.weighthg || monster.weighthg === 1;
  if (first.startsWith('fallen')) return monster.abilityState.fallen === Number(first.slice(6));
  if (BINDING.test(toID(effect))) return 'partiallytrapped' in volatiles;
  if (effect.startsWith('Perish Song')) return volatiles.perishsong?.duration === Number(rest[1]);
  if (first === 'Stockpile') return volatiles.stockpile?.layers === Number(detail);
  if (effect === 'Slow Start') return 'slowstart' in volatiles || monster.abilityState.counter > 0;
  const [, name, stat] = /^(.+?)(?: (atk|def|spa|spd|spe))?$/.exec(effect);
  return toID(name) in volatiles && volatiles[toID(name)].bestStat === stat;
}

/** Plays one battle, looks at both sides' views at each decision, and lists what was wrong. */
export async function wrongRows(seed, format) {
  const match = await newMatch(seed, { format, opponent: seed % 2 ? 'smart' : 'random' });
  const witnesses = [new Witness(match, 'p1'), new Witness(match, 'p2')];
  while (!match.battle.ended && match.battle.turn < 150) {
    for (const witness of witnesses) witness.look();
    match.play(match.pick('p1', seed % 3 ? 'random' : 'smart').command);
  }
  return witnesses.flatMap(({ wrong }) => [...wrong].map((row) => `${format} seed ${seed}: ${row}`));
}
