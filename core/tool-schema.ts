import { createHash } from 'node:crypto';
import { isObject, own, type JsonObject } from './json.ts';

export const TOOL_NAME_LENGTH = 40;
const MAX_DEPTH = 8;
const MAX_NODES = 2_000;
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
export function typesOf(schema: JsonObject, root: JsonObject, depth = 0): string[] {
  if (schema.type !== undefined) return [schema.type].flat().map(String);
  const values = Array.isArray(schema.enum) ? schema.enum : 'const' in schema ? [schema.const] : undefined;
  if (values) return [...new Set(values.map(typeOfValue))];
  if (schema.properties) return ['object'];
  if (depth > 2) return [];
  return [...new Set(branchesOf(schema).flatMap((branch) => typesOf(dereference(branch, root), root, depth + 1)))];
}

export function typeOfValue(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

/** A schema's own properties and those of its alternatives. */
export function propertiesOf(schema: JsonObject, root: JsonObject): JsonObject {
  const holders = [...branchesOf(schema).map((branch) => dereference(branch, root)), schema];
  return Object.fromEntries(
    holders.flatMap(({ properties }) => (isObject(properties) ? Object.entries(properties) : [])),
  );
}

export function requiredOf(schema: JsonObject | undefined): string[] {
  return Array.isArray(schema?.required) ? schema.required.map(String) : [];
}

/**
 * The part of a schema that every model API takes: a plain object root, no references or alternatives, typed
 * `items`, and bounds in words. It only advertises; arguments are checked against the original.
 */
export function safeSchema(root: JsonObject = {}): JsonObject {
  let nodes = 0;
  const simplify = (raw: unknown, depth: number): JsonObject => {
    const schema = dereference(raw, root);
    const type = depth === 0 ? 'object' : (typesOf(schema, root).find((name) => name !== 'null') ?? 'string');
    const values: unknown[] | undefined = Array.isArray(schema.enum)
      ? schema.enum
      : 'const' in schema
        ? [schema.const]
        : undefined;
    const listed = type === 'string' && values?.length && values.every((value) => typeof value === 'string');
    const facts = BOUNDS.filter((key) => key in schema).map((key) => `${key} ${JSON.stringify(schema[key])}`);
    if (values && !listed) facts.unshift(`one of ${JSON.stringify(values)}`);
    const words = typeof schema.description === 'string' ? schema.description : '';
    const description = `${words} ${facts.length ? `(${facts.join(', ')})` : ''}`.trim();
    const safe: JsonObject = {
      type,
      ...(depth > 0 && description && { description }),
      ...(listed && { enum: values }),
    };
    const cut = depth >= MAX_DEPTH || ++nodes > MAX_NODES;
    if (type === 'array') safe.items = cut ? { type: 'string' } : simplify(schema.items, depth + 1);
    if (type === 'object') {
      const properties = Object.entries(cut ? {} : propertiesOf(schema, root));
      safe.properties = Object.fromEntries(properties.map(([name, part]) => [name, simplify(part, depth + 1)]));
      const required = requiredOf(schema).filter((name) => properties.some(([known]) => known === name));
      if (required.length) safe.required = required;
    }
    return safe;
  };
  return simplify(root, 0);
}

/** `<game>_<action>` in the characters and length that every client takes. A changed name gets a digest, to stay distinct. */
export function toolName(game: string, action: string): string {
  const plain = `${game}_${action}`;
  const safe = plain.toLowerCase().replace(/[^a-z0-9_]+/g, '_');
  if (safe === plain && safe.length <= TOOL_NAME_LENGTH) return safe;
  const digest = createHash('sha256').update(action).digest('hex').slice(0, 6);
  return `${safe.slice(0, TOOL_NAME_LENGTH - 7)}_${digest}`;
}
