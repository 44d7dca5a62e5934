import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import type { Socket } from 'node:net';
import { builtFile } from '../paths.ts';
import { minimalEnv } from './environment.ts';
import type { Tree } from './members.ts';
import { killTree, spawnTree } from './tree.ts';

/** A child stays here until all that it started has been killed too. */
const children = new Map<ChildProcess, { tree: Tree; gone: Promise<void> }>();
let reaper: ChildProcess | undefined;

function startReaper(): ChildProcess {
  const started = spawn(process.execPath, [builtFile('reaper.cjs')], {
    // Whatever ends this process and its group must spare the reaper.
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: minimalEnv(),
    windowsHide: true,
  });
  const gone = () => (reaper = undefined);
  started.on('error', gone).on('exit', gone).unref();
  (started.stdin as Socket).on('error', () => {}).unref();
  for (const { tree } of children.values()) started.stdin.write(`+${JSON.stringify(tree)}\n`);
  return started;
}

function exitOf(child: ChildProcess): Promise<unknown> {
  return new Promise((resolve) => child.once('exit', resolve));
}

/** All that the child starts ends with it, however it ends, and it does not outlive this process, even a killed one. */
export function startChild(program: string, args: string[], options: SpawnOptions): ChildProcess {
  const { child, tree } = spawnTree(program, args, { ...options, windowsHide: true });
  if (!tree) return child;
  const tell = (sign: string) => reaper?.stdin?.write(`${sign}${JSON.stringify(tree)}\n`);
  reaper ??= startReaper();
  tell('+');
  const gone = exitOf(child).then(async () => {
    await killTree(tree);
    children.delete(child);
    tell('-');
  });
  children.set(child, { tree, gone });
  return child;
}

/** Ends every child and the reaper, and resolves when they have gone. */
export async function endChildren(): Promise<void> {
  const kill = (child: ChildProcess) => {
    child.ref();
    child.kill('SIGKILL');
  };
  while (children.size > 0) {
    for (const child of children.keys()) kill(child);
    await Promise.all([...children.values()].map(({ gone }) => gone));
  }
  if (!reaper) return;
  const reaped = exitOf(reaper);
  kill(reaper);
  await reaped;
}
