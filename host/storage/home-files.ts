import { fault, type GameError } from '../../core/protocol/errors.ts';
import { readDocument } from '../../core/schema/documents.ts';
import { readIfPresent } from './files.ts';

/** The JSON files that gamehost writes for itself in the home. */

/** `remedy` is the owner's next step, and what it costs. */
function damaged(path: string, remedy: string): GameError {
  return fault('BAD_FILE', `${path} is damaged. ${remedy}`, { remedy });
}

/** Undefined if there is none. Damage is never quoted, since the file may hold secrets. */
export function readHomeFile<Value>(
  path: string,
  fits: (value: unknown) => boolean,
  remedy: string,
): Value | undefined {
  const bytes = readIfPresent(path);
  if (!bytes) return undefined;
  const { value, findings } = readDocument<Value>(path, bytes);
  if (findings.length > 0 || !fits(value)) throw damaged(path, remedy);
  return value;
}
