import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { HOW_TO_INSTALL } from '../../games/openttd/server.ts';
import { findProgram } from '../../host/machine/programs.ts';
import { ROOT, scratch, writeFiles } from '../support/home.ts';
import { freePort } from '../support/shared.ts';

export function openttdProgram() {
  const program = findProgram('openttd', { app: 'OpenTTD' }, {}).path;
  if (!program) throw new Error(`This test needs the real game. ${HOW_TO_INSTALL}`);
  return program;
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
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { port: server.address().port, timesSent: (text) => Buffer.concat(chunks).toString().split(text).length - 1 };
}

/** The real game, set up by its owner as docs/games/openttd.md says, with the game's default limits on scripts. */
export async function startOwnServer(files = {}) {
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
  const game = spawn(openttdProgram(), args, { cwd: dir });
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
