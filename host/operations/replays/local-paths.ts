import { homedir, tmpdir } from 'node:os';
import { isAbsolute, parse } from 'node:path';
import { isObject } from '../../../core/util/json.ts';
import { PACKAGE_ROOT } from '../../paths.ts';

const MARK = '[path]';
/** Where POSIX systems keep files. A game's own `/help` or `/api/state` begins with none of these. */
const TOP_FOLDERS =
  'home Users root tmp var private opt usr etc mnt media srv run snap nix Volumes Applications Library';
const SLASH = String.raw`[\\/]+`;
const WORD = String.raw`[^\s"'<>|\\/,;)\]]+`;
/** A folder's name may have spaces, as `Program Files (x86)` has. The last name ends at the first. */
const NAMES = String.raw`(?:${SLASH}${WORD}\)?(?: ${WORD}\)?){0,3}(?=[\\/]))*(?:${SLASH}${WORD}(?<![.:]))`;

const literal = (path: string) =>
  path
    .split(/[\\/]+/)
    .map((name) => name.replace(/[^\w]/g, String.raw`\$&`))
    .join(SLASH);

/** Replaces the paths of this machine in text. `known` may hold any values, such as settings; the paths among them count. */
export function pathHider(known: unknown[]): (text: string) => string {
  const paths = [...known.flat(), homedir(), tmpdir(), PACKAGE_ROOT]
    .filter((path): path is string => typeof path === 'string' && isAbsolute(path) && parse(path).base !== '')
    .map((path) => path.replace(/[\\/]+$/, ''))
    .toSorted((a, b) => b.length - a.length);
  const knownPath = String.raw`(?:${paths.map(literal).join('|')})(?![\w-])${NAMES}?`;
  const anyPath = String.raw`(?:/(?:${TOP_FOLDERS.replaceAll(' ', '|')})|/?[A-Z]:(?=[\\/]+\w\w))${NAMES}`;
  const pattern = new RegExp(String.raw`(?:file://|(?<![\w/]))(?:${knownPath}|${anyPath})`, 'g');
  return (text) => (text.includes('/') || text.includes('\\') ? text.replace(pattern, MARK) : text);
}

/** JSON with each text changed, keys too. A part in which nothing changes is not copied. */
export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (Array.isArray(value)) {
    const parts = value.map((part: unknown) => mapTexts(part, change));
    return parts.some((part, at) => part !== value[at]) ? (parts as Value) : value;
  }
  if (!isObject(value)) return value;
  const keys = Object.keys(value);
  const parts = keys.map((key) => mapTexts(value[key], change));
  const isSame = keys.every((key, at) => parts[at] === value[key] && change(key) === key);
  return isSame ? value : (Object.fromEntries(keys.map((key, at) => [change(key), parts[at]])) as Value);
}
