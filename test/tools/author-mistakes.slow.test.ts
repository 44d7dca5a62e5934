import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { gamehost, openHome } from '../support/home.ts';
import { echoLink } from '../support/servers.ts';
import { freePort } from '../support/shared.ts';
import { edit, editManifest, newPack, resultOf, startDev } from './authoring.ts';

/** Installs a pack that shows its link's answer to `request`, and gives a way to observe it. */
async function asking(link, { request = 'look', hooks = '', manifest = {}, files = {} } = {}) {
  const home = openHome();
  await home.install({
    'plugin.json': {
      id: 'ask',
      version: '1.0.0',
      host: '*',
      game: { name: 'Ask', versions: '*' },
      links: { game: { pair: 'order', ...link } },
      ...manifest,
    },
    'index.ts': `export default {
      read: (ctx) => ctx.link().request(${JSON.stringify(request)}),
      view: (text) => ({ status: 'turn', basis: 0, sections: { game: { rows: [{ key: 'said', text }] } }, legal: [] }),
      prepare: () => ({ outcome: 'done' }),
      ${hooks}
    };`,
    ...files,
  });
  return async () => (await home.run(['observe', 'ask'])).output;
}

test('dev, test and the doctor name what a pack exports in vain, and the pack plays on', async () => {
  const home = openHome();
  const dir = await newPack();
  edit(dir, 'index.ts', '}>({', '}>({ recieve() {}, checkpoint() {}, codec: {}, flows: { async openin() {} },');
  const told = [
    '"recieve" is not a hook, so the host never calls it. Did you mean "receive"?',
    'The script "openin" has no flow file, so it cannot be run. Did you mean "opening"?',
    'The codec is never called, because no link has "encoding": "codec".',
    'There is a checkpoint hook but no restore hook, so what it returns is never used.',
  ];
  const dev = await startDev(home, dir);
  // No seat is open yet, and the home has no such pack.
  const { ok, checks } = await home.json(['doctor', 'stones']);
  expect(ok).toBe(true);
  expect(checks.find(({ name }) => name === 'lock').detail).toContain('unlocked');
  expect(checks.filter(({ name }) => name === 'hooks').map(({ detail }) => detail)).toEqual(told);

  expect((await home.run(['observe', 'stones'])).output).toContain('your turn');
  await home.run(['act', 'stones', 'take', 'count=1']);
  await dev.prints('act {');
  expect(dev.output.match(/(?<=^note: ).*/gm)).toEqual(told);

  const report = await home.json(['test', dir, '--checks', 'legal', '--moves', '2']);
  expect(report.ok).toBe(true);
  expect(resultOf(report, 'hooks')).toMatchObject({ status: 'skipped', detail: told.join('\n') });
});

test.each([
  [{ id: 'id' }, 'links.game.pair.id must match pattern "^/", not "id"'],
  [{ replyId: '/id' }, 'links.game.pair.id is missing'],
  ['id', 'links.game.pair must be "order" or object, not "id"'],
])('the pair %j is one mistake', async (pair, message) => {
  const dir = await newPack('tcp');
  editManifest(dir, ({ links }) => (links.game.pair = pair));
  const { output } = await gamehost(['check', dir]);
  expect(output).toContain(message);
  expect(output).toContain('has 1 problem');
});

test('a package that gamehost lacks is to be taken out of packages', async () => {
  const dir = await newPack();
  editManifest(dir, (manifest) => (manifest.packages = { 'dice-of-mine': '^1' }));
  edit(dir, 'index.ts', 'import ', "import 'dice-of-mine';\nimport ");
  expect((await gamehost(['check', dir])).output).toContain('Take it out of packages in plugin.json');
});

test.each([
  ['shift_jis', '|', 'ポ石ｱ'],
  ['gbk', '@', '丂石'],
  ['big5', '\\', '功石'],
])('in %s, the second byte of a character is not the delimiter %s', async (charset, delimiter, request) => {
  const link = { ...(await echoLink()), encoding: 'text', charset, framing: { type: 'delimiter', delimiter } };
  expect(await (await asking(link, { request }))()).toContain(`said: ${request}\n`);
});

test.each([
  ['Uint8Array.of(7, 8)', 'said: 7,8'],
  ['Uint8Array.of(7, 8).buffer', 'said: 7,8'],
  ['new DataView(new ArrayBuffer(2))', 'codec.encode must return a Uint8Array'],
  ['undefined', 'codec.encode must return a Uint8Array'],
])('a codec that encodes as %s', async (bytes, shown) => {
  const link = { ...(await echoLink()), encoding: 'codec', framing: { type: 'length-prefixed' } };
  const observe = await asking(link, { hooks: `codec: { encode: () => ${bytes}, decode: (bytes) => bytes.join() }` });
  expect(await observe()).toContain(shown);
});

test("a worker's error comes with its line", async () => {
  const files = { 'rules.mjs': 'globalThis.onmessage = ({ data }) => {\n  postMessage(data.a.b);\n};' };
  const output = await (await asking({ type: 'worker', main: 'rules.mjs' }, { files }))();
  expect(output).toMatch(/the worker ended with code 1: TypeError: [^]*rules\.mjs:2:/);
  expect(output).not.toMatch(/worker\.cjs|node:/);
});

test('a URL in place of host:port is named as that', async () => {
  const observe = await asking({ type: 'ws-server', address: `ws://127.0.0.1:${await freePort()}` });
  expect(await observe()).toContain('is not host:port');
});

test('an origin may be given with the slash that the address bar shows', async () => {
  const address = `127.0.0.1:${await freePort()}`;
  const settings = { pages: { type: 'array', default: ['http://localhost:8080/'], description: 'Pages.' } };
  const observe = await asking({ type: 'ws-server', address, origins: 'pages' }, { manifest: { settings } });
  expect(await observe()).toContain('NOT_CONNECTED');
  const page = new WebSocket(`ws://${address}`, { origin: 'http://localhost:8080' });
  onTestFinished(() => page.terminate());
  await once(
    page.on('message', () => page.send('"here"')),
    'open',
  );
  expect(await observe()).toContain('said: here');
});
