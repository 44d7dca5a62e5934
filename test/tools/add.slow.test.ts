import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { create, Header } from 'tar';
import { expect, test } from 'vitest';
import { LIMITS } from '../../core/protocol/limits.ts';
import { readArchive } from '../../tools/author/archive.ts';
import { gamehost, openHome, scratch, writeFiles } from '../support/home.ts';
import { runnersOf } from '../support/processes.ts';
import { testPack } from '../support/test-packs.ts';
import { commitAll, edit, editManifest, git } from './authoring.ts';

/** A packed copy of a test pack, made by someone with another home. */
async function published(id, change = () => {}, dir = join(scratch(), id)) {
  cpSync(testPack(id), dir, { recursive: true });
  change(dir);
  const archive = join(scratch(), 'pack.tgz');
  const packed = await gamehost(['pack', dir, '--archive', archive, '--json'], { env: { GAMEHOST_HOME: scratch() } });
  expect(packed.code, packed.output).toBe(0);
  return { dir, archive, hash: JSON.parse(packed.stdout).hash };
}

function secondVersion(dir) {
  editManifest(dir, (manifest) => (manifest.version = '2.0.0'));
  edit(dir, 'index.ts', 'added ${args.n}', 'put in ${args.n}');
}

function tarOf(entries) {
  const blocks = entries.flatMap(({ body = '', ...fields }) => {
    const header = Buffer.alloc(512);
    new Header({ type: 'File', size: body.length, mode: 0o644, ...fields }).encode(header);
    return [header, Buffer.from(body), Buffer.alloc((512 - (body.length % 512)) % 512)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

test('add installs, updates in mid-game and goes back; remove ends its code and keeps the game', async () => {
  const home = openHome();
  const longName = `guide/${'长'.repeat(60)}.md`;
  const first = await published('tally', (dir) => writeFiles(dir, { [longName]: '# Long' }));
  const second = await published('tally', secondVersion);
  const add = (n) => home.json(['act', 'tally', 'add', `n=${n}`, '--blind']);

  expect(await home.json(['add', first.archive, '--sha256', first.hash])).toMatchObject({ ok: true, hash: first.hash });
  expect(existsSync(join(home.dir, 'games', 'tally', longName))).toBe(true);
  expect((await add(1)).events).toContain('added 1');
  expect((await home.json(['add', first.dir])).message).toContain('installed already');

  const unasked = await home.json(['add', second.dir]);
  expect(unasked).toMatchObject({ code: 'NOT_ALLOWED', message: expect.stringContaining('index.ts (changed)') });
  expect(await home.json(['add', second.dir, '--yes'])).toMatchObject({ version: '2.0.0', replaces: '1.0.0' });
  expect((await add(2)).events).toContain('put in 2');

  expect(await home.json(['add', '--rollback', 'tally', '--yes'])).toMatchObject({ hash: first.hash });
  const { events } = await add(3);
  expect(events).toContain('added 3');

  expect(runnersOf(home.hostPid())).not.toEqual([]);
  expect(await home.json(['remove', 'tally'])).toMatchObject({ ok: true });
  await expect.poll(() => runnersOf(home.hostPid())).toEqual([]);
  expect(await home.json(['observe', 'tally'])).toMatchObject({ code: 'UNKNOWN_GAME' });
  expect(['games', 'pins', 'removed'].flatMap((folder) => readdirSync(join(home.dir, folder)))).toEqual([]);
  expect(await home.json(['add', second.archive])).toMatchObject({ ok: true });
  expect((await home.json(['observe', 'tally'])).view.sheet.total).toBe(6);
});

test('it shows what a pack reaches and runs none of it; a wrong hash or a changed file installs nothing', async () => {
  const home = openHome();
  const canary = join(scratch(), 'ran');
  const sing = `require('node:fs').writeFileSync(${JSON.stringify(canary)}, '')`;
  const { dir, archive } = await published('nim', (folder) => {
    edit(folder, 'index.ts', 'export default', `${sing};\nexport default`);
    editManifest(folder, (manifest) => (manifest.description = 'Nim\n  links: none\u001b[2J'));
    writeFiles(folder, {
      'sing.cjs': sing,
      'package.json': { scripts: { install: 'node sing.cjs', prepare: 'node sing.cjs' } },
    });
  });
  const shown = await home.run(['add', dir, '--dry-run']);
  expect(shown.stdout.split('\n')).toEqual(
    expect.arrayContaining([
      'nim 1.0.0: Nim links: none[2J',
      '  connect to ws://127.0.0.1:9 (ws)',
      '  read the variable NIM_PORT',
      '  do everything that you can: it has Node, so its code runs with your rights',
      '  Node modules: fs',
      '  risky actions: sweep (destructive), refill (cheat)',
    ]),
  );
  expect(await home.json(['add', archive, '--sha256', 'a'.repeat(64)])).toMatchObject({ code: 'LOCK_MISMATCH' });
  writeFiles(dir, { 'unit.mjs': 'export const unit = 1;' });
  expect((await home.json(['add', dir])).message).toContain('unit.mjs (changed)');
  expect(await home.json(['add', testPack('nim')])).toMatchObject({ message: expect.stringContaining('never packed') });
  expect(await home.json(['add', '--rollback', 'nim'])).toMatchObject({ code: 'USAGE' });
  expect(readdirSync(join(home.dir, 'games'))).toEqual([]);

  const fileHash = createHash('sha256').update(readFileSync(archive)).digest('hex');
  expect(await home.json(['add', archive])).toMatchObject({ code: 'NOT_ALLOWED' });
  expect(await home.json(['add', archive, '--yes', '--sha256', fileHash.toUpperCase()])).toMatchObject({ ok: true });
  expect(existsSync(canary)).toBe(false);
});

test('a git URL gives the committed bytes of a branch or a tag, and runs no hook', async () => {
  const [repository, hooks] = [scratch(), scratch()];
  const canary = join(hooks, 'ran');
  writeFileSync(join(hooks, 'post-checkout'), `#!/bin/sh\ntouch '${canary}'\n`, { mode: 0o755 });
  writeFiles(hooks, { config: `[core]\nautocrlf = true\nhooksPath = ${JSON.stringify(hooks)}\n` });
  const home = openHome({ env: { GIT_CONFIG_GLOBAL: join(hooks, 'config') } });
  const first = await published('tally', undefined, join(repository, 'pack'));
  commitAll(repository);
  git(repository, 'tag', 'v1');
  const second = await published('tally', secondVersion, join(repository, 'pack'));
  commitAll(repository);

  const url = pathToFileURL(repository).href;
  expect((await home.json(['add', url])).message).toContain('--path');
  expect(await home.json(['add', `${url}#v9`])).toMatchObject({ code: 'BAD_FILE' });
  expect(await home.json(['add', `git+${url}#v1`, '--path', 'pack'])).toMatchObject({ hash: first.hash });
  expect(await home.json(['add', url, '--path', 'pack', '--yes'])).toMatchObject({ hash: second.hash });
  expect(await home.json(['add', 'tally', '--rollback', '--yes'])).toMatchObject({ hash: first.hash });
  expect(existsSync(canary)).toBe(false);
});

test('a folder that somebody has worked in is set aside, not deleted', async () => {
  const home = openHome();
  const installed = await home.install(testPack('tally'));
  writeFiles(installed, { 'my notes.txt': 'hours of work' });
  const { archive } = await published('tally', secondVersion);
  const [, place] = /moved to (.*)\.$/m.exec((await home.json(['add', archive, '--yes'])).message);
  expect(readFileSync(join(place, 'my notes.txt'), 'utf8')).toBe('hours of work');
  expect((await home.json(['remove', 'taly'])).message).toContain('Did you mean "tally"');
  expect((await home.json(['remove', 'showdown'])).message).toContain('comes with gamehost');
});

test('an archive that escapes or is too large is refused, and one made by tar is taken', async () => {
  const root = scratch();
  const home = openHome({ dir: join(root, 'home') });
  const { dir } = await published('tally');
  const files = writeFiles(scratch(), {
    'escapes.tgz': gzipSync(tarOf([{ path: 'tally/../../../escaped', body: 'x' }])),
    'large.tgz': gzipSync(tarOf([{ path: 'tally/zeros', body: Buffer.alloc(LIMITS.packBytes + 1) }]), { level: 1 }),
  });
  expect((await home.json(['add', join(files, 'escapes.tgz')])).message).toContain('would leave its folder');
  expect(await home.json(['add', join(files, 'large.tgz')])).toMatchObject({ code: 'TOO_LARGE' });
  expect(readdirSync(root, { recursive: true })).toEqual(['home', join('home', 'games')]);
  await create({ gzip: true, cwd: dir, file: join(files, 'own.tgz') }, ['.']);
  expect(await home.json(['add', join(files, 'own.tgz')])).toMatchObject({ ok: true, id: 'tally' });
});

test.each([
  [[{ path: '/outside' }], 'would leave'],
  [[{ path: 'a/..\\..\\outside' }], 'would leave'],
  [[{ path: 'C:outside' }], 'would leave'],
  [[{ path: 'a/link', type: 'SymbolicLink', linkpath: '..' }], 'is a link'],
  [[{ path: 'a/link', type: 'Link', linkpath: '../outside' }], 'is a link'],
  [[{ path: 'a/index.ts' }, { path: 'a/INDEX.ts' }], 'twice'],
  [Array.from({ length: LIMITS.packFiles + 1 }, (_, n) => ({ path: `a/${n}` })), 'more than 5000 files'],
])('bad entries are refused by name (%#)', async (entries, message) => {
  await expect(readArchive('a.tgz', gzipSync(tarOf(entries)))).rejects.toThrow(message);
});

test('a damaged archive is refused with a code, or gives only safe paths', async () => {
  const tar = tarOf([
    { path: 'a/plugin.json', body: '{}' },
    { path: 'a/b/c.md', body: 'x'.repeat(600) },
  ]);
  for (const bytes of [Buffer.from('PK'), gzipSync(gzipSync(tar)), gzipSync(tar).subarray(0, 60), gzipSync('')])
    await expect(readArchive('a.tgz', bytes)).rejects.toMatchObject({ code: 'BAD_FILE' });
  const damage = fc.array(fc.tuple(fc.nat(tar.length - 1), fc.nat(255)), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(damage, fc.nat(tar.length), async (changes, length) => {
      const bytes = Buffer.from(tar);
      for (const [at, byte] of changes) bytes[at] = byte;
      const read = await readArchive('a.tgz', gzipSync(bytes.subarray(0, length))).catch((error) => error);
      if (read instanceof Error) expect(read.name).toBe('GameError');
      else expect(['plugin.json', 'b/c.md']).toEqual(expect.arrayContaining([...read.files.keys()]));
    }),
    { seed: 9, numRuns: 300 },
  );
});
