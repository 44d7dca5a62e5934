import { asGameError, fault, type ErrorCode, type GameError } from '../protocol/errors.ts';
import type { Delivery } from './ports.ts';

/** A failure that certainly kept the frame from leaving. */
export function unsent(error: unknown, code: ErrorCode = 'BAD_FRAME'): GameError {
  const { code: ownCode, message, detail } = asGameError(error, code);
  return Object.assign(fault(code, message, { ...detail, unsent: true }), { code: ownCode });
}

export function undeliverable(error: unknown): Delivery {
  return { receipt: Promise.reject(unsent(error)), withdraw() {}, giveWay() {} };
}
