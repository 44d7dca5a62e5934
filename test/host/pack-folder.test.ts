import { chmodSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { grantOf } from '../../host/machine/granted-folders.ts';
import { PackFolder } from '../../host/machine/pack-folder.ts';
import { findProgram } from '../../host/machine/programs.ts';
import { scratch, writeFiles } from '../support/home.ts';

const base64 = (text) => Buffer.from(text).toString('base64');

function codeOf(attempt) {
  try {
    attempt();
    return 'ok';
  } catch (error) {
    return error.code;
  }
}

/** `own/` beside `own-2/`, whose name begins alike, with links out of it, within it and to nowhere. */
function linkedFolder() {
  const dir = writeFiles(scratch(), { 'own/sub/a': 'mine', 'own-2/canary': 'canary' });
  symlinkSync(join(dir, 'own-2'), join(dir, 'own', 'out'), 'junction');
  symlinkSync(join(dir, 'own', 'sub'), join(dir, 'own', 'in'), 'junction');
  symlinkSync(join(dir, 'own-2', 'new'), join(dir, 'own', 'dangling'), 'junction');
  return { dir, folder: new PackFolder({ name: 'cache', root: join(dir, 'own'), isWritable: true }) };
}

test('a path that leaves its folder is refused, and a link within it is followed', () => {
  const { dir, folder } = linkedFolder();
  const canary = join(dir, 'own-2', 'canary');
  for (const path of ['../own-2/canary', '..\\own-2\\canary', 'out/canary', 'out/new/file', canary, 'C:x', 'a\0'])
    for (const method of ['path', 'stat', 'list', 'read', 'remove'])
      expect([method, path, codeOf(() => folder[method](path))]).toEqual([method, path, 'NOT_ALLOWED']);
  for (const path of ['', '.', 'sub/..']) expect(codeOf(() => folder.remove(path))).toBe('NOT_ALLOWED');
  expect(folder.read('in/a')).toBe(base64('mine'));
  expect(folder.list().map(({ name }) => name)).toEqual(['in', 'sub']);
  folder.remove('in');
  expect(folder.read('sub/a')).toBe(base64('mine'));
});

test('no run of calls reads or changes what lies outside', () => {
  const step = fc.constantFrom('..', '.', 'own', 'own-2', 'out', 'in', 'sub', 'dangling', 'canary', 'new');
  const path = fc
    .tuple(fc.array(step, { maxLength: 3 }), fc.constantFrom('/', '\\'))
    .map(([steps, slash]) => steps.join(slash));
  const calls = fc.array(fc.tuple(fc.constantFrom('read', 'write', 'move', 'remove'), path, path), { minLength: 25 });
  const property = fc.property(calls, (made) => {
    const { dir, folder } = linkedFolder();
    for (const [method, first, second] of made) {
      const more = { write: [base64('x')], move: [second] }[method] ?? [];
      let answer;
      expect(['ok', 'NOT_ALLOWED', 'BAD_FILE']).toContain(codeOf(() => (answer = folder[method](first, ...more))));
      expect(answer).not.toBe(base64('canary'));
    }
    expect([readdirSync(dir), readdirSync(join(dir, 'own-2'))]).toEqual([['own', 'own-2'], ['canary']]);
    expect(readFileSync(join(dir, 'own-2', 'canary'), 'utf8')).toBe('canary');
  });
  fc.assert(property, { seed: 3, numRuns: 25 });
});

test("a manifest cannot make the game's folder or its data folder another place", () => {
  const mod = { steamFolder: 'Toy', dirSetting: 'dir', target: { default: 'mods' } };
  const refusal = (name, manifest) => codeOf(() => grantOf({ manifest, settings: { dir: scratch() } }, name));
  expect(refusal('mod', { mod })).toBe('ok');
  expect(refusal('game', { mod: { ...mod, steamFolder: '../..' } })).toBe('BAD_PACK');
  expect(refusal('mod', { mod: { ...mod, target: { default: 'mods/../..' } } })).toBe('BAD_PACK');
  expect(refusal('data', { permissions: { files: { data: { userData: '..' } } } })).toBe('PACK_FAILED');
});

test.skipIf(process.platform === 'win32')('a program is a file that may be run, on PATH or named by the owner', () => {
  const dir = writeFiles(scratch(), { 'a/toy/inner': '', 'b/toy': '', 'c/toy': '', 'c/toy-2': '' });
  for (const name of ['toy', 'toy-2']) chmodSync(join(dir, 'c', name), 0o755);
  vi.stubEnv('PATH', ['a', 'b', 'c'].map((folder) => join(dir, folder)).join(delimiter));
  onTestFinished(() => vi.unstubAllEnvs());
  const named = (program) => findProgram('toy', { setting: 'program' }, { program });
  expect(named(undefined)).toEqual({ path: join(dir, 'c', 'toy') });
  expect(named('toy-2')).toEqual({ path: join(dir, 'c', 'toy-2') });
  expect(named('toy-3').absence).toContain('toy-3 is neither on PATH nor in');
  expect(named(join(dir, 'a', 'toy')).absence).toContain('is not a file');
  expect(named(join(dir, 'b', 'toy')).absence).toContain('may not be run');
  expect(named('c/toy').absence).toContain('is not a full path');
});
