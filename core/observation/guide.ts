import type Search from 'minisearch';
import type { ActionSpec, Manifest } from '../../schemas/types/manifest.js';
import type { Page } from '../pack/index.ts';
import type { PackFiles } from '../packaging/lock.ts';
import { filesIn } from '../packaging/manifest.ts';
import { propertiesOf, shapeOf } from '../schema/tool-schema.ts';
import { isObject } from '../util/json.ts';
import { shorten } from '../util/text.ts';
import { isText } from '../util/utf8.ts';

type Index = Search<Page & { at: number }>;

const indexes = new WeakMap<object, { pages: Page[]; index: Index }>();
const RESULTS = 8;
const EXCERPT_CHARS = 300;

/** The pack's Markdown pages. Each is named after its file and titled by its first heading. */
export function writtenPages(manifest: Manifest, files: PackFiles): Page[] {
  return [...filesIn(files, manifest.guide ?? 'guide', '.md')].map(([id, { path, bytes }]) => {
    if (!isText(bytes))
      return { id, title: 'unreadable', text: `${path} is not UTF-8 text. The pack's author must save it as UTF-8.` };
    const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n').trim();
    return { id, title: /^#+ +(.+)$/m.exec(text)?.[1] ?? id, text };
  });
}

export function actionPage([name, { description, kind, input = {} }]: [string, ActionSpec]): Page {
  const notes = Object.entries(propertiesOf(input, input)).flatMap(([argument, schema]) => {
    if (!isObject(schema)) return [];
    const facts = [schema.description, schema.default !== undefined && `Default ${JSON.stringify(schema.default)}.`];
    const said = facts.filter((fact) => typeof fact === 'string').join(' ');
    return said ? [`- ${argument}: ${said}`] : [];
  });
  const text = [`${name} ${shapeOf(input)} (${kind})`, description, ...notes, `Schema: ${JSON.stringify(input)}`].join(
    '\n',
  );
  return { id: name, title: description, text };
}

export function contentsText(
  manifest: Manifest,
  pages: Page[],
  actions: [string, ActionSpec][],
  canLookUp: boolean,
): string {
  const firstSentence = (text: string) => shorten(text.split(/(?<=\.)\s|\n/)[0] ?? '', 120);
  return [
    `${manifest.id}: ${manifest.description ?? manifest.game.name}`,
    ...(pages.length ? ['Pages:', ...pages.map(({ id, title }) => `${id}: ${title}`)] : []),
    'Actions (each is a page too):',
    ...actions.map(
      ([name, spec]) => `${name} ${shorten(shapeOf(spec.input), 120)}: ${firstSentence(spec.description)}`,
    ),
    canLookUp ? 'query searches these, and looks things up by name or id.' : 'query searches these.',
  ].join('\n');
}

async function indexOf(pages: Page[]): Promise<Index> {
  const { default: MiniSearch } = await import('minisearch');
  const segmenter = new Intl.Segmenter('en', { granularity: 'word' });
  // Chinese and Japanese have no spaces to split at; the segmenter is slow, so it sees only those words.
  const tokenize = (text: string) =>
    text
      .split(/[^\p{L}\p{N}]+/u)
      .flatMap((word) =>
        /[\u3040-\u9fff]/.test(word) ? [...segmenter.segment(word)].map(({ segment }) => segment) : word,
      );
  const index = new MiniSearch<Page & { at: number }>({ idField: 'at', fields: ['id', 'title', 'text'], tokenize });
  index.addAll(pages.map((page, at) => ({ ...page, at })));
  return index;
}

/** The best pages for a query, each with the paragraph that mentions it. The index is kept with `pack` while the pages stay the same. */
export async function searchPages(pack: object, pages: Page[], query: string): Promise<Page[]> {
  let kept = indexes.get(pack);
  const isSame = (page: Page, at: number) =>
    page.id === pages[at]?.id && page.title === pages[at].title && page.text === pages[at].text;
  if (kept?.pages.length !== pages.length || !kept.pages.every(isSame))
    indexes.set(pack, (kept = { pages, index: await indexOf(pages) }));
  const hits = kept.index.search(query, { prefix: true, fuzzy: 0.15, boost: { id: 3, title: 2 } });
  return hits.slice(0, RESULTS).flatMap(({ id: at, terms }) => {
    const page = pages[at as number];
    if (!page) return [];
    const paragraphs = page.text
      .split(/\n\s*\n|\n(?=[-*|] |Schema: )/)
      .filter((paragraph) => !/^(#.*|Schema: .*)$/.test(paragraph));
    const mentions = (paragraph: string) => terms.filter((term) => paragraph.toLowerCase().includes(term)).length;
    const best = paragraphs.reduce((a, b) => (mentions(b) > mentions(a) ? b : a), paragraphs[0] ?? '');
    return [{ ...page, text: shorten(best.replaceAll('\n', ' '), EXCERPT_CHARS) }];
  });
}
