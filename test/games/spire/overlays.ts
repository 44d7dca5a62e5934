import { demand, itemAt, makeCard, parameter, POTIONS, showCard, showCards, showRelic } from './content.ts';

/** Screens that lie over a room. An action checks as the mod does, and returns its effect, which comes later. */

export const screen = (type, block, actions) => ({ show: () => ({ state_type: type, [type]: block() }), actions });

function cardReward(world, ids, taken) {
  const cards = ids.map(makeCard);
  return screen('card_reward', () => ({ cards: showCards(cards), can_skip: true }), {
    select_card_reward(body) {
      const card = itemAt(cards, body, 'card_index');
      return () => {
        world.deck.push(card);
        world.overlays.pop();
        taken();
      };
    },
    skip_card_reward: () => () => world.overlays.pop(),
  });
}

function showReward({ gold, potion, relic }, index) {
  if (gold) return { index, type: 'gold', description: `${gold} Gold`, gold_amount: gold };
  if (relic) return { index, type: 'relic', description: showRelic(relic, 0).name };
  if (!potion) return { index, type: 'card', description: 'Add a card to your deck.' };
  const { name, description } = POTIONS[potion];
  return {
    index,
    type: 'potion',
    description: name,
    potion_id: potion,
    potion_name: name,
    potion_description: description,
  };
}

export function rewards(world, items, leave = () => (world.mapOpen = true)) {
  return screen('rewards', () => ({ items: items.map(showReward), can_proceed: true }), {
    claim_reward(body) {
      const item = itemAt(items, body);
      const remove = () => items.splice(items.indexOf(item), 1);
      return function* () {
        if (item.cards) return world.overlays.push(cardReward(world, item.cards, remove));
        if (item.potion && !world.gainPotion(item.potion)) return;
        if (item.relic) world.relics.push(item.relic);
        world.gold += item.gold ?? 0;
        yield 'reward fading';
        remove();
      };
    },
    proceed: () => () => {
      world.overlays.pop();
      leave();
    },
  });
}

/** A grid of the deck. A click toggles, and only the patched mod shows it. The last pick opens the preview. */
export function grid(world, type, count, apply, cancellable = false) {
  const cards = [...world.deck];
  const picked = new Set();
  const previewing = () => picked.size === Math.min(count, cards.length);
  const preview = () =>
    type === 'transform'
      ? [makeCard(world.anyLoot())]
      : [...picked].map((card) => ({ ...card, upgraded: type === 'upgrade' }));
  const block = () => ({
    screen_type: type,
    prompt: `Choose ${count} to ${type === 'select' ? 'remove' : type}.`,
    cards: cards.map((card, index) => ({
      ...showCard(card, index),
      ...(world.patched && { is_selected: picked.has(card) }),
    })),
    ...(world.patched && { selection_observable: true, selected_count: picked.size }),
    preview_showing: previewing(),
    ...(previewing() && { preview_cards: showCards(preview()) }),
    can_confirm: previewing(),
    can_cancel: previewing() || cancellable,
  });
  return screen('card_select', block, {
    select_card(body) {
      const card = itemAt(cards, body);
      return () => previewing() || picked.delete(card) || picked.add(card);
    },
    confirm_selection() {
      demand(previewing(), 'No confirm button is currently enabled - select more cards first');
      return () => {
        world.overlays.pop();
        apply([...picked]);
      };
    },
    cancel_selection() {
      demand(previewing() || cancellable, 'No cancel/close button is currently enabled');
      return () => (previewing() ? picked.clear() : world.overlays.pop());
    },
  });
}

export function choose(world, ids, take) {
  const cards = ids.map(makeCard);
  const flags = { preview_showing: false, can_confirm: false, can_cancel: true, can_skip: true };
  return screen(
    'card_select',
    () => ({ screen_type: 'choose', prompt: 'Choose a card.', cards: showCards(cards), ...flags }),
    {
      select_card(body) {
        const card = itemAt(cards, body);
        return () => {
          world.overlays.pop();
          take(card);
        };
      },
      cancel_selection: () => () => world.overlays.pop(),
    },
  );
}

export function bundles(world) {
  const all = [
    ['INFLAME', 'BASH'],
    ['ARMAMENTS', 'ARMAMENTS'],
  ].map((ids) => ids.map(makeCard));
  let open;
  const block = () => ({
    screen_type: 'bundle',
    prompt: 'Choose a bundle.',
    bundles: all.map((cards, index) => ({ index, card_count: cards.length, cards: showCards(cards) })),
    preview_showing: Boolean(open),
    preview_cards: showCards(open ?? []),
    can_confirm: Boolean(open),
    can_cancel: Boolean(open),
  });
  const ifOpen = (effect) => () => {
    demand(open, 'Bundle button is not enabled');
    return effect;
  };
  return screen('bundle_select', block, {
    select_bundle(body) {
      demand(!open, 'A bundle preview is already open');
      const bundle = itemAt(all, body);
      return () => (open = bundle);
    },
    confirm_bundle_selection: ifOpen(() => {
      world.deck.push(...open);
      world.overlays.pop();
    }),
    cancel_bundle_selection: ifOpen(() => (open = undefined)),
  });
}

export function relicSelect(world) {
  const relics = ['GOLDEN_PEARL', 'OLD_BOOT'];
  return screen('relic_select', () => ({ prompt: 'Choose a relic.', relics: relics.map(showRelic), can_skip: true }), {
    select_relic(body) {
      const relic = itemAt(relics, body);
      return () => {
        world.relics.push(relic);
        world.overlays.pop();
      };
    },
    skip_relic_selection: () => () => world.overlays.pop(),
  });
}

/** The cell under the mouse changes with every read. */
export function sphere(world) {
  const cells = [0, 1, 2].flatMap((y) => [0, 1, 2].map((x) => ({ x, y, hidden: true })));
  const state = { tool: 'big', left: 2, hovered: 0 };
  const clickable = () => cells.filter(({ hidden }) => hidden && state.left > 0);
  const finished = () => clickable().length === 0;
  const block = () => ({
    grid_width: 3,
    grid_height: 3,
    cells: cells.map(({ x, y, hidden }, place) => ({
      x,
      y,
      is_hidden: hidden,
      is_clickable: hidden && state.left > 0,
      is_hovered: place === state.hovered % 9,
      is_highlighted: place === state.hovered % 9,
      ...(!hidden && place === 0 && { item_type: 'Gold', is_good: true }),
    })),
    clickable_cells: clickable().map(({ x, y }) => ({ x, y })),
    revealed_items: cells[0].hidden ? [] : [{ item_type: 'Gold', x: 0, y: 0, width: 1, height: 1, is_good: true }],
    tool: state.tool,
    can_use_big_tool: !finished(),
    can_use_small_tool: !finished(),
    divinations_left_text: String(state.left),
    can_proceed: finished(),
  });
  const blockWithMouse = () => {
    state.hovered++;
    return block();
  };
  return screen('crystal_sphere', blockWithMouse, {
    crystal_sphere_set_tool(body) {
      const tool = parameter(body, 'tool', 'string');
      demand(!finished() && ['big', 'small'].includes(tool), `Tool '${tool}' is not available`);
      return () => (state.tool = tool);
    },
    crystal_sphere_click_cell(body) {
      const cell = clickable().find(({ x, y }) => x === parameter(body, 'x') && y === parameter(body, 'y'));
      demand(cell, 'Cell is not clickable');
      return () => {
        for (const other of cells)
          if (other === cell || (state.tool === 'big' && other.y === cell.y)) other.hidden = false;
        state.left--;
      };
    },
    crystal_sphere_proceed() {
      demand(finished(), 'Proceed button is not enabled');
      return () => world.overlays.pop();
    },
  });
}
