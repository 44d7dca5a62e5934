import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/home.ts';
import { EXPECTED, releasedHome } from '../support/released.ts';
import { freePort } from '../support/shared.ts';

const CUT_SHORT = '{"ticket":"ticket-5f1c';
const usedHome = async () => releasedHome({ env: { GAMEHOST_STONESTCP_PORT: String(await freePort()) } });

test('the doctor names each damaged file of the home with its next step, and quotes no secret', async () => {
  const home = await usedHome();
  const filesChecks = async (...game) =>
    (await home.json(['doctor', ...game])).checks.filter(({ name }) => name === 'files');
  expect(await filesChecks('sheet')).toEqual([]);
  const fixes = {
    'secrets/sheet.json': 'delete it',
    'pins/stonesinprocess.json': 'gamehost trust stonesinprocess',
    'launches/stonestcp/started.json': 'launch the game again',
    'tokens/client-laptop.json': 'gamehost token revoke laptop',
    'mod-backups/spire/1/receipt.json': 'cannot be undone',
    'flows/sheet/thirtyfive.json': 'Correct',
    cache: 'Move it',
  };
  writeFiles(home.dir, Object.fromEntries(Object.keys(fixes).map((file) => [file, CUT_SHORT])));
  writeFiles(home.dir, { 'flows/sheet/thirtyfive.json': '', 'secrets/.DS_Store': '\0', 'pins/._sheet.json': '\0' });
  const previous = `store/${EXPECTED.hashes.sheet.previous}`;
  rmSync(join(home.dir, previous, 'index.ts'));
  const checks = await filesChecks();
  const expected = Object.entries({ ...fixes, [previous]: 'gamehost add' });
  for (const [file, fix] of expected)
    expect(
      checks.find(({ detail }) => detail.includes(join(home.dir, file))),
      file,
    ).toMatchObject({
      status: 'problem',
      fix: expect.stringContaining(fix),
    });
  expect(checks).toHaveLength(expected.length);
  expect(JSON.stringify(checks)).not.toContain('ticket-');
});

test('a damaged file stops only what needs it, and its next step works', async () => {
  const home = await usedHome();
  const at = (file) => join(home.dir, file);
  writeFiles(home.dir, { 'pins/stonesinprocess.json': '', 'launches/stonestcp/ending.json': 'null' });
  if (process.platform !== 'win32') symlinkSync('loop', at('games/loop'));
  const agent = await home.mcp(['--json']);
  const observe = (game) => agent.json('observe', { game });
  const naming = (file) => ({ code: 'BAD_FILE', message: expect.stringContaining(at(file)) });

  for (const content of [CUT_SHORT, '', 'null', '["ticket-5f1c"]', Buffer.alloc(30)]) {
    writeFiles(home.dir, { 'secrets/sheet.json': content });
    const reply = await observe('sheet');
    expect(reply).toMatchObject(naming('secrets/sheet.json'));
    expect(reply.message).not.toContain('ticket-');
  }
  rmSync(at('secrets/sheet.json'));
  mkdirSync(at('secrets/sheet.json'));
  expect(await observe('sheet')).toMatchObject(naming('secrets/sheet.json'));
  expect(await observe('sheet:2')).toMatchObject({ view: { sheet: { total: 2 } } });
  expect(await home.json(['takeover', 'sheet'])).toMatchObject({ ok: true });
  rmSync(at('secrets/sheet.json'), { recursive: true });
  expect(await observe('sheet')).toMatchObject({ view: { sheet: { total: 37, signed: false } } });

  expect(await observe('stonesinprocess')).toMatchObject(naming('pins/stonesinprocess.json'));
  const { checks } = await home.json(['doctor', 'stonesinprocess']);
  expect(checks.find(({ name }) => name === 'lock').fix).toBe('Run gamehost trust stonesinprocess.');
  expect(await home.json(['trust', 'stonesinprocess', '--yes'])).toMatchObject({ ok: true });
  expect(await observe('stonesinprocess')).toMatchObject({ view: { table: { pile: 11 } } });

  expect((await home.run(['games'])).stdout).toContain(`${at('launches/stonestcp/ending.json')} is damaged`);
  expect(await agent.json('control', { game: 'stonestcp', op: 'launch' })).toMatchObject({ ok: true });
  writeFiles(home.dir, { 'launches/stonestcp/started.json': CUT_SHORT });
  expect((await home.run(['games'])).stdout).toMatch(/launched stonestcp: running.*started\.json is damaged/);
  expect(await agent.json('control', { game: 'stonestcp', op: 'close' })).toMatchObject({ ok: true });
  expect((await home.run(['games'])).stdout).not.toContain('launched stonestcp');
});
