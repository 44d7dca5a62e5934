import type { Page } from '../../core/pack/index.ts';
import { fault } from '../../core/protocol/errors.ts';
import { counted, indented } from '../../core/util/text.ts';
import type { Lesson, Lessons } from '../storage/lessons.ts';

/** What `guide` and `control` say of a game's lessons. */

const LESSONS_PAGE = 'lessons';

function lessonLines(lessons: Lesson[]): string[] {
  return lessons.map(({ text, match }, index) => `${index + 1}. ${indented(text)}${match ? ` (match ${match})` : ''}`);
}

/** It has the seat's note too, which a full observation cuts when the view is large. */
export function lessonsPage(lessons: Lesson[], note: string | undefined): Page {
  const lines = [
    lessons.length > 0
      ? 'What players of this game have written down:'
      : 'There are none yet; control op=lesson adds one.',
    ...lessonLines(lessons),
    ...(note ? [`Your note for this match: ${indented(note)}`] : []),
  ];
  return { id: LESSONS_PAGE, title: 'What was learnt in earlier play', text: lines.join('\n') };
}

/** A pack's own page of that name comes first on it. */
export function withLessons(pages: Page[], learnt: Page): Page[] {
  const own = pages.find(({ id }) => id === learnt.id);
  return [...pages.filter((page) => page !== own), own ? { ...own, text: `${own.text}\n\n${learnt.text}` } : learnt];
}

/** The newest lessons, so that one call of `guide` brings an agent back to them. */
export function lessonsInContents(lessons: Lesson[], chars: number): string[] {
  let room = chars;
  const all = lessonLines(lessons);
  const newest = all.slice(all.findLastIndex((line) => (room -= line.length + 1) < 0) + 1);
  const earlier = all.length - newest.length;
  return all.length > 0 ? [`Lessons${earlier > 0 ? ` (${earlier} more: page=${LESSONS_PAGE})` : ''}:`, ...newest] : [];
}

export function learn(lessons: Lessons, text: string | undefined, match: number | undefined): string {
  if (!text?.trim()) throw fault('USAGE', 'lesson needs text: what you learnt, for every later match.');
  const isNew = lessons.add({ text: text.trim(), match: match ?? null });
  return `${isNew ? 'Kept' : 'It was known already'}. The guide has ${counted(lessons.count, 'lesson')}.`;
}

export function forget(lessons: Lessons, text = ''): string {
  const all = lessons.all();
  const lesson = all[Number(text) - 1];
  if (!lesson) throw fault('USAGE', `forget needs a lesson's number as text; this game has ${all.length}.`);
  lessons.remove(lesson);
  return `Forgotten: ${lesson.text}`;
}
