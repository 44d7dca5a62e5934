import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify, stripComments, type FormattingOptions } from 'jsonc-parser';
import { parseDocument } from './documents.ts';
import { isObject } from '../util/json.ts';

export function readJson(file: string, text: string): unknown {
  return parseDocument(file, Buffer.from(withRoot(text)));
}

export function editJson(text: string, path: string[], old: unknown, wanted: unknown): string {
  return withChanges(withRoot(text), path, old, wanted);
}

/** Sets one value. A new key goes first in its object, where it cannot come between a line and its comment. */
export function setInJson(text: string, path: string[], value: unknown): string {
  const rooted = withRoot(text);
  return applyEdits(
    rooted,
    modify(rooted, path, value, { formattingOptions: styleOf(rooted), getInsertionIndex: () => 0 }),
  );
}

/** A file that is empty, or has only comments, counts as an empty object. */
function withRoot(text: string): string {
  if (stripComments(text).trim()) return text;
  const lineEnd = lineEndOf(text);
  return `${text}${text.trim() && lineEnd}{}${lineEnd}`;
}

/** Changes only the values that differ, so that comments inside the entry stay too. */
function withChanges(text: string, path: string[], old: unknown, wanted: unknown): string {
  if (isDeepStrictEqual(old, wanted)) return text;
  if (!isObject(old) || !isObject(wanted))
    return applyEdits(text, modify(text, path, wanted, { formattingOptions: styleOf(text) }));
  // Additions come before removals, so that no object is ever left with nothing but a trailing comma.
  const keys = Object.keys({ ...wanted, ...old });
  return keys.reduce((edited, key) => withChanges(edited, [...path, key], old[key], wanted[key]), text);
}

export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function styleOf(text: string): FormattingOptions {
  const indent = /^([ \t]+)"/m.exec(text)?.[1] ?? '  ';
  const insertSpaces = !indent.includes('\t');
  return { insertSpaces, tabSize: insertSpaces ? indent.length : 4, eol: lineEndOf(text) };
}
