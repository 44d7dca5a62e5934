import { isObject } from '../../core/util/json.ts';

/** Version 0.1 wrote this over anything in a saved game that looked like a secret. */
const OVERWRITTEN = '[secret]';

export function isUnreadable(saved: string): boolean {
  try {
    return !isObject(JSON.parse(saved));
  } catch {
    return true;
  }
}

export function wasOverwritten(saved: string): boolean {
  return saved.includes(OVERWRITTEN);
}
