import type { Check } from '../../../core/pack/index.ts';
import { asGameError, type ErrorCode } from '../../../core/protocol/errors.ts';

/** One line of the doctor's report. */
export interface Diagnosis extends Check {
  /** The pack or seat that it is about. */
  game?: string;
  code?: string;
}

export function fine(name: string, detail: string): Diagnosis {
  return { name, status: 'ok', detail };
}

export function note(name: string, detail: string, fix?: string): Diagnosis {
  return { name, status: 'note', detail, fix };
}

export function problem(name: string, detail: string, fix: string): Diagnosis {
  return { name, status: 'problem', detail, fix };
}

/** An error as a problem, with the owner's next step for its code. */
export function failed(
  name: string,
  error: unknown,
  fixes: Partial<Record<ErrorCode, string>> & { otherwise: string },
): Diagnosis {
  const { code, message } = asGameError(error);
  return { ...problem(name, message, fixes[code as ErrorCode] ?? fixes.otherwise), code };
}

export function about(game: string, checks: Diagnosis[]): Diagnosis[] {
  return checks.map((check) => ({ ...check, game }));
}
