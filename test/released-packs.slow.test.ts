import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { CLEAN_ENV, openHome, ROOT } from './support/home.ts';
import { releasedCopy } from './support/released.ts';
import { freePort } from './support/shared.ts';

test.each(['in-process', 'http', 'websocket', 'tcp', 'process'])(
  'a pack from the %s template installs under its lock, plays, and passes its own test',
  async (template) => {
    const dir = releasedCopy(`packs/${template}`);
    const { id, launch } = JSON.parse(readFileSync(join(dir, 'plugin.json'), 'utf8'));
    const home = openHome({ config: { games: { [id]: launch ? { port: await freePort() } : {} } } });
    expect(await home.json(['add', dir, '--yes'])).toMatchObject({ ok: true, id });
    const agent = await home.mcp(['--json']);
    if (launch) expect(await agent.json('control', { game: id, op: 'launch' })).toMatchObject({ ok: true });
    expect(await agent.json('flow', { game: id, op: 'run', name: 'opening' })).toMatchObject({
      outcome: 'done',
      view: { table: { pile: 11, opponent_took: 1 } },
    });
    const act = (call) => agent.json('act', { game: id, ...call });
    let seen = await agent.json('observe', { game: id });
    while (!seen.over) seen = await act(seen.legal[0]);
    expect([seen.match, seen.result, (await act({ action: 'restart' })).match]).toEqual([1, 'ended', 2]);

    mkdirSync(join(dir, 'node_modules'));
    symlinkSync(ROOT, join(dir, 'node_modules', 'gamehost'), 'junction');
    const { stdout } = await promisify(execFile)(process.execPath, ['--test'], { cwd: dir, env: CLEAN_ENV });
    expect(stdout).toMatch(/pass 2\b/);
  },
);
