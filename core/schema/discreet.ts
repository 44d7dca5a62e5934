import { isObject } from '../util/json.ts';
import { didYouMean, noSuch } from '../util/suggest.ts';
import { shorten } from '../util/text.ts';
import { mistakeText, type Mistake } from './checker.ts';

/** Wording for mistakes in settings, where a slip of the hand can put a password in any key or value. */

export function kindOf(value: unknown): string {
  if (value === null || value === undefined) return 'nothing';
  if (Array.isArray(value)) return 'a list';
  return isObject(value) ? 'an object' : typeof value === 'string' ? 'text' : `a ${typeof value}`;
}

/** As `noSuch`, but a name is repeated only if it is a near miss of a known one, and holds no more than that. */
export function noSuchSetting(what: string, typed: string, names: readonly string[]): string {
  if (isNearMiss(typed, names)) return noSuch(what, typed, names);
  return `There is no ${what} of the name given. There is: ${shorten(names.join(', '), 600)}.`;
}

export function isNearMiss(typed: string, names: readonly string[]): boolean {
  const asLong = names.filter((name) => typed.length <= name.length + 2);
  return didYouMean(typed, asLong) !== '';
}

/** A schema's complaint without the value that it found. `keys` are those that the file may have. */
export function unquotedText({ path, message }: Mistake, keys: readonly string[]): string {
  if (message.startsWith('is not known') && !isNearMiss(path.at(-1) ?? '', keys))
    return `It has a key that is none of ${keys.join(', ')}`;
  return mistakeText({ path, message: message.replace(/, not .*/s, '') });
}
