import { chownSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { withDenialsOf } from '../../tools/connect/kept-denials.ts';
import { openHome, scratch, writeFiles } from '../support/home.ts';

test('a rewritten entry keeps its denials and its owner, and leaves no copy in the project', async () => {
  const home = openHome();
  const cwd = scratch('project');
  const file = join(cwd, '.mcp.json');
  const args = ['old.js', 'mcp', '--set', 'showdown.deny=forfeit'];
  const gamehost = { command: 'node', args, env: { GAMEHOST_SHOWDOWN_DENY: 'switch' } };
  writeFiles(cwd, { '.mcp.json': { mcpServers: { gamehost, other: { env: { API_KEY: 'hunter2' } } } } });
  if (process.getuid?.() === 0) chownSync(file, 1234, 1234);
  const { uid, gid, mode } = statSync(file);
  const words = ['connect', 'claude-code', 'showdown', 'go', '--scope', 'project', '--write'];
  const connect = (...more) => home.json([...words, ...more], { cwd });

  const { backup } = await connect('--set', 'showdown.deny=move', '--set', 'deny=resign');
  expect(statSync(file)).toMatchObject({ uid, gid, mode });
  expect(readdirSync(cwd)).toEqual(['.mcp.json']);
  expect(dirname(dirname(backup))).toBe(home.dir);
  expect(readFileSync(backup, 'utf8')).toContain('hunter2');
  if (process.platform !== 'win32') expect(statSync(backup).mode & 0o077).toBe(0);
  expect(await connect('--set', 'showdown.deny=move')).toMatchObject({ changed: false });
  expect(await connect('--http')).toMatchObject({ code: 'USAGE', message: expect.stringContaining('showdown.deny') });
  expect(await connect('--set', 'showdown.deny=forfiet')).toMatchObject({ code: 'BAD_SETTING' });

  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport(JSON.parse(readFileSync(file, 'utf8')).mcpServers.gamehost));
  const names = (await client.listTools()).tools.map(({ name }) => name).filter((name) => name.includes('_'));
  expect(names).toEqual(['showdown_start', 'showdown_join', 'go_start', 'go_join', 'go_play', 'go_pass']);
});

test('a file of variables stays in the entry, or leaves its denials and nothing else behind', () => {
  const file = join(writeFiles(scratch(), { old: 'GAMEHOST_GO_DENY=pass\nPASSWORD=hunter2' }), 'old');
  const old = { args: ['mcp', `--env-file=${file}`] };
  expect(withDenialsOf(old, { args: ['mcp'] }).args).toEqual(['mcp', '--env-file', file]);
  expect(withDenialsOf(old, { args: ['mcp', '--env-file', 'new'] }).env).toEqual({ GAMEHOST_GO_DENY: 'pass' });
  expect(() => withDenialsOf(old, { url: 'http://127.0.0.1/mcp' })).toThrow('GAMEHOST_GO_DENY');
});

test('an entry with a denial inside a shell’s command is not rewritten', () => {
  for (const line of ['gamehost mcp --set deny=pass', 'GAMEHOST_GO_DENY=pass gamehost mcp'])
    expect(() => withDenialsOf({ command: 'sh', args: ['-c', line] }, { args: ['mcp'] })).toThrow('would lose');
});
