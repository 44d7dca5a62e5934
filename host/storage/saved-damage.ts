import { NEXT_STEP } from '../../core/protocol/errors.ts';
import { isObject } from '../../core/util/json.ts';
import type { SeatLedger } from './seat-ledger.ts';

/** Version 0.1 wrote this over anything in a saved game that looked like a secret. */
export const OVERWRITTEN = '[secret]';
const INSIDE_A_WORD = /[\p{L}\p{N}]\[secret\]|\[secret\][\p{L}\p{N}]/u;

export function isUnreadable(saved: string): boolean {
  try {
    return !isObject(JSON.parse(saved));
  } catch {
    return true;
  }
}

/** `doubtful`: only whole words were overwritten, and those may have been the secret itself. */
export function damageOf(store: SeatLedger): 'unreadable' | 'overwritten' | 'doubtful' | undefined {
  const saved = store.saved() ?? '{}';
  if (isUnreadable(saved)) return 'unreadable';
  if (!store.record().overwritten || !saved.includes(OVERWRITTEN)) return undefined;
  return INSIDE_A_WORD.test(saved.replaceAll(/\\[nrt]/g, ' ')) ? 'overwritten' : 'doubtful';
}

export function overwrittenText(seat: string): string {
  return `gamehost 0.1 wrote ${OVERWRITTEN} over a part of the saved game of ${seat}`;
}

/** Such a game can often be read, and would play on wrongly without a word. */
export function damageNotices(seat: string, store: SeatLedger): string[] {
  if (!store.record().overwritten || damageOf(store) !== 'overwritten') return [];
  return [`${overwrittenText(seat)}, so it is damaged. ${NEXT_STEP.BAD_SAVE}`];
}
