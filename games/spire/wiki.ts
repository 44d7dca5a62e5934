import { GameError, type HttpReply, type Link, type Page } from 'gamehost/pack';
import type { Described, PileCard, Text } from './mod/state.ts';
import { costText, joined, namedText, plain } from './wording.ts';

interface Entry extends Described {
  item_type: string;
  id: string;
  rarity?: Text;
  type?: Text;
  base?: PileCard | null;
  upgraded?: PileCard | null;
}

const ENTRIES = 5;

function variantText(label: string, card: PileCard | null | undefined): string | undefined {
  return card ? `${joined([label, card.cost && costText(card)])}: ${plain(card.description)}` : undefined;
}

function pageOf(entry: Entry): Page {
  const keywords = (entry.base ?? entry).keywords ?? [];
  const lines = [plain(entry.description), variantText('Base', entry.base), variantText('Upgraded', entry.upgraded)];
  return {
    id: entry.id,
    title: `${plain(entry.name)} (${joined([entry.rarity, entry.type, entry.item_type], ' ')})`,
    text: joined([...lines, ...keywords.map(namedText)], '\n'),
  };
}

/** The game's own text for the cards and relics that this profile has discovered. */
export async function lookUp(link: Link, query: string): Promise<Page[]> {
  if (!query.trim()) return [];
  const request = { path: '/api/v1/wiki', query: { query, limit: String(ENTRIES) } };
  const { status, body } = await link.request<HttpReply<{ results?: Entry[] } | null>>(request);
  if (!Array.isArray(body?.results))
    throw new GameError('NO_WIKI', `The mod gave no card or relic texts (HTTP ${status}); release 0.4.0 has none.`);
  return body.results.map(pageOf);
}
