import { distance } from 'fastest-levenshtein';
import { onFirstUse } from '../util/text.ts';

/** What a variable, a key of `--set` or a key in config.json says, if it reads like a denial. */
export interface DenialKey {
  /** The game or seat as it was written, in lower case. Empty if none was named. */
  address: string;
  isMisspelt: boolean;
}

const MIGHT_DENY = /d[eny]|[en]y|[^ -~]/i;
const wordPattern = onFirstUse(String.raw`[\p{L}\p{N}:*]+`, 'gu');
const colonsBeforeWords = onFirstUse(String.raw`:(?=\p{L})`, 'gu');

function meansDeny(word: string): boolean {
  return (
    /^(deny(s|list)?|deni(ed|es|als?)|dney|deyn|edny)$/.test(word) || (word.length > 2 && distance(word, 'deny') <= 1)
  );
}

/** The words of a key, whatever their case, width and separators. A seat's colon stays. */
export function wordsOfKey(key: string): string[] {
  return key.normalize('NFKC').toLowerCase().match(wordPattern()) ?? [];
}

export function denialKey(key: string): DenialKey | undefined {
  if (!MIGHT_DENY.test(key)) return undefined;
  const words = wordsOfKey(key.replace(colonsBeforeWords(), '.'));
  const word = words.findLast((each) => each === 'deny') ?? words.findLast(meansDeny);
  if (word === undefined) return undefined;
  const address = words.filter((each, place) => each !== word && !(place === 0 && each === 'games')).join(' ');
  return { address, isMisspelt: word !== 'deny' };
}

/** Other programs have variables too, so one without our prefix counts only in the form `GAME_DENY`, as `isForeign`. */
export function denialVariable(name: string): (DenialKey & { isForeign: boolean }) | undefined {
  const key = denialKey(name);
  if (!key) return undefined;
  const [, prefix = '', address = ''] = /^(game host|\S*) ?(.*)$/.exec(key.address) ?? [];
  if (distance(prefix, 'gamehost') <= 2) return { ...key, address, isForeign: false };
  return prefix && !address && !key.isMisspelt ? { ...key, isForeign: true } : undefined;
}

/** The items of a list, or of a text that holds a JSON list. Any other value is its own only item. */
export function itemsOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  if (value === undefined || value === null || value === '') return [];
  if (typeof value !== 'string' || !value.trimStart().startsWith('[')) return [value];
  try {
    return JSON.parse(value) as unknown[];
  } catch {
    return [value];
  }
}

/** Like `Object.fromEntries`, where the last value of a key wins, except that denials add up. */
export function withDenialsAdded<Value>(
  pairs: Iterable<[string, Value]>,
  isDenial: (key: string) => DenialKey | undefined,
): Record<string, Value | string> {
  const values = new Map<string, Value | string>();
  for (const [key, value] of pairs) {
    const before = values.get(key);
    const addsUp = before !== undefined && before !== value && isDenial(key)?.isMisspelt === false;
    values.set(key, addsUp ? JSON.stringify([...new Set([before, value].flatMap(itemsOf))]) : value);
  }
  return Object.fromEntries(values);
}
