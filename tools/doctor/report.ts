import { counted, printable, shorten } from '../../core/util/text.ts';
import type { Diagnosis } from '../../host/operations/doctor/diagnosis.ts';

const LABELS = { ok: 'ok', note: 'note', problem: 'PROBLEM' };
const MARGIN = ' '.repeat(9);
const DETAIL_CHARS = 2_000;

export function problemsIn(checks: Diagnosis[]): number {
  return checks.filter(({ status }) => status === 'problem').length;
}

export function reportText(checks: Diagnosis[], game: string | undefined): string {
  const problems = problemsIn(checks);
  const verdict = problems > 0 ? `${counted(problems, 'problem')} found.` : 'No problem found.';
  const further = game === undefined ? ' To try one game, run gamehost doctor GAME.' : '';
  return [...checks.map(checkText), verdict + further].join('\n');
}

function checkText({ status, game, name, code, detail, fix }: Diagnosis): string {
  const subject = [game, name].filter(Boolean).join(' ');
  const finding = shorten([subject, code, detail].filter(Boolean).join(': '), DETAIL_CHARS);
  const lines = fix && status !== 'ok' ? `${finding}\nNext: ${shorten(fix, DETAIL_CHARS)}` : finding;
  return LABELS[status].padEnd(MARGIN.length) + printable(lines).replaceAll('\n', `\n${MARGIN}`);
}
