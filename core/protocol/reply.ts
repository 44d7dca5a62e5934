import type { Screenshot } from '../pack/index.ts';
import type { Observation } from '../pack/player.ts';
import type { MatchResult, Verdict } from '../pack/view.ts';
import { indented, shorten, spelledOut } from '../util/text.ts';
import { asGameError, explain } from './errors.ts';

export type Outcome = Verdict['outcome'] | 'running';

/** The JSON form of every reply. Operations add fields of their own. */
export interface ReplyBody extends Partial<Observation> {
  ok: boolean;
  game?: string;
  rev?: number;
  /** The number of the match that the view belongs to. */
  match?: number;
  /** For this seat, once the match is over. */
  result?: MatchResult;
  score?: number;
  outcome?: Outcome;
  code?: string;
  message?: string;
  [field: string]: unknown;
}

export interface Reply {
  body: ReplyBody;
  /** For a model. Empty when the caller asked for JSON and got an observation. */
  text: string;
  image?: Screenshot;
  /** The caller cancelled and never read this reply, so it does not count as shown. */
  retract?: () => void;
}

/** What a call came to, before the observation is added. */
export interface Report extends Pick<ReplyBody, 'ok' | 'outcome' | 'code' | 'message'> {
  unverified?: boolean;
  /** Text lines under the first. */
  lines?: string[];
  /** Further fields of the JSON form. */
  fields?: Record<string, unknown>;
}

export function failure(error: unknown, outcome?: Outcome): Report {
  const { code, message } = asGameError(error);
  return { ok: false, ...(outcome && { outcome }), code, message: explain({ code, message }) };
}

/** A game's code may be any text. */
export function codeText(code: string): string {
  const short = shorten(code, 60);
  return /^[\w./-]+(?::[\w./-]+)*…?$/.test(short) ? short : spelledOut(short);
}

export function headline({ ok, outcome, code, message, unverified }: Report): string {
  const word = outcome ?? (ok ? '' : 'error');
  const label = [word, unverified && '(unverified)', code && codeText(code)].filter(Boolean).join(' ');
  return indented([label, message].filter(Boolean).join(': '));
}

export function reportText(report: Report): string {
  return [headline(report), ...(report.lines ?? []).map(indented)].filter(Boolean).join('\n');
}

export function reportBody({ lines: _lines, fields, ...rest }: Report): ReplyBody {
  return { ...rest, ...fields };
}

export function plainReply(report: Report, game?: string): Reply {
  return { body: { ...reportBody(report), ...(game && { game }) }, text: reportText(report) };
}

export function exitCodeOf({ ok, outcome, code }: Pick<ReplyBody, 'ok' | 'outcome' | 'code'>): number {
  if (outcome === 'unknown' || outcome === 'running') return 3;
  return ok ? 0 : code === 'USAGE' ? 2 : 1;
}
