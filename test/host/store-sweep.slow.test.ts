import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHome, scratch } from '../support/home.ts';

test('a running game keeps the files that it was started from, however often its pack is reloaded', async () => {
  const home = openHome();
  const draft = join(scratch(), 'stones');
  await home.json(['new', draft, '--template', 'process']);
  const dir = await home.install(draft);
  const agent = await home.mcp(['stones', '--json']);
  expect(await agent.json('observe')).toMatchObject({ ok: true });
  const serving = async () => (await agent.json('games')).games.find(({ id }) => id === 'stones').seats[0].hash;
  const hashes = [await serving()];
  for (let version = 0; version < 3; version++) {
    appendFileSync(join(dir, 'index.ts'), '\n');
    await home.run(['pack', dir]);
    await expect.poll(serving).not.toBe(hashes.at(-1));
    hashes.push(await serving());
  }
  const stored = () => readdirSync(join(home.dir, 'store'));
  await expect.poll(stored).not.toContain(hashes[1]);
  expect(stored()).toContain(hashes[0]);
});
