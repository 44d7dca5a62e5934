import { expect, test } from 'vitest';
import { refuseUnfitGame } from '../../core/packaging/versions.ts';

const manifest = { id: 'nim', game: { name: 'Nim', versions: '^1.0.0' } };
const check = (reported, accept_version) => () => refuseUnfitGame(manifest, reported, { accept_version });

test.each([
  ['2.0', '2.0'],
  ['15.0', '15'],
  ['v2.1', ' 2.1.0'],
  ['2.10', '2.10.0'],
  ['nightly build', 'nightly build'],
  ['1.4', '2.0'],
])('%s plays when %s is accepted', (reported, accepted) => expect(check(reported, accepted)).not.toThrow());

test.each([
  ['2.1', '2'],
  ['2.10', '2.1'],
  ['20', '2'],
  ['2.0-beta1', '2.0'],
  ['2.0.0.7', '2.0.0'],
  ['2.0', '*'],
  ['2.0', '>=2'],
  ['2.0', ''],
])('%s is refused when %s is accepted', (reported, accepted) =>
  expect(check(reported, accepted)).toThrow(`accept_version to "${reported}"`),
);
