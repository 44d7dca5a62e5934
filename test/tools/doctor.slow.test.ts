import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, chmodSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { openHome, scratch, writeFiles } from '../support/home.ts';
import { dialHome, nimHome, tallyHome } from '../support/test-packs.ts';

function snapshot(dir) {
  const digest = (path) => statSync(path).isFile() && createHash('sha256').update(readFileSync(path)).digest('hex');
  return Object.fromEntries(readdirSync(dir, { recursive: true }).map((name) => [name, digest(join(dir, name))]));
}

const check = ({ checks }, name) => checks.findLast((found) => found.name === name);
const problems = ({ checks }) => checks.filter(({ status }) => status === 'problem');

const smallPack = (hooks, manifest = {}) => ({
  'plugin.json': {
    id: 'small',
    version: '1.0.0',
    host: '>=0.1.0',
    game: { name: 'Small', versions: '*' },
    ...manifest,
  },
  'index.ts': `export default {
    read: () => 0,
    view: () => ({ status: 'turn', basis: 0, sections: {}, legal: [] }),
    prepare: () => ({ outcome: 'done' }),
    ${hooks}
  };`,
});

test('it reads a running game, and leaves the home as it was', async () => {
  const { nim, home } = await nimHome();
  const fresh = snapshot(home.dir);
  const { code, stdout } = await home.run(['doctor', 'nim']);
  expect(stdout).toContain('nim version: Nim "1.2" is within >=1.0.0 <2.0.0.');
  expect(stdout).toContain('nim read: The status is turn, with 1 section and 6 legal actions.');
  expect(code).toBe(0);
  expect(snapshot(home.dir)).toEqual(fresh);

  await home.run(['observe', 'nim', '--as', 'a']);
  await home.run(['act', 'nim', 'take', 'n=1', '--as', 'a']);
  await home.stop();
  const used = snapshot(home.dir);
  expect(check(await home.json(['doctor', 'nim']), 'ledger').detail).toContain('1 action');
  expect(snapshot(home.dir)).toEqual(used);
  expect(nim.actions).toHaveLength(1);
});

test('a game that is off is a problem only when it is asked about', async () => {
  const { nim, home } = await nimHome();
  await nim.close();
  const asked = await home.run(['doctor', 'nim']);
  expect(asked.stdout).toMatch(
    new RegExp(`PROBLEM +nim read: NOT_CONNECTED: .*:${nim.port}.*\n +Next: Start Nim.*GAMEHOST_NIM_PORT`),
  );
  expect(asked.code).toBe(1);
  const general = await home.json(['doctor']);
  expect(general.ok).toBe(true);
  expect(check(general, 'read')).toMatchObject({ game: 'nim', status: 'note', code: 'NOT_CONNECTED' });
  expect(await home.json(['doctor', 'nimm'])).toMatchObject({ code: 'UNKNOWN_GAME' });
  await home.run(['games']);
  expect((await home.json(['doctor', 'nimm'])).message).toMatch(/"nim"\? Call games for the list\.$/);
});

test('it names a game version out of range, a changed file and a wrong setting', async () => {
  const { home, dir } = await nimHome({ game: { version: '3.0' } });
  expect(problems(await home.json(['doctor', 'nim']))).toMatchObject([{ code: 'GAME_VERSION' }]);
  const mistyped = await home.json(['doctor', 'nim', '--set', 'prot=1']);
  expect(problems(mistyped)).toMatchObject([{ code: 'BAD_SETTING', detail: expect.stringContaining('port') }]);
  appendFileSync(join(dir, 'index.ts'), '// changed');
  const changed = await home.json(['doctor']);
  expect(problems(changed)).toMatchObject([{ code: 'LOCK_MISMATCH', detail: expect.stringContaining('index.ts') }]);
});

test('it asks through an open seat, and does not read under a player', async () => {
  const { nim, home } = await nimHome();
  const agent = await home.mcp(['nim', '--json']);
  await agent.json('observe');
  expect(check(await home.json(['doctor', 'nim']), 'read').status).toBe('ok');
  expect(problems(await home.json(['doctor', 'nim:2']))).toMatchObject([{ code: 'ENDPOINT_TAKEN' }]);
  expect(nim.connections).toBe(1);
  expect(await agent.json('act', { action: 'take', args: { n: 1 } })).toMatchObject({ outcome: 'done' });

  const polled = await dialHome();
  await polled.home.run(['observe', 'dial']);
  await polled.home.run(['control', 'dial', 'acquire', '--as', 'a']);
  const { reads } = polled.dial;
  expect(check(await polled.home.json(['doctor', 'dial']), 'read').detail).toContain('being played');
  expect(polled.dial.reads).toBe(reads);
});

test('it gives way to an agent that begins to play', async () => {
  const home = openHome();
  const marker = join(scratch(), 'asked');
  const hangs = `doctor: () => new Promise(() => require('node:fs').writeFileSync(${JSON.stringify(marker)}, '')),`;
  await home.install(smallPack(hangs));
  await home.run(['games']);
  const report = home.json(['doctor', 'small']);
  await expect.poll(() => existsSync(marker)).toBe(true);
  expect(await home.json(['observe', 'small'])).toMatchObject({ ok: true });
  expect(check(await report, 'read').detail).toContain('gave way');
});

test('it finds a halt and a takeover, with a host and without', async () => {
  const { dial, home } = await dialHome();
  dial.answer = [500, {}];
  await home.run(['observe', 'dial', '--as', 'a']);
  await home.run(['act', 'dial', 'turn', 'by=2', '--as', 'a']);
  await home.run(['takeover', 'dial']);
  for (const _ of ['with a host', 'without']) {
    const report = await home.json(['doctor', 'dial']);
    expect(problems(report)).toMatchObject([{ code: 'HALTED', detail: expect.stringContaining('turn by=2') }]);
    expect(check(report, 'takeover').fix).toBe('Run gamehost resume dial.');
    await home.stop();
  }
});

test('it works with a broken config, ledger, lock file or home', async () => {
  const { home } = await tallyHome();
  writeFiles(home.dir, { 'ledger.db': 'not a database, but long enough to be taken for one'.repeat(9) });
  const offline = await home.json(['doctor', 'tally']);
  expect(problems(offline)).toMatchObject([
    { name: 'ledger', detail: expect.stringContaining(join(home.dir, 'ledger.db')) },
  ]);
  expect(check(offline, 'read').status).toBe('ok');
  expect(await home.json(['games'])).toMatchObject({ code: 'LEDGER_FAILED' });
  home.configure('{"games": ');
  expect(problems(await home.json(['doctor', 'tally']))).toMatchObject([{ name: 'config' }, { name: 'ledger' }]);

  const inHome = (dir) => home.json(['doctor'], { env: { GAMEHOST_HOME: dir } });
  const other = writeFiles(scratch(), { 'host.lock': 'junk', file: '' });
  if (process.platform !== 'win32') {
    chmodSync(other, 0o777);
    // A host mends its own lock file.
    expect(problems(await inHome(other))).toMatchObject([{ name: 'home' }]);
  }
  expect(problems(await inHome(join(other, 'file')))[0].detail).toContain('is not a folder');
  expect((await inHome(join(other, 'new'))).ok).toBe(true);
  expect(existsSync(join(other, 'new'))).toBe(false);
});

test("it shows the pack's own checks, and survives a faulty hook", async () => {
  const home = openHome();
  const own = `doctor: (ctx) => [{ name: 'mod', status: 'problem', detail: 'diagnosing ' + ctx.diagnosing + '\\nok', fix: 'Mend it.' }],`;
  await home.install(smallPack(own));
  const { code, stdout } = await home.run(['doctor', 'small']);
  expect(stdout).toContain('PROBLEM  small mod: diagnosing true\n         ok\n         Next: Mend it.');
  expect(code).toBe(1);
  await home.install(smallPack('doctor: () => [{ name: 1 }],'));
  expect(problems(await home.json(['doctor', 'small']))[0].detail).toContain('must return a list');
  await home.install(smallPack(`doctor() { throw new Error('oops'); },`));
  expect(problems(await home.json(['doctor', 'small']))).toMatchObject([{ code: 'PACK_FAILED' }]);
});

test('for a game that dials in, it checks the port and waits for the game', async () => {
  const squatter = createServer();
  await once(squatter.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${squatter.address().port}`;
  const home = openHome();
  await home.install(smallPack('', { links: { game: { type: 'ws-server', address } } }));
  expect(problems(await home.json(['doctor', 'small']))[0].detail).toContain('EADDRINUSE');
  squatter.close();
  const dialling = setInterval(() => new WebSocket(`ws://${address}`).on('error', () => {}), 200);
  onTestFinished(() => clearInterval(dialling));
  const report = await home.json(['doctor', 'small']);
  expect([check(report, 'port').status, check(report, 'read').status]).toEqual(['ok', 'ok']);
});

test('the bundle holds the facts and no secret', async () => {
  const launch = ['game', '--password', 'in-a-command', 'wss://me:in-a-url@127.0.0.1/?token=in-a-query'];
  const { home } = await nimHome({ settings: { password: 'in-the-config', launch_command: launch } });
  await home.run(['observe', 'nim', '--as', 'a']);
  await home.run(['act', 'nim', 'take', 'n=2', '--as', 'a']);
  await home.stop();
  appendFileSync(join(home.dir, 'logs', 'crash.log'), 'in-the-config token-5f3a9c1e Bearer in-a-header in-the-env\n');
  const cwd = scratch();
  const env = { SOME_API_KEY: 'in-the-env' };
  const { bundle } = await home.json(['doctor', '--bundle', 'nim'], { cwd, env });
  const text = readFileSync(bundle, 'utf8');
  expect(JSON.parse(text)).toMatchObject({
    node: process.versions.node,
    settings: { nim: { password: '[secret]' } },
    actions: { nim: [{ action: 'take', outcome: 'done' }] },
    logs: { crash: ['[secret] [secret] Bearer [secret] [secret]'] },
  });
  expect(text).not.toMatch(/in-(a|the)-|token-5f/);
  expect(text).not.toContain(home.dir);

  home.configure('{"games": {"nim": {"password": in-a-mistake}}}');
  await home.run(['doctor', '--bundle', 'second.json'], { cwd });
  expect(readFileSync(join(cwd, 'second.json'), 'utf8')).not.toContain('a-mistake');
  expect(await home.json(['doctor', '--bundle', 'second.json'], { cwd })).toMatchObject({ code: 'BAD_FILE' });
});
