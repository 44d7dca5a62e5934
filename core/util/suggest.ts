import { closest, distance } from 'fastest-levenshtein';
import { shorten } from './text.ts';

/** ` Did you mean "x"?` when one of the names is close, else nothing. */
export function didYouMean(typed: string, names: readonly string[], spell = (name: string) => name): string {
  if (names.length === 0 || typed.length > 100) return '';
  const best = names.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? closest(typed, [...names]);
  const near = distance(typed.toLowerCase(), best.toLowerCase()) <= Math.max(2, typed.length / 3);
  return near ? ` Did you mean "${spell(best)}"?` : '';
}

/** Says that a name is unknown, and offers the closest or else all. */
export function noSuch(what: string, typed: string, names: readonly string[]): string {
  const offer =
    didYouMean(typed, names) || ` There ${names.length ? `is: ${shorten(names.join(', '), 600)}` : 'are none'}.`;
  return `There is no ${what} ${JSON.stringify(shorten(typed, 80))}.${offer}`;
}
