import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { withSystemNames } from '../../core/protocol/variables.ts';
import { throughCmd } from '../windows/batch.ts';
import { pressCtrlC } from '../windows/processes.ts';
import { findMembers, MARK, outputOf, type Tree } from './members.ts';

/** The one way to start a program so that it can be ended with all that it starts, and the one way to end it. */

const isWindows = process.platform === 'win32';
/** A member may start another between being found and being killed. */
const SEARCHES = 3;

/** There is no tree if the program could not be started. */
export function spawnTree(
  program: string,
  args: string[],
  options: SpawnOptions,
): { child: ChildProcess; tree?: Tree } {
  const [mark, before] = [randomUUID(), Date.now()];
  const env = withSystemNames({ ...(options.env ?? process.env), [MARK]: mark });
  const batch = isWindows ? throughCmd(program, args, String(options.cwd ?? '.'), env) : undefined;
  const child = spawn(batch?.program ?? program, batch?.args ?? args, {
    ...options,
    env,
    detached: !isWindows,
    ...batch?.options,
  });
  return { child, tree: child.pid === undefined ? undefined : { pid: child.pid, mark, started: [before, Date.now()] } };
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It had already gone.
  }
}

/** Asks the programs to end, so that they can save first. */
export async function askTreeToEnd(tree: Tree): Promise<void> {
  if (isWindows) {
    const withoutConsole = pressCtrlC((await findMembers(tree)).map(({ pid }) => pid));
    // Without /f it closes their windows.
    if (withoutConsole.length > 0)
      await outputOf(
        'taskkill',
        withoutConsole.flatMap((pid) => ['/pid', String(pid)]),
      );
    return;
  }
  signal(-tree.pid, 'SIGTERM');
  for (const { pid, group } of await findMembers(tree)) if (group !== tree.pid) signal(pid, 'SIGTERM');
}

/** Kills the program and all that it has started, also what has outlived its parent or left its group. */
export async function killTree(tree: Tree): Promise<void> {
  if (!isWindows) signal(-tree.pid, 'SIGKILL');
  for (let search = 0; search < SEARCHES; search++) {
    const members = await findMembers(tree);
    if (members.length === 0) return;
    for (const { pid } of members) signal(pid, 'SIGKILL');
  }
}
