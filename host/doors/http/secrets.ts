import { randomBytes, timingSafeEqual } from 'node:crypto';
import { sha256 } from '../../../core/packaging/lock.ts';

export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** Takes the same time wherever the two differ. */
export function isSameSecret(given: string | undefined, known: string): boolean {
  return given !== undefined && timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(known)));
}
