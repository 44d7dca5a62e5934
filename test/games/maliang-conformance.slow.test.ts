import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testPack } from '../../dist/testkit.js';
import { testClock } from '../support/clock.ts';
import { ROOT } from '../support/home.ts';
import { startMaliang } from './maliang.ts';

test('the pack passes the conformance run on its stand-in', async () => {
  const clock = await testClock();
  const games = [];
  const standIn = async () => {
    const game = await startMaliang({ start: 'menu', namingMs: 120_000 });
    games.push(game);
    return { settings: { port: game.port }, stop: game.close };
  };
  const report = await clock.skipWhile(testPack(join(ROOT, 'games', 'maliang'), { standIn, moves: 20 }));
  expect(
    report.results.filter(({ status }) => status === 'failed'),
    report.text,
  ).toEqual([]);
  expect(report.results).toContainEqual(expect.objectContaining({ name: 'legal', status: 'passed' }));
  expect(games.flatMap(({ violations }) => violations)).toEqual([]);
});
