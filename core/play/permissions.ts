import picomatch from 'picomatch/posix.js';
import type { ActionSpec } from '../../schemas/types/manifest.js';
import type { DeclaredAction } from '../pack/view.ts';
import { fault, type GameError } from '../protocol/errors.ts';
import { Denial, PATTERN_OPTIONS } from './denial.ts';

export type Kind = ActionSpec['kind'];

/** An action that is about to be taken, on a game that has just been read. */
export interface Attempt {
  action: string;
  /** The action's own kind, and that of the legal entry if it has one. */
  kinds: Kind[];
  /** What the game declares. Undefined if the manifest's actions are all that it has. */
  atRunTime?: Record<string, DeclaredAction>;
}

export interface Permits {
  /** Whether the owner lets an action of this kind be listed and taken. */
  (action: string, kind: Kind, declared?: Pick<DeclaredAction, 'gameName' | 'group'>): boolean;
  /** Throws unless the owner's settings as they are now, perhaps long into a flow, clearly let this through. */
  confirm?(attempt: Attempt): void;
}

export const RISKY_KINDS: readonly Kind[] = ['destructive', 'cheat'];

const REMEMBERED_ANSWERS = 10_000;

/** Each list holds kinds, action names and patterns with `*`. `deny` wins, and is read generously; `allow` is not. */
export function permits(allow: readonly string[] = [], deny: readonly string[] = [], game = 'game'): Permits {
  const matches = picomatch(allow.filter(Boolean), PATTERN_OPTIONS);
  const isAllowed: Permits = (action, kind, { group } = {}) =>
    !RISKY_KINDS.includes(kind) || allow.includes(kind) || matches(action) || (group !== undefined && matches(group));
  if (deny.length === 0) return isAllowed;
  const denials = deny.map((text) => new Denial(game, text));
  // Every legal entry of every view is asked about.
  const answers = new Map<string, boolean>();
  return (action, kind, declared = {}) => {
    const { gameName, group } = declared;
    const question = `${kind} ${action} ${gameName} ${group}`;
    if (answers.size > REMEMBERED_ANSWERS) answers.clear();
    const answer =
      answers.get(question) ??
      (isAllowed(action, kind, declared) &&
        !denials.some(
          (denial) => denial.covers(action, kind, gameName) || (group !== undefined && denial.covers(group, kind)),
        ));
    answers.set(question, answer);
    return answer;
  };
}

export function notAllowed(action: string, kind: Kind): GameError {
  return fault('NOT_ALLOWED', `The owner has not allowed this ${kind} action: ${action}.`);
}
