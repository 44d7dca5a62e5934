import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { parse as parseToml } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { serve } from '../host/http-support.ts';
import { CLI, scratch, writeFiles } from '../support/home.ts';
import { nimHome, tallyHome } from '../support/test-packs.ts';

/** Runs commands as a person with no client set up, in a project folder of their own. */
function personAt(home) {
  const [user, cwd] = [scratch('user'), scratch('project')];
  const folders = { HOME: user, USERPROFILE: user, APPDATA: user, XDG_CONFIG_HOME: user };
  const options = (env) => ({
    cwd,
    env: { ...folders, CLAUDE_CONFIG_DIR: '', CODEX_HOME: '', GEMINI_CLI_HOME: '', ...env },
  });
  return {
    user,
    cwd,
    run: (args, env) => home.run(args, options(env)),
    connect: (args, env) => home.json(['connect', ...args], options(env)),
    doctor: async (name) => (await home.json(['doctor'], options())).checks.find((check) => check.name === name),
  };
}

function entryIn(file) {
  const text = readFileSync(file, 'utf8').replace(/^\ufeff/, '');
  if (file.endsWith('.yml')) return parseYaml(text)[0].insert[0].config;
  const document = file.endsWith('.toml') ? parseToml(text) : JSON.parse(text);
  return (document.mcpServers ?? document.servers ?? document.mcp_servers).gamehost;
}

/** An MCP client that knows nothing but the entry. */
async function clientOf({ command, args, env, url, headers }) {
  const client = new Client({ name: 'test', version: '1' });
  const transport = command
    ? new StdioClientTransport({ command, args, env })
    : new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return async (name, given = {}) => (await client.callTool({ name, arguments: given })).content[0].text;
}

test('every client gets an entry in its own file, and the entry plays', async () => {
  const { home } = await tallyHome();
  const { user, cwd, connect, doctor } = personAt(home);
  const places = {
    'claude-code': join(user, '.claude.json'),
    'claude-desktop': join('Claude', 'claude_desktop_config.json'),
    codex: join(user, '.codex', 'config.toml'),
    cursor: join(user, '.cursor', 'mcp.json'),
    vscode: join(cwd, '.vscode', 'mcp.json'),
    gemini: join(user, '.gemini', 'settings.json'),
    dsh: join(user, '.dsh', 'cordis.patch.yml'),
  };
  for (const [client, place] of Object.entries(places)) {
    const { file } = await connect([client, 'tally', '--write']);
    expect(file).toContain(place);
    expect(entryIn(file)).toMatchObject({
      command: process.execPath,
      args: [CLI, 'mcp', 'tally'],
      env: { GAMEHOST_HOME: home.dir },
    });
  }
  const call = await clientOf(entryIn(places.codex));
  await call('observe');
  expect(await call('tally_add', { n: 4 })).toContain('total: 4');
  expect(await doctor('codex')).toMatchObject({ status: 'ok' });
});

test('printing writes nothing, and wrong words are named', async () => {
  const { home } = await tallyHome();
  const { user, run, connect } = personAt(home);
  const { stdout, stderr } = await run(['connect', 'cursor']);
  expect(JSON.parse(stdout).mcpServers.gamehost.args).toEqual([CLI, 'mcp']);
  expect(stderr).toContain(join(user, '.cursor', 'mcp.json'));
  expect(readdirSync(user)).toEqual([]);
  expect(await run(['connect', 'curser'])).toMatchObject({ code: 2, stderr: expect.stringContaining('cursor') });
  expect(await connect(['cursor', 'taly'])).toMatchObject({ code: 'UNKNOWN_GAME' });
  expect(await connect(['cursor', '--set', 'nothing=1'])).toMatchObject({ code: 'BAD_SETTING' });
  expect(await connect(['dsh', '--scope', 'project'])).toMatchObject({ code: 'USAGE' });
  expect(await connect(['cursor', '--watch-only'])).toMatchObject({ code: 'USAGE' });
});

test('settings travel in the entry, but a password only by name', async () => {
  const { nim, home } = await nimHome();
  home.configure({});
  const { cwd, connect } = personAt(home);
  const env = { NIM_PORT: String(nim.port), GAMEHOST_NIM_PASSWORD: 'open sesame' };
  const { file } = await connect(['codex', '--write', '--set', 'nim.allow=cheat'], env);
  expect(readFileSync(file, 'utf8')).not.toContain('sesame');
  expect(entryIn(file).env_vars).toEqual(['GAMEHOST_NIM_PASSWORD']);
  expect(await (await clientOf(entryIn(file)))('observe', { game: 'nim' })).toContain('refill');
  const refused = await connect(['codex', 'nim', '--set', 'password=open sesame']);
  expect(refused).toMatchObject({ code: 'USAGE', message: expect.not.stringContaining('sesame') });

  await home.stop();
  writeFiles(cwd, { '.env': `NIM_PORT=${nim.port}\nGAMEHOST_NIM_PASSWORD=in-a-file\n` });
  const { entry } = await connect(['claude-desktop', 'nim', '--env-file', '.env']);
  expect(JSON.stringify(entry)).not.toContain('in-a-file');
  await (
    await clientOf(entry)
  )('observe');
  expect(nim.frames.findLast(({ t }) => t === 'hello').password).toBe('in-a-file');
});

test('--write keeps a backup, a link and a broken file', async () => {
  const { home } = await tallyHome();
  const { user, connect, doctor } = personAt(home);
  const [file, real] = [join(user, '.claude.json'), join(user, 'dotfiles.json')];
  const original =
    '\ufeff{"theme": "dark", "mcpServers": {"gamehost": {"command": "node", "args": ["/gone/dist/cli.cjs", "mcp", "tally"]}}}';
  writeFileSync(real, original, { mode: 0o640 });
  symlinkSync(real, file);
  expect(await doctor('claude-code')).toMatchObject({
    status: 'problem',
    detail: expect.stringContaining('/gone/dist/cli.cjs'),
    fix: 'Run gamehost connect claude-code tally --scope user --write.',
  });
  const { backup } = await connect(['claude-code', 'tally', '--scope', 'user', '--write']);
  expect(await doctor('claude-code')).toMatchObject({ status: 'ok' });
  expect(readFileSync(real, 'utf8')).toMatch(/^\ufeff\{\s*"theme": "dark"/);
  expect([lstatSync(file).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
  expect(await connect(['claude-code', 'tally', '--write'])).toMatchObject({ changed: false });
  expect((await connect(['claude-code', '--write'])).backup).not.toBe(backup);
  expect(readFileSync(backup, 'utf8')).toBe(original);

  writeFileSync(real, '{"theme": ');
  expect(await connect(['claude-code', '--write', '--http'])).toMatchObject({ code: 'BAD_FILE' });
  expect(readFileSync(real, 'utf8')).toBe('{"theme": ');
  expect(existsSync(join(home.dir, 'tokens'))).toBe(false);
});

test('over HTTP a client gets a token, which is replaced only on request', async () => {
  const { home } = await tallyHome();
  const { connect, doctor } = personAt(home);
  const { url, end } = await serve(home);
  const http = (client, ...more) => connect([client, 'tally', '--url', url, ...more]);
  const { file } = await http('cursor', '--write');
  expect(statSync(file).mode & 0o077).toBe(0);
  const call = await clientOf(entryIn(file));
  await call('observe');
  expect(await http('cursor')).toMatchObject({ code: 'USAGE', message: expect.stringContaining('--rotate') });
  expect(await http('cursor', '--write')).toMatchObject({ changed: false });
  expect(await call('tally_add', { n: 1 })).toContain('total: 1');
  expect(await doctor('cursor')).toMatchObject({ status: 'ok' });

  const inProject = await http('vscode', '--write', '--watch-only');
  expect(entryIn(inProject.file).headers).toEqual({ Authorization: 'Bearer ${env:GAMEHOST_TOKEN_VSCODE}' });
  const watch = await clientOf({ url: inProject.entry.url, headers: { authorization: `Bearer ${inProject.token}` } });
  expect(await watch('act', { action: 'add', args: { n: 1 } })).toContain('NOT_ALLOWED');

  await http('cursor', '--rotate');
  expect(await doctor('cursor')).toMatchObject({ status: 'problem', detail: expect.stringContaining('replaced') });
  await end();
  await expect.poll(async () => (await doctor('vscode')).detail).toContain('nothing is serving');
});

test('Claude Desktop reaches HTTP through a bridge that outlives its session', async () => {
  const { home } = await tallyHome();
  const { connect, doctor } = personAt(home);
  const { url, port, end } = await serve(home);
  const call = await clientOf((await connect(['claude-desktop', 'tally', '--url', url, '--write'])).entry);
  await call('observe');
  expect(await call('tally_add', { n: 2 })).toContain('total: 2');
  await end();
  await expect.poll(async () => (await doctor('claude-desktop')).detail).toContain('nothing is serving');
  await expect(call('observe')).rejects.toThrow(`gamehost at ${url}`);
  await serve(home, ['--port', String(port)]);
  expect(await call('observe')).toContain('total: 2');
});
