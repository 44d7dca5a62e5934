import { fault } from '../../../../core/protocol/errors.ts';
import { didYouMean } from '../../../../core/util/suggest.ts';

const ESC = '\u001b';
const KEYS_AT_ONCE = 1_000;

/** A program may ask for these to begin with `ESC O`. */
const CURSOR_KEYS = { Up: 'A', Down: 'B', Right: 'C', Left: 'D', Home: 'H', End: 'F' };
const NUMBERED_KEYS = {
  Insert: 2,
  Delete: 3,
  PageUp: 5,
  PageDown: 6,
  F5: 15,
  F6: 17,
  F7: 18,
  F8: 19,
  F9: 20,
  F10: 21,
  F11: 23,
  F12: 24,
};
const NAMED: Record<string, string> = {
  Enter: '\r',
  Esc: ESC,
  Space: ' ',
  Tab: '\t',
  'S-Tab': `${ESC}[Z`,
  Backspace: '\u007f',
  lt: '<',
  ...Object.fromEntries(Object.entries(CURSOR_KEYS).map(([name, letter]) => [name, `${ESC}[${letter}`])),
  ...Object.fromEntries(['P', 'Q', 'R', 'S'].map((letter, index) => [`F${index + 1}`, `${ESC}O${letter}`])),
  ...Object.fromEntries(Object.entries(NUMBERED_KEYS).map(([name, number]) => [name, `${ESC}[${number}~`])),
};
const OTHER_NAMES = {
  Return: 'Enter',
  CR: 'Enter',
  Escape: 'Esc',
  BS: 'Backspace',
  Del: 'Delete',
  PgUp: 'PageUp',
  PgDn: 'PageDown',
  'Shift-Tab': 'S-Tab',
};
const BY_NAME = new Map([
  ...Object.entries(NAMED).map(([name, bytes]) => [name.toLowerCase(), bytes] as const),
  ...Object.entries(OTHER_NAMES).map(([other, name]) => [other.toLowerCase(), NAMED[name]] as const),
]);

function named(name: string): string {
  const [, modifier = '', character = ''] = /^(c|ctrl|control|m|a|alt|meta)[-+](.)$/i.exec(name) ?? [];
  if (/^c/i.test(modifier) && /[@-_a-z]/.test(character)) return String.fromCharCode(character.charCodeAt(0) % 32);
  if (/^[ma]/i.test(modifier)) return ESC + character;
  const bytes = BY_NAME.get(
    name
      .toLowerCase()
      .replace('+', '-')
      .replace(/^arrow/, ''),
  );
  if (bytes !== undefined) return bytes;
  const names = Object.keys(NAMED);
  throw fault(
    'BAD_ARGUMENTS',
    `There is no key <${name}>.${didYouMean(name, names)} The names are ${names.join(', ')}, C-x and M-x; <lt> types a "<".`,
  );
}

/** What each key in the text sends. A `<` that begins no name is itself, and a line break is Enter. */
export function keysOf(text: string): string[] {
  const keys = Array.from(text.matchAll(/<([a-z]+[-+][^\s>]|[a-z][\w+-]{1,19})>|\r\n?|./gisu), ([key, name]) =>
    name === undefined ? key.replace(/\r?\n/, '\r') : named(name),
  );
  if (keys.length > KEYS_AT_ONCE)
    throw fault('BAD_ARGUMENTS', `That is ${keys.length} keys, and at most ${KEYS_AT_ONCE} are typed at once.`);
  return keys;
}

export function inApplicationMode(key: string): string {
  return key.startsWith(`${ESC}[`) && Object.values(CURSOR_KEYS).includes(key.slice(2))
    ? `${ESC}O${key.slice(2)}`
    : key;
}

/** After these a program may do much, or has to wait to see that nothing follows. */
export function needsRest(key: string): boolean {
  return key === '\r' || key === ESC;
}
