import type { Pack, PackTypes, Step, Verdict } from '../../core/pack/index.ts';
import { seriesIn } from '../../core/play/frame-series.ts';
import type { Attempt } from '../../core/play/ports.ts';

export function stepOf({ call, receipt }: Attempt, before: unknown, after?: unknown): Step<PackTypes> {
  const step = { call, before, receipt, after };
  const series = seriesIn(receipt);
  if (!series) return step;
  const receipts = series.receipts.map((each) => each ?? undefined);
  return { ...step, receipt: receipts[0], receipts, cutShort: series.cutShort };
}

/** An action that was cut short is not done, even if its pack never thought of a stop. */
export function verdictOn(pack: Pack, step: Step<PackTypes>): Verdict | undefined {
  const verdict = pack.judge?.(step);
  if (!step.cutShort || verdict?.outcome !== 'done') return verdict;
  const message = ['It was stopped before its end.', verdict.message].filter(Boolean).join(' ');
  return { ...verdict, outcome: 'partial', code: 'STOPPED', message };
}
