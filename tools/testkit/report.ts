import { junitXml } from '../../core/flows/junit.ts';
import { counted, indented } from '../../core/util/text.ts';

export interface CheckResult {
  /** `check`, `start`, one of the checks, or `flow NAME`. */
  name: string;
  status: 'passed' | 'failed' | 'skipped';
  /** What was tried, or what went wrong and how to fix it. */
  detail: string;
  /** The folder with the calls, replies and wire traffic that led to a failure. */
  trace?: string;
  ms?: number;
}

export interface TestReport {
  ok: boolean;
  message: string;
  seed: number;
  results: CheckResult[];
  /** All of it, for a person. */
  text: string;
}

export const passed = (name: string, detail: string): CheckResult => ({ name, status: 'passed', detail });
export const failed = (name: string, detail: string): CheckResult => ({ name, status: 'failed', detail });
export const skipped = (name: string, detail: string): CheckResult => ({ name, status: 'skipped', detail });

const WORDS = { passed: 'ok  ', failed: 'FAIL', skipped: 'skip' };

export function reportOf(subject: string, seed: number, results: CheckResult[]): TestReport {
  const count = (wanted: CheckResult['status']) => results.filter(({ status }) => status === wanted).length;
  const ok = count('failed') === 0;
  const totals = `${counted(count('passed'), 'check')} passed, ${count('failed')} failed, ${count('skipped')} skipped`;
  const message = `${subject}: ${totals} (seed ${seed}).`;
  const lines = results.map(({ name, status, detail, trace }) =>
    indented(`${WORDS[status]} ${name}: ${detail}${trace ? `\ntrace: ${trace}` : ''}`),
  );
  return { ok, message, seed, results, text: [...lines, message].join('\n') };
}

export function junitOf(suite: string, results: CheckResult[]): string {
  const cases = results.map(({ name, status, detail, trace, ms }) => ({
    name,
    ms,
    failure: status === 'failed' ? { message: detail.split('\n')[0] ?? '', detail } : undefined,
    skipped: status === 'skipped' ? detail : undefined,
    output: trace ? `trace: ${trace}` : status === 'passed' ? detail : undefined,
  }));
  return junitXml([{ name: suite, cases }]);
}
