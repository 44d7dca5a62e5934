import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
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

test('on a game with an empty profile, a character is made before the flows that need one', async () => {
  const clock = await testClock();
  const game = await startMaliang({ start: 'menu', character: false, namingMs: 120_000 });
  onTestFinished(game.close);
  const options = { real: true, settings: { port: game.port }, checks: ['flows'] };
  const report = await clock.skipWhile(testPack(join(ROOT, 'games', 'maliang'), options));
  expect(
    report.results.filter(({ status }) => status !== 'skipped').map(({ name, status }) => `${name} ${status}`),
    report.text,
  ).toEqual(
    ['check', 'flow onboarding', 'flow enter_world', 'flow naming_e2e', 'flow world_ready'].map(
      (name) => `${name} passed`,
    ),
  );
});
