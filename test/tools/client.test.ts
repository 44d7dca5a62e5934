import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { connect, GamehostError } from '../../dist/client.js';
import { sheetHome } from '../host/flow-pack.ts';
import { testClock } from '../support/clock.ts';
import { CLEAN_ENV, ROOT, scratch, writeFiles } from '../support/home.ts';
import { dialHome, tallyHome } from '../support/test-packs.ts';

async function open(home, game, options = {}) {
  const client = await connect(game, { home: home.dir, env: CLEAN_ENV, ...options });
  onTestFinished(() => client.close());
  return client;
}

test('a script starts the host, plays, reads the guide and reviews', async () => {
  const { home } = await tallyHome();
  await home.stop();
  const tally = await open(home, 'tally', { name: 'counter' });
  expect((await tally.games()).games).toMatchObject([{ id: 'tally', status: 'ready' }]);
  expect(await tally.observe()).toMatchObject({ view: { sheet: { total: 0 } }, legal: [{ action: 'add' }] });
  expect(await tally.act('add', { n: 2 })).toMatchObject({ outcome: 'done', events: ['added 2'] });
  expect((await tally.act({ action: 'add', args: { n: 3 } }, { id: 'a' })).view.sheet.total).toBe(5);
  expect(await tally.act('add', { n: 3 }, { id: 'a' })).toMatchObject({ repeated: true });
  const steps = [{ action: 'add', args: { n: 1 }, expect: 'sheet.total == 6' }, { wait: true }];
  expect((await tally.steps(steps)).steps).toMatchObject([{ outcome: 'done' }, { outcome: 'done' }]);
  expect((await tally.wait('sheet.total == 6')).view.sheet.total).toBe(6);
  expect((await tally.guide({ page: 'add' })).page.text).toContain('Add to the total.');
  expect(await tally.review()).toMatchObject({ figures: { total: 6 }, actions: 3 });
  expect((await tally.review({ match: 'all' })).matches).toMatchObject([{ match: 1, decisions: 3 }]);
  expect((await tally.review({ match: 1, from: 3 })).steps).toMatchObject([{ step: 3, outcome: 'done' }]);
  expect((await tally.review({ step: 4 })).view.sheet.total).toBe(6);
  expect(await tally.saveFlow('whole', { match: 1 })).toMatchObject({ steps: 3 });
  await tally.control('lesson', { text: 'Add more.' });
  expect((await tally.guide()).lessons).toEqual(['Add more.']);
  expect(await tally.control()).toMatchObject({ holder: 'counter', yours: true });
  expect((await tally.observe({ game: 'tally:2' })).view.sheet.total).toBe(0);
});

test('a refusal is thrown with its code, or returned by attempt and call', async () => {
  const { home } = await tallyHome();
  const [first, second] = [await open(home, 'tally'), await open(home, 'tally')];
  const unseen = await first.act('add', { n: 1 }).catch((error) => error);
  expect(unseen).toBeInstanceOf(GamehostError);
  expect(unseen).toMatchObject({ code: 'STALE', outcome: 'refused', reply: { view: { sheet: { total: 0 } } } });
  await first.act('add', { n: 1 });
  expect(await second.attempt('add', { n: 1 })).toMatchObject({ ok: false, code: 'LEASE_HELD' });
  expect(await first.attempt([{ action: 'add', args: { n: 'x' } }])).toMatchObject({ code: 'BAD_ARGUMENTS' });
  expect(await first.call('guide', { page: 'nothing' })).toMatchObject({ ok: false, code: 'NOT_FOUND' });
  await expect(first.wait('sheet.total == 9', { timeout: 0.1 })).rejects.toMatchObject({ code: 'WAIT_TIMEOUT' });

  await first.close();
  await expect(first.observe()).rejects.toMatchObject({ code: 'USAGE' });
  await second.observe();
  await expect.poll(async () => (await second.attempt('add', { n: 1 })).outcome).toBe('done');

  const blocked = join(writeFiles(scratch(), { file: '' }), 'file', 'home');
  await expect(connect({ home: blocked })).rejects.toMatchObject({ name: 'GamehostError', code: 'HOST_UNAVAILABLE' });
});

test('a value in place of an object is refused as such, and never ignored', async () => {
  const { home } = await tallyHome();
  const tally = await open(home, 'tally');
  await tally.observe();
  const misuses = [
    () => tally.control('note', 'my plan'),
    () => tally.guide('add'),
    () => tally.wait('sheet.total == 0', 60),
    () => tally.review(3),
    () => tally.saveFlow('whole', 1),
    () => tally.act('add', { n: 1 }, 'id'),
  ];
  for (const misuse of misuses) await expect(misuse()).rejects.toThrow(/USAGE: The options of \w+ must be an object/);
  expect((await tally.attempt('add', '2')).message).toMatch(/args must be object/);
  expect(await tally.attempt(undefined)).toMatchObject({ code: 'USAGE' });
  expect((await tally.observe()).view.sheet.total).toBe(0);
});

test('work that outlasts a call is followed to its outcome, or stopped by a signal', async () => {
  const clock = await testClock();
  const { dial, home } = await dialHome();
  const game = await open(home, 'dial');
  await game.observe();
  home.configure({ callSeconds: 0.3, games: { dial: { url: dial.url } } });
  const outlastCalls = async () => {
    const enough = dial.reads + 80;
    await clock.poll(() => dial.reads).toBeGreaterThan(enough);
  };
  dial.onPost = () => (dial.frozen = true);

  const turning = game.act('turn', { by: 4 });
  await outlastCalls();
  dial.frozen = false;
  expect(await turning).toMatchObject({ outcome: 'done', view: { dial: { position: 4 } } });

  const waiting = game.wait('dial.position == 7', { timeout: 600 });
  await outlastCalls();
  dial.state.position = 7;
  expect((await waiting).view.dial.position).toBe(7);

  const stopper = new AbortController();
  const stopped = game.attempt('turn', { by: 2 }, { signal: stopper.signal });
  await outlastCalls();
  stopper.abort();
  dial.frozen = false;
  expect((await stopped).outcome).toMatch(/^(done|unknown)$/);
  expect(dial.posts).toEqual([{ by: 4 }, { by: 2 }]);
});

test('a script that imports the package by name ends without closing', async () => {
  const { home } = await tallyHome();
  const script = `import { connect } from 'gamehost';
    const game = await connect('tally');
    console.log((await game.observe()).status);`;
  const options = { cwd: ROOT, env: { ...CLEAN_ENV, ...home.env } };
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], options);
  expect(stdout).toBe('turn\n');
});

test('it saves, lists and runs flows, and hands over a screenshot', async () => {
  const home = await sheetHome();
  const sheet = await open(home, 'sheet');
  expect((await sheet.observe({ screenshot: true })).image.mimeType).toBe('image/png');
  await sheet.act('add', { n: 2 });
  await sheet.saveFlow('mine', { from: '1' });
  expect((await sheet.flows()).flows.map(({ name }) => name)).toContain('mine');
  expect((await sheet.runFlow('mine')).view.sheet.total).toBe(4);
  await expect(sheet.act('add', { n: 0 })).rejects.toMatchObject({ code: 'NO_EFFECT' });
});
