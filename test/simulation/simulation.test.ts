import { expect, test } from 'vitest';
import { loadSimulation } from './bundle.ts';

test('1,000 fault schedules double no action, act on no unseen state, keep one writer and true histories, and play resumes after each', async () => {
  const { simulate, FAULT_RATES } = await loadSimulation();
  const { failure, struck, outcomes, real, table } = await simulate(0, 1_000);
  expect(failure).toBeUndefined();
  expect(real).toBe(250);
  expect(table).toBeGreaterThan(200);
  for (const fault of Object.keys(FAULT_RATES)) expect(struck[fault], fault).toBeGreaterThan(50);
  for (const outcome of ['done', 'refused', 'unknown']) expect(outcomes[outcome], outcome).toBeGreaterThan(100);
  expect(await simulate(77, 20)).toEqual(await simulate(77, 20));
});
