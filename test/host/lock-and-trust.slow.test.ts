import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readPin } from '../../host/packs/pins.ts';
import { refuseUnfitHost } from '../../core/packaging/versions.ts';
import { startDial } from '../games/dial.ts';
import { gamehost, openHome, ROOT, scratch, writeFiles } from '../support/home.ts';
import { dialHome, nimHome, tallyHome, testPack } from '../support/test-packs.ts';

const tallySource = readFileSync(join(testPack('tally'), 'index.ts'), 'utf8');
const tallyManifest = JSON.parse(readFileSync(join(testPack('tally'), 'plugin.json'), 'utf8'));

/** Code that leaves a file behind if it ever runs. */
function canary() {
  const file = join(scratch(), 'sang');
  return { code: `require('node:fs').writeFileSync(${JSON.stringify(file)}, '');\n`, sang: () => existsSync(file) };
}

test('the canary sings when its code is locked, and neither check nor pack runs it', async () => {
  const { code, sang } = canary();
  const home = openHome();
  const dir = await home.install(testPack('tally'), { files: { 'index.ts': code + tallySource } });
  expect((await home.run(['check', dir])).code).toBe(0);
  expect((await home.json(['games'])).games.find(({ id }) => id === 'tally').status).toBe('ready');
  expect(sang()).toBe(false);
  await home.run(['observe', 'tally']);
  expect(sang()).toBe(true);
});

test('code that differs from its lock never runs, and the refusal names the file', async () => {
  const { code, sang } = canary();
  const home = openHome();
  const outside = writeFiles(scratch(), { 'same.ts': code + tallySource });
  const harms = {
    changed: [(dir) => appendFileSync(join(dir, 'index.ts'), '\n'), 'index.ts (changed)'],
    added: [(dir) => writeFiles(dir, { 'lib/.extra.js': '' }), 'lib/.extra.js (added)'],
    missing: [(dir) => rmSync(join(dir, 'plugin.d.ts')), 'plugin.d.ts (missing)'],
    endings: [
      (dir) => writeFiles(dir, { 'index.ts': (code + tallySource).replaceAll('\n', '\r\n') }),
      'index.ts (only its line endings differ)',
    ],
    unpacked: [(dir) => rmSync(join(dir, 'plugin.lock.json')), 'never packed'],
    linked: [
      (dir) => (rmSync(join(dir, 'index.ts')), symlinkSync(join(outside, 'same.ts'), join(dir, 'index.ts'))),
      'index.ts: It is a link that leaves the pack',
    ],
  };
  for (const [id, [harm]] of Object.entries(harms)) {
    harm(await home.install({ 'plugin.json': { ...tallyManifest, id }, 'index.ts': code + tallySource }));
  }
  const agent = await home.mcp(['--json']);
  for (const [game, [, named]] of Object.entries(harms)) {
    for (const [op, args] of [
      ['observe', {}],
      ['act', { action: 'add', args: { n: 1 } }],
      ['guide', {}],
      ['review', {}],
    ]) {
      expect(await agent.json(op, { game, ...args })).toMatchObject({
        code: 'LOCK_MISMATCH',
        message: expect.stringContaining(named),
      });
    }
  }
  expect(sang()).toBe(false);
  expect(readdirSync(join(home.dir, 'pins')).filter((pin) => readPin(home.dir, pin.replace('.json', '')).hash)).toEqual(
    [],
  );
});

test('litter and node_modules are outside the lock, and out of the code’s reach', async () => {
  const { code, sang } = canary();
  const { home, dir } = await tallyHome();
  writeFiles(dir, { '.DS_Store': 'x', '.git/HEAD': 'x', 'node_modules/gamehost/pack.js': code });
  expect(await home.json(['observe', 'tally'])).toMatchObject({ ok: true });
  writeFiles(dir, {
    'index.ts': `import './node_modules/gamehost/pack.js';\nimport '../out.ts';\nimport 'left-pad';\nimport 'ws';\n${tallySource}`,
  });
  const { findings } = await home.json(['check', dir]);
  expect(findings.filter(({ file, line }) => file === 'index.ts' && line).map(({ line }) => line)).toEqual([
    1, 2, 3, 4,
  ]);
  expect(sang()).toBe(false);
});

test('a file swapped back and forth while the pack loads never runs', async () => {
  // It needs no Node, so no wait for trust would keep it from running.
  const code = `throw new Error('it ' + 'sang');\n`;
  const { home, dir } = await tallyHome();
  const sources = writeFiles(scratch(), { good: tallySource, bad: code + tallySource });
  const swapping = `const fs = require('fs'); const [from, to] = process.argv.slice(1); const idle = new Int32Array(new SharedArrayBuffer(4));
    for (const end = Date.now() + 120000; Date.now() < end; ) for (const name of ['good', 'bad']) {
      fs.copyFileSync(from + '/' + name, from + '/next'); fs.renameSync(from + '/next', to); Atomics.wait(idle, 0, 0, name === 'bad' ? 3 : 1); }`;
  const swapper = spawn(process.execPath, ['-e', swapping, sources, join(dir, 'index.ts')]);
  const agent = await home.mcp(['--json']);
  const seen = { loaded: 0, refused: 0 };
  try {
    for (let round = 0; round < 200 && (seen.loaded < 4 || seen.refused < 4); round++) {
      await home.stop();
      // Without pin or copy, each round has only the folder to go by.
      for (const folder of ['pins/tally.json', 'store'])
        rmSync(join(home.dir, folder), { recursive: true, force: true });
      let listed;
      await expect.poll(async () => (listed = await agent.json('games')).ok).toBe(true);
      const reply = await agent.json('observe', { game: 'tally' });
      if (reply.ok) seen.loaded++;
      if (!reply.ok || listed.games.find(({ id }) => id === 'tally').status === 'refused') seen.refused++;
      expect(JSON.stringify([listed, reply])).not.toContain('it sang');
    }
  } finally {
    swapper.kill();
    await once(swapper, 'exit');
  }
  expect(seen.loaded).toBeGreaterThan(0);
  expect(seen.refused).toBeGreaterThan(0);
});

test('a new lock waits for trust while the pinned version serves, also after a restart; a touched store is not run', async () => {
  const { code, sang } = canary();
  const { home } = await tallyHome();
  const listed = async () => (await home.json(['games'])).games.find(({ id }) => id === 'tally');
  const { hash: pinned } = await listed();
  await home.install(testPack('tally'), { files: { 'index.ts': code + tallySource } });
  await home.stop();
  expect(await listed()).toMatchObject({
    status: 'ready',
    hash: pinned,
    code: 'UNTRUSTED',
    waiting: { changes: [{ file: 'index.ts', kind: 'changed' }] },
  });
  expect((await listed()).problem).not.toContain('gamehost trust');
  expect(await home.json(['observe', 'tally'])).toMatchObject({ ok: true });

  await home.stop();
  writeFileSync(join(home.dir, 'store', pinned, 'index.ts'), code + tallySource);
  expect(await home.json(['observe', 'tally'])).toMatchObject({ ok: false });
  expect(await home.json(['trust', 'tally'])).toMatchObject({ code: 'NOT_ALLOWED' });
  expect(sang()).toBe(false);

  expect(await home.json(['trust', 'tally', '--yes'])).toMatchObject({ ok: true });
  expect(await home.json(['observe', 'tally'])).toMatchObject({ ok: true });
  expect(sang()).toBe(true);
});

test('a pack with a bundled id waits for trust, and the working folder is never searched', async () => {
  const { code, sang } = canary();
  const home = openHome();
  const dir = await home.install({
    'plugin.json': { ...tallyManifest, id: 'showdown' },
    'index.ts': code + tallySource,
  });
  expect((await home.json(['observe', 'showdown'])).legal).toEqual([{ action: 'start', args: {} }]);
  expect(sang()).toBe(false);
  await home.run(['trust', 'showdown', '--yes']);
  expect((await home.json(['observe', 'showdown'])).legal).toEqual([{ action: 'add', args: {} }]);

  const cwd = scratch();
  cpSync(await openHome().install(testPack('tally')), join(cwd, 'games', 'tally'), { recursive: true });
  await home.stop();
  expect(await home.json(['observe', 'tally'], { cwd })).toMatchObject({ code: 'UNKNOWN_GAME' });

  rmSync(dir, { recursive: true });
  await home.stop();
  expect((await home.json(['observe', 'showdown'])).legal).toEqual([{ action: 'start', args: {} }]);
});

test('the lock is the same wherever and whenever a folder is packed, and every bundled pack matches its own', async () => {
  const locks = [];
  for (const home of [openHome(), openHome()])
    locks.push(readFileSync(join(await home.install(testPack('nim')), 'plugin.lock.json'), 'utf8'));
  expect(locks[0]).toBe(locks[1]);
  for (const id of readdirSync(join(ROOT, 'games'))) {
    const { code, output } = await gamehost(['check', join(ROOT, 'games', id)]);
    expect(code, output).toBe(0);
  }
});

test('a game outside the range gets no write, and the refusal names both versions', async () => {
  const { home, nim } = await nimHome({ game: { version: '2.0' } });
  const reply = await home.json(['act', 'nim', 'take', 'n=1', '--blind']);
  expect(reply).toMatchObject({
    outcome: 'refused',
    code: 'GAME_VERSION',
    message: expect.stringMatching(/>=1.0.0 <2.0.0.*"2.0"/),
  });
  expect(nim.frames.map(({ t }) => t).filter((type) => type !== 'hello' && type !== 'ping')).toEqual([]);
});

test('an HTTP game that is replaced between two calls is asked for its version again', async () => {
  const { home, dial } = await dialHome();
  expect(await home.json(['act', 'dial', 'turn', 'by=2', '--blind'])).toMatchObject({ outcome: 'done' });
  await dial.close();
  const newer = await startDial({ port: dial.port, version: '3.0' });
  expect(await home.json(['act', 'dial', 'turn', 'by=2', '--blind'])).toMatchObject({ code: 'GAME_VERSION' });
  expect(newer.posts).toEqual([]);
});

test('a pack for another host is refused by range, whatever else it holds', async () => {
  const { home, dir } = await tallyHome();
  const manifest = JSON.stringify({ ...tallyManifest, host: '>=9.0.0', later: true });
  const lock = JSON.parse(readFileSync(join(dir, 'plugin.lock.json'), 'utf8'));
  lock.files['plugin.json'] = (await import('../../core/packaging/lock.ts')).sha256(manifest);
  writeFiles(dir, { 'plugin.json': manifest, 'plugin.lock.json': lock });
  expect(await home.json(['observe', 'tally'])).toMatchObject({
    code: 'HOST_VERSION',
    message: expect.stringMatching(/>=9.0.0, but this is \d/),
  });
});

test.each(['^0.1.0', '>=0.1.0 <0.2.0', '^0.1.1'])('a pack that asks for the pack API %s fits', (host) => {
  expect(() => refuseUnfitHost({ ...tallyManifest, host })).not.toThrow();
});
