import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ConfigFile } from '../../host/storage/config.ts';
import { openHome, scratch, writeFiles } from '../support/home.ts';
import { nimHome, tallyHome, testPack } from '../support/test-packs.ts';
import { openConsole, PANEL, signIn } from './console-support.ts';

test('denials from config.json, a file of variables, the variables and --set all hold at once', async () => {
  const home = openHome({ config: { games: { Showdown: { deny: 'showdown_forfeit' } } } });
  const files = writeFiles(scratch(), {
    other: 'GAMEHOST_SHOWDOWN_DENY=start',
    '.env': '\ufeff  \r\n  # mine\r\nset GAMEHOST_SHOWDOWN_DENY=switch\r\n',
  });
  const toolsWith = async (args, env = {}) => {
    const { client } = await home.mcp(['showdown', ...args], { env });
    return (await client.listTools()).tools.map(({ name }) => name).filter((name) => name.startsWith('showdown_'));
  };
  expect(await toolsWith(['--env-file', join(files, '.env')], { GAMEHOST_SHOWDOWN_DENY: 'move' })).toEqual([
    'showdown_start',
    'showdown_join',
  ]);
  expect(await toolsWith(['--env-file', join(files, '.env'), '--env-file', join(files, 'other')])).toEqual([
    'showdown_join',
    'showdown_move',
  ]);
  expect(await toolsWith(['--set', 'deny=move', '--set', 'deny=start'])).toEqual(['showdown_join', 'showdown_switch']);
});

test('steps, flows and further seats keep to a denial, and one that names nothing stops the first action', async () => {
  const home = openHome({ config: { games: { panel: { deny: 'dial' } } } });
  await home.install(PANEL);
  const agent = await home.mcp(['panel', '--json']);
  const [set, dial] = [
    { action: 'set', args: { level: 1 } },
    { action: 'dial', args: { n: 1 } },
  ];
  expect(await agent.json('act', { steps: [set, dial], blind: true })).toMatchObject({ code: 'NOT_ALLOWED' });
  expect(await agent.json('act', { game: 'panel:2', ...dial, blind: true })).toMatchObject({ code: 'NOT_ALLOWED' });
  expect(await agent.json('flow', { op: 'run', name: 'warm' })).toMatchObject({ ok: false });

  home.configure({ games: { panel: { deny: 'rotate' } } });
  expect(await agent.json('act', { game: 'panel:3', ...dial, blind: true })).toMatchObject({
    code: 'BAD_SETTING',
    message: expect.stringMatching(/config.json:4: deny has "rotate", which is no action. panel has: press, dial/),
  });
  for (const game of ['panel', 'panel:2', 'panel:3'])
    expect((await agent.json('observe', { game })).view.panel.count).toBe(0);
});

test('a denial that is written while steps run holds for those still to come', async () => {
  const { home, nim } = await nimHome();
  const agent = await home.mcp(['nim', '--json']);
  await agent.json('observe');
  nim.holding = true;
  const take = { action: 'take', args: { n: 1 } };
  const acting = agent.json('act', { steps: [take, take] });
  await expect.poll(() => nim.actions.length).toBe(1);
  home.configure({ games: { nim: { port: nim.port, deny: 'take' } } });
  nim.release();
  expect(await acting).toMatchObject({ outcome: 'partial', code: 'NOT_ALLOWED' });
  expect(nim.actions).toHaveLength(1);
});

test('a denial outlasts the moment in which an editor has emptied config.json or moved it away', () => {
  const games = { go: { deny: 'pass' } };
  const home = writeFiles(scratch(), { 'config.json': { games } });
  const config = new ConfigFile(home);
  config.read();
  writeFiles(home, { 'config.json': '' });
  expect(() => config.read()).toThrow('held a deny and is now empty');
  rmSync(config.path);
  utimesSync(home, 1_000, 1_000);
  const now = vi.spyOn(Date, 'now').mockReturnValue(1_000_100);
  onTestFinished(() => now.mockRestore());
  expect(config.read().games).toEqual(games);
  now.mockReturnValue(1_001_000);
  expect(config.read().games).toEqual({});
});

test('a denial for a pack that was played and removed stops no other game', async () => {
  const { home } = await tallyHome({ config: { games: { tally: { deny: 'write' } } } });
  await home.install(PANEL);
  const agent = await home.mcp(['--json']);
  await agent.json('observe', { game: 'tally' });
  await home.run(['remove', 'tally']);
  expect(await agent.json('act', { game: 'panel', action: 'dial', args: { n: 1 }, blind: true })).toMatchObject({
    ok: true,
  });
});

test('the person can take over and play while config.json stops every agent', async () => {
  const { home } = await tallyHome();
  const { command, seat } = await signIn(await openConsole(home));
  const faults = [
    { games: { tally: { denny: 'add' } } },
    { games: { taly: { deny: 'add' }, tally: { deny: 'ad' } } },
    { games: { tally: { lease_seconds: 'long' } } },
    '{"games": ',
  ];
  for (const config of faults) {
    home.configure(config);
    expect(await home.json(['observe', 'tally'])).toMatchObject({ code: 'BAD_SETTING' });
    expect(await command('takeover', 'tally')).toMatchObject({ ok: true });
    expect(await command('read', 'tally')).toMatchObject({ ok: true });
    const { view } = await seat('tally');
    expect(await command('act', 'tally', { action: 'add', args: { n: 1 }, view: view.id })).toMatchObject({ ok: true });
  }
});

test('a test on the real game keeps to the denials in the owner’s config.json', async () => {
  const home = openHome({ config: { games: { tally: { deny: 'add' } } } });
  const { output } = await home.run(['test', testPack('tally'), '--real']);
  expect(output).toContain('No action was taken.');
});
