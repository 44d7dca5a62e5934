import { distinctKeys, section, UNKNOWN, type Section } from 'gamehost/pack';
import { influencesOn, isSpent, unblockedDamage } from '../arithmetic.ts';
import { isFight, type Creature, type Game, type Hero, type Potion } from '../mod/state.ts';
import { joined, namedText, plain, type Glossary } from '../wording.ts';
import { deckSection } from './deck.ts';
import { aimed, type Move, type Scene, type Screen } from './screen.ts';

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
    const life = pet.alive === false ? 'dead' : `${pet.hp}/${pet.max_hp}`;
    return joined([`${plain(pet.name)} ${life}`, pet.block && `block ${pet.block}`, powersOf(pet, glossary).text]);
  });
  return lines.join('; ') || undefined;
}

/** What reaches the player is claimed only if nothing in the state could change it. */
function blockText(game: Game, { hp, block }: Hero): string | undefined {
  const unblocked = unblockedDamage(game) ?? 0;
  const reachesHp = unblocked > 0 && unblocked >= hp;
  if (block === 0 && !reachesHp) return undefined;
  if (unblocked === 0) return String(block);
  const influences = influencesOn(game);
  if (influences.length === 0) return joined([`${block}, ${unblocked} gets through`, reachesHp && 'LETHAL']);
  return joined([
    `${block}, ${unblocked} unblocked`,
    reachesHp && `which is all your HP before ${influences.join(', ')}`,
  ]);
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
    round: game.battle?.round,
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
  const free = Math.max(0, max_potion_slots - potions.length);
  return { rows: [...rows, ...section({ free: Number.isNaN(free) ? UNKNOWN : free }).rows] };
}

/** `can_use_in_combat` is false only for a potion that the game uses by itself. Which work outside fights, it does not say. */
function isUsable({ id, can_use_in_combat }: Potion, { game, saved }: Scene): boolean {
  if (can_use_in_combat === false) return false;
  return isFight(game) || (game.player?.hand === undefined && !saved.fightPotions?.includes(id));
}

function potionMoves(scene: Scene): Move[] {
  const { game } = scene;
  const potions = game.game_over ? [] : (game.player?.potions ?? []);
  const move = (action: Move['action'], { slot }: Potion) => ({ action, args: { slot }, wire: { slot } });
  const uses = potions
    .filter((potion) => isUsable(potion, scene))
    .flatMap((potion) => aimed(move('use_potion', potion), potion.target_type, game));
  return [
    ...(isFight(game) ? uses : uses.map((use) => ({ ...use, unsure: true }))),
    ...potions.map((potion) => move('discard_potion', potion)),
  ];
}

/** What every screen of a run shows and allows. */
export function hero(scene: Scene): Screen {
  const { game, saved, glossary } = scene;
  const moves = potionMoves(scene);
  const uses = moves.filter(({ action }) => action === 'use_potion');
  const slots = uses.flatMap(({ wire }) => wire?.slot ?? []);
  if (uses.some(({ unsure }) => unsure))
    glossary.define('use_potion', 'Outside fights the game may refuse, at no cost.');
  const player = game.player ?? undefined;
  return {
    sections: {
      run: runSection(game),
      player: player && playerSection(game, player, glossary),
      relics: player && relicsSection(player, glossary),
      potions: player && potionsSection(player, glossary),
      deck: player && deckSection(game, player, saved.run?.deck),
    },
    moves,
    phrases: uses.some(({ wire }) => wire?.target) ? {} : { use_potion: `slot=${slots.join('|')}` },
  };
}
