import { closest, distance } from 'fastest-levenshtein';
import { shorten } from './text.ts';

const NAME_CHARS = 100;
const NAMES_COMPARED = 2_000;

/** ` Did you mean "x"?` when one of the names is close, else nothing. */
export function didYouMean(typed: string, names: readonly string[], spell = (name: string) => name): string {
  if (typed.length > NAME_CHARS) return '';
  const alike = names.filter((name) => name.length <= typed.length * 2 + 2).slice(0, NAMES_COMPARED);
  if (alike.length === 0) return '';
  const best = alike.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? closest(typed, alike);
  const near = distance(typed.toLowerCase(), best.toLowerCase()) <= Math.max(2, typed.length / 3);
  return near ? ` Did you mean "${spell(best)}"?` : '';
}

/** Says that a name is unknown, and offers the closest or else all. */
export function noSuch(what: string, typed: string, names: readonly string[]): string {
  const offer =
    didYouMean(typed, names) ||
    ` There ${names.length ? `is: ${shorten(names.slice(0, 300).join(', '), 600)}` : 'are none'}.`;
  return `There is no ${what} ${JSON.stringify(shorten(typed, 80))}.${offer}`;
}
