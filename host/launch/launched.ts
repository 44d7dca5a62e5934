import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { builtFile } from '../paths.ts';
import { minimalEnv } from '../processes/environment.ts';
import { systemClock } from '../processes/clock.ts';
import { isLocked } from '../storage/file-lock.ts';
import { launchedSeats, launchFiles, readLaunch, type Ending, type LaunchFiles, type Order } from './folder.ts';

/** Starts, finds and stops launched games. It needs no host, only the home. */

export interface LaunchState {
  /** lost: its keeper was killed, so nothing more is known of the game. */
  state: 'running' | 'lost' | Ending['state'];
  pid?: number;
  cause?: string;
  /** When it was started, in epoch milliseconds. */
  at?: number;
}

const POLL_MS = 50;
const STOP_MS = 20_000;

function isKept({ lock }: LaunchFiles): boolean {
  return isLocked(lock);
}

/** Undefined if nothing was launched, or it has been closed. */
export function launchState(files: LaunchFiles): LaunchState | undefined {
  // The lock is asked first, because a keeper stores the ending before it lets go.
  const kept = isKept(files);
  try {
    const { started, ending } = readLaunch(files);
    const known = { pid: started?.pid, at: started?.at };
    if (kept) return { ...known, state: 'running' };
    if (ending) return { ...known, ...ending };
    return started && { ...known, state: 'lost', cause: 'its keeper was killed, or the machine restarted' };
  } catch (error) {
    return { state: kept ? 'running' : 'lost', cause: messageOf(error) };
  }
}

function remove(...paths: string[]): void {
  for (const path of paths) rmSync(path, { force: true, recursive: true });
}

/** Resolves once the game's process exists, or has failed to. */
export async function startGame(files: LaunchFiles, order: Order): Promise<void> {
  mkdirSync(files.dir, { recursive: true, mode: 0o700 });
  remove(files.started, files.ending, files.stop, files.log, files.olderLog);
  const keeper = spawn(process.execPath, [builtFile('keeper.js'), files.dir], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: minimalEnv(),
    windowsHide: true,
  });
  let gone = false;
  const noteGone = () => (gone = true);
  keeper.on('error', noteGone).on('exit', noteGone).unref();
  keeper.stdin.on('error', () => {}).end(JSON.stringify(order));
  while (!gone && !existsSync(files.started)) await sleep(POLL_MS);
  if (!launchState(files)) throw fault('LAUNCH_FAILED', `The game's keeper did not start in ${files.dir}.`);
}

/** Stops the game if it runs, and forgets the launch but for its log. Gives the ending, if it was running. */
export async function stopGame(files: LaunchFiles): Promise<LaunchState | undefined> {
  const wasRunning = isKept(files);
  if (wasRunning) writeFileSync(files.stop, '');
  for (const deadline = systemClock.now() + STOP_MS; isKept(files); await sleep(POLL_MS)) {
    if (systemClock.now() > deadline) throw fault('INTERNAL', `The launched game has not stopped; see ${files.dir}.`);
  }
  const ending = wasRunning ? launchState(files) : undefined;
  remove(files.started, files.ending, files.stop);
  return ending;
}

/** Gives the seats whose games were running. A crash stays on record. */
export async function stopAllGames(home: string): Promise<string[]> {
  const running = launchedSeats(home).filter((seat) => isKept(launchFiles(home, seat)));
  await Promise.all(running.map((seat) => stopGame(launchFiles(home, seat))));
  return running;
}
