import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testPack } from '../../dist/testkit.js';
import { startSpire } from '../games/spire.ts';
import { ROOT, scratch } from '../support/home.ts';
import { statuses } from './authoring.ts';

const PLAYED = { legal: 'passed', deltas: 'passed', size: 'passed', reload: 'passed' };

const run = (id, options) => testPack(join(ROOT, 'games', id), { trace: scratch(), ...options });

test('showdown passes the conformance run', async () => {
  const report = await run('showdown', { moves: 60 });
  expect(report.ok, report.text).toBe(true);
  expect(statuses(report)).toMatchObject(PLAYED);
});

test('spire passes the conformance run on its stand-in', async () => {
  const standIn = async () => {
    const { settings, close } = await startSpire();
    return { settings, stop: close };
  };
  const report = await run('spire', { standIn });
  expect(report.ok, report.text).toBe(true);
  expect(statuses(report)).toMatchObject({ ...PLAYED, 'dropped-link': 'passed' });
});
