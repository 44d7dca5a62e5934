import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withSystemNames } from '../../core/protocol/variables.ts';
import { batchLine } from '../../host/windows/batch.ts';
import { clientNamed, fileOf } from '../../tools/connect/clients.ts';
import { scratch, writeFiles } from '../support/home.ts';

test('of variables that differ only in letter case, the last wins on Windows and all stay elsewhere', () => {
  const env = { PATH: 'inherited', Path: 'own' };
  expect(withSystemNames(env, 'win32')).toEqual({ PATH: 'own' });
  expect(withSystemNames(env, 'linux')).toEqual(env);
});

test("a batch file's arguments are quoted unless they are plain, and refused where cmd.exe would cut them", () => {
  expect(batchLine(['C:\\a.cmd', '--port', '', 'a&b', 'x"y', 'a b\\'])).toBe(
    'C:\\a.cmd --port "" "a&b" "x""y" "a b\\\\"',
  );
  expect(() => batchLine(['a.cmd', 'x\ny'])).toThrow('line break');
  expect(() => batchLine(['a.cmd', 'x'.repeat(9_000)])).toThrow('at most');
});

const PACKAGED = 'Local/Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json';
const USUAL = 'Roaming/Claude/claude_desktop_config.json';
const CURRENT = 'Local/Claude-Data/claude_x/claude_desktop_config.json';
const SIGN_OF_PACKAGE = 'Local/Packages/Claude_x/Settings/settings.dat';

test.each([
  [[], USUAL],
  [['Local/Packages/ClaudeLike_x/file'], USUAL],
  [[SIGN_OF_PACKAGE], PACKAGED],
  [[SIGN_OF_PACKAGE, USUAL], USUAL],
  [[PACKAGED, USUAL], PACKAGED],
  [[CURRENT, PACKAGED, USUAL], CURRENT],
  [['Local/Claude-Data/claude_x/logs/main.log', PACKAGED, USUAL], CURRENT],
])('with %j, Claude Desktop on Windows reads %s', (files, read) => {
  const userHome = writeFiles(scratch(), Object.fromEntries(files.map((file) => [file, '{}'])));
  const env = { APPDATA: join(userHome, 'Roaming'), LOCALAPPDATA: join(userHome, 'Local') };
  const machine = { platform: 'win32', userHome, cwd: userHome, env };
  expect(fileOf(clientNamed('claude-desktop'), machine).path).toBe(join(userHome, read));
});
