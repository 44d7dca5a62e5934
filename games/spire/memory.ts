import type { MatchFacts, Review, Step } from 'gamehost/pack';
import { isForFightsOnly } from './mod/api.ts';
import { cardsInFight, isFight, isPlaced, shopOf, type Game } from './mod/state.ts';
import { isMoving } from './pace.ts';
import { pickedCards, togglePick } from './picks.ts';
import type { Call } from './plugin.js';
import { isCharacter } from './screens/menus.ts';
import { turnTimes } from './turn-times.ts';
import type { Deck, RunLog, Saved, Sent, Spire, State } from './types.ts';
import { plain, tally } from './wording.ts';

/** What the pack remembers of a run, because the mod shows it only in passing or not at all. */

function logFor({ run, player, game_over }: Game, saved: Partial<Saved>): RunLog | undefined {
  if (!run || !player) return undefined;
  const log = saved.run;
  const character = plain(player.character);
  const goesOn =
    log?.character === character && run.floor >= (log.floors.at(-1)?.floor ?? 0) && (!log.ended || game_over);
  if (goesOn) return log;
  saved.runs = (saved.runs ?? 0) + 1;
  return (saved.run = { character, ascension: run.ascension, floors: [], relics: [], maxHp: player.max_hp });
}

/** The state has no deck. The piles at the start of a fight are the nearest thing. */
function deckIn(game: Game, floor: number): Deck {
  const { energy = 0, max_energy = 0, discard_pile_count, exhaust_pile_count } = game.player ?? {};
  const midFight = game.battle?.round !== 1 || energy < max_energy || Boolean(discard_pile_count || exhaust_pile_count);
  const names = cardsInFight(game).map(({ name }) => plain(name));
  return { floor, names: names.toSorted(), midFight, changes: [] };
}

/** Each change to `saved` is a write to disk, so a fight is noted when it starts and not at every blow. */
export function noteState({ game, unfinished }: State, saved: Partial<Saved>): void {
  if (isMoving(game) || unfinished || !isPlaced(game)) return;
  if (game.run && !game.card_select) delete saved.picks;
  if (!game.characters && game.menu_screen !== 'popup') delete saved.character;
  const log = logFor(game, saved);
  const { run, player } = game;
  if (!log || !run || !player) return;
  let here = log.floors.at(-1);
  if (here?.floor !== run.floor)
    log.floors.push((here = { act: run.act, floor: run.floor, hp: player.hp, gold: player.gold }));
  if (isFight(game) && log.deck?.floor !== run.floor) {
    here.fight = game.state_type;
    log.deck = deckIn(game, run.floor);
  }
  if (player.hand && !game.game_over) return;
  Object.assign(here, { hp: player.hp, gold: player.gold });
  Object.assign(log, { maxHp: player.max_hp, relics: player.relics.map(({ name }) => plain(name)) });
  if (game.game_over) log.ended = player.hp <= 0 ? 'died' : 'ended alive';
}

export function deckChange(call: Call, before: State, saved: Partial<Saved>, index: unknown): string | undefined {
  const { card_reward, card_select, bundle_select, player } = before.game;
  const added = (name: unknown) => (typeof name === 'string' ? `+${plain(name)}` : undefined);
  const at = <Item extends { index: number }>(items?: Item[]) => items?.find((item) => item.index === index);
  if (player?.hand) return undefined;
  if (call.action === 'select_card_reward') return added(at(card_reward?.cards)?.name);
  if (call.action === 'shop_purchase') return added(at(shopOf(before.game)?.items)?.card_name);
  if (call.action === 'select_card' && card_select?.screen_type === 'choose') return added(at(card_select.cards)?.name);
  if (call.action === 'confirm_bundle_selection')
    return bundle_select?.preview_cards?.map(({ name }) => added(name)).join(', ');
  if (call.action !== 'confirm_selection' || !card_select) return undefined;
  const picked = pickedCards(before, saved);
  const names = card_select.cards.filter((_, place) => picked[place]).map(({ name }) => plain(name));
  return `${tally(names) || 'a card'} (${plain(card_select.prompt) || card_select.screen_type})`;
}

export function noteAction({ call, before, after }: Step<Spire>, sent: Sent, saved: Partial<Saved>): void {
  if (sent.deckChange) saved.run?.deck?.changes.push(sent.deckChange);
  if (call.action === 'select_card' && after?.game.card_select && before.game.card_select?.screen_type !== 'choose')
    togglePick(before, saved, sent.index);
  if (call.action === 'confirm_selection' || call.action === 'cancel_selection') delete saved.picks;
  if (call.action !== 'menu_select' || !before.game.characters) return;
  if (isCharacter(before.game, call.args.option)) saved.character = call.args.option;
  else if (call.args.option !== 'back' && after) {
    delete saved.run;
    noteState(after, saved);
  }
}

export function notePotion({ call, before, receipt }: Step<Spire>, saved: Partial<Saved>): void {
  if (call.action !== 'use_potion' || !isForFightsOnly(receipt)) return;
  const potion = before.game.player?.potions.find(({ slot }) => slot === call.args.slot);
  if (potion) (saved.fightPotions ??= []).push(potion.id);
}

/** For a state at rest. The mod has no flag for a win, so a run that ends alive has only `ended`. */
export function matchOf({ run, game_over, state_type }: Game, saved: Partial<Saved>): MatchFacts | null | undefined {
  if (!saved.run || !(run || game_over)) return state_type === 'menu' ? null : undefined;
  const result = game_over && (saved.run.ended === 'died' ? 'lost' : 'ended');
  return { id: saved.runs ?? 0, result, score: saved.run.floors.at(-1)?.floor };
}

export function reviewOf({ run: log }: Partial<Saved>): Review {
  const last = log?.floors.at(-1);
  if (!log || !last) return { figures: {}, notes: ['No run has been seen yet.'] };
  const fights = (kind: string) => log.floors.filter(({ fight }) => fight === kind).length;
  const series = (name: 'hp' | 'gold') => ({
    name: `${name} by floor`,
    points: log.floors.map((floor) => ({ x: floor.floor, y: floor[name] })),
  });
  const { deck } = log;
  const times = turnTimes(log);
  return {
    figures: {
      character: log.character,
      ascension: log.ascension,
      result: log.ended ?? 'under way',
      act: last.act,
      floor: last.floor,
      hp: `${last.hp}/${log.maxHp}`,
      gold: last.gold,
      monsters: fights('monster'),
      elites: fights('elite'),
      bosses: fights('boss'),
      ...times.figures,
    },
    series: [series('hp'), series('gold'), ...times.series],
    notes: [
      `Relics: ${log.relics.join(', ')}`,
      ...(deck ? [`Deck on floor ${deck.floor}: ${tally(deck.names)}`] : []),
      ...(deck?.changes.length ? [`Since then: ${deck.changes.join(', ')}`] : []),
    ],
  };
}
