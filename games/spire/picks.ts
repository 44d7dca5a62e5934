import type { Saved, State } from './types.ts';

/** The stock mod does not show which cards of a grid are picked, so the pack keeps count of its own clicks. */

function gridOf({ game, keys }: State): string {
  return `${game.run?.floor} ${game.card_select?.prompt} ${keys.offer.toSorted().join()}`;
}

/** Names each card as the n-th copy of its kind, which holds if the grid is laid out anew. */
function copiesOf({ keys: { offer } }: State): string[] {
  return offer.map((key, place) => `${key} ${offer.slice(0, place).filter((other) => other === key).length}`);
}

function remembered(state: State, { picks }: Partial<Saved>): string[] {
  return picks?.grid === gridOf(state) ? picks.copies : [];
}

/** For each card of the grid, whether it is picked. */
export function pickedCards(state: State, saved: Partial<Saved>): boolean[] {
  const select = state.game.card_select;
  if (select?.selection_observable) return select.cards.map((card) => Boolean(card.is_selected));
  const picks = remembered(state, saved);
  return copiesOf(state).map((copy) => picks.includes(copy));
}

export function togglePick(state: State, saved: Partial<Saved>, index: unknown): void {
  const place = state.game.card_select?.cards.findIndex((card) => card.index === index) ?? -1;
  const copy = copiesOf(state)[place];
  if (copy === undefined) return;
  const picks = remembered(state, saved);
  const copies = picks.includes(copy) ? picks.filter((other) => other !== copy) : [...picks, copy];
  saved.picks = { grid: gridOf(state), copies };
}
