import { UNKNOWN, type Legal, type Row, type Section } from 'gamehost/pack';
import type { Card, Game } from '../mod/state.ts';
import { grouped } from '../selectors.ts';
import type { Action, Saved, State } from '../types.ts';
import { copies, joined, plain, type Glossary } from '../wording.ts';

/** A legal action, with the parameters that the mod wants for it in this very state. */
export interface Move extends Legal<Action> {
  wire?: Record<string, string | number>;
  /** Only the game knows whether it works now, and a refusal costs nothing. */
  unsure?: boolean;
}

export interface Screen {
  sections: Record<string, Section | undefined>;
  moves: Move[];
  /** Stand in for lists of arguments that would only repeat the rows. */
  phrases?: Partial<Record<Action, string>>;
}

export interface Scene extends State {
  saved: Partial<Saved>;
  glossary: Glossary;
  hasDecider?: boolean;
}

/** Where the mod has left its flag out, the game is left to refuse. */
export function when(offered: boolean | undefined, action: Action): Move[] {
  return offered === false ? [] : [{ action }];
}

export function cardData({ id, name, type, cost, description, is_upgraded }: Card, count: number) {
  return { id, name, type, cost, text: plain(description), upgraded: Boolean(is_upgraded), count };
}

/** One row and one move for each kind of card on offer. */
export function cardChoices(
  cards: Card[],
  keys: string[],
  glossary: Glossary,
  [action, parameter]: [Action, 'index' | 'card_index'],
): { rows: Row[]; moves: Move[] } {
  const groups = grouped(cards, keys);
  const rows = groups.map(({ key, first: card, count }) => {
    glossary.card(key.replace(/#picked$/, ''), card);
    const rarity = action === 'select_card_reward' && card.rarity;
    return { key, text: joined([copies(count), rarity]), data: cardData(card, count) };
  });
  const moves = groups.map(({ key, first }) => ({ action, args: { card: key }, wire: { [parameter]: first.index } }));
  return { rows, moves };
}

/** An aimed card or potion is one move per living enemy. The mod takes a `combat_id` only as a string. */
export function aimed(move: Move, targetType: string, { battle }: Game): Move[] {
  if (targetType !== 'AnyEnemy' && (targetType !== UNKNOWN || !battle)) return [move];
  // The mod ignores a target that is not needed.
  return (battle?.enemies ?? []).map(({ combat_id }) => {
    const target = String(combat_id);
    return { ...move, args: { ...move.args, target }, wire: { ...move.wire, target } };
  });
}
