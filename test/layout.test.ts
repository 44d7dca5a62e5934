import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratch, writeFiles } from './support/home.ts';

test('the linter refuses each import that the layout forbids, and no other', () => {
  const forbidden = {
    'core/up.ts': '../host/operations/host.ts',
    'core/play/disk.ts': 'node:fs',
    'host/up.ts': '../tools/cli/main.ts',
    'host/links/game.ts': '../../games/a/index.ts',
    'tools/cli/commands/game.ts': '../../games/a/index.ts',
    'tools/client/heavy.ts': '../../host/main.ts',
    'tools/cli/play/heavy.ts': '../../../host/main.ts',
    'host/operations/door.ts': '../doors/http/door.ts',
    'host/seats/up.ts': '../operations/host.ts',
    'host/matches/up.ts': '../seats/seats.ts',
    'host/links/up.ts': '../matches/connection.ts',
    'host/storage/up.ts': '../packs/store.ts',
    'games/a/inside.ts': '../../core/errors.ts',
  };
  const allowed = {
    'host/operations/launch/down.ts': '../../launch/folder.ts',
    'host/down.ts': '../core/protocol/errors.ts',
    'tools/cli/commands/down.ts': '../../host/main.ts',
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
