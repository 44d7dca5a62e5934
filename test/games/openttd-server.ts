import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { HOW_TO_INSTALL } from '../../games/openttd/server.ts';
import { findProgram } from '../../host/machine/programs.ts';
import { openHome, ROOT, scratch, writeFiles } from '../support/home.ts';
import { listen } from '../support/servers.ts';
import { freePort } from '../support/shared.ts';

export const VERSIONS = [13, 14, 15];

const UNPACKED = '/var/tmp/gamehost-ci';
const SUITES = { 14: 'trixie', 15: 'forky' };

// On import, so that a first download counts against no test's time. Test files run side by side, hence the lock.
mkdirSync(UNPACKED, { recursive: true });
for (const [version, suite] of Object.entries(SUITES)) {
  const folder = `${UNPACKED}/openttd-${version}`;
  execFileSync('flock', [`${folder}.lock`, join(ROOT, '.ci', 'unpack'), suite, folder, 'openttd', 'openttd-opengfx']);
}

/** 13 is the system's own. */
export function openttdProgram(version = 13) {
  if (version in SUITES) return `${UNPACKED}/openttd-${version}/launch/openttd`;
  const program = findProgram('openttd', { app: 'OpenTTD' }, {}).path;
  if (!program) throw new Error(`This test needs the real game. ${HOW_TO_INSTALL}`);
  return program;
}

export async function agentIn(home) {
  const agent = await home.mcp(['openttd', '--json']);
  const act = (action, args = {}, more = {}) => agent.json('act', { action, args, ...more });
  const done = async (action, args = {}) => {
    const reply = await act(action, args);
    expect(reply.outcome, `${action}: ${reply.message}`).toBe('done');
    return reply;
  };
  const until = (condition) =>
    expect.poll(() => agent.json('wait', { until: condition }), { timeout: 170_000 }).toMatchObject({ ok: true });
  return { ...agent, act, done, until, observe: () => agent.json('observe') };
}

export async function launchedWorld(settings = {}, version = 13) {
  const ports = { admin_port: await freePort(), game_port: await freePort() };
  const openttd = { program: openttdProgram(version), seed: 7, ...ports, ...settings };
  const home = openHome({ config: { games: { openttd } } });
  const agent = await agentIn(home);
  const launch = (expected = version) =>
    expect
      .poll(() => agent.json('control', { op: 'launch' }))
      .toMatchObject({ ok: true, gameVersion: expect.stringMatching(`^${expected}\\.`) });
  const relaunch = async (changes, expected) => {
    await agent.json('control', { op: 'close' });
    home.configure({ games: { openttd: { ...openttd, ...changes } } });
    await launch(expected);
    return agent.observe();
  };
  const kill = async () => {
    const [{ pid }] = (await agent.json('games')).games[0].launched;
    process.kill(pid, 'SIGKILL');
    await home.killHost();
  };
  await launch();
  return { home, agent, launch, relaunch, kill, first: await agent.observe() };
}

/** Passes traffic on to a port, and keeps what was sent to it. */
async function startTap(port) {
  const chunks = [];
  const server = createServer((client) => {
    const game = connect(port, '127.0.0.1');
    client.on('data', (chunk) => chunks.push(chunk));
    client.on('error', () => game.destroy()).pipe(game);
    game.on('error', () => client.destroy()).pipe(client);
  });
  return { port: await listen(server), timesSent: (text) => Buffer.concat(chunks).toString().split(text).length - 1 };
}

/** The real game, set up by its owner as docs/games/openttd.md says, with the game's default limits on scripts. */
export async function startOwnServer(files = {}, gameVersion = 13) {
  const [adminPort, gamePort, password] = [await freePort(), await freePort(), 'open-sesame'];
  const version = '[version]\nini_version = 2\n';
  const dir = writeFiles(scratch(), {
    'openttd.cfg': `${version}[network]\nserver_game_type = local\nserver_admin_port = ${adminPort}
[game_creation]\ntown_name = swedish\n[game_scripts]\nGamehost =\n`,
    'secrets.cfg': `${version}[network]\nadmin_password = ${password}\n`,
  });
  cpSync(join(ROOT, 'games', 'openttd', 'script'), dir, { recursive: true });
  writeFiles(dir, files);
  const args = ['-d', 'script=4', '-D', `127.0.0.1:${gamePort}`, '-c', join(dir, 'openttd.cfg'), '-x', '-G', '7'];
  const game = spawn(openttdProgram(gameVersion), args, { cwd: dir });
  const ended = once(game, 'exit');
  onTestFinished(async () => {
    game.kill('SIGKILL');
    await ended;
  });
  let output = '';
  for (const stream of [game.stdout, game.stderr]) stream.on('data', (text) => (output += text));
  await expect.poll(() => output).toContain('Map generated');
  const type = (line) => game.stdin.write(`${line}\n`);
  return { password, type, output: () => output, tap: await startTap(adminPort) };
}
