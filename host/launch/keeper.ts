import type { ChildProcess, ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/protocol/errors.ts';
import { findMembers } from '../processes/members.ts';
import { askTreeToEnd, killTree, spawnTree } from '../processes/tree.ts';
import { takeLock } from '../storage/file-lock.ts';
import { errnoOf, writeAtomically } from '../storage/files.ts';
import { Redactor } from '../storage/redactor.ts';
import { letChildrenHearCtrlC } from '../windows/processes.ts';
import { filesIn, type Ending, type Order } from './folder.ts';
import { GameLog } from './game-log.ts';

/**
 * The keeper: the parent of one launched game. It belongs to no host, so the game plays on when its host is
 * replaced, crashes or idles out, and its log and exit code are still kept.
 */

const LOCK_WAIT_MS = 5_000;
const POLL_MS = 100;
/** Time for a game to save before it is killed. */
const GRACE_MS = 10_000;
const LAST_OUTPUT_MS = 1_000;
/** On Windows a process is found after its parent's end only if it was seen before. */
const FOLLOW_MS = 2_000;

const files = filesIn(process.argv[2] ?? '');
const redactor = new Redactor();

/** A home that was deleted leaves nobody who could ask. */
function stopRequested(): Promise<Ending> {
  return new Promise((resolve) => {
    const stop = () => resolve({ state: 'stopped', cause: 'it was asked to stop' });
    setInterval(() => (existsSync(files.stop) || !existsSync(files.dir)) && stop(), POLL_MS);
    process.on('SIGTERM', stop).on('SIGINT', stop);
  });
}

/** After code 0 the game lasts while anything holds its output, because a starter script ends before its game. */
async function endedByItself(game: ChildProcess, closed: Promise<unknown>): Promise<Ending> {
  const [code, signal] = (await once(game, 'exit')) as [number | null, string | null];
  if (code !== 0) return { state: 'crashed', cause: `it ended with ${signal ?? `code ${code}`}` };
  await closed;
  return { state: 'exited', cause: 'it ended with code 0' };
}

async function keep({ command: [program = '', ...args], cwd, env }: Order): Promise<Ending> {
  if (process.platform === 'win32') letChildrenHearCtrlC();
  // Its stdin stays open: a server with a console may take the end of input as an order to quit.
  const { child, tree } = spawnTree(program, args, { cwd, env });
  const game = child as ChildProcessWithoutNullStreams;
  await once(game, 'spawn');
  // A game is often a script that starts the real program, so its whole tree is ended.
  const kill = async () => {
    game.kill('SIGKILL');
    if (tree) await killTree(tree);
  };
  if (tree && process.platform === 'win32') setInterval(() => void findMembers(tree), FOLLOW_MS);
  const log = new GameLog(files, redactor);
  log.follow(game.stdout);
  log.follow(game.stderr);
  const closed = once(game, 'close');
  try {
    writeAtomically(files.started, JSON.stringify({ pid: game.pid, keeper: process.pid, at: Date.now() }));
    const ending = await Promise.race([endedByItself(game, closed), stopRequested()]);
    if (ending.state === 'exited') return ending;
    if (ending.state === 'stopped') {
      if (tree) await askTreeToEnd(tree);
      // After Ctrl+C, cmd.exe asks whether to end its script, and waits for the answer.
      if (game.spawnfile.endsWith('\\cmd.exe')) game.stdin.on('error', () => {}).end();
      if (!(await Promise.race([closed, sleep(GRACE_MS)])))
        ending.cause = `it was killed, having ignored the request to stop for ${GRACE_MS / 1000}s`;
    }
    await kill();
    await Promise.race([closed, sleep(LAST_OUTPUT_MS)]);
    return ending;
  } catch (error) {
    await kill();
    throw error;
  }
}

const order = (await json(process.stdin)) as Order;
for (const secret of order.secrets) redactor.hide(secret);
if (takeLock(files.lock, LOCK_WAIT_MS)) {
  const ending = await keep(order).catch((error: unknown): Ending => ({
    state: 'crashed',
    cause: `${order.command[0]} could not be started (${errnoOf(error) ?? messageOf(error)})`,
  }));
  if (existsSync(files.dir))
    writeAtomically(files.ending, JSON.stringify({ ...ending, cause: redactor.value(ending.cause) }));
}
process.exit();
