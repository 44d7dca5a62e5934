import { LIMITS } from '../../../core/protocol/limits.ts';
import type { Hello, Request } from '../../../core/protocol/wire.ts';
import { deeperThan, isObject } from '../../../core/util/json.ts';

const isText = (value: unknown) => typeof value === 'string';
const isFlat = (value: unknown) => isObject(value) && !deeperThan(value, LIMITS.argumentDepth);

const HELLO_FIELDS: [field: keyof Hello, wanted: string, fits: (value: unknown) => boolean][] = [
  ['name', 'text', isText],
  ['identity', 'text', isText],
  ['trace', 'text', isText],
  [
    'games',
    'a list of games',
    (value) => Array.isArray(value) && value.length <= LIMITS.clients && value.every(isText),
  ],
  ['set', 'an object of settings', isFlat],
  ['env', 'an object of variables', isFlat],
];

/** The values of a hello stay with its client, where other clients' calls read them too. */
export function helloMistake(hello: Hello): string | undefined {
  const [field, wanted] = HELLO_FIELDS.find(([name, , fits]) => hello[name] && !fits(hello[name])) ?? [];
  return field && `The client's ${field} must be ${wanted}.`;
}

/** Without an id that can be sent back, there is no way to answer. */
export function isAnswerable(request: Request): boolean {
  return 'id' in request && typeof request.id !== 'object';
}
