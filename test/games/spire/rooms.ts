import { demand, itemAt, makeCard, NODES, POTIONS, RELICS, showCard, showRelic } from './content.ts';
import { bundles, grid, relicSelect, rewards, screen, sphere } from './overlays.ts';

const NO_BUTTON = 'No proceed button available or enabled';

function leaving(world, allowed = () => true) {
  return () => {
    demand(world.isWarm && allowed(), NO_BUTTON);
    return () => (world.mapOpen = true);
  };
}

/** During travel it lingers, without the chosen room, and takes a second choice. */
export function map(world) {
  const options = () =>
    world.position.children
      .map(([col, row]) => NODES.find((node) => node.col === col && node.row === row))
      .filter((node) => node !== world.heading);
  const brief = ({ col, row, type }) => ({ col, row, type });
  const block = () => ({
    current_position: brief(world.position),
    next_options: options().map((node, index) => ({ index, ...brief(node) })),
    nodes: NODES,
    boss: { col: 1, row: 6, id: 'BEAST_BOSS', name: 'Beast' },
  });
  return screen('map', block, {
    choose_map_node(body) {
      demand(options().length > 0, 'No travelable map nodes available');
      const node = itemAt(options(), body);
      return function* () {
        world.heading = node;
        yield 'travelling';
        world.position = node;
        yield* world.enter(node.type);
      };
    },
  });
}

const removeFrom = (world) => (cards) => (world.deck = world.deck.filter((card) => !cards.includes(card)));

/** What each option of the stand-in's one event opens. */
const EVENT_OPTIONS = {
  'Take the Gold': (world) => rewards(world, [{ gold: 20 }, { gold: 7 }], () => {}),
  'Forget Two': (world) => grid(world, 'select', 2, removeFrom(world)),
  Transform: (world) => grid(world, 'transform', 1, ([card]) => Object.assign(card, makeCard('INFLAME'))),
  'Open a Bundle': bundles,
  'Pick a Relic': relicSelect,
  Gaze: sphere,
};

/** A line of dialogue changes nothing in the state. */
export function event(world, lines = 0) {
  let titles = ['Locked Door', ...Object.keys(EVENT_OPTIONS)];
  let chosen;
  const option = (title, index) => ({
    index,
    title,
    description: title === 'Proceed' ? '' : `You ${title.toLowerCase()}.`,
    is_locked: title === 'Locked Door',
    is_proceed: title === 'Proceed',
    was_chosen: title === chosen,
    keywords: [],
  });
  const block = () => ({
    event_id: 'FORK',
    event_name: 'Fork',
    in_dialogue: lines > 0,
    body: null,
    options: titles.map(option),
  });
  return screen('event', block, {
    advance_dialogue() {
      demand(lines > 0, 'Dialogue hitbox not available - dialogue may have ended');
      return () => lines--;
    },
    choose_event_option(body) {
      const title = itemAt(titles, body);
      demand(title !== 'Locked Door', 'Event option is locked');
      return function* () {
        if (title === 'Proceed') return (world.mapOpen = true);
        chosen = title;
        yield 'option chosen';
        world.overlays.push(EVENT_OPTIONS[title](world));
        titles = ['Proceed'];
      };
    },
  });
}

export function restSite(world) {
  let ids = ['HEAL', 'SMITH', 'DIG'];
  let can_proceed = false;
  const option = (id, index) => ({
    index,
    id,
    name: id.toLowerCase(),
    description: `${id} here.`,
    is_enabled: id !== 'DIG',
  });
  const smith = ([card]) => {
    card.upgraded = true;
    [ids, can_proceed] = [[], true];
  };
  return screen('rest_site', () => ({ options: ids.map(option), can_proceed }), {
    choose_rest_option(body) {
      demand(world.isWarm, 'Rest site room is not open');
      const id = itemAt(ids, body);
      demand(id !== 'DIG', 'Rest option is disabled');
      return function* () {
        if (id === 'SMITH') return world.overlays.push(grid(world, 'upgrade', 1, smith, true));
        world.heal(24);
        ids = [];
        yield 'resting';
        can_proceed = true;
      };
    },
    proceed: leaving(world, () => can_proceed),
  });
}

function showWare({ category, id }) {
  if (category === 'card_removal') return {};
  const card = category === 'card' ? showCard(makeCard(id), 0) : undefined;
  const { name, description } = card ?? RELICS[id] ?? POTIONS[id];
  return {
    [`${category}_id`]: id,
    [`${category}_name`]: name,
    [`${category}_description`]: description,
    ...(card && {
      on_sale: false,
      card_type: card.type,
      card_cost: card.cost,
      card_star_cost: null,
      card_rarity: card.rarity,
    }),
    keywords: [],
  };
}

export function shop(world, fake = false) {
  const wares = [
    { category: 'card', id: 'INFLAME', price: 30 },
    { category: 'card', id: 'ARMAMENTS', price: 25 },
    { category: 'relic', id: 'OLD_BOOT', price: 150 },
    { category: 'potion', id: 'FIRE_POTION', price: 10 },
    { category: 'potion', id: 'FIRE_POTION', price: 12 },
    { category: 'card_removal', price: 20 },
  ].filter(({ category }) => !fake || category === 'relic');
  const show = (ware, index) => ({
    index,
    category: ware.category,
    price: ware.price,
    is_stocked: !ware.sold,
    can_afford: ware.price <= world.gold,
    ...(!ware.sold && showWare(ware)),
  });
  const stall = () => ({ items: wares.map(show), can_proceed: false });
  const block = () =>
    fake ? { event_id: 'FAKE_MERCHANT', event_name: 'The Merchant?', started_fight: false, shop: stall() } : stall();
  const pay = (ware) => {
    world.gold -= ware.price;
    ware.sold = true;
  };
  const removal = (ware) => (cards) => {
    removeFrom(world)(cards);
    pay(ware);
  };
  return screen(fake ? 'fake_merchant' : 'shop', block, {
    shop_purchase(body) {
      const ware = itemAt(wares, body);
      demand(!ware.sold, 'Item is sold out');
      demand(ware.price <= world.gold, 'Not enough gold');
      return () => {
        if (ware.category === 'card_removal') return world.overlays.push(grid(world, 'select', 1, removal(ware), true));
        if (ware.category === 'potion' && !world.gainPotion(ware.id)) return;
        if (ware.category === 'card') world.deck.push(makeCard(ware.id));
        if (ware.category === 'relic') world.relics.push(ware.id);
        pay(ware);
      };
    },
    proceed: leaving(world),
  });
}

/** The first read clicks the chest open. As in the recordings, it can be left while `can_proceed` is false. */
export function treasure(world) {
  let relics;
  function* open() {
    yield 'chest opening';
    relics = ['GOLDEN_PEARL'];
  }
  let clicked = false;
  const block = () => {
    if (!clicked) world.begin(open());
    clicked = true;
    if (!relics) return { message: 'Opening chest...' };
    return { ...(relics.length > 0 && { relics: relics.map(showRelic) }), can_proceed: relics.length === 0 };
  };
  return screen('treasure', block, {
    claim_treasure_relic(body) {
      itemAt(relics ?? [], body);
      return () => world.relics.push(relics.pop());
    },
    proceed: leaving(world, () => relics),
  });
}
