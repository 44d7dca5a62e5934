import { createHash } from 'node:crypto';
import type { ActionSpec } from '../../schemas/types/manifest.js';
import { LIMITS } from '../protocol/limits.ts';
import { mendedInput } from '../schema/mended-schema.ts';
import { deeperThan, isObject } from '../util/json.ts';
import { shorten } from '../util/text.ts';
import type { Section } from './view.ts';

/** For packs whose game declares its own actions and state, of any size and shape. */

const NAME_CHARS = 64;
const DESCRIPTION_CHARS = 1_000;
const SCHEMA_CHARS = 64_000;
const TEXT_CHARS = 100_000;
/** Pieces small enough for a reply to show some of a long text, ended at a line break where there is one. */
const PIECES = /[^]{1,1500}(?:\n|$)|[^]{1,1500}/gu;

/** A game's name for an action, as one that can be shown and typed. A changed name gets a digest, to stay distinct. */
export function actionName(name: string): string {
  if (name.length <= NAME_CHARS && /^[a-z][\w./-]*$/i.test(name)) return name;
  const words = name.slice(0, NAME_CHARS - 7).match(/[a-z][a-z0-9]*/gi) ?? ['action'];
  return `${words.join('_')}_${createHash('sha256').update(name).digest('hex').slice(0, 6)}`;
}

/** An entry for `View.actions`, its schema mended. Undefined if the schema is too large or too deep to check arguments against. */
export function declaredAction(
  kind: ActionSpec['kind'],
  description: unknown,
  schema: unknown,
): ActionSpec | undefined {
  const words = typeof description === 'string' ? description.trim() : '';
  const spec = { kind, description: shorten(words || 'The game does not describe it.', DESCRIPTION_CHARS) };
  if (!isObject(schema)) return spec;
  if (deeperThan(schema, LIMITS.argumentDepth) || JSON.stringify(schema).length > SCHEMA_CHARS) return undefined;
  return { ...spec, input: mendedInput(schema) };
}

/** Any JSON value as text of bounded length. */
export function textOf(value: unknown, length = TEXT_CHARS): string {
  if (deeperThan(value, LIMITS.argumentDepth)) return '(nested too deeply to show)';
  return shorten(typeof value === 'string' ? value : (JSON.stringify(value) ?? ''), length);
}

/** An object gives a row for each key, so that replies repeat only what changed. Anything else is text in pieces. */
export function sectionOf(value: unknown): Section {
  const text = textOf(value);
  if (isObject(value) && text.endsWith('}'))
    return { rows: Object.entries(value).map(([key, data]) => ({ key, text: textOf(data), data })) };
  const pieces = text.match(PIECES) ?? [];
  return { rows: pieces.map((piece, at) => ({ key: at === 0 ? 'text' : `text${at + 1}`, text: piece.trimEnd() })) };
}
