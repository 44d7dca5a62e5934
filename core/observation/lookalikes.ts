import { indented, printable } from '../util/text.ts';

/** The words that begin a line of the host's. */
const HOST_WORDS = ['done', 'partial', 'refused', 'no_effect', 'unknown', 'running', 'error', 'rev'];
const PLAIN_START = /^(?![\p{Lm}\p{DI}\u01c0-\u01c3])[\p{L}\p{N}#$%&+./<=>?@_~]/u;
// A lone sign of any script can look like `!`, `*` or `-`; a number and a full stop, like a step.
const LIKE_A_MARK = /^(?:\P{ASCII}|\d+\.)\s/u;
const UNLIKE_LATIN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
const ALIKE: Record<string, string> = { 0: 'o', 1: 'l', i: 'l' };
/** Most keys: one ASCII word that does not even start like one of the host's. */
const SURELY_PLAIN = /^(?!d[o0]n|par|re[fv]|n[o0]_|unk|run|err)[\w#]+$/i;
const START_CHARS = 120;

const fold = (word: string) => Array.from(word.toLowerCase(), (letter) => ALIKE[letter] ?? letter);
const FOLDED = new Map(HOST_WORDS.map((word) => [word, fold(word)]));

/** Whether a reader could take a line that starts with this text for one that the host wrote. */
export function mimicsHost(text: string): boolean {
  if (SURELY_PLAIN.test(text)) return false;
  const start = text.slice(0, START_CHARS);
  if (!PLAIN_START.test(start)) return true;
  const seen = start.normalize('NFKD').replace(/[\p{M}\p{DI}\p{Cf}\u2800]/gu, '');
  if (!PLAIN_START.test(seen) || LIKE_A_MARK.test(seen)) return true;
  const [first = ''] = seen.split(/[^\p{L}\p{N}_]/u, 1);
  // The first line of a view is `GAME rev 7`.
  const [, second = '', third = ''] = seen.split(/\s+/, 3);
  const isRevision = readsAs(second, 'rev') && /^\p{N}/u.test(third);
  return isRevision || HOST_WORDS.some((word) => readsAs(first, word));
}

/** A letter of another alphabet may look like any of ours, so it counts as the one that fits. */
function readsAs(word: string, hostWord: string): boolean {
  if (word.length < hostWord.length || word.length > hostWord.length * 2) return false;
  const [letters, wanted = []] = [fold(word), FOLDED.get(hostWord)];
  const fits = (letter: string, place: number) =>
    letter === wanted[place] || (letter > '~' && !UNLIKE_LATIN.test(letter));
  return letters.length === wanted.length && letters.every(fits);
}

/** A game's text that begins a line. It is indented whole if it could pass for the host's. */
export function asData(text: string): string {
  const lines = indented(text);
  return lines !== '' && mimicsHost(lines) ? `  ${lines}` : lines;
}

/** A page of a game's text, in which only the lines that could pass for the host's are indented. */
export function pageAsData(text: string): string {
  return printable(text)
    .split('\n')
    .map((line) => (/^(?: {2}|\|)/.test(line) ? line : asData(line)))
    .join('\n');
}
