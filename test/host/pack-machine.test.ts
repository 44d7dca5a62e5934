import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openHome, scratch, writeFiles } from '../support/home.ts';

const manifest = {
  id: 'probe',
  version: '1.0.0',
  host: '^0.1.1',
  game: { name: 'Probe', versions: '*' },
  settings: Object.fromEntries(
    ['dir', 'saves', 'program'].map((name) => [name, { type: 'string', description: 'A path' }]),
  ),
  permissions: { files: { saves: { setting: 'saves' } } },
  mod: { steamFolder: 'Probe', dirSetting: 'dir', processes: [], target: { default: 'mods' }, files: ['a', 'b'] },
  actions: {
    look: { kind: 'read', description: 'Look.', input: { type: 'object', properties: { port: { type: 'integer' } } } },
  },
};

const code = `
import { definePack, digest } from 'gamehost/pack';
const codeOf = (promise) => promise.then(() => 'ok', (error) => error.code);
export default definePack({
  read: () => null,
  view: () => ({ status: 'idle', basis: 0, sections: {}, legal: [] }),
  async prepare(ctx, { args }) {
    const cache = ctx.folder('cache');
    await cache.write('draft/bytes', Uint8Array.of(0, 255, 7));
    await cache.move('draft', 'kept/here');
    let rung;
    setTimeout(() => ((rung = 'rung'), ctx.report('change')));
    const data = {
      rung: await ctx.until(() => rung, 600_000),
      never: typeof (await ctx.until(() => false, 1)),
      own: await ctx.folder('pack').readText('words.txt'),
      mod: await ctx.folder('mod').readText('a'),
      absent: [typeof (await cache.readText('none')), typeof (await cache.stat('none')), await cache.list('none')],
      tail: [...(await cache.readBytes('kept/here/bytes', -2))],
      saves: await ctx.folder('saves').list(),
      writes: await Promise.all(['pack', 'game', 'mod', 'saves'].map((name) => codeOf(ctx.folder(name).write('x', '')))),
      home: await codeOf(cache.readText('../../host.json')),
      misspelt: await ctx.folder('save').list().catch((error) => error.message),
      program: (await ctx.findProgram('probe', { setting: 'program' })).path,
      isFree: await ctx.isPortFree(args.port),
      replaying: ctx.replaying,
      digest: digest('abc').slice(0, 8),
    };
    return { outcome: 'done', data };
  },
  doctor: async (ctx) => [
    ...(await ctx.modChecks(false)),
    { name: 'write', status: 'ok', detail: await codeOf(ctx.folder('cache').write('x', '')) },
  ],
});`;

test('a pack with no Node module finds programs, uses its folders, waits and checks its mod', async () => {
  const dir = writeFiles(scratch(), { 'mods/a': '\ufeffhéllo', 'saves/one.sav': '1234' });
  const home = openHome({
    config: { games: { probe: { dir, saves: join(dir, 'saves'), program: process.execPath } } },
  });
  await home.install({ 'plugin.json': manifest, 'index.ts': code, 'words.txt': 'words' });
  const { checks } = await home.json(['doctor', 'probe']);
  expect(checks.filter(({ name }) => ['mod files', 'write'].includes(name))).toMatchObject([
    { status: 'problem', detail: `${join(dir, 'mods')} lacks b.`, fix: expect.stringContaining('install-mod probe') },
    { detail: 'NOT_ALLOWED' },
  ]);
  expect(existsSync(join(home.dir, 'cache', 'probe'))).toBe(false);

  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  expect((await home.json(['act', 'probe', 'look', `port=${server.address().port}`])).data).toEqual({
    rung: 'rung',
    never: 'undefined',
    own: 'words',
    mod: 'héllo',
    absent: ['undefined', 'undefined', []],
    tail: [255, 7],
    saves: [expect.objectContaining({ name: 'one.sav', kind: 'file', bytes: 4 })],
    writes: Array(4).fill('NOT_ALLOWED'),
    home: 'NOT_ALLOWED',
    misspelt: expect.stringContaining('saves'),
    program: process.execPath,
    isFree: false,
    replaying: false,
    digest: 'ba7816bf',
  });
});
