import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testPack } from '../../dist/testkit.js';
import { ROOT } from '../support/home.ts';
import { freePort } from '../support/shared.ts';
import { startCorridor } from './neuro.ts';

test('the pack passes the conformance run on its stand-in', async () => {
  const standIn = async () => {
    const port = await freePort();
    const game = startCorridor(port);
    return { settings: { port }, stop: () => game.stop() };
  };
  const report = await testPack(join(ROOT, 'games', 'neuro'), { standIn });
  expect(report.ok, report.text).toBe(true);
});
