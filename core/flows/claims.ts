import { compileCondition } from '../observation/conditions.ts';
import { messageOf } from '../protocol/errors.ts';
import { isObject, own, type JsonObject } from '../util/json.ts';
import { shorten } from '../util/text.ts';
import { fillCondition } from './placeholders.ts';

/** A condition that should hold, with what to say if it does not. */
export interface Claim {
  assert: string;
  message?: string;
}

export function filled(claims: Claim[], args: JsonObject): Claim[] {
  return claims.map((claim) => ({ ...claim, assert: fillCondition(claim.assert, args) }));
}

/** Why a claim does not hold, or undefined if it does. A path that is not there never counts as holding. */
export function whyNot({ assert, message }: Claim, facts: JsonObject): string | undefined {
  let why: string;
  try {
    const condition = compileCondition(assert);
    if (condition.holds(facts)) return undefined;
    const readings = condition.paths.map((path) => {
      const value = path.reduce<unknown>((holder, key) => (isObject(holder) ? own(holder, key) : undefined), facts);
      return `${path.join('.')} is ${shorten(JSON.stringify(value) ?? 'absent', 80)}`;
    });
    why = `Expected ${shorten(assert, 200)}, but ${[...new Set(readings)].join(', ') || 'it is false'}.`;
  } catch (error) {
    why = messageOf(error);
  }
  return message ? `${message.replace(/[^.?!]$/, '$&.')} ${why}` : why;
}

export function unmet(claims: Claim[], facts: JsonObject): string[] {
  return claims.flatMap((claim) => whyNot(claim, facts) ?? []);
}
