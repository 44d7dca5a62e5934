import { shopOf, type Card, type Game, type Reward, type ShopItem } from './mod/state.ts';
import type { Live, Naming, State } from './types.ts';

/** Things with one name and one identity are interchangeable, and share a selector. */
interface Thing {
  name: string;
  identity: string;
}

export function cardName(card: Card): string {
  return card.is_upgraded ? `${card.id}+` : card.id;
}

export function cardIdentity(card: Card): string {
  return `${card.cost} ${card.star_cost} ${card.description}`;
}

function cardThing(card: Card): Thing {
  return { name: cardName(card), identity: cardIdentity(card) };
}

/** Two card rewards read alike, but each hides cards of its own. */
function rewardThing(reward: Reward, place: number, all: Reward[]): Thing {
  const earlier = all.slice(0, place).filter(({ type }) => type === reward.type).length;
  return {
    name: reward.potion_id ?? reward.type,
    identity: String(reward.type === 'card' ? earlier : reward.description),
  };
}

function wareThing(item: ShopItem): Thing {
  return { name: item.card_id ?? item.relic_id ?? item.potion_id ?? item.category, identity: String(item.index) };
}

function offered(game: Game): Thing[] {
  const cards = (game.hand_select ?? game.card_select ?? game.card_reward)?.cards;
  return cards?.map(cardThing) ?? game.rewards?.items.map(rewardThing) ?? shopOf(game)?.items?.map(wareThing) ?? [];
}

const byNumbers = new Intl.Collator('en', { numeric: true }).compare;

/** `STRIKE#2` stays `STRIKE#2` when `STRIKE` is played, and when Strength changes the text of both. */
function nameCopies(name: string, identities: string[], before: Record<string, string> = {}): Record<string, string> {
  if (identities.every((identity) => Object.hasOwn(before, identity)))
    return Object.fromEntries(Object.entries(before).filter(([identity]) => identities.includes(identity)));
  const earlier = Object.keys(before).toSorted(byNumbers);
  const inherited = earlier.length === identities.length ? earlier.map((identity) => before[identity]) : [];
  const fresh = (place: number) => (place === 0 ? name : `${name}#${place + 1}`);
  return Object.fromEntries(
    identities.toSorted(byNumbers).map((identity, place) => [identity, inherited[place] ?? fresh(place)]),
  );
}

function select(things: Thing[], list: string, scope: string, live: Partial<Live>): string[] {
  if (things.length === 0) return [];
  const namings = (live.namings ??= {});
  const before = namings[list]?.scope === scope ? namings[list].naming : {};
  const naming: Naming = {};
  for (const name of new Set(things.map((thing) => thing.name))) {
    const identities = new Set(things.filter((thing) => thing.name === name).map((thing) => thing.identity));
    naming[name] = nameCopies(name, [...identities], before[name]);
  }
  namings[list] = { scope, naming };
  return things.map(({ name, identity }) => naming[name]?.[identity] ?? name);
}

export function turnOf({ run, battle }: Game): string {
  return `${run?.floor}/${battle?.round}`;
}

/** Selectors that hold for a turn or a room, while the mod's indices move with every card and claim. */
export function selectorsFor(game: Game, live: Partial<Live>): State['keys'] {
  const hand = game.battle ? (game.player?.hand ?? []) : [];
  return {
    hand: select(hand.map(cardThing), 'hand', turnOf(game), live),
    offer: select(offered(game), game.state_type, turnOf(game), live),
  };
}

export interface Group<Item> {
  key: string;
  first: Item;
  count: number;
}

export function grouped<Item>(items: Item[], keys: string[]): Group<Item>[] {
  const groups = new Map<string, Group<Item>>();
  for (const [place, first] of items.entries()) {
    const key = keys[place] ?? '';
    const group = groups.get(key) ?? { key, first, count: 0 };
    group.count++;
    groups.set(key, group);
  }
  return [...groups.values()];
}
