import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dial } from '../../tools/client/dial.ts';
import { retire } from '../../tools/client/reach.ts';
import { testClock } from '../support/clock.ts';
import { isAlive, openHome, scratch, writeFiles } from '../support/home.ts';
import { freePort } from '../support/shared.ts';

// It notes each start, listens once the file `go` exists, and crashes once the file `crash` does.
const GAME = `
const fs = require('node:fs');
const [port, dir] = process.argv.slice(2);
const file = (name) => require('node:path').join(dir, name);
const { SCREEN, API, FROM_HOOK, GAMEHOST_OTHER_PASSWORD, SP_AUTH_PASSWORD, TOKEN } = process.env;
const leaked = GAMEHOST_OTHER_PASSWORD ?? SP_AUTH_PASSWORD;
fs.appendFileSync(file('starts'), JSON.stringify({ pid: process.pid, args: process.argv.slice(4), SCREEN, API, FROM_HOOK, leaked }) + '\\n');
process.stdout.write('token ' + TOKEN.slice(0, 5));
setTimeout(() => console.log(TOKEN.slice(5)), 20);
process.on('SIGTERM', () => fs.existsSync(file('stubborn')) || (fs.writeFileSync(file('saved'), ''), process.exit()));
const server = require('node:net').createServer((socket) =>
  socket.on('error', () => {}).on('data', () => socket.write(JSON.stringify({ version: '1.2.0' }) + '\\n')));
const timer = setInterval(() => {
  if (fs.existsSync(file('go')) && !server.listening) server.listen(port, '127.0.0.1');
  if (!fs.existsSync(file('crash'))) return;
  clearInterval(timer);
  process.stdout.write(('x'.repeat(99) + '\\n').repeat(Number(fs.readFileSync(file('crash'), 'utf8'))));
  process.stdout.write('out of cheese, ' + TOKEN + '\\n', () => process.exit(7));
}, 50);`;

const PACK = `
import { definePack } from 'gamehost/pack';
export default definePack({
  connect: (ctx) => ctx.link().request({}),
  read: (ctx) => ctx.link().request({}),
  view: () => ({ status: 'turn', basis: 0, sections: {}, legal: [] }),
  prepare: () => ({ outcome: 'done' }),
  launch(ctx) {
    ctx.secrets.token = 'swordfish-42';
    return { env: { FROM_HOOK: 'yes', TOKEN: ctx.secrets.token } };
  },
});`;

async function toyHome({ launch = {}, settings = {}, config = {}, files = { go: '' }, versions = '^1.0.0' } = {}) {
  const dir = writeFiles(scratch(), files);
  const toy = { port: await freePort(), dir, api: 'http://127.0.0.1:1', ...settings };
  const home = openHome({ config: { ...config, games: { toy } } });
  const setting = (type, more = {}) => ({ type, description: 'A setting', ...more });
  await home.install({
    'plugin.json': {
      id: 'toy',
      version: '1.0.0',
      host: '*',
      game: { name: 'Toy', versions },
      settings: { port: setting('integer'), dir: setting('string'), api: setting('string', { env: ['TOY_API'] }) },
      links: { game: { type: 'tcp', address: '127.0.0.1:{port}', pair: 'order', timeoutMs: 60_000 } },
      launch: {
        command: ['{node}', '{packDir}/game.cjs', '{port}', '{dir}'],
        env: { API: '{api}', FROM_HOOK: '...', TOKEN: '...' },
        requires: ['api'],
        ...launch,
      },
    },
    'index.ts': PACK,
    'game.cjs': GAME,
  });
  const starts = () =>
    existsSync(join(dir, 'starts')) ? readFileSync(join(dir, 'starts'), 'utf8').trim().split('\n').map(JSON.parse) : [];
  const launched = async () => (await home.json(['games'])).games.find(({ id }) => id === 'toy').launched;
  return { home, dir, toy, starts, launched, log: join(home.dir, 'launches', 'toy', 'game.log') };
}

test('starts one copy with the environment of its client, and stops it cleanly', async () => {
  const { home, dir, starts, launched, log } = await toyHome();
  await home.run(['games']);
  const env = { SCREEN: ':7', GAMEHOST_OTHER_PASSWORD: 'hunter22', SP_AUTH_PASSWORD: 'hunter23' };
  const replies = await Promise.all([1, 2].map(() => home.json(['launch', 'toy'], { env })));
  expect(replies).toMatchObject([1, 2].map(() => ({ ok: true, gameVersion: '1.2.0' })));
  expect(starts()).toEqual([
    { pid: expect.any(Number), args: [], SCREEN: ':7', API: 'http://127.0.0.1:1', FROM_HOOK: 'yes' },
  ]);
  const [{ pid }] = starts();
  expect((await home.run(['launch', 'toy'])).stdout).toBe('Toy 1.2.0 answers already, so nothing was started.\n');
  expect(await launched()).toMatchObject([{ seat: 'toy', state: 'running', pid }]);
  await expect.poll(() => readFileSync(log, 'utf8')).toBe('token [secret]\n');

  expect(await home.json(['launch', 'toy', '--stop'])).toMatchObject({ ok: true, stopped: true });
  expect([isAlive(pid), existsSync(join(dir, 'saved'))]).toEqual([false, true]);
  expect(await launched()).toEqual([]);
});

test('a game outlives a host that is replaced, crashes or idles out, and ends with gamehost stop', async () => {
  const { home, dir, toy, starts, launched } = await toyHome();
  await home.run(['launch', 'toy']);
  const [{ pid }] = starts();
  await retire(await dial(home.dir));
  expect(await home.json(['launch', 'toy'])).toMatchObject({ ok: true, started: false });
  await home.killHost();
  home.configure({ idleMinutes: 0.01, games: { toy } });
  expect(await launched()).toMatchObject([{ state: 'running', pid }]);
  await expect.poll(() => existsSync(join(home.dir, 'host.json'))).toBe(false);
  expect(isAlive(pid)).toBe(true);
  await home.stop();
  expect([isAlive(pid), existsSync(join(dir, 'saved'))]).toEqual([false, true]);
});

test('games shows a crash with the end of a bounded, redacted log', async () => {
  const { home, dir, launched, log } = await toyHome();
  await home.run(['launch', 'toy']);
  writeFiles(dir, { crash: '50000' });
  await expect.poll(launched).toMatchObject([{ state: 'crashed', cause: 'it ended with code 7' }]);
  const { stdout } = await home.run(['games']);
  expect(stdout).toContain('  launched toy: crashed: it ended with code 7\n    Its log ends:\n');
  expect(stdout).toContain('    "out of cheese, [secret]"\n');
  expect(statSync(log).size + statSync(`${log}.1`).size).toBeLessThan(2.3 * 1024 * 1024);
});

test('a game that crashes as it starts, or cannot be started, fails with the cause', async () => {
  const { home } = await toyHome({ files: { crash: '0' } });
  const crashed = await home.run(['launch', 'toy']);
  expect(crashed.code).toBe(1);
  expect(crashed.output).toMatch(/LAUNCH_FAILED: Toy did not come up: it ended with code 7.*out of cheese, \[secret]/s);
  const missing = await home.json(['launch', 'toy', '--set', 'launch_command=no-such-program']);
  expect(missing.message).toContain('no-such-program could not be started (ENOENT)');
});

test("needs the settings in requires, and runs the owner's command without a shell", async () => {
  const { home, starts } = await toyHome({ settings: { api: null }, launch: { command: undefined } });
  expect(await home.json(['launch', 'toy'])).toMatchObject({
    code: 'BAD_SETTING',
    message: expect.stringContaining('api (GAMEHOST_TOY_API or TOY_API)'),
  });
  const env = { TOY_API: 'mine' };
  expect((await home.json(['launch', 'toy'], { env })).message).toContain('launch_command is not set');
  expect(starts()).toEqual([]);
  const command = JSON.stringify(['{node}', '{packDir}/game.cjs', '{port}', '{dir}', '$HOME; two words']);
  expect((await home.json(['launch', 'toy', '--set', `launch_command=${command}`], { env })).ok).toBe(true);
  expect(starts()).toMatchObject([{ args: ['$HOME; two words'], API: 'mine' }]);
});

test('an agent waits over several calls, supplies no command, and is kept out by a takeover', async () => {
  const clock = await testClock();
  const { home, dir, starts } = await toyHome({ config: { callSeconds: 2 }, files: {} });
  const agent = await home.mcp(['toy', '--json']);
  const control = (op, more = {}) => agent.json('control', { op, ...more });
  await home.run(['takeover', 'toy']);
  await expect.poll(() => control('launch')).toMatchObject({ code: 'TAKEN_OVER' });
  await home.run(['resume', 'toy', '--yes']);
  expect((await control('launch', { command: ['other'] })).code).toBe('USAGE');
  expect(starts()).toEqual([]);

  expect((await clock.skipWhile(control('launch', { text: 'other' }))).outcome).toBe('running');
  expect((await clock.skipWhile(control('launch'))).outcome).toBe('running');
  writeFiles(dir, { go: '' });
  await expect.poll(() => control('launch')).toMatchObject({ ok: true });
  expect(starts()).toMatchObject([{ args: [] }]);

  await home.run(['takeover', 'toy']);
  await home.killHost();
  await expect.poll(() => control('close')).toMatchObject({ code: 'TAKEN_OVER' });
  expect((await home.json(['launch', 'toy', '--stop'])).code).toBe('TAKEN_OVER');
  expect(isAlive(starts()[0].pid)).toBe(true);
  expect((await home.json(['launch', 'toy', '--stop', '--yes'])).ok).toBe(true);
  expect(isAlive(starts()[0].pid)).toBe(false);
});

test('a game that is slow past its limit is left running, and one of another version is not started twice', async () => {
  const { home, dir, starts } = await toyHome({ launch: { readySeconds: 1 }, files: {}, versions: '^2.0.0' });
  expect((await home.json(['launch', 'toy'])).message).toContain('did not answer within 1s; it is left running');
  writeFiles(dir, { go: '' });
  await expect.poll(() => home.json(['launch', 'toy'])).toMatchObject({ code: 'GAME_VERSION' });
  expect(starts()).toHaveLength(1);
});

test('a game that a starter script left behind is stopped too, by force if it ignores the request', async () => {
  const clock = await testClock();
  const { home, toy, starts } = await toyHome({ files: { go: '', stubborn: '' } });
  const starter = `require('node:child_process').spawn(process.execPath, process.argv.slice(1), { stdio: 'inherit' }).unref()`;
  const command = ['{node}', '-e', starter, '{packDir}/game.cjs', '{port}', '{dir}'];
  home.configure({ games: { toy: { ...toy, launch_command: command } } });
  expect(await home.json(['launch', 'toy'])).toMatchObject({ ok: true, started: true });
  expect((await clock.skipWhile(home.json(['launch', 'toy', '--stop']))).message).toContain('it was killed');
  await expect.poll(() => isAlive(starts()[0].pid)).toBe(false);
});
