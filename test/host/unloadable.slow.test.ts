import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHome, scratch, writeFiles } from '../support/home.ts';
import { tallyHome, testPack } from '../support/test-packs.ts';

const source = readFileSync(join(testPack('tally'), 'index.ts'), 'utf8');
const throwing = (word) => ({ 'index.ts': `${source}\nthrow new Error('${word}');` });
const listed = async (home) => (await home.json(['games'])).games.find(({ id }) => id === 'tally');
const naming = (text) => expect.stringContaining(text);

test('a version that throws as it loads gives way to the last that loaded, however it came and after a restart', async () => {
  const { home, dir } = await tallyHome();
  await home.run(['act', 'tally', 'add', 'n=5', '--blind']);
  const { hash } = await listed(home);
  const trust = async (word) => {
    await home.install(testPack('tally'), { files: throwing(word) });
    const reply = await home.json(['trust', 'tally', '--yes']);
    expect(reply).toMatchObject({ ok: false, message: expect.stringMatching(`serves on.*${word}`) });
  };
  const ways = {
    playing: trust,
    stopped: async (word) => (await home.stop(), trust(word)),
    closed: async (word) => (await home.run(['control', 'tally', 'close']), trust(word)),
    packed: async (word) => (await home.stop(), home.run(['pack', writeFiles(dir, throwing(word))])),
    async added(word) {
      const draft = await openHome().install(testPack('tally'), { files: throwing(word) });
      expect((await home.run(['add', draft, '--yes'])).stdout).toMatch(new RegExp(`serves on.*${word}`));
      await home.stop();
    },
  };
  for (const [word, way] of Object.entries(ways)) {
    await way(word);
    expect(await home.json(['observe', 'tally']), word).toMatchObject({ view: { sheet: { total: 5 } } });
    expect(await listed(home), word).toMatchObject({ status: 'ready', hash, problem: naming(word) });
  }
  await home.stop();
  const { checks } = await home.json(['doctor', 'tally']);
  expect(checks.find(({ name }) => name === 'lock')).toMatchObject({
    status: 'problem',
    detail: expect.stringMatching(`added.*${hash.slice(0, 12)} serves`),
  });

  // So is a home that has only the pin, with no record of what loaded.
  rmSync(join(home.dir, 'loads'), { recursive: true });
  expect(await listed(home)).toMatchObject({ status: 'ready', hash, problem: naming('added') });

  await home.run(['pack', writeFiles(dir, { 'index.ts': `${source}// mended` })]);
  const mended = await listed(home);
  expect([mended.hash === hash, mended.problem, mended.seats.filter(({ problem }) => problem)]).toEqual([
    false,
    undefined,
    [],
  ]);
});

test('a first version that does not load is listed as refused with the cause, until it does load', async () => {
  const needed = join(scratch(), 'needed');
  const home = openHome();
  const files = { 'index.ts': `require('node:fs').statSync(${JSON.stringify(needed)});\n${source}` };
  await home.install(testPack('tally'), { files });
  expect(await home.json(['trust', 'tally'])).toMatchObject({ ok: false, message: naming('the pack is refused') });
  expect(await listed(home)).toMatchObject({ status: 'refused', code: 'PACK_FAILED', problem: naming('ENOENT') });
  expect(await home.json(['observe', 'tally'])).toMatchObject({ code: 'PACK_FAILED', message: naming('ENOENT') });
  writeFiles(join(needed, '..'), { needed: '' });
  expect(await home.json(['observe', 'tally'])).toMatchObject({ ok: true });
  expect(await listed(home)).toMatchObject({ status: 'ready' });
});
