import { expect, test } from 'vitest';
import { loadSimulation } from './bundle.ts';

test('1,000 fault schedules double no action, act on no unseen state and keep one writer, and play resumes after each', async () => {
  const { simulate, FAULT_RATES } = await loadSimulation();
  const { failure, struck, outcomes } = await simulate(0, 1_000);
  expect(failure).toBeUndefined();
  for (const fault of Object.keys(FAULT_RATES)) expect(struck[fault], fault).toBeGreaterThan(50);
  for (const outcome of ['done', 'refused', 'unknown']) expect(outcomes[outcome], outcome).toBeGreaterThan(100);
  expect(await simulate(77, 5)).toEqual(await simulate(77, 5));
});
