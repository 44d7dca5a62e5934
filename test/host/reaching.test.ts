import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../core/protocol/limits.ts';
import { readHostFile } from '../../tools/client/host-file.ts';
import { CLEAN_ENV, CLI, isAlive, scratch } from '../support/home.ts';
import { hostsOf } from '../support/processes.ts';
import { nimHome, tallyHome } from '../support/test-packs.ts';

// Windows lets nobody delete or move what a running program holds open.
const onPosix = test.skipIf(process.platform === 'win32');
const ADD = { action: 'add', args: { n: 1 }, blind: true };
const TAKE = { action: 'take', args: { n: 1 } };
const remove = (path) => rmSync(path, { recursive: true, force: true });

onPosix(
  'a host whose home is taken away in mid-steps sends nothing more, and the agent meets the takeover',
  async () => {
    const { home, nim } = await nimHome();
    const kept = scratch();
    cpSync(home.dir, kept, { recursive: true });
    const agent = await home.mcp(['nim', '--json']);
    const harms = {
      deleted: () => remove(home.dir),
      moved: () => renameSync(home.dir, join(scratch(), 'moved')),
      emptied: () => readdirSync(home.dir).forEach((name) => remove(join(home.dir, name))),
    };
    for (const [name, harm] of Object.entries(harms)) {
      await agent.json('observe');
      const [pid, sent] = [home.hostPid(), nim.actions.length + 1];
      nim.holding = true;
      const taking = agent.json('act', { steps: [TAKE, TAKE, TAKE] });
      await expect.poll(() => nim.actions.length).toBe(sent);
      harm();
      cpSync(kept, home.dir, { recursive: true });
      nim.holding = false;
      nim.release();
      expect(await home.json(['takeover', 'nim']), name).toMatchObject({ ok: true });
      expect(await taking, name).toMatchObject({ ok: false });
      await expect.poll(() => isAlive(pid)).toBe(false);
      await expect.poll(async () => (await agent.json('games')).ok).toBe(true);
      expect(await agent.json('act', { ...TAKE, blind: true }), name).toMatchObject({ code: 'TAKEN_OVER' });
      expect(nim.actions, name).toHaveLength(sent);
      await home.run(['resume', 'nim', '--yes']);
    }
  },
);

onPosix('the host mends its own files, so a takeover and stop reach it and no second host starts', async () => {
  const { home } = await tallyHome();
  const agent = await home.mcp(['tally', '--json']);
  await agent.json('act', ADD);
  const pid = home.hostPid();
  const at = (name) => join(home.dir, name);
  const overwrite = (name) => (remove(at(name)), writeFileSync(at(name), 'not what it was'));
  const removeAll = () => ['host.json', 'host.sock', 'host.lock'].forEach((name) => remove(at(name)));
  const harms = [
    () => remove(at('host.json')),
    () => writeFileSync(at('host.json'), JSON.stringify({ pid, key: 'another' })),
    () => (remove(at('host.json')), mkdirSync(at('host.json'))),
    () => overwrite('host.sock'),
    () => overwrite('host.lock'),
    () => (writeFileSync(at('host.lock'), 'x'.repeat(200)), remove(at('host.sock'))),
    removeAll,
  ];
  for (const harm of harms) {
    harm();
    expect(await home.json(['takeover', 'tally']), String(harm)).toMatchObject({ ok: true });
    expect(await agent.json('act', ADD), String(harm)).toMatchObject({ code: 'TAKEN_OVER' });
    expect(home.hostPid(), String(harm)).toBe(pid);
    await home.run(['resume', 'tally', '--yes']);
  }
  await expect.poll(() => hostsOf(home.dir).map((host) => host.pid)).toEqual([pid]);
  removeAll();
  expect((await home.stop()).stdout).toBe('The host has stopped.\n');
  await expect.poll(() => isAlive(pid)).toBe(false);
  overwrite('host.lock');
  expect(await home.json(['observe', 'tally'])).toMatchObject({ view: { sheet: { total: 1 } } });
});

onPosix('a host that slept while another took its home plays no more, and leaves that one its socket', async () => {
  const { home } = await tallyHome();
  const agent = await home.mcp(['tally', '--json']);
  await agent.json('act', ADD);
  const sleeper = home.hostPid();
  process.kill(sleeper, 'SIGSTOP');
  for (const name of ['host.sock', 'host.lock']) remove(join(home.dir, name));
  const adding = agent.json('act', ADD);
  const taken = await home.json(['takeover', 'tally']).finally(() => process.kill(sleeper, 'SIGCONT'));
  const successor = home.hostPid();
  expect(taken).toMatchObject({ ok: true });
  expect(await adding).toMatchObject({ code: 'HOST_RESTARTED' });
  await expect.poll(() => isAlive(sleeper)).toBe(false);
  await expect.poll(async () => (await agent.json('games')).ok).toBe(true);
  expect(await agent.json('act', ADD)).toMatchObject({ code: 'TAKEN_OVER' });
  expect(await agent.json('observe')).toMatchObject({ view: { sheet: { total: 1 } } });
  expect(home.hostPid()).toBe(successor);
});

test('a takeover and stop get past any number of clients and silent connections, and a broken config.json', async () => {
  const { home } = await tallyHome();
  const agent = await home.mcp(['tally', '--json']);
  await agent.json('act', ADD);
  const { pid, key, pipe = join(home.dir, 'host.sock') } = readHostFile(home.dir);
  for (let count = 0; count < 2 * LIMITS.clients + 20; count++) {
    const socket = connect(pipe).on('error', () => {});
    await once(socket, 'data');
    if (count % 2) socket.write(`${JSON.stringify({ key })}\n{"door":"shell"}\n`);
  }
  expect(await home.json(['games'])).toMatchObject({ code: 'TOO_LARGE' });
  home.configure('{"games": ');
  expect(await home.json(['takeover', 'tally'])).toMatchObject({ ok: true });
  home.configure({});
  expect(await agent.json('act', ADD)).toMatchObject({ code: 'TAKEN_OVER' });
  home.configure('{"games": ');
  expect((await home.stop()).stdout).toBe('The host has stopped.\n');
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(await home.json(['takeover', 'tally'])).toMatchObject({ ok: true });
});

onPosix('a host starts, is reached and stops where no file can grow', async () => {
  const { home } = await tallyHome();
  await home.run(['observe', 'tally']);
  await home.stop();
  // A limit on the size of files stands in for a full disk.
  const limited = ['-c', 'ulimit -f 0; exec "$@"', 'sh', process.execPath, CLI, 'games'];
  const games = await promisify(execFile)('sh', limited, { env: { ...CLEAN_ENV, ...home.env } }).catch((end) => end);
  expect(games.stdout + games.stderr).not.toContain('HOST_UNAVAILABLE');
  expect(existsSync(join(home.dir, 'host.json'))).toBe(false);
  const { pid } = readHostFile(home.dir);
  expect(isAlive(pid)).toBe(true);
  expect((await home.stop()).stdout).toBe('The host has stopped.\n');
  expect(readHostFile(home.dir)).toBeUndefined();
});

test('console and serve ride out a crash and end with stop, and an idle relay brings no host back', async () => {
  const { home } = await tallyHome();
  const hold = (...args) => {
    const child = spawn(process.execPath, [CLI, ...args, '--port', '0'], { env: { ...CLEAN_ENV, ...home.env } });
    const held = { output: '', ended: once(child, 'close') };
    child.stdout.on('data', (chunk) => (held.output += chunk));
    onTestFinished(() => void child.kill());
    return held;
  };
  const says = (holder, text) => expect.poll(() => holder.output).toContain(text);
  const holders = [hold('console', '--no-open'), hold('serve')];
  for (const holder of holders) await says(holder, 'Ctrl+C');
  await home.killHost();
  for (const holder of holders) await says(holder, 'The host was replaced');
  const agent = await home.mcp(['tally']);
  const tools = await agent.client.listTools();

  expect((await home.stop()).stdout).toBe('The host has stopped.\n');
  for (const holder of holders) {
    expect(await holder.ended).toEqual([0, null]);
    expect(holder.output).toContain('The host was stopped');
  }
  expect(await agent.client.listTools()).toEqual(tools);
  await expect.poll(() => hostsOf(home.dir)).toEqual([]);

  const betweenHosts = hold('serve');
  await says(betweenHosts, 'Ctrl+C');
  await home.killHost();
  await home.stop();
  expect(await betweenHosts.ended).toEqual([0, null]);
  await expect.poll(() => hostsOf(home.dir)).toEqual([]);
});
