import { isObject, type JsonObject } from '../util/json.ts';
import { dereference, propertiesOf } from './tool-schema.ts';

/** Gives a keyword's value in its proper form, or undefined if nothing can be made of it. */
type Mend = (value: unknown) => unknown;

const TYPES = new Set(['string', 'number', 'integer', 'boolean', 'array', 'object', 'null']);
const NO_CHOICES = 'The game lists no choices for it.';

/** Lua's encoders write an empty list as `{}`, and one with holes as an object with numbers for keys. */
function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return isObject(value) && Object.keys(value).every((key) => /^\d+$/.test(key)) ? Object.values(value) : [];
}

const unlessEmpty = (list: unknown[]) => (list.length > 0 ? list : undefined);
const ofType = (type: string) => (value: unknown) => (typeof value === type ? value : undefined);
const names = (value: unknown) =>
  (typeof value === 'string' ? [value] : listOf(value)).filter((name) => typeof name === 'string');
const mapOf = (mend: Mend) => (value: unknown) =>
  Object.fromEntries(Object.entries(isObject(value) ? value : {}).map(([key, part]) => [key, mend(part)]));
const subschema = (value: unknown) => (typeof value === 'boolean' ? value : mendedSchema(isObject(value) ? value : {}));
const subschemas = (value: unknown) => unlessEmpty(listOf(value).map(subschema));

function types(value: unknown): unknown {
  const given = names(value).map((name) => name.toLowerCase());
  if (!given.every((name) => TYPES.has(name))) return undefined;
  return typeof value === 'string' ? given[0] : unlessEmpty(given);
}

const KEYWORDS: [string, Mend][] = [
  ['type', types],
  ['required', names],
  ['enum', (value) => (listOf(value).some((choice) => choice !== null) ? listOf(value) : undefined)],
  ['properties patternProperties dependentSchemas $defs definitions', mapOf(subschema)],
  ['dependentRequired', mapOf(names)],
  ['dependencies', mapOf((part) => (Array.isArray(part) ? names(part) : subschema(part)))],
  ['allOf anyOf oneOf prefixItems', subschemas],
  ['items additionalProperties unevaluatedProperties unevaluatedItems propertyNames contains then else', subschema],
  // An empty `not` would refuse everything.
  ['not if', (value) => (isObject(value) && Object.keys(value).length > 0 ? subschema(value) : undefined)],
  ['minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength', ofType('number')],
  ['minItems maxItems minContains maxContains minProperties maxProperties', ofType('number')],
  ['pattern format title description $ref $id $anchor $comment', ofType('string')],
  ['uniqueItems', ofType('boolean')],
  // Keywords of other dialects, over which the validator would give up.
  ['id nullable', () => undefined],
];
const MENDS = new Map(KEYWORDS.flatMap(([keywords, mend]) => keywords.split(' ').map((word) => [word, mend] as const)));

/** What older drafts and OpenAPI say in another way. */
function translateDialects(raw: JsonObject, schema: JsonObject): void {
  if (Array.isArray(raw.items) && raw.items.length > 1) schema.prefixItems ??= subschemas(raw.items);
  if (Array.isArray(raw.items) && raw.items.length === 1) schema.items = subschema(raw.items[0]);
  if (raw.nullable === true && schema.type) schema.type = [...new Set([schema.type, 'null'].flat())];
  if (raw.exclusiveMinimum === true && 'minimum' in schema) schema.exclusiveMinimum = schema.minimum;
  if (raw.exclusiveMaximum === true && 'maximum' in schema) schema.exclusiveMaximum = schema.maximum;
  const properties = Object.entries(isObject(raw.properties) ? raw.properties : {});
  const marked = properties.filter(([, part]) => isObject(part) && part.required === true).map(([name]) => name);
  if (marked.length > 0) schema.required = [...new Set([...names(schema.required), ...marked])];
}

/**
 * A game's schema as its author meant it. Lua has one empty table for `[]` and `{}`, and other encoders write null for
 * what is not set. A constraint that says nothing usable is dropped, which leaves that check to the game.
 */
function mendedSchema(raw: JsonObject): JsonObject {
  const schema: JsonObject = Object.fromEntries(
    Object.entries(raw)
      .map(([keyword, value]) => [keyword, MENDS.has(keyword) ? MENDS.get(keyword)?.(value) : value] as const)
      .filter(([, value]) => value !== undefined),
  );
  translateDialects(raw, schema);
  if (raw.enum && !schema.enum) schema.description = `${textIn(schema.description)} ${NO_CHOICES}`.trim();
  return schema;
}

/** The schema of an action's arguments. Unknown ones are refused, so one that is required must be known. */
export function mendedInput(raw: JsonObject): JsonObject {
  const schema = mendedSchema(raw);
  const known = propertiesOf(dereference(schema, schema), schema);
  const unnamed = names(schema.required).filter((name) => !Object.hasOwn(known, name));
  if (unnamed.length === 0) return schema;
  const added = Object.fromEntries(unnamed.map((name) => [name, {}]));
  return { ...schema, properties: { ...(schema.properties as object), ...added } };
}

function textIn(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
