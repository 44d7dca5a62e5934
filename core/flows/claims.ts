import { compileCondition } from '../conditions.ts';
import { messageOf } from '../errors.ts';
import { isObject, own, type JsonObject } from '../json.ts';
import { shorten } from '../text.ts';
import type { Claim } from './flow.ts';
import { fillCondition } from './placeholders.ts';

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
