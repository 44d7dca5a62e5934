import type { View } from '../../pack/view.ts';
import { indented, shorten } from '../../util/text.ts';
import type { Part } from './records.ts';
import { resultOf } from './table.ts';

/** What a reply says of its match. */

const SHORTEST_NOTE_CHARS = 200;
/** Left for events and definitions. */
const SPARED_CHARS = 500;

export function matchFields({ view }: { view: View }, part: Part | undefined): Pick<Part, 'result' | 'score'> {
  const ending = resultOf(view) && { result: part?.result ?? resultOf(view), score: part?.score };
  return { ...(part && { match: part.match }), ...ending };
}

export function resultText({ result, score }: Pick<Part, 'result' | 'score'>): string {
  return `${result ?? 'under way'}${score === undefined ? '' : `, score ${score}`}`;
}

/** Told once: that the match has a result, or that another began before the reader saw the last one end. */
export function matchNews(
  sight: { view: View },
  part: Part | undefined,
  base: { match?: number; sight: { view: View } } | undefined,
): string[] {
  if (!part) return [];
  const ending = matchFields(sight, part);
  const isAnother = base?.match !== undefined && base.match !== part.match;
  const wasOver = base !== undefined && resultOf(base.sight.view) !== undefined;
  const saysMore = ending.result !== undefined && (ending.result !== 'ended' || ending.score !== undefined);
  return [
    ...(isAnother && !wasOver ? [`Match ${base.match} has ended, and this is match ${part.match}.`] : []),
    ...(saysMore && (isAnother || !wasOver) ? [`Match ${part.match}: ${resultText(ending)}.`] : []),
  ];
}

/** The note is whole unless the view leaves it too little room. */
export function noteLine(note: string, room: number): string {
  const text = indented(note);
  const chars = Math.max(SHORTEST_NOTE_CHARS, room - SPARED_CHARS);
  return text.length <= chars
    ? `! Your note: ${text}`
    : `! Your note (whole: guide page=lessons): ${shorten(text, chars)}`;
}
