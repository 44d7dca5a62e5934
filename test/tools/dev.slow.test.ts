import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startNim } from '../games/nim.ts';
import { isAlive, openHome, scratch } from '../support/home.ts';
import { freePort } from '../support/shared.ts';
import { testPack } from '../support/test-packs.ts';
import { edit, editManifest, newPack, startDev } from './authoring.ts';

function copyOf(id) {
  const dir = join(scratch(), id);
  cpSync(testPack(id), dir, { recursive: true });
  return dir;
}

test('a save reloads in mid-game; errors show their place; traffic and sizes show, secrets do not', async () => {
  const nim = await startNim();
  const home = openHome({ config: { games: { nim: { port: nim.port } } } });
  const dir = copyOf('nim');
  const dev = await startDev(home, dir);
  expect(dev.output).toContain('UNLOCKED');
  const agent = await home.mcp([], { env: { GAMEHOST_NIM_PASSWORD: 'open-sesame' } });
  const observe = () => agent.text('observe', { game: 'nim' });
  expect(await agent.text('games')).toMatch(/nim: needs its game, .*\(unlocked\)/);
  await observe();
  const reply = await agent.text('act', { game: 'nim', action: 'take', args: { n: 2 } });
  await dev.prints('→ game {"t":"take","n":2}  (the action)');
  await dev.prints(`: done, ${reply.length} characters`);

  edit(dir, 'unit.mjs', "'stones';", "'pebbles'; console.log('loaded again');");
  await dev.prints('printed: loaded again');
  await dev.prints('unit.mjs\n');
  expect(await observe()).toContain('98 pebbles');

  edit(dir, 'unit.mjs', 'export const', 'export konst');
  await dev.prints('unit.mjs:1: ');
  await dev.prints('> 1 | export konst');
  expect(await observe()).toContain('98 pebbles');
  edit(dir, 'unit.mjs', 'export konst', 'null.boom; export const');
  await dev.prints('threw at unit.mjs:1');
  await dev.prints('> 1 | null.boom');
  expect(await observe()).toContain('98 pebbles');
  edit(dir, 'unit.mjs', 'null.boom; ', '');
  await dev.prints('Reloaded');

  edit(dir, 'index.ts', 'read: (ctx) => ctx.live.state', 'read: (ctx) => ctx.live.no.state');
  await dev.prints('Reloaded');
  await observe();
  await dev.prints('threw at index.ts:16');
  await dev.prints('> 16 |   read: (ctx) => ctx.live.no.state');

  editManifest(dir, ({ actions }) => (actions.pass_turn = { description: 'Pass.', kind: 'write' }));
  await expect.poll(() => readFileSync(join(dir, 'plugin.d.ts'), 'utf8')).toContain("action: 'pass_turn'");
  expect(nim.connections).toBe(1);
  expect(existsSync(join(dir, 'plugin.lock.json'))).toBe(false);
  expect(dev.output).toContain('"token":"[secret]"');
  expect(dev.output).not.toMatch(/open-sesame|token-5f3a9c1e/);
  expect((await home.run(['dev', dir])).stderr).toContain('Another gamehost dev');
  expect(await agent.text('games')).toContain('(unlocked)');
});

test('the unlocked code ends with the command, however that ends, and the locked pack serves again', async () => {
  const home = openHome();
  await home.install(testPack('tally'));
  const dir = copyOf('tally');
  edit(dir, 'index.ts', 'section({ total,', 'section({ draft: true, total,');
  const sheet = async () => (await home.json(['observe', 'tally'])).view?.sheet;
  await home.json(['act', 'tally', 'add', 'n=5', '--blind']);
  for (const signal of ['SIGINT', 'SIGKILL']) {
    const dev = await startDev(home, dir);
    const { runner, ...shown } = await sheet();
    expect(shown).toEqual({ draft: true, total: 5 });
    dev.child.kill(signal);
    await expect.poll(() => isAlive(runner)).toBe(false);
    expect(await sheet()).toEqual({ total: 5, runner: expect.any(Number) });
  }
});

test('it waits for a broken folder, and stops the game that the unlocked pack launched', async () => {
  const home = openHome({ config: { games: { stones: { port: await freePort() } } } });
  const dir = await newPack('http');
  edit(dir, 'plugin.json', '"links"', '"linsk"');
  const dev = await startDev(home, dir, 'Did you mean "links"?');
  edit(dir, 'plugin.json', '"linsk"', '"links"');
  await dev.prints('is ready');
  expect(await home.json(['launch', 'stones'])).toMatchObject({ started: true });
  const [{ pid }] = (await home.json(['games'])).games.find(({ id }) => id === 'stones').launched;
  dev.child.kill('SIGKILL');
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(await home.json(['observe', 'stones'])).toMatchObject({ code: 'UNKNOWN_GAME' });

  const again = await startDev(home, dir);
  await home.killHost();
  await expect.poll(() => again.output).toMatch(/The host was replaced\.\nstones is ready/);
  await home.stop();
  expect(await again.ended).toEqual([0, null]);
  expect(again.output).toContain('The host has stopped.');
  expect(existsSync(join(home.dir, 'host.json'))).toBe(false);
});

test('a program that cannot start is named by dev and the doctor, also when the pack only sends to it', async () => {
  const home = openHome();
  const dir = await newPack();
  editManifest(dir, (manifest) => (manifest.links = { game: { type: 'process', command: ['no-such-engine'] } }));
  edit(dir, 'index.ts', '}>({', "}>({ connect: (ctx) => ctx.link().send('hello'),");
  const dev = await startDev(home, dir);
  await home.run(['observe', 'stones']);
  await dev.prints('no-such-engine');
  const { checks } = await home.json(['doctor', 'stones']);
  expect(JSON.stringify(checks.filter(({ status }) => status === 'problem'))).toContain('no-such-engine');
});
