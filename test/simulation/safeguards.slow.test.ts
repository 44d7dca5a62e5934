import { expect, test } from 'vitest';
import { loadSimulation } from './bundle.ts';
import { SAFEGUARDS } from './safeguards.ts';

test.each(SAFEGUARDS)('without this, the simulation fails: $name', async ({ caughtAs, edits, only }) => {
  const { simulate } = await loadSimulation(edits);
  const { failure } = await simulate(0, 20_000, { only, seeks: caughtAs });
  expect(failure?.violations.join('\n')).toMatch(caughtAs);
});
