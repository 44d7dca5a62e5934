import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/home.ts';
import { startStardew } from '../stardew.ts';

const { testPack } = await import(pathToFileURL(join(ROOT, 'dist', 'testkit.js')).href);

test('the pack passes the conformance run on its stand-in', async () => {
  const standIn = async () => {
    const { port, dataDir } = await startStardew({ loaded: false, speed: 200 });
    return { settings: { port, data_dir: dataDir } };
  };
  const report = await testPack(join(ROOT, 'games', 'stardew'), { standIn });
  expect(report.ok, report.text).toBe(true);
});
