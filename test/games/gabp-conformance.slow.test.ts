import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testPack } from '../../dist/testkit.js';
import { ROOT } from '../support/home.ts';
import { GabpMod, TOKEN } from './gabp.ts';

test('the pack passes the conformance run on its stand-in', async () => {
  const mods = [];
  const standIn = async () => {
    const mod = await new GabpMod().start();
    mods.push(mod);
    return {
      settings: { port: mod.port, token: TOKEN, allow: ['mod:ColonyBridge'], observe: ['colony/status'] },
      stop: () => mod.stop(),
    };
  };
  const report = await testPack(join(ROOT, 'games', 'gabp'), { standIn });
  expect(report.ok, report.text).toBe(true);
  expect(mods.flatMap(({ breaches }) => breaches)).toEqual([]);
});
