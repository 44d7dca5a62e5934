import { section, type Section } from 'gamehost/pack';
import {
  cardsDoAsWritten,
  enemyDamage,
  incomingDamage,
  influencesOn,
  intentDamage,
  kills,
  plainEffect,
  unblockedDamage,
} from '../arithmetic.ts';
import { guardOf } from '../guards.ts';
import type { Battle, Enemy, Game, HandCard, Intent } from '../mod/state.ts';
import { grouped, type Group } from '../selectors.ts';
import { copies, joined, plain, tally, type Glossary } from '../wording.ts';
import { powersOf } from './hero.ts';
import { aimed, cardChoices, cardData, when, type Scene, type Screen } from './screen.ts';

function intentText(intent: Intent): string {
  const unread = intentDamage(intent) === undefined && plain(intent.description);
  return joined([intent.type, plain(intent.label), unread && `(${unread})`], ' ');
}

export type EnemyData = ReturnType<typeof enemyRow>['data'];

function enemyRow(enemy: Enemy, glossary: Glossary) {
  const { name, hp, max_hp, block, entity_id } = enemy;
  const intents = enemy.intents ?? [];
  const powers = powersOf(enemy, glossary);
  const intent = intents.map(intentText).join(' + ') || 'unknown';
  const labels = intents.map(({ label }) => label ?? '').join('+');
  return {
    key: String(enemy.combat_id),
    text: joined([`${plain(name)} ${hp}/${max_hp}`, block && `block ${block}`, powers.text, `intends ${intent}`]),
    data: {
      name,
      hp,
      max_hp,
      block,
      intent,
      labels,
      damage: enemyDamage(enemy) ?? null,
      powers: powers.data,
      entity_id,
    },
  };
}

function fightSection({ game, hasDecider }: Scene, { round, enemies }: Battle): Section {
  const incoming = incomingDamage(game);
  const intents = enemies.flatMap((enemy) => enemy.intents ?? []);
  // A lone enemy's row has the sum already, unless it hits more than once.
  const isPlain =
    enemies.length === 1 &&
    (incoming === 0 || intents.some(({ type, label }) => type === 'Attack' && Number(label) === incoming));
  const guard = guardOf(game);
  return section({
    kind: game.state_type === 'elite' || game.state_type === 'boss' ? game.state_type : undefined,
    // Its text is beside the energy, which changes with it.
    round: { data: round },
    incoming: { text: isPlain ? undefined : String(incoming ?? 'unknown'), data: incoming ?? null },
    unblocked: { data: unblockedDamage(game) ?? null },
    influences: { data: influencesOn(game) },
    hand_back: { text: hasDecider && guard ? `${guard.reason}, ${guard.detail}` : undefined, data: guard ?? null },
  });
}

export type HandData = ReturnType<typeof handRow>['data'];

function handRow({ key, first: card, count }: Group<HandCard>, { game, glossary }: Scene) {
  const enemies = game.battle?.enemies ?? [];
  const effect = cardsDoAsWritten(game) ? plainEffect(card) : undefined;
  const victims = enemies.filter((enemy) => effect && card.can_play && kills(effect, enemy));
  // That a card costs too much shows from its cost, and saying so would repeat most of the hand after each play.
  const tooDear = card.unplayable_reason === 'EnergyCostTooHigh' && Number(card.cost) > (game.player?.energy ?? 0);
  const blocked = game.state_type !== 'hand_select' && card.can_play === false && !tooDear;
  const reason = card.unplayable_reason === 'HasUnplayableKeyword' ? undefined : card.unplayable_reason;
  glossary.card(key, card);
  const text = joined([
    copies(count),
    blocked && joined(['unplayable', reason && `(${reason})`], ' '),
    card.target_type === 'AnyEnemy' && card.type !== 'Attack' && enemies.length > 1 && 'needs a target',
    victims.length > 0 &&
      `kills enemy ${victims.map(({ combat_id }) => combat_id).join(effect?.hitsAll ? ' and ' : ' or ')}`,
  ]);
  return { key, text, data: { ...cardData(card, count), playable: card.can_play, effect } };
}

function battleSections(scene: Scene): Screen['sections'] {
  const { game, keys, glossary } = scene;
  const { battle, player } = game;
  if (!battle || !player) return {};
  return {
    fight: fightSection(scene, battle),
    enemies: { rows: battle.enemies.map((enemy) => enemyRow(enemy, glossary)) },
    hand: { rows: grouped(player.hand ?? [], keys.hand).map((group) => handRow(group, scene)) },
  };
}

export function fight(scene: Scene): Screen {
  const { game, keys } = scene;
  if (!game.battle)
    return { sections: { note: section({ game: plain(game.message) || 'No fight shows.' }) }, moves: [] };
  const playable = grouped(game.player?.hand ?? [], keys.hand).filter(({ first }) => first.can_play !== false);
  const plays = playable.flatMap(({ key, first }) =>
    aimed({ action: 'play_card', args: { card: key }, wire: { card_index: first.index } }, first.target_type, game),
  );
  const target = game.battle.enemies.length > 1 ? ' target=<enemy>' : '';
  return {
    sections: battleSections(scene),
    moves: [...plays, { action: 'end_turn' }],
    phrases: { play_card: `card=<affordable>${target}` },
  };
}

export function handSelect(scene: Scene, select: NonNullable<Game['hand_select']>): Screen {
  const sections = battleSections(scene);
  const { rows, moves } = cardChoices(select.cards, scene.keys.offer, scene.glossary, [
    'combat_select_card',
    'card_index',
  ]);
  const picked = tally(select.selected_cards?.map(({ name }) => plain(name)) ?? []);
  return {
    sections: {
      ...sections,
      select: section({ prompt: plain(select.prompt), picked: picked || undefined }),
      cards: { rows },
    },
    moves: [...moves, ...when(select.can_confirm, 'combat_confirm_selection')],
    phrases: { combat_select_card: 'card=<one of cards>' },
  };
}
