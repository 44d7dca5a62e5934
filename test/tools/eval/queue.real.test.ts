import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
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
async function startRedis(port, ...options) {
  const server = spawn('redis-server', ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '', ...options], {
    cwd: scratch(),
  });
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

/** Each writes down all the variables that it was given. */
const NOSY = {
  'module.js': `import { writeFileSync } from 'node:fs';
    writeFileSync('module.txt', JSON.stringify(process.env));
    ${BEST}`,
  'program.cjs': `require('node:fs').writeFileSync('program.txt', JSON.stringify(process.env));
    process.stdin.on('data', () => console.log('{"action": "pick", "args": {"n": 3}}'));`,
};

test('the password comes from the environment or an env file, and reaches no player and no file', async () => {
  const [port, mark] = [await freePort(), 'Xq7vLm2w'];
  const password = `${mark}@%41:/é`;
  await startRedis(port, '--requirepass', password);
  const both = ['--queue', `redis://127.0.0.1:${port}`, ...players('module.js', 'command:node program.cjs')];
  const args = ['picks', '--matches=1', '--out=out', ...both];
  const lab = await openLab(NOSY, { GAMEHOST_QUEUE_PASSWORD: password });
  for (const given of ['', `${mark}-wrong`]) {
    const { code, output } = await lab.run(args, { env: { GAMEHOST_QUEUE_PASSWORD: given } });
    expect([code, output]).toEqual([2, expect.stringContaining('in the variable GAMEHOST_QUEUE_PASSWORD')]);
    expect(output).not.toContain(mark);
  }

  const worker = lab.start(['worker', ...both]);
  const file = join(writeFiles(scratch(), { 'queue.env': `GAMEHOST_QUEUE_PASSWORD=${password}` }), 'queue.env');
  const { output } = await lab.run([...args, '--env-file', file], { env: { GAMEHOST_QUEUE_PASSWORD: undefined } });
  expect(lab.lines(), output).toMatchObject([{ result: 'won' }, { result: 'won' }]);
  const files = readdirSync(lab.cwd, { recursive: true }).filter((path) => statSync(join(lab.cwd, path)).isFile());
  expect(files).toEqual(expect.arrayContaining(['module.txt', 'program.txt', join('out', 'report.html')]));
  expect(files.filter((path) => lab.text(path).includes(mark))).toEqual([]);
  expect(output + worker.output).not.toContain(mark);
});
