import { createHash } from 'node:crypto';
import { isObject, own, type JsonObject } from '../util/json.ts';
import { isAllVisible, jsonText, oneLine, printable, shorten, spelledOut } from '../util/text.ts';

export const TOOL_NAME_LENGTH = 40;
const MAX_DEPTH = 8;
// References let a small schema stand for a vast one, so every walk has a budget.
const MAX_NODES = 2_000;
const SHAPE_NODES = 200;
const MAX_BRANCHES = 32;
const DESCRIPTION_CHARS = 1_000;
const ENUM_CHARS = 4_000;
const ENUM_VALUES = ENUM_CHARS / 2;
const SHAPE_CHARS = 1_200;
const CHARS_PER_NODE = 200;
const SCHEMA_CHARS = 30_000;
const TYPES = new Set(['string', 'number', 'integer', 'boolean', 'array', 'object']);
const PROPERTY_NAME = /^[\w.-]{1,64}$/;
const BOUNDS = ['minimum', 'maximum', 'minItems', 'maxItems', 'default'];

/** Follows a `#/...` reference inside `root`. A remote or broken one accepts anything. */
export function dereference(schema: unknown, root: JsonObject): JsonObject {
  let current = isObject(schema) ? schema : {};
  for (let hops = 0; typeof current.$ref === 'string' && hops < MAX_DEPTH; hops++) {
    const { $ref, ...beside } = current;
    const keys = $ref.startsWith('#') ? $ref.split('/').slice(1) : undefined;
    const target = keys?.reduce<unknown>((part, key) => (isObject(part) ? own(part, key) : undefined), root);
    current = { ...(isObject(target) ? target : {}), ...beside };
  }
  return current;
}

export function branchesOf(schema: JsonObject): unknown[] {
  return [schema.anyOf, schema.oneOf, schema.allOf].filter(Array.isArray).flat();
}

/** The JSON types that a schema accepts; empty when it does not say. */
export function typesOf(schema: JsonObject, root: JsonObject, budget = { branches: MAX_BRANCHES }): string[] {
  if (schema.type !== undefined) return [schema.type].flat().filter((name) => typeof name === 'string');
  const values = valuesOf(schema);
  if (values) return [...new Set(values.map(typeOfValue))];
  if (schema.properties) return ['object'];
  const branches = branchesOf(schema).slice(0, budget.branches);
  budget.branches -= branches.length;
  return [...new Set(branches.flatMap((branch) => typesOf(dereference(branch, root), root, budget)))];
}

/** The values that a schema lists: of very many, one more than could ever be shown. */
function valuesOf(schema: JsonObject): unknown[] | undefined {
  if (Array.isArray(schema.enum)) return schema.enum.slice(0, ENUM_VALUES + 1);
  return 'const' in schema ? [schema.const] : undefined;
}

export function typeOfValue(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

/** A schema's own properties and those of its alternatives. */
export function propertiesOf(schema: JsonObject, root: JsonObject): JsonObject {
  const holders = [
    ...branchesOf(schema)
      .slice(0, MAX_BRANCHES)
      .map((branch) => dereference(branch, root)),
    schema,
  ];
  return Object.fromEntries(
    holders.flatMap(({ properties }) => (isObject(properties) ? Object.entries(properties) : [])),
  );
}

export function requiredOf(schema: JsonObject | undefined): string[] {
  return Array.isArray(schema?.required) ? schema.required.filter((name) => typeof name === 'string') : [];
}

/**
 * The part of a schema that every model API takes: a plain object root, no references or alternatives, typed
 * `items`, and bounds in words. It only advertises; arguments are checked against the original.
 */
export function safeSchema(root: JsonObject = {}): JsonObject {
  let nodes = 0;
  const simplify = (raw: unknown, depth: number): JsonObject => {
    if (++nodes > MAX_NODES) return { type: 'string' };
    const schema = dereference(raw, root);
    const type = depth === 0 ? 'object' : (typesOf(schema, root).find((name) => TYPES.has(name)) ?? 'string');
    const values = valuesOf(schema);
    const listed =
      type === 'string' &&
      values?.length &&
      values.every((value) => typeof value === 'string' && printable(value) === value) &&
      values.join().length <= ENUM_CHARS;
    const facts = BOUNDS.filter((key) => key in schema).map((key) => `${key} ${jsonText(schema[key])}`);
    if (values && !listed) facts.unshift(`one of ${jsonText(values)}`);
    const words = typeof schema.description === 'string' ? schema.description : '';
    const description = `${words} ${facts.length ? `(${facts.join(', ')})` : ''}`.trim();
    nodes += Math.floor(description.length / CHARS_PER_NODE) + (listed ? values.length / 20 : 0);
    const safe: JsonObject = {
      type,
      ...(depth > 0 && description && { description: printable(shorten(description, DESCRIPTION_CHARS)) }),
      ...(listed && { enum: values }),
    };
    const cut = depth >= MAX_DEPTH;
    if (type === 'array') safe.items = cut ? { type: 'string' } : simplify(schema.items, depth + 1);
    if (type === 'object') {
      const properties = Object.entries(cut ? {} : propertiesOf(schema, root)).filter(([name]) =>
        PROPERTY_NAME.test(name),
      );
      safe.properties = Object.fromEntries(properties.map(([name, part]) => [name, simplify(part, depth + 1)]));
      const required = [...new Set(requiredOf(schema))].filter((name) =>
        Object.hasOwn(safe.properties as object, name),
      );
      if (required.length) safe.required = required;
    }
    return safe;
  };
  const safe = simplify(root, 0);
  return nodes <= MAX_NODES && JSON.stringify(safe).length <= SCHEMA_CHARS ? safe : { type: 'object', properties: {} };
}

/** A schema as a model reads it best: `{card: string, target?: integer 1..6}`. */
export function shapeOf(root: JsonObject = {}): string {
  let nodes = 0;
  const shape = (raw: unknown, depth: number): string => {
    if (++nodes > SHAPE_NODES) return '…';
    const schema = dereference(raw, root);
    if (Array.isArray(schema.enum)) {
      const listed = schema.enum
        .slice(0, SHAPE_CHARS / 2)
        .map(jsonText)
        .join('|');
      if (listed.length > SHAPE_CHARS) nodes = SHAPE_NODES;
      return listed;
    }
    const types = depth === 0 ? ['object'] : typesOf(schema, root);
    const properties = Object.entries(propertiesOf(schema, root)).slice(0, SHAPE_CHARS / 4);
    if (depth < 4 && types.includes('array')) return `[${shape(schema.items, depth + 1)}]`;
    if (depth === 0 || (depth < 4 && properties.length > 0)) {
      const required = requiredOf(schema);
      const parts = properties.map(
        ([key, part]) =>
          `${isAllVisible(key) ? key : spelledOut(key)}${required.includes(key) ? '' : '?'}: ${shape(part, depth + 1)}`,
      );
      return `{${parts.join(', ')}}`;
    }
    const bounds = [schema.minimum, schema.maximum].map((bound) => JSON.stringify(bound) ?? '').join('..');
    return `${types.join('|') || 'any'}${bounds === '..' ? '' : ` ${bounds}`}`;
  };
  return oneLine(shorten(shape(root, 0), SHAPE_CHARS));
}

/** `<game>_<action>` in the characters and length that every client takes. A changed name gets a digest, to stay distinct. */
export function toolName(game: string, action: string): string {
  const plain = `${game}_${action}`;
  const safe = plain.toLowerCase().replace(/[^a-z0-9_]+/g, '_');
  if (safe === plain && safe.length <= TOOL_NAME_LENGTH) return safe;
  const digest = createHash('sha256').update(action).digest('hex').slice(0, 6);
  return `${safe.slice(0, TOOL_NAME_LENGTH - 7)}_${digest}`;
}
