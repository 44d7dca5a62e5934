import { distinctKeys, section, type Row } from 'gamehost/pack';
import {
  beltIsFull,
  type Blocks,
  type EventOption,
  type OfferedRelic,
  type Shop,
  type ShopItem,
} from '../mod/state.ts';
import { grouped } from '../selectors.ts';
import { copies, joined, namedText, plain, type Glossary } from '../wording.ts';
import { cardChoices, when, type Move, type Scene, type Screen } from './screen.ts';

/** The mod answers `ok` to a potion that has no slot to go to, and does nothing. */
const BELT_FULL = '(needs a free slot)';

const SACRIFICE = 'The mod cannot press Sacrifice, and a skip does not count as one. To sacrifice, ask the person.';

export function rewards({ game, keys }: Scene, { items, can_proceed }: Blocks['rewards']): Screen {
  const groups = grouped(items, keys.offer);
  const noRoom = (type: string) => type === 'potion' && beltIsFull(game);
  const rows = groups.map(({ key, first: { type, description, potion_description }, count }) => {
    const about = type === 'card' ? '' : namedText({ name: description, description: potion_description });
    return { key, text: joined([about, copies(count), noRoom(type) && BELT_FULL], ' '), data: { type, count } };
  });
  const claims = groups
    .filter(({ first }) => !noRoom(first.type))
    .map(({ key, first }): Move => ({ action: 'claim_reward', args: { reward: key }, wire: { index: first.index } }));
  return {
    sections: { rewards: { rows } },
    moves: [...claims, ...when(can_proceed, 'proceed')],
    phrases: { claim_reward: 'reward=<id>' },
  };
}

export function cardReward({ game, keys, glossary }: Scene, { cards, can_skip }: Blocks['card_reward']): Screen {
  const { rows, moves } = cardChoices(cards, keys.offer, glossary, ['select_card_reward', 'card_index']);
  const canSacrifice = game.player?.relics.some(({ id }) => id === 'PAELS_WING');
  return {
    sections: { cards: { rows }, note: canSacrifice ? section({ sacrifice: SACRIFICE }) : undefined },
    moves: [...moves, ...when(cards.length > 0 && can_skip, 'skip_card_reward')],
    phrases: { select_card_reward: 'card=<id>' },
  };
}

function optionText(option: EventOption): string {
  const about = plain(option.description);
  const relicAbout = plain(option.relic_description);
  const relicIsNews = option.relic_name !== option.title || !relicAbout.toLowerCase().includes(about.toLowerCase());
  if (!option.relic_name) return about;
  return relicIsNews
    ? joined([about, `(relic ${plain(option.relic_name)}: ${relicAbout})`], ' ')
    : `relic. ${relicAbout}`;
}

/** Options are chosen by title, since each page numbers them afresh. */
export function event({ glossary }: Scene, { event_name, body, in_dialogue, options }: Blocks['event']): Screen {
  const keys = distinctKeys(options, ({ title, is_proceed }) => plain(title) || (is_proceed ? 'Proceed' : 'Option'));
  const titled = grouped(options, keys);
  const rows = titled.map(({ key, first: option }) => {
    glossary.keywords(option.keywords);
    const data = { locked: option.is_locked, leaves: Boolean(option.is_proceed), text: plain(option.description) };
    return { key, text: joined([option.is_locked && '(locked)', optionText(option)], ' '), data };
  });
  const choices = titled
    .filter(({ first }) => !first.is_locked)
    .map(({ key, first }): Move => ({
      action: 'choose_event_option',
      args: { option: key },
      wire: { index: first.index },
    }));
  return {
    sections: { event: section({ name: plain(event_name), text: plain(body) || undefined }), options: { rows } },
    moves: (in_dialogue ?? choices.length === 0) ? [{ action: 'advance_dialogue' }] : choices,
    phrases: { choose_event_option: 'option=<title>' },
  };
}

export function restSite(_: Scene, { options, can_proceed }: Blocks['rest_site']): Screen {
  const named = grouped(
    options,
    distinctKeys(options, ({ id }) => id),
  );
  const rows = named.map(({ key, first: option }) => ({
    key,
    text: joined([option.is_enabled === false && '(disabled)', namedText(option)], ' '),
    data: { enabled: option.is_enabled },
  }));
  const choices = named
    .filter(({ first }) => first.is_enabled !== false)
    .map(({ key, first }): Move => ({
      action: 'choose_rest_option',
      args: { option: key },
      wire: { index: first.index },
    }));
  return { sections: { rest_site: { rows } }, moves: [...choices, ...when(can_proceed, 'proceed')] };
}

function wareText(key: string, item: ShopItem, glossary: Glossary): string {
  const price = `${item.price} gold${item.on_sale ? ' (sale)' : ''}`;
  if (item.card_id) {
    const { card_name: name, card_type: type, card_description: description, keywords } = item;
    glossary.card(key, { name, type, description, keywords, cost: item.card_cost, star_cost: item.card_star_cost });
    return joined([price, item.card_rarity]);
  }
  const name = item.relic_name ?? item.potion_name;
  glossary.define(
    key,
    namedText({ name, description: item.relic_description ?? item.potion_description }),
    item.keywords,
  );
  return joined([price, key !== item.category && item.category]);
}

/** Reading a shop opens its inventory, which hides the way out. So `can_proceed` is false, and `proceed` works. */
export function shop({ game, keys, glossary }: Scene, { items }: Shop): Screen {
  const stock = grouped(items ?? [], keys.offer).filter(({ first }) => first.is_stocked !== false);
  const noRoom = (item: ShopItem) => item.category === 'potion' && beltIsFull(game);
  const rows = stock.map(({ key, first: item }) => ({
    key,
    text: joined([wareText(key, item, glossary), noRoom(item) && BELT_FULL], ' '),
    data: { category: item.category, price: item.price, name: item.card_name ?? item.relic_name ?? item.potion_name },
  }));
  const purchases = stock
    .filter(({ first }) => first.can_afford !== false && !noRoom(first))
    .map(({ key, first }): Move => ({ action: 'shop_purchase', args: { item: key }, wire: { index: first.index } }));
  return {
    sections: { shop: { rows } },
    moves: [...purchases, { action: 'proceed' }],
    phrases: { shop_purchase: 'item=<affordable>' },
  };
}

export function fakeMerchant(scene: Scene, block: Blocks['fake_merchant']): Screen {
  const stall = shop(scene, (!block.started_fight && block.shop) || {});
  const about = section({ name: plain(block.event_name), text: plain(block.message) || undefined });
  return { ...stall, sections: { event: about, ...stall.sections } };
}

function relicChoices(
  relics: OfferedRelic[],
  glossary: Glossary,
  action: Move['action'],
): { rows: Row[]; moves: Move[] } {
  const groups = grouped(
    relics,
    distinctKeys(relics, ({ id }) => id),
  );
  for (const relic of relics) glossary.keywords(relic.keywords);
  return {
    rows: groups.map(({ key, first }) => ({ key, text: joined([first.rarity, namedText(first)], ': ') })),
    moves: groups.map(({ key, first }) => ({ action, args: { relic: key }, wire: { index: first.index } })),
  };
}

/** In the recordings an open chest can be left, with its relic, although `can_proceed` was false. */
export function treasure({ glossary }: Scene, block: Blocks['treasure']): Screen {
  const { rows, moves } = relicChoices(block.relics ?? [], glossary, 'claim_treasure_relic');
  return {
    sections: { treasure: { rows } },
    moves: [...moves, ...when(rows.length > 0 || block.can_proceed, 'proceed')],
  };
}

export function relicSelect({ glossary }: Scene, { prompt, relics, can_skip }: Blocks['relic_select']): Screen {
  const { rows, moves } = relicChoices(relics, glossary, 'select_relic');
  return {
    sections: { select: section({ prompt: plain(prompt) }), offer: { rows } },
    moves: [...moves, ...when(can_skip, 'skip_relic_selection')],
  };
}
