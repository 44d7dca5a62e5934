import { createHash, randomBytes, randomInt, randomUUID } from 'node:crypto';
import { canonical } from '../util/json.ts';

/** The SHA-256 of a text's UTF-8, or of bytes, in hex. */
export function digest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

/** Whether two JSON values are equal, whatever the order of their keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  return canonical(a) === canonical(b);
}

/** A seed for a match that was given none: from 1 to just under `limit`, which is at most 2^48. */
export function randomSeed(limit = 2 ** 31): number {
  return randomInt(1, limit);
}

/** Random bytes in hex, fit for a password or a token. */
export function randomSecret(bytes = 32): string {
  return randomBytes(bytes).toString('hex');
}

/** A UUID. */
export function randomId(): string {
  return randomUUID();
}

/** As `Date.now()`, but it never jumps when the system's date is set. For durations; a view's `deadline` is a date. */
export function steadyNow(): number {
  return Math.floor(performance.timeOrigin + performance.now());
}

/** For a pause that the game asks for. To wait for something to happen, use `ctx.until`. */
export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
