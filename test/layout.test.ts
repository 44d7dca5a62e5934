import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch, writeFiles } from './support/home.ts';

test('the linter refuses each import that the layout forbids, and no other', () => {
  const forbidden = {
    'core/up.ts': '../host/host.ts',
    'core/play/disk.ts': 'node:fs',
    'host/up.ts': '../tools/cli.ts',
    'host/links/game.ts': '../../games/a/index.ts',
    'tools/commands/game.ts': '../../games/a/index.ts',
    'tools/client/heavy.ts': '../../host/host.ts',
    'tools/play/heavy.ts': '../../host/host.ts',
    'games/a/inside.ts': '../../core/errors.ts',
  };
  const allowed = {
    'host/down.ts': '../core/errors.ts',
    'tools/commands/down.ts': '../../host/host.ts',
    'games/a/api.ts': 'gamehost/pack',
  };
  const sources = Object.entries({ ...forbidden, ...allowed }).map(([file, from]) => [
    file,
    `export { thing } from '${from}';\n`,
  ]);
  const cwd = writeFiles(scratch(), {
    ...Object.fromEntries(sources),
    '.oxlintrc.json': readFileSync(join(ROOT, '.oxlintrc.json')),
  });
  const { stdout } = spawnSync(
    process.execPath,
    [join(ROOT, 'node_modules', 'oxlint', 'bin', 'oxlint'), '-f', 'json'],
    { cwd },
  );
  const refused = JSON.parse(stdout).diagnostics.filter(({ code }) => code.includes('no-restricted-imports'));
  expect(refused.map(({ filename }) => filename.replaceAll('\\', '/')).toSorted()).toEqual(
    Object.keys(forbidden).toSorted(),
  );
});
