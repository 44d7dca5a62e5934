import { fault, type GameError } from '../protocol/errors.ts';
import { isObject } from '../util/json.ts';
import { didYouMean } from '../util/suggest.ts';
import { shorten } from '../util/text.ts';

const FIELDS = ['action', 'args', 'expect', 'wait', 'timeout'];

/** The error for something that neither the host nor the pack can read as a step. */
export function notAStep(step: unknown): GameError {
  const stray = isObject(step) ? Object.keys(step).find((key) => !FIELDS.includes(key)) : undefined;
  const named =
    stray === undefined ? '' : `${JSON.stringify(shorten(stray, 80))} is not known.${didYouMean(stray, FIELDS)} `;
  return fault('BAD_ARGUMENTS', `${named}A step is {action, args?, expect?} or {wait, timeout?}.`);
}
