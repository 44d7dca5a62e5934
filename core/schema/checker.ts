import { Ajv2020, type ErrorObject, type ValidateFunction } from 'ajv/dist/2020.js';
import { isObject, type JsonObject } from '../util/json.ts';
import { didYouMean } from '../util/suggest.ts';
import { shorten } from '../util/text.ts';

export interface Mistake {
  /** Keys and indices from the root of the value. */
  path: string[];
  message: string;
}

/** Every mistake in a value; none when it fits. */
export type Checker = (value: unknown) => Mistake[];

export const AJV_OPTIONS = {
  strict: false,
  allErrors: true,
  verbose: true,
  logger: false,
  meta: false,
  validateSchema: false,
  validateFormats: false,
} as const;

/** Where the build puts the validator of one of our own schemas. */
export const PRECOMPILED = Symbol.for('gamehost.validator');

/** Every schema is read as 2020-12, and checked at once. */
export function forAjv(schema: object): JsonObject {
  const { $schema: _dialect, $async: _async, ...body } = schema as JsonObject;
  return body;
}

/** Compiles on first use. Each schema gets its own ajv, so equal `$id`s never clash and nothing outlives a reload. */
export function checker(schema: object, options?: { $data: boolean }): Checker {
  let validate = (schema as { [PRECOMPILED]?: ValidateFunction })[PRECOMPILED];
  return (value) => {
    validate ??= new Ajv2020({ ...AJV_OPTIONS, ...options, code: { optimize: false } }).compile(forAjv(schema));
    if (validate(value)) return [];
    const mistakes = (validate.errors ?? []).filter((error) => error.keyword !== 'propertyNames').map(describe);
    return [...new Map(mistakes.map((mistake) => [mistakeText(mistake), mistake])).values()];
  };
}

export function mistakeText({ path, message }: Mistake): string {
  return path.length ? `${shorten(path.join('.'), 120)} ${message}` : message;
}

function describe(error: ErrorObject): Mistake {
  const params = error.params as JsonObject;
  const path = error.instancePath
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  const unknownKey = params.additionalProperty ?? params.unevaluatedProperty;
  if (typeof unknownKey === 'string') {
    const known: unknown = error.parentSchema?.properties;
    const hint = didYouMean(unknownKey, isObject(known) ? Object.keys(known) : []);
    return { path: [...path, unknownKey], message: `is not known${hint && `.${hint}`}` };
  }
  if (error.keyword === 'required') return { path: [...path, String(params.missingProperty)], message: 'is missing' };
  if (error.propertyName) return { path: [...path, error.propertyName], message: `is a bad name: it ${error.message}` };
  const found = `, not ${shorten(JSON.stringify(error.data) ?? 'nothing', 60)}`;
  if (error.keyword !== 'enum') return { path, message: `${error.message}${found}` };
  const allowed = (params.allowedValues as unknown[]).map((value) => JSON.stringify(value));
  return { path, message: `must be one of ${shorten(allowed.join(', '), 400)}${found}` };
}
