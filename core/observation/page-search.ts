import type Search from 'minisearch';
import type { Page } from '../pack/index.ts';
import { countWork, inFairShare } from '../util/fair-share.ts';
import { shorten } from '../util/text.ts';

/** A stretch of a page. Long pages are indexed a stretch at a time, so that other calls get their turn. */
interface Stretch extends Page {
  at: number;
  page: Page;
}

const indexes = new WeakMap<object, { pages: Page[]; stretches: Stretch[]; index: Promise<Search<Stretch>> }>();
const RESULTS = 8;
const EXCERPT_CHARS = 300;
const STRETCH_CHARS = 30_000;
const TITLE_CHARS = 1_000;
const QUERY_WORDS = 16;
const WORD = /[\p{L}\p{N}]{1,64}/gu;

let segmenter: Intl.Segmenter | undefined;

/** Chinese and Japanese have no spaces to split at; the segmenter is slow, so it sees only those words. */
function tokenize(text: string): string[] {
  return (text.match(WORD) ?? []).flatMap((word) => {
    if (!/[\u3040-\u9fff]/.test(word)) return word;
    segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
    return [...segmenter.segment(word)].map(({ segment }) => segment);
  });
}

function stretchesOf(pages: Page[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const page of pages) {
    const [id, title] = [page.id.slice(0, TITLE_CHARS), page.title.slice(0, TITLE_CHARS)];
    let start = 0;
    do {
      const most = page.text.slice(start, start + STRETCH_CHARS);
      const lineEnd = most.length < STRETCH_CHARS ? 0 : most.lastIndexOf('\n') + 1;
      const text = lineEnd > STRETCH_CHARS / 2 ? most.slice(0, lineEnd) : most;
      stretches.push({ id, title, text, page, at: stretches.length });
      start += text.length;
    } while (start < page.text.length);
  }
  return stretches;
}

async function indexOf(stretches: Stretch[]): Promise<Search<Stretch>> {
  const { default: MiniSearch } = await import('minisearch');
  const index = new MiniSearch<Stretch>({ idField: 'at', fields: ['id', 'title', 'text'], tokenize });
  for (const stretch of stretches) {
    await inFairShare(() => index.add(stretch));
    countWork(4 * (stretch.id.length + stretch.title.length + stretch.text.length));
  }
  return index;
}

/** The best pages for a query, each with the paragraph that mentions it. The index is kept with `pack` while the pages stay the same. */
export async function searchPages(pack: object, pages: Page[], query: string): Promise<Page[]> {
  let kept = indexes.get(pack);
  const isSame = (page: Page, at: number) =>
    page.id === pages[at]?.id && page.title === pages[at].title && page.text === pages[at].text;
  if (kept?.pages.length !== pages.length || !kept.pages.every(isSame)) {
    const stretches = stretchesOf(pages);
    indexes.set(pack, (kept = { pages, stretches, index: indexOf(stretches) }));
  }
  const index = await kept.index;
  const words = [...new Set(tokenize(query.toLowerCase()))].slice(0, QUERY_WORDS);
  const hits = await inFairShare(() => {
    countWork(words.length * index.termCount);
    // One letter would stand for a large share of all words.
    const prefix = (word: string) => word.length > 1 || word > '~';
    return index.search(words.join(' '), { prefix, fuzzy: 0.15, boost: { id: 3, title: 2 } });
  });
  const results = new Map<Page, Page>();
  for (const { id: at, terms } of hits) {
    const { page, text } = kept.stretches[at as number] as Stretch;
    if (!results.has(page)) results.set(page, { ...page, text: excerptOf(text, terms.slice(0, QUERY_WORDS)) });
    if (results.size === RESULTS) break;
  }
  return [...results.values()];
}

function excerptOf(text: string, terms: string[]): string {
  const paragraphs = text
    .split(/\n\s*\n|\n(?=[-*|] |Schema: )/)
    .filter((paragraph) => !/^(#.*|Schema: .*)$/.test(paragraph));
  const mentions = paragraphs.map((paragraph) => terms.filter((term) => paragraph.toLowerCase().includes(term)).length);
  const best = paragraphs[mentions.indexOf(Math.max(...mentions))] ?? '';
  return shorten(best.replaceAll(/\n */g, ' '), EXCERPT_CHARS);
}
