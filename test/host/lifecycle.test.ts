import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLEAN_ENV, CLI, isAlive, openHome, ROOT, scratch } from '../support/home.ts';
import { family, hostsOf } from '../support/processes.ts';
import { nimHome, tallyHome } from '../support/test-packs.ts';

test('stop leaves no process, and a connected relay starts no other until it is used', async () => {
  const { home } = await tallyHome();
  const agent = await home.mcp(['tally']);
  await agent.text('observe');
  const pids = family(home.hostPid());
  expect(pids.length).toBeGreaterThanOrEqual(3);
  expect((await home.stop()).stdout).toBe('The host has stopped.\n');
  await agent.client.ping();
  await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  expect(existsSync(join(home.dir, 'host.json'))).toBe(false);
  expect((await home.stop()).stdout).toBe('No host is running.\n');
  expect(await agent.text('observe')).toContain('total: 0');
});

test('the host ends after its idle time, but not while a client is connected', async () => {
  const { home } = await tallyHome({ config: { idleMinutes: 0.005 } });
  const agent = await home.mcp(['tally']);
  await agent.text('observe');
  const pids = family(home.hostPid());
  await agent.text('wait', { until: 'sheet.total > 0', timeout: 1 });
  expect(home.hostPid()).toBe(pids[0]);
  await agent.close();
  await expect.poll(() => pids.filter(isAlive)).toEqual([]);
});

test('20 racing starts give one host, also over the remains of a killed one', async () => {
  const { home } = await tallyHome();
  for (const round of [1, 2]) {
    const replies = await Promise.all(Array.from({ length: 20 }, () => home.json(['observe', 'tally'])));
    expect(new Set(replies.map(({ view }) => view?.sheet.runner)).size, `round ${round}`).toBe(1);
    expect(replies.filter(({ ok }) => !ok)).toEqual([]);
    await expect.poll(() => hostsOf(home.dir).map(({ pid }) => pid)).toEqual([home.hostPid()]);
    const pids = family(home.hostPid());
    await home.killHost();
    await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  }
});

test('two very long homes that differ only at the end have a host each', async () => {
  const stem = join(scratch(), 'a folder 很长'.repeat(8), 'b'.repeat(120));
  const homes = await Promise.all(
    ['one', 'two'].map(async (name) => (await tallyHome({ dir: join(stem, name) })).home),
  );
  await homes[0].run(['act', 'tally', 'add', 'n=7', '--blind']);
  const totals = await Promise.all(homes.map(async (home) => (await home.json(['observe', 'tally'])).view.sheet.total));
  expect(totals).toEqual([7, 0]);
});

test('the relay answers each line that is no JSON-RPC, and a last line that lacks its end', async () => {
  const ping = { jsonrpc: '2.0', method: 'ping' };
  const lines = [
    { id: 1, method: 'ping' },
    { ...ping, id: 2, params: [] },
    { ...ping, id: 3, arguments: {} },
    { ...ping, id: null },
    [{ ...ping, id: 4 }],
    { jsonrpc: '2.0', id: 5 },
    { ...ping, id: 6 },
  ];
  const { stdout } = await openHome().run(['mcp'], { input: lines.map((line) => JSON.stringify(line)).join('\n') });
  const replies = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(replies.map(({ id, error, result }) => [id, error?.code ?? result])).toEqual([
    ...[1, 2, 3, null, null, 5].map((id) => [id, -32600]),
    [6, {}],
  ]);
});

test('a new home is private, and the relay writes only MCP and ends with its input', async () => {
  const dir = join(scratch(), 'new');
  const relay = spawn(process.execPath, [CLI, 'mcp'], { env: { ...CLEAN_ENV, GAMEHOST_HOME: dir } });
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'raw', version: '1' } };
  const lines = [
    { id: 1, method: 'initialize', params: hello },
    { id: 2, method: 'tools/call', params: { name: 'games' } },
  ];
  let output = '';
  relay.stdout.on('data', (chunk) => (output += chunk));
  relay.stdin.write(`not json\r\n${lines.map((line) => JSON.stringify({ jsonrpc: '2.0', ...line })).join('\r\n')}\n`);
  await expect.poll(() => output.trim().split('\n').length).toBe(3);
  relay.stdin.end();
  expect(await once(relay, 'close')).toEqual([0, null]);
  expect(
    output
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual([null, 1, 2]);
  const open = ['.', ...readdirSync(dir)].filter(
    (name) => process.platform !== 'win32' && statSync(join(dir, name)).mode & 0o077,
  );
  openHome({ dir });
  expect(open).toEqual([]);
  expect(readFileSync(join(dir, 'logs', 'host.log'), 'utf8')).toContain('host started');
});

test('a call in flight when the host dies is unknown, and is not sent again', async () => {
  const { home, nim } = await nimHome();
  const agent = await home.mcp(['nim', '--json']);
  await agent.json('observe');
  nim.holding = true;
  const taking = agent.json('act', { action: 'take', args: { n: 1 }, id: 'once' });
  await expect.poll(() => nim.actions.length).toBe(1);
  await home.killHost();
  expect(await taking).toMatchObject({ outcome: 'unknown', code: 'HOST_RESTARTED' });
  expect(await agent.json('act', { action: 'take', args: { n: 1 }, id: 'once' })).toMatchObject({
    outcome: 'unknown',
    repeated: true,
  });
  expect(await agent.json('act', { action: 'take', args: { n: 1 } })).toMatchObject({ code: 'HALTED' });
  expect(nim.actions).toHaveLength(1);
});

test('a newer gamehost takes over between actions, with games, halts and takeovers intact', async () => {
  const newer = scratch();
  for (const part of ['dist', 'games', 'package.json'])
    cpSync(join(ROOT, part), join(newer, part), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(newer, 'node_modules'), 'junction');
  for (const file of readdirSync(join(newer, 'dist')).filter((name) => name.endsWith('js'))) {
    const path = join(newer, 'dist', file);
    writeFileSync(path, readFileSync(path, 'utf8').replace(/builtAt: ?[\de]+/g, 'builtAt: 9e15'));
  }
  const cli = join(newer, 'dist', 'cli.cjs');

  const { home, nim } = await nimHome();
  await home.install(join(ROOT, 'test', 'packs', 'tally'));
  const agent = await home.mcp(['--json']);
  await agent.json('act', { game: 'tally', action: 'add', args: { n: 4 }, blind: true });
  await home.run(['takeover', 'tally']);
  nim.holding = true;
  const taking = agent.json('act', { game: 'nim', action: 'take', args: { n: 1 }, blind: true });
  await expect.poll(() => nim.actions.length).toBe(1);

  const older = home.hostPid();
  const upgrading = home.json(['observe', 'tally'], { cli });
  await expect.poll(async () => (await agent.json('games')).code).toBe('HOST_RESTARTED');
  expect(isAlive(older)).toBe(true);
  nim.drop();
  expect(await taking).toMatchObject({ outcome: 'unknown', code: 'NO_VERDICT' });
  expect(await upgrading).toMatchObject({ view: { sheet: { total: 4 } } });
  expect(JSON.parse(readFileSync(join(home.dir, 'host.json'), 'utf8')).builtAt).toBe(9e15);

  const successor = home.hostPid();
  expect(await agent.json('act', { game: 'tally', action: 'add', args: { n: 1 }, blind: true })).toMatchObject({
    code: 'TAKEN_OVER',
  });
  expect(await agent.json('act', { game: 'nim', action: 'take', args: { n: 1 }, blind: true })).toMatchObject({
    code: 'HALTED',
  });
  expect(home.hostPid()).toBe(successor);
});

test('a process that can reach the socket but not read the home gets nothing done', async () => {
  const { home } = await tallyHome();
  await home.run(['observe', 'tally']);
  const { pid, pipe = join(home.dir, 'host.sock') } = JSON.parse(readFileSync(join(home.dir, 'host.json'), 'utf8'));
  const adding = { id: 1, op: 'act', args: { game: 'tally', action: 'add', args: { n: 1 }, blind: true } };
  for (const lines of [[{ door: 'retire' }], [{ key: 'guess' }, { door: 'shell' }, adding]]) {
    const socket = connect(pipe)
      .on('error', () => {})
      .resume();
    socket.write(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    await new Promise((resolve) => socket.on('close', resolve));
  }
  expect([(await home.json(['observe', 'tally'])).view.sheet.total, home.hostPid()]).toEqual([0, pid]);
});
