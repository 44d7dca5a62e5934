import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { scratch, writeFiles } from '../../support/home.ts';
import { BEST, openLab, players } from './support.ts';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as any;
  await once(server.close(), 'close');
  return port;
}

/** It keeps nothing on disk, so a kill loses the whole queue. */
async function startRedis(port) {
  const server = spawn('redis-server', ['--bind', '127.0.0.1', '--port', `${port}`, '--save', ''], { cwd: scratch() });
  const exited = once(server, 'exit');
  const kill = async () => {
    server.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  let log = '';
  server.stdout.on('data', (bytes) => (log += bytes));
  await expect.poll(() => log).toContain('Ready to accept connections');
  return kill;
}

/** Each match says that it has begun, and then waits while the file `gate` says so. */
const GATED = `import { appendFileSync, readFileSync } from 'node:fs';
  import { setTimeout } from 'node:timers/promises';
  appendFileSync('begun', 'x');
  export default async () => {
    while (readFileSync('gate', 'utf8') !== 'open') await setTimeout(20);
    return { action: 'pick', args: { n: 3 } };
  };`;

test('each result comes once, though a worker and then the server are killed', async () => {
  const port = await freePort();
  const killServer = await startRedis(port);
  const lab = await openLab({ 'gated.js': GATED, 'other/gated.js': BEST, gate: 'shut' });
  const queue = ['--queue', `redis://127.0.0.1:${port}`];
  const run = lab.start(['eval', 'picks', ...players('gated.js', 'random'), '--matches=4', '--out=out', ...queue]);
  const stranger = lab.start(['worker', ...queue, '--player=other/gated.js']);
  await expect.poll(() => run.output).toContain('no player with the hash of gated');
  await stranger.kill('SIGTERM');
  expect(lab.lines()).toEqual([]);

  const [doomed] = [1, 2].map(() => lab.start(['worker', ...queue, '--player=gated.js']));
  await expect.poll(() => lab.text('begun')).toBe('xx');
  await doomed?.kill();
  await killServer();
  await expect.poll(() => run.output).toContain('has gone');
  await startRedis(port);
  writeFiles(lab.cwd, { gate: 'open' });

  expect(await run.exited, run.output).toEqual([0, null]);
  expect(lab.lines().map(({ seed, player, ending }) => [seed, player, ending])).toEqual(
    [1, 2, 3, 4].flatMap((seed) => ['gated', 'random'].map((player) => [seed, player, 'finished'])),
  );
});

test("a killed worker's match goes to another", async () => {
  const port = await freePort();
  await startRedis(port);
  const lab = await openLab({ 'gated.js': GATED, gate: 'shut' });
  const both = ['--queue', `valkey://127.0.0.1:${port}`, '--player=gated.js'];
  const run = lab.start(['eval', 'picks', '--matches=1', '--out=out', ...both]);
  const doomed = lab.start(['worker', ...both]);
  await expect.poll(() => lab.text('begun')).toBe('x');
  await doomed.kill();
  writeFiles(lab.cwd, { gate: 'open' });
  lab.start(['worker', ...both]);
  expect(await run.exited, run.output).toEqual([0, null]);
  expect(lab.lines()).toMatchObject([{ result: 'won' }]);
});
