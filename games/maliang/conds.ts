import { GameError } from 'gamehost/pack';
import { BLANK, FIELDS, type Field } from './fields.ts';

/** game-pilot's waits as conditions. They mean what was written, also where the game's own `wait` does not. */

interface Cond {
  field?: unknown;
  mode?: unknown;
  target?: unknown;
}

export interface PilotWait extends Record<string, unknown> {
  conds?: Cond[];
  timeout?: unknown;
}

const DEFAULT_SECONDS = 40;
const LONGEST_SECONDS = 3_600;
/** In the order in which the game tries them. */
const SHORT_MODES = ['truthy', 'falsy', 'changed', 'gte', 'equals'];

function unreadable(why: string): GameError {
  return new GameError('BAD_FILE', `A wait cannot be imported: ${why}.`);
}

function truthy(path: string, blank: unknown): string {
  if (typeof blank === 'boolean') return path;
  if (typeof blank === 'number') return `${path} != 0`;
  return `size(${path}) > 0`;
}

/** The game compares printed values, so its users write "15" for 15. */
function literal(target: unknown, blank: unknown): string {
  const text = typeof target === 'string' ? target : JSON.stringify(target ?? null);
  if (typeof blank === 'string') return JSON.stringify(text);
  if (typeof blank === 'boolean' && /^(true|false)$/.test(text)) return text;
  if (typeof blank === 'number' && /^-?\d+(\.\d+)?$/.test(text)) return text;
  if (typeof blank === 'object' && typeof target === 'object') return text;
  throw unreadable(`${text} is not a ${typeof blank}`);
}

function conditionOf({ field, mode = 'present', target }: Cond): string {
  const [, top, inner] = /^(\w+)(?:\.(\w+))?$/.exec(typeof field === 'string' ? field : '') ?? [];
  if (!FIELDS.includes(top as Field)) throw unreadable(`the state has no field ${JSON.stringify(field)} to wait for`);
  const path = inner === undefined ? `state.${top}` : `state.${top}.${inner}`;
  const blank: unknown = inner === undefined ? BLANK[top as Field] : top === 'active_task' ? '' : 0;
  const there = (test: string) => (inner === undefined ? test : `has(${path}) && ${test}`);
  switch (mode) {
    case 'present':
      return inner === undefined ? `!('${top}' in state.absent)` : `has(${path})`;
    case 'truthy':
      return there(truthy(path, blank));
    case 'falsy':
      return `!(${there(truthy(path, blank))})`;
    case 'changed':
      return `'${top}' in state.changed`;
    case 'gte':
      if (typeof blank !== 'number') throw unreadable(`${top} is not a number`);
      return there(`${path} >= ${literal(target, blank)}`);
    case 'equals':
      return there(`${path} == ${literal(target, blank)}`);
    default:
      throw unreadable(`there is no mode ${JSON.stringify(mode)}`);
  }
}

export function waitStepOf(step: PilotWait): { wait: string; timeout: number } {
  const mode = SHORT_MODES.find((name, index) => (index < 3 ? step[name] === true : name in step));
  const conds =
    Array.isArray(step.conds) && step.conds.length > 0
      ? step.conds
      : [{ field: step.field, mode, target: step[mode ?? ''] }];
  const seconds = typeof step.timeout === 'number' ? step.timeout : DEFAULT_SECONDS;
  return {
    wait: conds.map((cond) => conditionOf(cond ?? {})).join(' && '),
    timeout: Math.min(LONGEST_SECONDS, Math.max(0.5, seconds)),
  };
}
