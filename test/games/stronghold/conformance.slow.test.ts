import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gamehost, ROOT } from '../../support/home.ts';
import { standIn } from './support.ts';

test('the pack passes the conformance run', async () => {
  // In real time a battle can end while a legal pause is on its way, which the run would count as a fault.
  const server = await standIn({ combatMode: 'server' });
  const options = ['--stand-in', '--set', `url=${server.url}`, '--seed', '3', '--moves', '120'];
  const run = await gamehost(['test', join(ROOT, 'games', 'stronghold'), ...options]);
  expect(run.code, run.output).toBe(0);
  expect(run.stdout).toMatch(/legal: .* accepted: .*buy/);
});
