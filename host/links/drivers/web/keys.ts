import { fault } from '../../../../core/protocol/errors.ts';
import { noSuch } from '../../../../core/util/suggest.ts';

const numbered = (name: string, first: number, count: number) =>
  Array.from({ length: count }, (_, at) => `${name}${first + at}`);
const NAMED = [
  ...'ArrowUp ArrowDown ArrowLeft ArrowRight Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown'.split(
    ' ',
  ),
  ...['Shift', 'Control', 'Alt', 'Meta'].flatMap((key) => [key, `${key}Left`, `${key}Right`]),
  ...'Minus Equal Comma Period Slash Backslash Semicolon Quote Backquote BracketLeft BracketRight CapsLock'.split(' '),
  ...['Add', 'Subtract', 'Multiply', 'Divide', 'Decimal', 'Enter'].map((key) => `Numpad${key}`),
  ...Array.from('ABCDEFGHIJKLMNOPQRSTUVWXYZ', (letter) => `Key${letter}`),
  ...numbered('Digit', 0, 10),
  ...numbered('Numpad', 0, 10),
  ...numbered('F', 1, 12),
];
const SHORT = {
  up: 'ArrowUp',
  down: 'ArrowDown',
  left: 'ArrowLeft',
  right: 'ArrowRight',
  esc: 'Escape',
  return: 'Enter',
  ctrl: 'Control',
  cmd: 'Meta',
  del: 'Delete',
  ' ': 'Space',
};
const BY_SPELLING = new Map([...NAMED.map((name) => [name.toLowerCase(), name] as const), ...Object.entries(SHORT)]);

/** `shift+left` gives `Shift` and `ArrowLeft`. */
export function keysIn(chord: string): string[] {
  return chord.split(/(?<=[^+])\+(?=.)/).map((written) => {
    const key = BY_SPELLING.get(written.replace(/^<(.+)>$/, '$1').toLowerCase()) ?? /^[!-~]$/.exec(written)?.[0];
    if (key === undefined) throw fault('BAD_ARGUMENTS', `${noSuch('key', written, NAMED)} For text, use type.`);
    return key;
  });
}
