import type { Legal } from 'gamehost/pack';
import type { Call } from '../plugin.js';

export type Action = Call['action'];
export type Choice = Legal<Action>;

/** A legal action with just what it rests on, so that nothing else can make it stale. */
export function choice(action: Action, basis: unknown, args?: Record<string, unknown>): Choice {
  return { action, args, basis };
}

export function when(holds: unknown, ...choices: Choice[]): Choice[] {
  return holds ? choices : [];
}
