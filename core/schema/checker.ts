import type { ErrorObject, ValidateFunction } from 'ajv/dist/2020.js';
import { Budget } from '../util/budget.ts';
import { isObject, type JsonObject } from '../util/json.ts';
import { didYouMean } from '../util/suggest.ts';
import { shorten } from '../util/text.ts';
import { withoutAlternatives } from './alternatives.ts';
import { meteredValidator, type Validator } from './metered-validator.ts';

export interface Mistake {
  /** Keys and indices from the root of the value. */
  path: string[];
  message: string;
}

/** The first mistakes in a value; none when it fits. */
export type Checker = (value: unknown, budget?: Budget) => Mistake[];

const MISTAKES_DESCRIBED = 50;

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
  const ours = (schema as { [PRECOMPILED]?: ValidateFunction })[PRECOMPILED];
  let validate: Validator | undefined = ours && ((value) => (ours(value) ? [] : (ours.errors ?? [])));
  return (value, budget = new Budget(Infinity)) => {
    const errors = (validate ??= compiled(schema, options))(value, budget)
      .filter((error) => error.keyword !== 'propertyNames')
      .slice(0, MISTAKES_DESCRIBED);
    const mistakes = withoutAlternatives(errors).map(describe);
    return [...new Map(mistakes.map((mistake) => [mistakeText(mistake), mistake])).values()];
  };
}

/** A schema that does not compile is not tried again. */
function compiled(schema: object, options?: object): Validator {
  try {
    return meteredValidator(forAjv(schema), { ...AJV_OPTIONS, ...options });
  } catch (error) {
    return () => {
      throw error;
    };
  }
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
  const allowed = (params.allowedValues as unknown[]).slice(0, 200).map((value) => JSON.stringify(value));
  return { path, message: `must be one of ${shorten(allowed.join(', '), 400)}${found}` };
}
