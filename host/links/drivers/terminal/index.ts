import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { TerminalOptions, TerminalReply, TerminalScreen } from '../../../../core/pack/terminal.ts';
import { fault, GameError } from '../../../../core/protocol/errors.ts';
import { builtFile } from '../../../paths.ts';
import { startChild } from '../../../processes/children.ts';
import { howItEnded, keepTail } from '../../process-exit.ts';
import type { StartDriver } from '../driver.ts';
import type { Order } from './main.ts';
import { checkedOptions, checkedRequest } from './requests.ts';

/** The game is hung up on first, and may save. */
const CLOSE_GRACE_MS = 1_000;

function lastWordsOf({ fullScreen, rows, lines }: TerminalScreen): string {
  return [...(fullScreen ? rows : []), ...lines].join('\n');
}

export const start: StartDriver = async ({ command = [], cwd, env, inherited, options = {}, cacheDir }, ended) => {
  const wanted: TerminalOptions = checkedOptions(options);
  const scratch = wanted.folder && mkdtempSync(join(tmpdir(), 'gamehost-terminal-'));
  // Not the host's own working folder, where a game's save could replace the ledger or the config.
  const usual = (cwd ?? scratch) ? undefined : join(cacheDir, 'terminal');
  if (usual) mkdirSync(usual, { recursive: true });
  const child = startChild(process.execPath, [builtFile('terminal.cjs')], {
    env: inherited,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const complained = keepTail(child.stderr as Readable);
  let waiter: { resolve(reply: TerminalReply): void; reject(error: Error): void } | undefined;
  const fail = (why: string) => {
    ended(why);
    waiter?.reject(fault('NOT_CONNECTED', `The game cannot be reached, because ${why}.`));
  };
  child.on('message', (reply: TerminalReply) => waiter?.resolve(reply));
  child.on('error', (error) => fail(`its terminal failed: ${error.message}`));
  child.once('exit', (code, signal) => {
    try {
      if (scratch) rmSync(scratch, { recursive: true, force: true });
    } catch {
      // The game still holds it, and the system clears its temporary folder in time.
    }
    const cause = /^\w*Error: .*/m.exec(complained())?.[0];
    fail(`its terminal ${howItEnded({ code, signal })}${cause ? ` (${cause})` : ''}`);
  });
  const ask = (order: Order) =>
    new Promise<TerminalReply>((resolve, reject) => {
      waiter = { resolve, reject };
      child.send(order);
    });
  const close = () => {
    if (child.connected) child.disconnect();
    setTimeout(() => child.kill('SIGKILL'), CLOSE_GRACE_MS).unref();
  };

  const first = await ask({ setup: { ...wanted, command, cwd: cwd ?? usual, env, scratch } });
  if (first.error) {
    close();
    throw new GameError(first.error.code, first.error.message);
  }
  // A program that fails at once has not started, which is an error and no game.
  if (first.exit && first.exit.code !== 0) {
    close();
    const said = lastWordsOf(first).trim().split('\n').filter(Boolean).slice(-15).join('\n');
    throw fault('NOT_CONNECTED', `${command[0]} ${howItEnded(first.exit)} as it started${said ? `: ${said}` : '.'}`);
  }
  return {
    async answer(given) {
      const request = checkedRequest(given);
      const reply = await ask(request);
      if ('look' in request && !reply.error && reply.exit) {
        const { code, signal } = reply.exit;
        ended(`${command[0]} ${howItEnded(reply.exit)}`, { code, signal, stdout: lastWordsOf(reply), stderr: '' });
      }
      return reply;
    },
    close,
  };
};
