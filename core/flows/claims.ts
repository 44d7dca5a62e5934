import { compileCondition } from '../observation/conditions.ts';
import type { SeenPaths } from '../observation/seen-paths.ts';
import { messageOf } from '../protocol/errors.ts';
import type { JsonObject } from '../util/json.ts';
import { fillCondition } from './placeholders.ts';

/** A condition that should hold, with what to say if it does not. */
export interface Claim {
  assert: string;
  message?: string;
}

export function filled(claims: Claim[], args: JsonObject): Claim[] {
  return claims.map((claim) => ({ ...claim, assert: fillCondition(claim.assert, args) }));
}

interface Shortfall {
  reason: string;
  /** The condition itself is at fault, as with a wrong path. */
  isMistake: boolean;
}

/** Why a claim does not hold, or undefined if it does. A path that is not there never counts as holding. */
export function whyNot({ assert, message }: Claim, facts: JsonObject, seen?: SeenPaths): Shortfall | undefined {
  const told = (why: string) => (message ? `${message.replace(/[^.?!]$/, '$&.')} ${why}` : why);
  try {
    const condition = compileCondition(assert);
    if (condition.holds(facts, seen)) return undefined;
    return { reason: told(condition.disappointment(facts)), isMistake: false };
  } catch (error) {
    return { reason: told(messageOf(error)), isMistake: true };
  }
}

export function unmet(claims: Claim[], facts: JsonObject): string[] {
  return claims.flatMap((claim) => whyNot(claim, facts)?.reason ?? []);
}
