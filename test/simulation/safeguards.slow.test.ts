import { expect, test } from 'vitest';
import { loadSimulation } from './bundle.ts';
import { SAFEGUARDS } from './safeguards.ts';

const whole = await loadSimulation();

test.each(SAFEGUARDS)('without this, the simulation fails: $name', async ({ caughtAs, edits, only, faults }) => {
  const { simulate } = await loadSimulation(edits);
  // Without a safeguard, the host may also drop a promise. A listener keeps that from failing the whole run.
  const tolerate = () => {};
  process.on('unhandledRejection', tolerate);
  const { failure } = await simulate(0, 20_000, { only, faults, seeks: caughtAs });
  process.off('unhandledRejection', tolerate);
  expect(failure?.violations.join('\n')).toMatch(caughtAs);
  expect((await whole.simulate(failure.seed, 1, { faults })).failure).toBeUndefined();
});
