import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLEAN_ENV, openHome, ROOT } from '../support/home.ts';
import { newPack, statuses } from './authoring.ts';

test('the terminal template passes its flow, the conformance run and the type checker untouched', async () => {
  const dir = await newPack('terminal');
  const report = await openHome().json(['test', dir, '--moves', '8']);
  expect(statuses(report), JSON.stringify(report)).toMatchObject({
    check: 'passed',
    'flow opening': 'passed',
    legal: 'passed',
    reload: 'passed',
    'dropped-link': 'passed',
  });
  const tsc = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
  expect(spawnSync(process.execPath, [tsc], { cwd: dir, env: CLEAN_ENV, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: '',
  });
});
