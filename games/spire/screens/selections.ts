import { distinctKeys, section, UNKNOWN } from 'gamehost/pack';
import type { Blocks, Card, CardSelect, Sphere } from '../mod/state.ts';
import { pickedCards } from '../picks.ts';
import { cardIdentity, cardName } from '../selectors.ts';
import { costText, joined, namedText, plain, tally } from '../wording.ts';
import { cardChoices, when, type Move, type Scene, type Screen } from './screen.ts';

/** A transform preview cycles through random examples, which say nothing about the result. */
function previewText({ screen_type, preview_showing, preview_cards }: CardSelect): string | undefined {
  if (!preview_showing) return undefined;
  const cards = screen_type === 'transform' ? [] : (preview_cards ?? []);
  return cards.map((card) => `${namedText(card)} (${costText(card)})`).join(' | ') || 'open';
}

/** A click toggles, so picked copies get a selector of their own, and repeating a pick never undoes it. */
export function cardSelect(scene: Scene, select: CardSelect): Screen {
  const picked = pickedCards(scene, scene.saved);
  const keys = scene.keys.offer.map((key, place) => (picked[place] ? `${key}#picked` : key));
  const { rows, moves } = cardChoices(select.cards, keys, scene.glossary, ['select_card', 'index']);
  const names = select.cards.filter((_, place) => picked[place]).map(({ name }) => plain(name));
  const source = select.selection_observable ? '' : ' (from your picks; the game does not show them)';
  const about = section({
    prompt: plain(select.prompt) || select.screen_type,
    picked: { text: names.length > 0 ? tally(names) + source : undefined, data: names },
    preview: previewText(select),
  });
  return {
    sections: { select: about, cards: { rows } },
    moves: [
      ...(select.preview_showing ? [] : moves),
      ...when(select.can_confirm, 'confirm_selection'),
      ...when(select.can_cancel, 'cancel_selection'),
    ],
    phrases: { select_card: names.length > 0 ? 'card=<id, or id#picked to put it back>' : 'card=<id>' },
  };
}

export function bundleSelect({ glossary }: Scene, select: Blocks['bundle_select']): Screen {
  const all = select.bundles.flatMap(({ cards }) => cards);
  const keys = distinctKeys(all, cardName, cardIdentity);
  const listed = (card: Card) => {
    const key = keys[all.indexOf(card)] ?? card.id;
    glossary.card(key, card);
    return key;
  };
  const rows = select.bundles.map(({ index, cards }) => ({ key: String(index), text: tally(cards.map(listed)) }));
  const opens = select.bundles.map(({ index }): Move => ({
    action: 'select_bundle',
    args: { bundle: index },
    wire: { index },
  }));
  const open = tally(select.preview_cards?.map(({ name }) => plain(name)) ?? []) || 'open';
  return {
    sections: {
      select: section({ prompt: plain(select.prompt), preview: select.preview_showing ? open : undefined }),
      bundles: { rows },
    },
    moves: [
      ...(select.preview_showing ? [] : opens),
      ...when(select.can_confirm, 'confirm_bundle_selection'),
      ...when(select.can_cancel, 'cancel_bundle_selection'),
    ],
  };
}

function cellMark({ is_hidden, item_type, is_good }: Sphere['cells'][number]): string {
  if (is_hidden !== false) return is_hidden ? '#' : UNKNOWN;
  if (!item_type) return '.';
  return is_good === undefined ? UNKNOWN : is_good ? '+' : '!';
}

function gridRows({ cells }: Sphere) {
  const ordered = cells.toSorted((a, b) => a.y - b.y || a.x - b.x);
  return [...new Set(ordered.map(({ y }) => y))].map((y) => {
    const line = ordered.filter((cell) => cell.y === y);
    return { key: `y ${y}`, text: joined([line[0]?.x && `from x ${line[0].x}:`, ...line.map(cellMark)], ' ') };
  });
}

export function crystalSphere({ glossary }: Scene, sphere: Sphere): Screen {
  const usable = { big: sphere.can_use_big_tool, small: sphere.can_use_small_tool };
  const tools = (['big', 'small'] as const).filter((tool) => usable[tool] && tool !== sphere.tool);
  const found = (sphere.revealed_items ?? []).map(
    ({ item_type, x, y, width, height, is_good }) =>
      `${item_type} (${is_good === undefined ? UNKNOWN : is_good ? 'good' : 'bad'}) ${width}x${height} at ${x},${y}`,
  );
  glossary.define('grid', 'x counts from 0 at the left. # hidden, . empty, + part of a good item, ! part of a bad one');
  const about = section({
    rules: namedText({ name: sphere.instructions_title, description: sphere.instructions_description }) || undefined,
    tool: sphere.tool,
    divinations: plain(sphere.divinations_left_text) || undefined,
    found: found.join('; ') || undefined,
  });
  return {
    sections: { sphere: about, grid: { rows: gridRows(sphere) } },
    moves: [
      ...tools.map((tool): Move => ({ action: 'crystal_sphere_set_tool', args: { tool }, wire: { tool } })),
      ...sphere.clickable_cells.map(({ x, y }): Move => ({
        action: 'crystal_sphere_click_cell',
        args: { x, y },
        wire: { x, y },
      })),
      ...when(sphere.can_proceed, 'crystal_sphere_proceed'),
    ],
    phrases: { crystal_sphere_click_cell: 'x=<column> y=<row> of a hidden cell' },
  };
}
