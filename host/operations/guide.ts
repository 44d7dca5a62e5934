import { actionPage, contentsText } from '../../core/observation/action-pages.ts';
import { writtenPages } from '../../core/observation/guide.ts';
import { pageAsData } from '../../core/observation/lookalikes.ts';
import { searchPages } from '../../core/observation/page-search.ts';
import type { Page } from '../../core/pack/index.ts';
import { Actions } from '../../core/play/actions.ts';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { paged, partOf } from '../../core/protocol/paging.ts';
import { noSuch } from '../../core/util/suggest.ts';
import { asName, indented, oneLine, printable, shorten } from '../../core/util/text.ts';
import { lessonsInContents, lessonsPage, withLessons } from './lessons.ts';
import { seatedOrOutside, type Handler } from './request.ts';

const QUERY_CHARS = 200;
const ENTRIES = 8;
const ENTRY_CHARS = 800;
const CONTENTS = 'contents';
const LEFT_OUT =
  "(The pack's own entries are left out while others play a match at this seat. Any free seat has them.)";

/** Works with the game off: the pack's own pages and look-up are added when they can be had. */
export const guide: Handler<'guide'> = async (request, { game, page, query }) => {
  if (page && query) throw fault('USAGE', 'guide takes a page or a query, not both.');
  if (query && query.length > QUERY_CHARS) throw fault('TOO_LARGE', `A query has at most ${QUERY_CHARS} characters.`);
  const { name: seatName, seat, caller, game: played, isHidden } = seatedOrOutside(request, game);
  const { instance } = played;
  const { manifest, files } = instance.pack;
  const [view, note] = isHidden ? [] : [seat.reader.last?.view, seat.history.part?.note];
  const actions = new Actions(manifest.actions, view?.actions, caller.permits).listed();
  const lessons = request.services.ledger.lessons(manifest.id).all();
  const learnt = lessonsPage(lessons, note);
  const [written, actionPages] = [withLessons(writtenPages(manifest, files), learnt), actions.map(actionPage)];
  const troubles = new Set<string>();
  const fromPack = async (hook: 'pages' | 'lookup', ...args: string[]): Promise<Page[]> => {
    // A hook can read the saved game, which holds both sides.
    if (isHidden) {
      if (instance.supervisor.has(hook) !== false) troubles.add(LEFT_OUT);
      return [];
    }
    const found = await instance
      .hookFor(seatName, hook, ...args)
      .catch(
        (error: unknown) => void troubles.add(`(Some entries are missing: ${oneLine(shorten(messageOf(error), 300))})`),
      );
    return found ?? [];
  };
  const reply = (text: string, fields: object) => ({
    body: { ok: true, game: seatName, ...fields },
    text: [printable(text), ...troubles].join('\n'),
  });

  if (query) {
    const [entries, generated] = await Promise.all([fromPack('lookup', query), fromPack('pages')]);
    const hits = await searchPages(instance.pack, [...written, ...generated, ...actionPages], query);
    const results = [...entries.slice(0, ENTRIES), ...hits];
    const lines = results.map(
      ({ id, title, text }) =>
        `page=${asName(id)} ${oneLine(shorten(title, 100))}\n  ${indented(shorten(text, ENTRY_CHARS))}`,
    );
    return reply(shorten(lines.join('\n'), 9_000) || `Nothing matches ${JSON.stringify(query)}.`, { results });
  }

  const { name, part } = partOf(page || CONTENTS);
  const named = (pages: Page[]) =>
    pages.find(({ id }) => id === name) ?? pages.find(({ id }) => id.toLowerCase() === name.toLowerCase());
  let found = named([...written, ...actionPages]);
  const isVerbatim = found !== undefined;
  const pages = found ? written : [...written, ...(await fromPack('pages'))];
  if (!found && name === CONTENTS) {
    const listed = contentsText(manifest, pages, actions, !isHidden && Boolean(instance.supervisor.has('lookup')));
    const text = [listed, ...lessonsInContents(lessons, LIMITS.replyChars - 1_200 - listed.length)].join('\n');
    return reply(paged(text, part, `page=${CONTENTS}`), {
      pages: pages.map(({ id, title }) => ({ id, title })),
      actions: Object.fromEntries(actions),
      lessons: lessons.map((lesson) => lesson.text),
    });
  }
  found ??= named(pages) ?? named(await fromPack('lookup', name));
  if (!found)
    throw fault(
      'NOT_FOUND',
      [
        noSuch(
          'page',
          name,
          [...pages, ...actionPages].map(({ id }) => id),
        ),
        ...troubles,
      ].join(' '),
    );
  return reply(paged(isVerbatim ? found.text : pageAsData(found.text), part, `page=${oneLine(name)}`), { page: found });
};
