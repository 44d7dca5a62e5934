import { fault, messageOf, type ErrorCode } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { deeperThan, isObject, own, type JsonObject } from '../util/json.ts';
import { timeBoxed } from '../util/time-box.ts';
import { checker, mistakeText, type Checker } from './checker.ts';
import { branchesOf, dereference, propertiesOf, shapeOf, typeOfValue, typesOf } from './tool-schema.ts';

const MISTAKES_SHOWN = 5;
const CAN_BLOW_UP = /"(pattern|patternProperties|uniqueItems|\$ref|\$dynamicRef)":/;
const checkers = new WeakMap<object, Checker>();

export function refuseOversized(value: unknown): void {
  if (deeperThan(value, LIMITS.argumentDepth)) {
    throw fault('TOO_LARGE', `The arguments are nested deeper than ${LIMITS.argumentDepth} levels.`);
  }
  if (Buffer.byteLength(JSON.stringify(value) ?? '') > LIMITS.argumentBytes) {
    throw fault('TOO_LARGE', `The arguments are larger than ${LIMITS.argumentBytes} bytes.`);
  }
}

/** Repairs arguments by their schema and returns them, or throws with the mistakes and the right shape. */
export function checkArguments(
  name: string,
  schema: JsonObject,
  raw: unknown,
  code: ErrorCode = 'BAD_ARGUMENTS',
): JsonObject {
  refuseOversized(raw);
  const args = repair(raw ?? {}, { ...schema, type: 'object' }, schema, 0);
  if (args !== raw) refuseOversized(args);
  let mistakes: string[];
  try {
    mistakes = checkerFor(schema)(args).map(mistakeText);
  } catch (error) {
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
    const plain = checker({ ...schema, type: 'object', ...closing });
    check = CAN_BLOW_UP.test(JSON.stringify(schema)) ? (value) => timeBoxed(() => plain(value)) : plain;
    checkers.set(schema, check);
  }
  return check;
}

/** Undoes what clients and shells do to values: JSON sent as a string, a number for an id, null for "left out". */
export function repair(value: unknown, raw: unknown, root: JsonObject, depth = 0): unknown {
  if (depth > LIMITS.argumentDepth) return value;
  const schema = dereference(raw, root);
  const retyped = retype(value, typesOf(schema, root));
  if (Array.isArray(retyped)) return retyped.map((item) => repair(item, schema.items, root, depth + 1));
  if (!isObject(retyped)) return retyped;
  const properties = propertiesOf(schema, root);
  const entries = Object.entries(retyped).flatMap(([key, part]) => {
    const property = dereference(own(properties, key) ?? schema.additionalProperties, root);
    const types = typesOf(property, root);
    const leftOut = part === undefined || (part === null && types.length > 0 && !types.includes('null'));
    return leftOut ? [] : [[key, repair(part, property, root, depth + 1)] as const];
  });
  return Object.fromEntries(entries);
}

function retype(value: unknown, types: string[]): unknown {
  const fits = (candidate: unknown) =>
    types.includes(typeOfValue(candidate)) || (typeof candidate === 'number' && types.includes('integer'));
  if (types.length === 0 || fits(value)) return value;
  if (typeof value === 'number' || typeof value === 'boolean') return types.includes('string') ? String(value) : value;
  if (typeof value !== 'string') return value;
  try {
    const parsed: unknown = JSON.parse(value);
    return fits(parsed) ? parsed : value;
  } catch {
    return value;
  }
}
