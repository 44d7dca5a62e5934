import { distinctKeys, section, type Section } from 'gamehost/pack';
import { isSpent, unblockedDamage } from '../arithmetic.ts';
import { isFight, type Creature, type Game, type Hero, type Potion } from '../mod/state.ts';
import { joined, namedText, plain, type Glossary } from '../wording.ts';
import { deckSection } from './deck.ts';
import { aimed, type Move, type Scene, type Screen } from './screen.ts';

/** The state does not say which potions work outside a fight. These are known to. */
const ANY_TIME_POTIONS = new Set(['BLOOD_POTION', 'FRUIT_JUICE', 'ENTROPIC_BREW']);

const USUAL_ENERGY = 3;

/** A row for conditions and programs only. */
const hidden = (data: unknown) => (data === undefined ? undefined : { data });

export function powersOf({ status = [] }: Creature, glossary: Glossary) {
  return {
    text: status.map((power) => glossary.power(power)).join(', '),
    data: Object.fromEntries(status.map(({ id, amount }) => [id, amount])),
  };
}

function runSection({ state_type, run, player }: Game): Section {
  return section({
    screen: hidden(state_type),
    hero: player ? `${plain(player.character)}, ascension ${run?.ascension ?? 0}` : undefined,
    act: run?.act,
    floor: run?.floor,
  });
}

function orbsText({ orbs = [], orb_slots }: Hero, glossary: Glossary): string | undefined {
  if (!orb_slots) return undefined;
  for (const orb of orbs) glossary.define(plain(orb.name), plain(orb.description), orb.keywords);
  const listed = orbs.map((orb) => `${plain(orb.name)} (passive ${orb.passive_val}, evoke ${orb.evoke_val})`);
  return joined([`${orbs.length}/${orb_slots}`, ...listed]);
}

function petsText({ pets = [] }: Hero, glossary: Glossary): string | undefined {
  const lines = pets.map((pet) => {
    const life = pet.alive ? `${pet.hp}/${pet.max_hp}` : 'dead';
    return joined([`${plain(pet.name)} ${life}`, pet.block && `block ${pet.block}`, powersOf(pet, glossary).text]);
  });
  return lines.join('; ') || undefined;
}

function blockText(game: Game, { hp, block }: Hero): string | undefined {
  const unblocked = unblockedDamage(game) ?? 0;
  const lethal = unblocked > 0 && unblocked >= hp;
  if (block === 0 && !lethal) return undefined;
  return joined([String(block), unblocked > 0 && `${unblocked} gets through`, lethal && 'LETHAL']);
}

function playerSection(game: Game, player: Hero, glossary: Glossary): Section {
  const powers = powersOf(player, glossary);
  const { energy, max_energy } = player;
  const fighting = energy !== undefined;
  return section({
    hp: { text: `${player.hp}/${player.max_hp}`, data: player.hp },
    max_hp: hidden(player.max_hp),
    gold: player.gold,
    energy: fighting
      ? { text: max_energy === USUAL_ENERGY ? `${energy}` : `${energy}/${max_energy}`, data: energy }
      : undefined,
    stars: player.stars,
    block: { text: blockText(game, player), data: player.block },
    powers: { text: powers.text || undefined, data: powers.data },
    orbs: orbsText(player, glossary),
    pets: petsText(player, glossary),
    draw: hidden(player.draw_pile_count),
    discard: hidden(player.discard_pile_count),
    exhaust: hidden(player.exhaust_pile_count),
  });
}

function relicsSection({ relics }: Hero, glossary: Glossary): Section {
  const keys = distinctKeys(relics, ({ id, name }) => plain(name) || id);
  const rows = relics.map((relic, place) => {
    const { id, counter, keywords } = relic;
    const description = isSpent(relic) ? '' : relic.description;
    const key = keys[place] ?? id;
    const counts = typeof counter === 'number';
    glossary.define(key, counts ? plain(description) : '', keywords);
    return { key, text: counts ? `counter ${counter}` : plain(description), data: { id, counter } };
  });
  return { rows };
}

function potionsSection({ potions, max_potion_slots }: Hero, glossary: Glossary): Section {
  const rows = potions.map((potion) => {
    glossary.keywords(potion.keywords);
    return { key: String(potion.slot), text: namedText(potion), data: { id: potion.id, name: potion.name } };
  });
  return { rows: [...rows, ...section({ free: Math.max(0, max_potion_slots - potions.length) }).rows] };
}

function isUsable(potion: Potion, game: Game): boolean {
  if (isFight(game)) return potion.can_use_in_combat;
  return game.player?.hand === undefined && ANY_TIME_POTIONS.has(potion.id);
}

function potionMoves(game: Game): Move[] {
  const potions = game.game_over ? [] : (game.player?.potions ?? []);
  const move = (action: Move['action'], { slot }: Potion) => ({ action, args: { slot }, wire: { slot } });
  const usable = potions.filter((potion) => isUsable(potion, game));
  return [
    ...usable.flatMap((potion) => aimed(move('use_potion', potion), potion.target_type, game)),
    ...potions.map((potion) => move('discard_potion', potion)),
  ];
}

/** What every screen of a run shows and allows. */
export function hero({ game, saved, glossary }: Scene): Screen {
  const player = game.player ?? undefined;
  return {
    sections: {
      run: runSection(game),
      player: player && playerSection(game, player, glossary),
      relics: player && relicsSection(player, glossary),
      potions: player && potionsSection(player, glossary),
      deck: player && deckSection(game, player, saved.run?.deck),
    },
    moves: potionMoves(game),
  };
}
