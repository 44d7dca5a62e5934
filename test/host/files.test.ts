import { chmodSync, chownSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeAtomically, writeUserFile } from '../../host/storage/files.ts';
import { scratch, writeFiles } from '../support/home.ts';

const posix = test.skipIf(process.platform === 'win32');
const modeOf = (path) => statSync(path).mode & 0o777;
const textOf = (path) => readFileSync(path, 'utf8');

posix('a file that is written again keeps its rights and the links that lead to it', () => {
  const dir = writeFiles(scratch(), { 'dotfiles/real': 'old', 'deep/er/.keep': '' });
  const real = join(dir, 'dotfiles', 'real');
  chmodSync(real, 0o664);
  symlinkSync('../../dotfiles/real', join(dir, 'deep', 'er', 'link'));
  symlinkSync(join('deep', 'er'), join(dir, 'short'));
  writeAtomically(join(dir, 'short', 'link'), 'new');
  expect([textOf(real), modeOf(real)]).toEqual(['new', 0o664]);
  expect(lstatSync(join(dir, 'short', 'link')).isSymbolicLink()).toBe(true);
  writeAtomically(real, 'secret', { mode: 0o600 });
  expect(modeOf(real)).toBe(0o600);

  symlinkSync('dotfiles/later', join(dir, 'dangling'));
  writeAtomically(join(dir, 'dangling'), 'first');
  expect(textOf(join(dir, 'dotfiles', 'later'))).toBe('first');
  writeAtomically(join(dir, 'dangling'), 'second', { existing: 'replace' });
  expect([textOf(join(dir, 'dotfiles', 'later')), textOf(join(dir, 'dangling'))]).toEqual(['first', 'second']);
  expect(readdirSync(join(dir, 'dotfiles'))).toEqual(['later', 'real']);
});

test.runIf(process.getuid?.() === 0)('a file that root writes again keeps its owner', () => {
  const file = join(writeFiles(scratch(), { theirs: 'old' }), 'theirs');
  chownSync(file, 1234, 5678);
  writeAtomically(file, 'new');
  expect(statSync(file)).toMatchObject({ uid: 1234, gid: 5678, size: 3 });
});

posix("a new file is private, unless it is the user's", () => {
  const dir = writeFiles(scratch(), { 'usual/file': '' });
  writeAtomically(join(dir, 'ours', 'file'), '');
  writeUserFile(join(dir, 'theirs', 'file'), '');
  const modes = (name) => [modeOf(join(dir, name)), modeOf(join(dir, name, 'file'))];
  expect(modes('ours')).toEqual([0o700, 0o600]);
  expect(modes('theirs')).toEqual(modes('usual'));
});

test('a write that is refused or fails leaves everything as it was, and names the file', () => {
  const dir = writeFiles(scratch(), { taken: 'mine', 'folder/inner': '' });
  expect(() => writeUserFile(join(dir, 'taken'), 'new', { existing: 'refuse' })).toThrow(
    `${join(dir, 'taken')} cannot be written: it exists already`,
  );
  expect(() => writeUserFile(join(dir, 'folder'), 'new')).toThrow(`${join(dir, 'folder')} cannot be written`);
  expect(() => writeUserFile(join(dir, 'folder'), 'new', { existing: 'replace' })).toThrow(/^(?!.*\.tmp)/);
  expect(textOf(join(dir, 'taken'))).toBe('mine');
  const longest = 'n'.repeat(255);
  writeUserFile(join(dir, longest), 'new', { existing: 'refuse' });
  expect(readdirSync(dir)).toEqual(['folder', longest, 'taken']);
});
