import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startNim } from '../games/nim.ts';
import { openHome, writeFiles } from '../support/home.ts';
import { nimHome, testPack } from '../support/test-packs.ts';

const TAKE = { action: 'take', args: { n: 1 } };

test('a receipt that comes late reaches concluded, after the unknown', async () => {
  const nim = await startNim();
  const home = openHome({ config: { games: { nim: { port: nim.port, patience: 200 } } } });
  const hook = 'concluded: (ctx, _, { outcome }) => ctx.event(`concluded ${outcome}`),\n  control:';
  const source = readFileSync(join(testPack('nim'), 'index.ts'), 'utf8').replace('control:', hook);
  await home.install(testPack('nim'), { files: { 'index.ts': source } });
  const agent = await home.mcp(['nim', '--json']);
  await agent.json('observe');
  nim.holding = true;
  expect(await agent.json('act', TAKE)).toMatchObject({
    code: 'NO_VERDICT',
    outcome: 'unknown',
    events: ['concluded unknown'],
  });
  nim.release();
  const heard = async () => (await agent.json('observe')).events.filter((text) => text.startsWith('concluded'));
  await expect.poll(heard).toEqual(['concluded unknown', 'concluded done']);
});

test('an act or a flow that finds no game keeps no lease', async () => {
  const { home, nim } = await nimHome();
  await nim.close();
  const flow = join(home.dir, 'one.json');
  writeFiles(home.dir, { 'one.json': { steps: [TAKE] } });
  for (const call of [
    ['act', 'nim', 'take', 'n=1', '--blind'],
    ['flow', 'nim', 'run', flow],
  ]) {
    expect(await home.json([...call, '--as', 'ann'])).toMatchObject({ code: 'NOT_CONNECTED' });
    expect(await home.json(['control', 'nim', 'acquire', '--as', 'bob'])).toMatchObject({ ok: true });
    await home.run(['control', 'nim', 'release', '--as', 'bob']);
  }
});
