import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hashOf } from '../../core/packaging/lock.ts';
import { permissionFlags } from '../../host/processes/confined.ts';
import { openHome, ROOT, scratch, writeFiles } from '../support/home.ts';
import { processes } from '../support/processes.ts';
import { canaries, readInRunner } from './confinement-routes.ts';

const packOf = (id, { top = '', read = '1', ...manifest }, files = {}) => ({
  'plugin.json': { id, version: '1.0.0', host: '*', game: { name: id, versions: '*' }, ...manifest },
  'index.ts': `${top}\nexport default { read: (ctx) => ${read},\nprepare: () => ({ outcome: 'done' }),
    view: (data) => ({ status: 'idle', basis: 0, legal: [], sections: { found: { rows: [{ key: 'it', data }] } } }) };`,
  ...files,
});
const found = async (home, id) => {
  const reply = await home.json(['observe', id]);
  return reply.view?.found.it ?? reply;
};

test('every route is open to a pack with Node, and none to a confined pack or its worker', async () => {
  const { probe, present } = await canaries();
  const home = openHome();
  // Without this question the tools would refuse the pack before it ran.
  await home.install(packOf('caged', { top: 'globalThis.asked = typeof process;', read: probe }));
  await home.install(packOf('free', { read: probe, permissions: { node: true } }));
  const links = { helper: { type: 'worker', main: 'worker.mjs', pair: 'order' } };
  const worker = `globalThis.onmessage = async () => postMessage([await ${probe}, structuredClone([]) instanceof Array]);`;
  await home.install(packOf('working', { links, read: `ctx.link().request('go')` }, { 'worker.mjs': worker }));
  expect(await found(home, 'free')).toEqual(present);
  expect(await found(home, 'caged')).toEqual([]);
  expect(await found(home, 'working')).toEqual([[], true]);
  const confined = processes().filter(
    ({ parent, command }) => parent === home.hostPid() && /confined-runner|worker\.cjs/.test(command),
  );
  expect(confined.map(({ command }) => /--(experimental-)?permission /.test(command))).toEqual([true, true, true]);
});

test('each layer holds by itself what it is there for, and with neither every route is open', async () => {
  const { probe, present, major } = await canaries();
  const dist = join(ROOT, 'dist');
  const code = `module.exports = { read: () => ${probe.replace(/import\((.*?':'\))\)/, 'Promise.resolve().then(() => require($1))')},
    view: (basis) => ({ basis }), prepare() {} };`;
  const modules = join(ROOT, 'node_modules');
  const [neither, compartment, permissions] = await Promise.all([
    readInRunner(join(dist, 'runner.cjs'), ['--no-warnings'], code),
    readInRunner(join(dist, 'confined-runner.cjs'), [], code),
    readInRunner(join(dist, 'runner.cjs'), permissionFlags([dist, modules]), code),
  ]);
  expect([neither, compartment]).toEqual([present, []]);
  const network = major < 25 ? ['port', 'socket', 'fetch'] : [];
  const unguarded = [...network, 'environment', 'signal', 'pool', 'timers', 'inspection'];
  // A WebSocket that is refused fails as one that is hung up on does.
  expect(permissions.filter((route) => route !== 'webSocket')).toEqual(unguarded);
});

test('ordinary libraries run confined, and texts that look like code stay as they are', async () => {
  const home = openHome();
  const odd = ['<!-- a -->', 'import(x)', 'eval(y)'];
  const top = `import { Chess } from 'chess.js';
    const chess = new Chess(); chess.loadPgn('1. f3 e5 2. g4 Qh4#');
    const shelf = { import(name) { return name; } };`;
  const read = `[chess.isCheckmate(), ${JSON.stringify(odd)}, /(?<!--)a-->/.test('a-->'), shelf.import('b'), typeof process,
    ['B', 'a'].sort((a, b) => a.localeCompare(b)), Date.now() > 0, Math.random() < 1, new URL('http://a/b').pathname]`;
  const dir = writeFiles(
    scratch(),
    packOf('chess', { top, read }, { 'package.json': { dependencies: { 'chess.js': '*' } } }),
  );
  cpSync(join(ROOT, 'node_modules', 'chess.js'), join(dir, 'node_modules', 'chess.js'), { recursive: true });
  expect(await home.json(['pack', dir])).toMatchObject({ ok: true });
  expect((await home.json(['add', dir])).rights).toEqual({ may: [], isConfined: true });
  expect(await found(home, 'chess')).toEqual([true, odd, true, 'b', 'undefined', ['a', 'B'], true, true, '/b']);
});

test('a dropped pack that asks for more waits for trust; a version pinned before confinement keeps Node, and only it', async () => {
  const home = openHome();
  const links = { game: { type: 'process', command: ['{node}', '-e', 'x y'] } };
  await home.install(packOf('starter', { launch: { command: ['engine', '...'] } }), { trust: false });
  expect(await found(home, 'starter')).toMatchObject({ code: 'UNTRUSTED' });
  expect((await home.run(['trust', 'starter'])).output).toContain(
    'start engine, with further arguments that it chooses, in a folder of its own or of your settings; through that program it has your rights',
  );
  await home.run(['trust', 'starter', '--yes']);
  expect(await found(home, 'starter')).toBe(1);
  await home.install(packOf('starter', { launch: { command: ['engine', '...'] }, links }));
  expect((await home.run(['trust', 'starter'])).output.match(/\S.*\(new in this version\)/g)).toEqual([
    'start {node} -e "x y", in a folder of its own or of your settings; through that program it has your rights (new in this version)',
  ]);

  await home.stop();
  const dir = await home.install(packOf('old', { read: 'typeof process' }));
  const hash = hashOf(JSON.parse(readFileSync(join(dir, 'plugin.lock.json'), 'utf8')));
  writeFiles(home.dir, { 'pins/old.json': { format: 1, hash } });
  expect(await found(home, 'old')).toBe('object');
  await home.install(packOf('old', { read: '`${typeof process}`' }));
  await home.run(['trust', 'old', '--yes']);
  expect(await found(home, 'old')).toBe('undefined');
  await home.run(['add', '--rollback', 'old', '--yes']);
  expect(await found(home, 'old')).toBe('object');
});

test('a refusal names the line and the permission, and check refuses what cannot start', async () => {
  const home = openHome();
  await home.install(packOf('computed', { read: `require(['f', 's'].join(''))` }));
  expect((await found(home, 'computed')).message).toMatch(/index\.ts:2: The module "fs" is not given.*"node": true/);
  const opening = {
    links: { game: { type: 'worker', main: 'worker.mjs' } },
    read: `\n\nctx.link().open({ command: ['other'] })`,
  };
  await home.install(packOf('opening', opening, { 'worker.mjs': '' }));
  expect((await found(home, 'opening')).message).toMatch(/links\.game\.command.*index\.ts:4/);
  await home.install(packOf('leaving', { read: `ctx.folder('cache').readText('../../host.json')` }));
  expect((await found(home, 'leaving')).message).toMatch(/inside the folder cache.*index\.ts:2/);

  const check = async (files) => (await home.run(['check', writeFiles(scratch(), files)])).output;
  expect(await check(packOf('a', { read: 'process.env.A' }))).toMatch(
    /index\.ts:2.*process is not given.*"node": true/,
  );
  const links = { game: { type: 'process', command: ['{node}', '{packDir}/game.mjs'] } };
  const helper = { 'game.mjs': `import 'node:fs';\nimport './rules.mjs';`, 'rules.mjs': `\nimport 'chess.js';` };
  expect(await check(packOf('a', { links }, helper))).toMatch(/rules\.mjs:2.*game\.mjs cannot start.*"chess\.js"/);
  const native = {
    'package.json': { dependencies: { fast: '*' } },
    'node_modules/fast/package.json': { name: 'fast', version: '1.0.0' },
    'node_modules/fast/index.js': `module.exports = require([__dirname, 'fast.node'].join('/'));`,
    'node_modules/fast/fast.node': '',
  };
  expect(await check(packOf('a', { top: `import 'fast';` }, native))).toContain('fast@1.0.0 is a native module');
});
