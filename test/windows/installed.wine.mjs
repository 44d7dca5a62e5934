import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { request } from 'node:http';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { addPack, CLI, configure, ENV, home, isAlive, json, readJson, run, succeed, until, user } from './machine.mjs';

const isWine = Boolean(process.env.WINEPREFIX);
const gameFolder = join(user, 'my game');
const TEXTS = ['two words', '', 'a&echo>leak', '!PATH!', '^|<>()', 'say "hi" & go', 'C:\\end\\', '中文', 'a=b,c;d'];
// Wine's cmd.exe expands a line a second time, so only Windows itself can show that these stay text.
if (!isWine) TEXTS.push('%PATH%', '100%');

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function configureGame(script, args) {
  const port = await freePort();
  const launch_command = [script, String(port), gameFolder, ...args];
  configure({ dial: { url: `http://127.0.0.1:${port}/`, launch_command } });
}

/** Who is let in, as Windows spells an access list. */
function accessListOf(path) {
  const system = createRequire(CLI)('koffi').load('advapi32.dll');
  const [descriptor, spelt] = [Buffer.alloc(4096), ['']];
  const read = system.func('int GetFileSecurityW(str16, uint32, void *, uint32, _Out_ uint32 *)');
  const spell = system.func(
    'int ConvertSecurityDescriptorToStringSecurityDescriptorW(void *, uint32, uint32, _Out_ str16 *, void *)',
  );
  assert.ok(read(path, 4, descriptor, descriptor.length, [0]) && spell(descriptor, 1, 4, spelt, null));
  return spelt[0];
}

void test('plays over MCP through the entry that it wrote for packaged Claude Desktop, and hot-loads a pack', async (t) => {
  const packaged = join(ENV.LOCALAPPDATA, 'Packages', 'Claude_pzs8sxrjxfjjc');
  mkdirSync(packaged, { recursive: true });
  await succeed(['connect', 'claude-desktop', '--write']);
  const entry = readJson(packaged, 'LocalCache', 'Roaming', 'Claude', 'claude_desktop_config.json').mcpServers.gamehost;
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ ...entry, stderr: 'ignore' }));
  t.after(() => client.close());
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;

  assert.doesNotMatch(await call('games', {}), /tally/);
  await addPack('tally');
  await until(async () => (await call('games', {})).includes('tally'));
  await call('observe', { game: 'tally' });
  assert.match(await call('act', { game: 'tally', action: 'add', args: { n: 41 } }), /added 41/);

  const source = join(user, 'tally', 'index.ts');
  writeFileSync(source, readFileSync(source, 'utf8').replace('added ${', '加上 ${'));
  await succeed(['pack', dirname(source)]);
  await succeed(['add', dirname(source), '--yes']);
  await until(async () => (await call('act', { game: 'tally', action: 'add', args: { n: 0 } })).includes('加上 0'));
  assert.match(await call('observe', { game: 'tally', since: 0 }), /41/);
});

void test('launches a game through a .cmd file, whose arguments stay text', async () => {
  mkdirSync(gameFolder);
  copyFileSync(join(import.meta.dirname, 'dial-game.cjs'), join(gameFolder, 'game.cjs'));
  writeFileSync(join(gameFolder, 'start.cmd'), `@echo off\r\n"${process.execPath}" "%~dp0game.cjs" %*\r\n`);
  await addPack('dial');
  await configureGame(join(gameFolder, 'start.cmd'), ['two\nlines']);
  assert.match((await run(['launch', 'dial'])).output, /line break/);
  await configureGame(join(gameFolder, 'start.cmd'), TEXTS);
  await succeed(['launch', 'dial']);
  assert.deepEqual(readJson(gameFolder, 'started.json').args, TEXTS);
  await succeed(['observe', 'dial', '--as', 'me']);
  await succeed(['act', 'dial', 'turn', 'by=3', '--as', 'me']);
});

void test('a host that is killed in mid-action sends nothing twice, and the launched game plays on', async () => {
  const turns = () => readFileSync(join(gameFolder, 'turns'), 'utf8');
  const acting = json(['act', 'dial', 'turn', 'by=0', '--as', 'me']);
  await until(() => turns() === '3;0;');
  process.kill(readJson(home, 'host.json').pid, 'SIGKILL');
  assert.equal((await acting).outcome, 'unknown');
  assert.match(await succeed(['observe', 'dial', '--as', 'me']), /position\W+3/);
  assert.equal(turns(), '3;0;');
});

void test('a console game that is stopped saves first, and what it started ends too', async () => {
  const { pids } = readJson(gameFolder, 'started.json');
  assert.deepEqual(pids.map(isAlive), [true, true]);
  assert.doesNotMatch(await succeed(['launch', 'dial', '--stop', '--yes']), /killed/);
  assert.deepEqual(readJson(gameFolder, 'saved.json'), { position: 3, turns: 1 });
  await until(() => !pids.some(isAlive));
});

void test('serves over HTTP to the holder of a token, and keeps the home and the token private', async (t) => {
  const port = await freePort();
  await succeed(['connect', 'cursor', '--write', '--url', `http://127.0.0.1:${port}`]);
  const file = join(user, '.cursor', 'mcp.json');
  const { url, headers } = readJson(file).mcpServers.gamehost;
  const server = spawn(process.execPath, [CLI, 'serve', '--port', port], {
    env: ENV,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  t.after(() => server.kill());
  // Node's fetch cannot connect under Wine 8.
  const games = async (given) => {
    const options = { method: 'POST', agent: false, headers: { 'content-type': 'application/json', ...given } };
    return (await once(request(new URL('/api/games', url), options).end('{}'), 'response'))[0];
  };
  await until(() => games().catch(() => false));
  assert.equal((await games()).statusCode, 401);
  assert.match(await text(await games(headers)), /nethack/);

  const holders = (path) =>
    [...accessListOf(path).matchAll(/;([\w-]+)\)/g)].map(([, who]) => who.replace(/^S-1-5-21-.*/, 'user'));
  for (const path of [home, join(home, 'host.json'), file])
    assert.deepEqual(new Set(holders(path)), new Set(['user', 'SY']), path);
  assert.ok(holders(user).some((who) => !['user', 'SY'].includes(who)));
});

void test("writes a client's file that a reader has open just then", async () => {
  const file = join(user, '.gemini', 'settings.json');
  mkdirSync(dirname(file));
  writeFileSync(file, '{"theme":"夜"}');
  const reader = openSync(file);
  const writing = succeed(['connect', 'gemini', '--write']);
  await Promise.race([writing, until(() => readdirSync(dirname(file)).some((name) => name.endsWith('.tmp')))]);
  await sleep(100);
  closeSync(reader);
  await writing;
  assert.deepEqual(Object.keys(readJson(file)), ['theme', 'mcpServers']);
});

void test('a variable counts in any letter case, and wins over the same one in a file', async () => {
  writeFileSync(join(user, 'variables'), 'GAMEHOST_DIAL_PATIENCE=1\r\n');
  const { output } = await run(['observe', 'dial', '--env-file', 'variables'], { Gamehost_Dial_Patience: 'much' });
  assert.match(output, /GAMEHOST_DIAL_PATIENCE must be a whole number/);
});

void test('runs the demo, and a new pack passes its own tests', async () => {
  await succeed(['demo']);
  await succeed(['new', 'fresh']);
  await succeed(['test', 'fresh']);
});

void test('plays a game in a terminal, started through a .cmd file whose arguments stay text', async () => {
  copyFileSync(join(import.meta.dirname, 'console-game.cjs'), join(user, 'console-game.cjs'));
  writeFileSync(join(user, 'play.cmd'), `@echo off\r\n"${process.execPath}" "%~dp0console-game.cjs" %*\r\n`);
  configure({ terminal: { command: [join(user, 'play.cmd'), 'a&b', isWine ? 'wine' : 'windows'] } });
  const shown = () => succeed(['observe', 'terminal', '--since', '0', '--as', 'me']);
  await until(async () => (await shown()).includes('ready for a&b'));
  await succeed(['act', 'terminal', 'keys', 'text=abc<Enter>', '--as', 'me']);
  await until(async () => (await shown()).includes('got ABC'));
});

void test("a script's own variables count in any letter case", async () => {
  const { connect } = await import(pathToFileURL(join(dirname(CLI), 'client.js')));
  const { GAMEHOST_HOME, ...env } = ENV;
  const client = await connect({
    env: { ...env, Gamehost_Home: GAMEHOST_HOME, Gamehost_Showdown_Lease_Seconds: 'long' },
  });
  const reply = await client.call('observe', { game: 'showdown' }).finally(() => client.close());
  assert.match(reply.message, /GAMEHOST_SHOWDOWN_LEASE_SECONDS must be a number/);
  assert.ok(!existsSync(join(homedir(), '.gamehost')));
});

void test('evaluates a player that is a .cmd file, and starts an agent that is one', async () => {
  const bin = join(user, 'my players');
  mkdirSync(bin);
  const starting = (script) => `@echo off\r\n"${process.execPath}" "%~dp0${script}" %*\r\n`;
  const files = {
    'first.cmd': starting('first.cjs'),
    'first.cjs': `require('readline').createInterface(process.stdin)
      .on('line', (line) => console.log(JSON.stringify(JSON.parse(line).legal[0])));`,
    'gemini.cmd': starting('agent.cjs'),
    'agent.cjs': `require('fs').writeFileSync(__dirname + '/asked.json', JSON.stringify(process.argv)); console.log('1.2.3');`,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(bin, name), content);
  const players = ['--player', 'command:first', '--player', 'gemini'];
  const { output } = await run(['eval', 'showdown', ...players, '--matches', '1', '--out', 'results'], {
    PATH: `${bin};${process.env.PATH}`,
  });
  const lines = readFileSync(join(user, 'results', 'results.jsonl'), 'utf8')
    .trim()
    .split('\n');
  const { result } = lines.map((line) => JSON.parse(line)).find(({ player }) => player === 'first');
  assert.match(result, /won|lost/, output);
  assert.match(readJson(bin, 'asked.json')[3], /^You are playing.*"showdown.*is over\.$/);
});

void test('JSON that has lost its quotes is answered with key=value', async () => {
  assert.match((await run(['act', 'tally', 'add', '{n:1}'])).output, /PowerShell.*key=value/);
});
