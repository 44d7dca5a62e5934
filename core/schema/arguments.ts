import { fault, isGameError, messageOf, type ErrorCode } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { Budget } from '../util/budget.ts';
import { deeperThan, isObject, own, type JsonObject } from '../util/json.ts';
import { checker, mistakeText, type Checker } from './checker.ts';
import { branchesOf, dereference, propertiesOf, shapeOf, typeOfValue, typesOf } from './tool-schema.ts';

const MISTAKES_SHOWN = 5;
// A check may take longer only as the arguments grow, so that many small calls cannot add up either.
const BASE_STEPS = 30_000;
const STEPS_PER_BYTE = 8;
const FAILED_PARSE_STEPS = 100;
const checkers = new WeakMap<object, Checker>();
const expectations = new WeakMap<object, WeakMap<object, Expectation>>();

/** What one place in a schema asks for, worked out once however many values come to it. */
interface Expectation {
  schema: JsonObject;
  types: string[];
  properties: JsonObject;
}

/** The size of a value in bytes, if it is within the limits. */
function refuseOversized(value: unknown): number {
  if (deeperThan(value, LIMITS.argumentDepth)) {
    throw fault('TOO_LARGE', `The arguments are nested deeper than ${LIMITS.argumentDepth} levels.`);
  }
  const bytes = Buffer.byteLength(JSON.stringify(value) ?? '');
  if (bytes > LIMITS.argumentBytes) {
    throw fault('TOO_LARGE', `The arguments are larger than ${LIMITS.argumentBytes} bytes.`);
  }
  return bytes;
}

/** Repairs arguments by their schema and returns them, or throws with the mistakes and the right shape. */
export function checkArguments(
  name: string,
  schema: JsonObject,
  raw: unknown,
  code: ErrorCode = 'BAD_ARGUMENTS',
): JsonObject {
  const budget = new Budget(BASE_STEPS + STEPS_PER_BYTE * refuseOversized(raw));
  let args: unknown;
  let mistakes: string[];
  try {
    args = repair(raw ?? {}, { ...expectationOf(schema, schema), types: ['object'] }, { root: schema, budget }, 0);
    if (args !== raw) refuseOversized(args);
    mistakes = checkerFor(schema)(args, budget).map(mistakeText);
  } catch (error) {
    if (isGameError(error)) throw error;
    throw fault('BAD_PACK', `The schema of ${name} cannot be used: ${messageOf(error)}`);
  }
  if (mistakes.length === 0) return args as JsonObject;
  const listed = mistakes.slice(0, MISTAKES_SHOWN).join('; ');
  throw fault(code, `${name}: ${listed}${listed.endsWith('?') ? '' : '.'} It takes ${shapeOf(schema)}`);
}

function checkerFor(schema: JsonObject): Checker {
  let check = checkers.get(schema);
  if (!check) {
    const open = 'additionalProperties' in schema || 'unevaluatedProperties' in schema;
    const composed = branchesOf(schema).length > 0 || '$ref' in schema || 'if' in schema;
    const closing = open ? {} : { [composed ? 'unevaluatedProperties' : 'additionalProperties']: false };
    check = checker({ ...schema, type: 'object', ...closing });
    checkers.set(schema, check);
  }
  return check;
}

function expectationOf(raw: unknown, root: JsonObject): Expectation {
  if (!isObject(raw)) return { schema: {}, types: [], properties: {} };
  const known = expectations.get(root) ?? new WeakMap<object, Expectation>();
  let expectation = known.get(raw);
  if (!expectation) {
    const schema = dereference(raw, root);
    expectation = { schema, types: typesOf(schema, root), properties: propertiesOf(schema, root) };
    expectations.set(root, known.set(raw, expectation));
  }
  return expectation;
}

/** Undoes what clients and shells do to values: JSON sent as a string, a number for an id, null for "left out". */
function repair(
  value: unknown,
  { schema, types, properties }: Expectation,
  within: { root: JsonObject; budget: Budget },
  depth: number,
): unknown {
  if (depth > LIMITS.argumentDepth) return value;
  const { root, budget } = within;
  budget.spend(1);
  const retyped = retype(value, types, budget);
  if (Array.isArray(retyped)) {
    const items = expectationOf(schema.items, root);
    return retyped.map((item) => repair(item, items, within, depth + 1));
  }
  if (!isObject(retyped)) return retyped;
  const entries = Object.entries(retyped).flatMap(([key, part]) => {
    const property = expectationOf(own(properties, key) ?? schema.additionalProperties, root);
    const leftOut = part === undefined || isBlank(part, property, schema, key);
    return leftOut ? [] : [[key, repair(part, property, within, depth + 1)] as const];
  });
  return Object.fromEntries(entries);
}

/** Null, or for an optional argument an empty text, where the schema has no such value. */
function isBlank(value: unknown, { schema, types }: Expectation, { required }: JsonObject, key: string): boolean {
  if (value === null) return types.length > 0 && !types.includes('null');
  if (value !== '' || (Array.isArray(required) && required.includes(key))) return false;
  return Array.isArray(schema.enum) ? !schema.enum.includes('') : types.length > 0 && !types.includes('string');
}

function retype(value: unknown, types: string[], budget: Budget): unknown {
  const fits = (candidate: unknown) =>
    types.includes(typeOfValue(candidate)) || (typeof candidate === 'number' && types.includes('integer'));
  if (types.length === 0 || fits(value)) return value;
  if (typeof value === 'number' || typeof value === 'boolean') return types.includes('string') ? String(value) : value;
  if (typeof value !== 'string') return value;
  try {
    const parsed: unknown = JSON.parse(value);
    return fits(parsed) ? parsed : value;
  } catch {
    budget.spend(FAILED_PARSE_STEPS);
    return value;
  }
}
