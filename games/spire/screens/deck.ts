import { section, type Row, type Section } from 'gamehost/pack';
import { shopOf, type Game, type Hero, type PileCard } from '../mod/state.ts';
import type { Deck } from '../types.ts';
import { costText, plain, tally } from '../wording.ts';

/** Everything is sorted here, so that no fork of the mod can give away the order of the draw pile. */
function pileRows({ draw_pile: draw = [], discard_pile: discard = [], exhaust_pile: exhaust = [] }: Hero): Row[] {
  const contents = Object.entries({ draw, discard, exhaust }).map(([key, cards]) => {
    const names = cards.map(({ name }) => plain(name)).toSorted();
    return { key, text: tally(names) || 'empty', data: names };
  });
  const rule = (card: PileCard) => `${plain(card.name)}, ${costText(card)}. ${plain(card.description)}`;
  const rules = new Set([...draw, ...discard, ...exhaust].map(rule));
  return [...contents, { key: 'texts', text: [...rules].toSorted().join('\n') }];
}

function deckRows({ floor, midFight, names, changes }: Deck): Row[] {
  return section({
    seen: { text: `floor ${floor}${midFight ? ', in mid-fight' : ''}`, data: floor },
    cards: { text: tally(names), data: names },
    since: changes.join(', ') || undefined,
  }).rows;
}

/** Spelled out where cards are added to it, and one request away everywhere else. */
export function deckSection(game: Game, player: Hero, deck: Deck | undefined): Section | undefined {
  const rows = [...(deck ? deckRows(deck) : []), ...(player.hand ? pileRows(player) : [])];
  if (rows.length === 0) return undefined;
  return game.card_reward || shopOf(game) ? { rows } : { rows, summary: 'and piles' };
}
