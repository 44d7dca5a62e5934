import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { placeOf, whyOff } from '../../../games/stronghold/battle/source.ts';
import { publish } from '../../../games/stronghold/cache.ts';
import { readInstall, routesFor } from '../../../games/stronghold/server-plugin/stronghold-agent/server.js';
import { PackFolder } from '../../../host/machine/pack-folder.ts';
import { folderAt } from '../../../host/runner/folder.ts';
import { ROOT, scratch, writeFiles } from '../../support/home.ts';
import { writeInstall } from './stand-in/site.ts';
import { agentAt, startSolo, strongholdHome, trusting } from './support.ts';

const query = (fields) => new URLSearchParams(fields);

test('the server plugin, started as the game starts plugins, finds the install and serves its four routes', () => {
  const root = writeInstall(scratch());
  cpSync(join(ROOT, 'games', 'stronghold', 'server-plugin'), join(root, 'plugins'), { recursive: true });
  writeFiles(root, {
    'server/plugins/entry.js': `
      import { activate } from '../../plugins/stronghold-agent/server.js';
      const answers = {};
      const route = (path, handler) => (answers[path] = handler({ method: 'GET', path, url: path + '?path=/data.js&name=bands' }));
      activate({ http: { route }, health: { extend: (health) => (answers.health = health) } });
      console.log(JSON.stringify(answers));`,
  });
  const answers = JSON.parse(
    execFileSync(process.execPath, [join(root, 'server', 'plugins', 'entry.js')], { cwd: scratch() }),
  );
  const [manifest, bundle, file, data] = ['manifest', 'bundle', 'file', 'data'].map(
    (route) => answers[`/x/stronghold-agent/${route}`],
  );
  expect(manifest).toMatchObject({
    ok: true,
    app: { version: '0.3.1' },
    hasShim: true,
    fingerprint: answers.health.fingerprint,
  });
  expect(manifest.files).toContainEqual({ url: '/sim/content/ops/sniper.js', bytes: expect.any(Number) });
  expect(Object.keys(bundle.sources)).toEqual([...manifest.files.map(({ url }) => url), '/data.js']);
  expect(Object.keys(bundle.data)).toHaveLength(11);
  expect([file.source, data.value]).toEqual([bundle.sources['/data.js'], bundle.data.bands]);
});

test('the server plugin serves nothing but the simulator, and refuses a bundle over 32 MiB', () => {
  const root = writeFiles(writeInstall(scratch()), {
    'server/secret.js': '',
    'shared/.hidden.js': '',
    'shared/notes.txt': '',
  });
  const { file, data } = routesFor(root);
  for (const path of [
    '/sim/nodeData.js',
    '/sim/../secret.js',
    '/shared/.hidden.js',
    '/shared/notes.txt',
    '__proto__',
    '',
  ])
    expect(file(query({ path })).ok, path).toBe(false);
  for (const name of ['config', '../package', 'constructor']) expect(data(query({ name })).ok, name).toBe(false);
  writeFiles(root, { 'shared/big.js': ' '.repeat(2 ** 25) });
  expect(routesFor(root).bundle()).toMatchObject({ ok: false });
});

test('the fingerprint follows every module and data file, and nothing else', () => {
  const root = writeInstall(scratch());
  const after = (files) => readInstall(writeFiles(root, files)).fingerprint;
  expect(after({ 'server/sim/nodeData.js': '' })).toBe(readInstall(writeInstall(scratch())).fingerprint);
  expect(new Set([after({}), after({ 'shared/fight.js': '' }), after({ 'data/waves.json': { a: 1 } })]).size).toBe(3);
});

test('no path that a server names leaves the two folders of the simulator', () => {
  const part = fc.oneof(
    fc.constantFrom('/', '/', '..', '.', '\\', 'C:', 'a', '.js', '\0', '%2e'),
    fc.string({ maxLength: 2 }),
  );
  const urls = fc
    .tuple(fc.constantFrom('/sim/', '/shared/', '/', ''), fc.array(part, { maxLength: 6 }))
    .map(([head, parts]) => `${head}${parts.join('')}.js`);
  let accepted = 0;
  const holds = (url) => {
    let place;
    try {
      place = resolve('cache', placeOf(url));
    } catch (error) {
      expect(error.message).toContain('outside its folders');
      return;
    }
    accepted++;
    expect(url).not.toMatch(/[\\:]|\/\./);
    expect(
      [resolve('cache/server/sim'), resolve('cache/shared')].some((folder) => place.startsWith(folder + sep)),
    ).toBe(true);
  };
  fc.assert(fc.property(urls, holds), { seed: 6, numRuns: 2_000 });
  expect(accepted).toBeGreaterThan(20);
});

test('trust is given to one origin, however it is written', () => {
  const isOn = (url, trusted, more = {}) => whyOff({ url, trusted_servers: [trusted], ...more }) === undefined;
  for (const trusted of ['https://game.example', 'wss://GAME.example:443/ws'])
    expect(isOn('wss://game.example/ws', trusted)).toBe(true);
  for (const url of ['ws://game.example/ws', 'wss://game.example:8443/ws', 'wss://game.example.evil.example/ws'])
    expect(isOn(url, 'https://game.example'), url).toBe(false);
  expect(isOn('wss://game.example/ws', 'https://game.example', { http_url: 'https://cdn.example' })).toBe(false);
  expect(isOn('wss://game.example/ws', 'https://game.example', { local_battle: false })).toBe(false);
});

test('a cache folder appears whole or not at all, also when seats race', async () => {
  const cache = scratch();
  const served = new PackFolder({ name: 'cache', root: cache, isWritable: true });
  const folder = folderAt(
    { call: async (_, __, method, args) => served[method](...(args as unknown[])) },
    'cache',
    false,
  );
  const files = (text) => new Map(['a.js', 'deep/b.js'].map((path) => [path, text]));
  await expect(publish(folder, 'broken', new Map([...files('x'), ['a.js/c.js', '']]))).rejects.toThrow();
  await Promise.all(['1', '2', '3'].map((text) => publish(folder, 'whole', files(text))));
  expect(readdirSync(cache)).toEqual(['whole']);
  expect(readFileSync(join(cache, 'whole', 'a.js'))).toEqual(readFileSync(join(cache, 'whole', 'deep', 'b.js')));
});

test('a local install serves for data and battles where the server offers neither', async () => {
  const root = writeInstall(scratch());
  const env = {
    STRONGHOLD_SIM_SPEC: join(root, 'server', 'sim', 'spec.js'),
    STRONGHOLD_DATA_DIR: join(root, 'data'),
    STRONGHOLD_SIM_CACHE: scratch(),
  };
  const { server, home } = await strongholdHome({ game: { plugin: false, data: false }, env });
  const agent = await agentAt(home);
  expect((await startSolo(agent)).view.warnings).toBeUndefined();
  await agent.act('ready', { ready: true });
  await agent.until(undefined);
  expect(server.results).toMatchObject([{ isRight: true }]);
  expect([readdirSync(env.STRONGHOLD_SIM_CACHE).length, existsSync(join(home.dir, 'cache'))]).toEqual([1, false]);
});

test('without the data files a match is played by ids, and says so; the cache is then enough', async () => {
  const { server, home } = await strongholdHome({ game: { data: false, combatMode: 'server' } });
  const agent = await agentAt(home);
  const { view } = await startSolo(agent);
  expect(view.warnings).toEqual({ data: expect.stringMatching(/chess, .*could not be read.*HTTP 503/) });
  await agent.act('buy', { slot: 0 });
  expect((await agent.attempt('move', { uid: 1, row: 10, col: 5 })).code).toBe('BAD_TILE');
  await agent.act('move', { uid: 1, row: 9, col: 5 });

  const nameIn = async (seat) => (await home.run(['guide', seat, '--query', 'chess_char_goat_a'])).stdout;
  server.options.data = true;
  expect(await nameIn('stronghold:2')).toContain('Goat (operator)');
  server.options.data = false;
  expect(await nameIn('stronghold:3')).toContain('Goat (operator)');
});

test('the doctor names what is wrong with site, data and simulator, and writes no cache', async () => {
  const { server, home } = await strongholdHome();
  const doctor = async (...settings) =>
    (await home.run(['doctor', 'stronghold', ...settings.flatMap((setting) => ['--set', setting])])).stdout;
  const trust = `trusted_servers=${trusting(server).trusted_servers[0]}`;
  expect(await doctor()).toMatch(/ok +stronghold data.*\nnote +stronghold simulator: It is off.*\n.*trusted_servers/);
  expect(await doctor(trust)).toMatch(/ok +stronghold simulator: It comes from the server's plugin/);

  const root = writeInstall(scratch(), { version: '0.3.0' });
  expect(await doctor(`sim_root=${root}`)).toMatch(
    /PROBLEM +stronghold simulator.*version "0.3.0", but the server is 0.3.1/,
  );
  writeFileSync(join(writeInstall(root), 'data', 'enemies.json'), '{}');
  expect(await doctor(`sim_root=${root}`)).toContain("enemies.json in sim_root differs from the server's");
  rmSync(root, { recursive: true });

  const { manifest } = server.routes;
  server.routes.manifest = () => ({ ...manifest(), files: [{ url: '/sim/../../../planted.js' }] });
  expect(await doctor(trust)).toContain('outside its folders');
  Object.assign(server, { routes: undefined }).options.data = false;
  expect(await doctor(trust)).toMatch(
    /PROBLEM +stronghold data[^]*PROBLEM +stronghold simulator.*lacks the stronghold-agent plugin/,
  );
  expect(existsSync(join(home.dir, 'cache'))).toBe(false);
});
