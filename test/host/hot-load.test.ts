import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { openHome, writeFiles } from '../support/home.ts';
import { nimHome, tallyHome, testPack } from '../support/test-packs.ts';

test('a pack dropped into the home plays on a connected client that never lists tools again', async () => {
  const home = openHome();
  const agent = await home.mcp();
  expect((await agent.client.listTools()).tools).toHaveLength(8);
  expect(await agent.text('observe', { game: 'tally' })).toContain('UNKNOWN_GAME');
  await home.install(testPack('tally'), { name: 'tally-1.0 (copy)' });
  expect(await agent.text('observe', { game: 'tally' })).toContain('total: 0');
  expect(await agent.text('act', { game: 'tally', action: 'add', args: { n: 3 } })).toBe(
    'done\nrev 2 since 1: your turn\n* added 3\n[sheet]\ntotal: 3',
  );
});

test('a client that listens is told when its game’s tools come or change', async () => {
  const home = openHome();
  const agent = await home.mcp(['tally']);
  let announcements = 0;
  agent.client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
    announcements++;
  });
  const names = async () => (await agent.client.listTools()).tools.slice(8).map(({ name }) => name);
  expect(await names()).toEqual([]);
  const dir = await home.install(testPack('tally'));
  await expect.poll(() => announcements).toBe(1);
  expect(await names()).toEqual(['tally_add']);

  const manifest = JSON.parse(readFileSync(join(dir, 'plugin.json'), 'utf8'));
  manifest.actions.double = { description: 'Double it.', kind: 'write' };
  await home.run(['pack', writeFiles(dir, { 'plugin.json': manifest })]);
  await expect.poll(() => announcements).toBe(2);
  expect(await names()).toEqual(['tally_add', 'tally_double']);
});

test('a swap in mid-game and in mid-action keeps the socket, and runs the new .json, .mjs and .ts', async () => {
  const { home, nim, dir } = await nimHome();
  const agent = await home.mcp(['nim']);
  const repack = async (files) => expect((await home.run(['pack', writeFiles(dir, files)])).code).toBe(0);
  await agent.text('observe');

  await repack({ 'words.json': { sign: 'reopened' } });
  expect(await agent.text('nim_take', { n: 1 })).toMatch(/^done\n[^]*pile: 99 stones\nsign: reopened$/);

  nim.holding = true;
  const taking = agent.text('nim_take', { n: 2 });
  await expect.poll(() => nim.actions.length).toBe(2);
  const source = readFileSync(join(dir, 'index.ts'), 'utf8');
  await repack({
    'unit.mjs': "export const unit = 'pebbles';",
    'index.ts': source.replace('message: receipt.text', "message: 'judged anew'"),
  });
  nim.release();
  expect(await taking).toMatch(/^done: judged anew\n[^]*pile: 97 pebbles$/);

  const beats = () => nim.frames.filter(({ t }) => t === 'ping').length;
  const before = beats();
  await expect.poll(beats).toBeGreaterThan(before);
  expect({
    connections: nim.connections,
    greetings: nim.frames.filter(({ t }) => t === 'hello').length,
    actions: nim.actions.length,
  }).toEqual({ connections: 1, greetings: 1, actions: 2 });
});

test('the watcher alone picks up a trusted version; one that throws on load leaves the old one serving', async () => {
  const { home, dir } = await tallyHome();
  const agent = await home.mcp(['tally', '--json']);
  await agent.json('act', { action: 'add', args: { n: 5 }, blind: true });
  const source = readFileSync(join(dir, 'index.ts'), 'utf8');

  for (const word of ['one', 'two', 'three']) {
    const draft = await openHome().install(testPack('tally'), {
      files: { 'index.ts': source.replace('{ total, runner', `{ total, word: '${word}', runner`) },
    });
    await home.run(['pack', draft]);
    await home.install(draft);
    await expect.poll(async () => (await agent.json('observe')).view.sheet).toMatchObject({ total: 5, word });
  }
  await expect.poll(() => readdirSync(join(home.dir, 'store')).length).toBe(2);

  await home.run(['pack', writeFiles(dir, { 'index.ts': `${source}\nthrow new Error('not today');` })]);
  expect((await agent.json('games')).games[0].seats[0].problem).toMatch(/serves on.*index\.ts:\d+: not today/);
  expect(await agent.json('act', { action: 'add', args: { n: 1 } })).toMatchObject({
    outcome: 'done',
    view: { sheet: { total: 6, word: 'three' } },
  });
});
