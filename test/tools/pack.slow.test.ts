import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHome, ROOT, scratch, writeFiles } from '../support/home.ts';
import { testPack } from '../support/test-packs.ts';
import { commitAll, git } from './authoring.ts';

function windowsCheckout(repository) {
  const clone = join(scratch(), 'clone');
  git(repository, 'clone', '--quiet', '--config', 'core.autocrlf=true', '.', clone);
  return clone;
}

test('a pack checked out with core.autocrlf still matches its lock, whatever its repository says', async () => {
  const home = openHome();
  const repository = writeFiles(scratch(), { '.gitattributes': '* text=auto\n', 'readme.txt': 'a\nb\n' });
  const [plain, own] = ['plain', 'own'].map((name) => join(repository, 'packs', name));
  for (const dir of [plain, own]) cpSync(testPack('nim'), dir, { recursive: true });
  writeFiles(own, { '.gitattributes': '*.png binary', 'saved on windows.txt': 'a\r\nb\r\n' });
  for (const dir of [plain, own]) expect(await home.json(['pack', dir])).toMatchObject({ ok: true });
  expect(readFileSync(join(own, '.gitattributes'), 'utf8')).toMatch(/^\*\.png binary\n.*\n\* -text\n$/);
  const { hash } = await home.json(['pack', own]);
  expect(await home.json(['pack', own])).toMatchObject({ hash });
  commitAll(repository, '-c', 'core.autocrlf=true');

  const clone = windowsCheckout(repository);
  expect(readFileSync(join(clone, 'readme.txt'), 'utf8')).toBe('a\r\nb\r\n');
  for (const name of ['plain', 'own'])
    expect(await home.json(['check', join(clone, 'packs', name)])).toMatchObject({ findings: [] });
});

test('so do the bundled packs', async () => {
  const home = openHome();
  const repository = scratch();
  for (const name of ['games', '.gitattributes', '.gitignore'])
    cpSync(join(ROOT, name), join(repository, name), { recursive: true });
  commitAll(repository);
  const clone = windowsCheckout(repository);
  for (const id of readdirSync(join(ROOT, 'games')))
    expect(await home.json(['check', join(clone, 'games', id)]), id).toMatchObject({ findings: [] });
});

function packWithDependencies(canary) {
  const installed = (name, fields, files) =>
    Object.entries({ 'package.json': { name, version: '2.0.1', ...fields }, ...files }).map(([path, content]) => [
      `node_modules/${name}/${path}`,
      content,
    ]);
  return writeFiles(scratch(), {
    'plugin.json': { id: 'deps', version: '1.0.0', host: '*', game: { name: 'Deps', versions: '*' } },
    'package.json': { dependencies: { 'old-style': '^2', '@new/style': '^2', unused: '^2' } },
    'index.ts': `import { definePack, section } from 'gamehost/pack';
      import greet, { optional } from 'old-style';
      import { count } from '@new/style/more';
      import first from './first.mjs';
      export default definePack({
        read: () => 0,
        view: () => ({ status: 'idle', basis: 0, legal: [], sections: { all: section({ greeting: greet(), optional, first, second: count() }) } }),
        prepare: () => ({ outcome: 'done' }),
      });`,
    'first.mjs': `import count from '@new/style';\nexport default count();`,
    ...Object.fromEntries([
      ...installed(
        'old-style',
        { license: 'MIT' },
        {
          'index.js': `require('fs').writeFileSync(${JSON.stringify(canary)}, '');
          module.exports = () => require('inner');
          try { require('faster-if-present'); } catch (error) { module.exports.optional = error.code; }`,
          LICENSE: 'The terms of old-style.',
        },
      ),
      ...installed('inner', {}, { 'index.js': `module.exports = 'hello';` }),
      ...installed(
        '@new/style',
        { type: 'module', exports: { '.': { import: './a.js' }, './more': { import: './b.js' } } },
        {
          'a.js': `let calls = import.meta.url ? 0 : NaN; export default () => ++calls;`,
          'b.js': `export { default as count } from './a.js';`,
        },
      ),
    ]),
  });
}

test("the author's packages are bundled into locked files, and run from there without node_modules", async () => {
  const home = openHome();
  const canary = join(scratch(), 'ran');
  const dir = packWithDependencies(canary);
  const packed = await home.json(['pack', dir]);
  expect(packed).toMatchObject({ ok: true, bundled: ['@new/style@2.0.1', 'inner@2.0.1', 'old-style@2.0.1'] });
  expect(readFileSync(join(dir, 'plugin.deps', 'LICENSES.txt'), 'utf8')).toContain('The terms of old-style.');
  expect(await home.json(['pack', packWithDependencies(canary)])).toMatchObject({ hash: packed.hash });

  rmSync(join(dir, 'node_modules'), { recursive: true });
  expect(await home.json(['check', dir])).toMatchObject({ findings: [] });
  expect(await home.json(['pack', dir])).toMatchObject({ hash: packed.hash });
  expect((await home.json(['add', dir, '--yes'])).reach).toMatchObject({
    'Node modules': ['fs'],
    packages: packed.bundled,
  });
  expect(existsSync(canary)).toBe(false);
  const { view } = await home.json(['observe', 'deps']);
  expect(view.all).toEqual({ greeting: 'hello', optional: 'MODULE_NOT_FOUND', first: 1, second: 2 });
  expect(existsSync(canary)).toBe(true);

  writeFiles(dir, { 'first.mjs': `export { default } from 'unused';` });
  expect((await home.json(['pack', dir])).findings).toContainEqual(
    expect.objectContaining({
      file: 'package.json',
      message: expect.stringContaining('"unused"'),
      fix: expect.stringContaining('npm install'),
    }),
  );
  writeFiles(dir, { 'index.ts': 'export default {};' });
  expect(await home.json(['pack', dir])).toMatchObject({ ok: true, bundled: [] });
  expect(existsSync(join(dir, 'plugin.deps', 'bundle.cjs'))).toBe(false);
});

test('an archive is reproducible, and never lands inside the pack', async () => {
  const home = openHome();
  const dir = join(scratch(), 'nim');
  cpSync(testPack('nim'), dir, { recursive: true });
  const { archive } = await home.json(['pack', '.', '--archive'], { cwd: dir });
  expect(readdirSync(join(dir, '..'))).toEqual(['nim', 'nim-1.0.0.tgz']);
  const second = join(scratch(), 'out', 'again.tgz');
  await home.json(['pack', dir, '--archive', second]);
  expect(readFileSync(second).equals(readFileSync(archive))).toBe(true);
  expect(await home.json(['pack', dir, '--archive', join(dir, 'a.tgz')])).toMatchObject({ code: 'USAGE' });
  expect(await home.json(['check', dir])).toMatchObject({ ok: true });
});
