import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Grouped } from '../../core/util/grouped.ts';

const move = fc.constantFrom('ask', 'ask', 'turn', 'turn', 'end oldest', 'end newest', 'fail oldest', 'fail newest');

test('every caller is answered after a run that began after it asked, and hears of any failure beside that run', async () => {
  const holds = fc.asyncProperty(fc.array(move, { maxLength: 40, size: 'max' }), async (moves) => {
    const [runs, callers] = [[], []];
    const open = () => runs.filter(({ ended }) => !ended);
    const task = () =>
      new Promise((resolve, reject) => runs.push({ resolve, reject, beside: open(), index: runs.length }));
    const grouped = new Grouped(task, () => nextTurn());
    const end = (run, how) => run && Object.assign(run, { ended: how })[how](new Error('no'));
    for (const next of moves) {
      if (next === 'ask') {
        const caller = { run: runs.length };
        const answered = (answer) => () => Object.assign(caller, { answer, runHadEnded: runs[caller.run]?.ended });
        grouped.request().then(answered('resolve'), answered('reject'));
        callers.push(caller);
      } else if (next === 'turn') await nextTurn();
      else end(open().at(next.endsWith('oldest') ? 0 : -1), next.startsWith('end') ? 'resolve' : 'reject');
    }
    for (let turn = 0; turn < 5; turn++) await nextTurn().then(() => open().forEach((run) => end(run, 'resolve')));

    expect(runs.length).toBe(new Set(callers.map(({ run }) => run)).size);
    expect(runs.filter(({ beside }) => beside.length > 1)).toEqual([]);
    for (const { run, answer, runHadEnded } of callers) {
      expect(runHadEnded).toBeDefined();
      if ([runs[run], ...runs[run].beside].some(({ ended }) => ended === 'reject')) expect(answer).toBe('reject');
      if (runs.slice(0, run + 1).every(({ ended }) => ended === 'resolve')) expect(answer).toBe('resolve');
    }
    const later = grouped.request();
    await nextTurn().then(() => nextTurn());
    end(runs.at(-1), 'resolve');
    await later;
  });
  await fc.assert(holds, { seed: 1, numRuns: 200 });
});
