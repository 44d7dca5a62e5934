import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { listProcesses } from '../windows/processes.ts';

/** Finds the processes of a tree: by a variable that they inherit, or on Windows by the parent that each remembers. */

export const MARK = 'GAMEHOST_TREE';

export interface Tree {
  pid: number;
  mark: string;
  /** It started between these dates, which tells it from another process that has had its id. */
  started: [from: number, to: number];
}

export interface Listed {
  pid: number;
  group?: number;
  mark?: string;
  parent?: number;
  startedAt?: number;
}

const MARKED = new RegExp(`(?:^|[\\0 ])${MARK}=([\\w-]+)`);
/** Windows notes the time more coarsely than Node does. */
const TICK_MS = 20;

/** Empty if the program is missing or fails. */
export function outputOf(program: string, args: string[]): Promise<string> {
  const options = { windowsHide: true, maxBuffer: 2 ** 27, timeout: 20_000 };
  return new Promise((resolve) => execFile(program, args, options, (error, stdout) => resolve(error ? '' : stdout)));
}

async function listOnLinux(): Promise<Listed[]> {
  const read = (pid: string, file: string) => readFile(`/proc/${pid}/${file}`, 'latin1').catch(() => '');
  const listed: Listed[] = [];
  for (const pid of (await readdir('/proc').catch(() => [])).filter(Number)) {
    const mark = MARKED.exec(await read(pid, 'environ'))?.[1];
    if (!mark) continue;
    const group = /.*\) \S+ \d+ (\d+)/s.exec(await read(pid, 'stat'))?.[1];
    listed.push({ pid: Number(pid), mark, group: Number(group) });
  }
  return listed;
}

async function listWithPs(): Promise<Listed[]> {
  const output = await outputOf('ps', [process.platform === 'darwin' ? '-AEww' : '-Aeww', '-o', 'pid=,pgid=,command=']);
  return [...output.matchAll(/^ *(\d+) +(\d+) (.*)$/gm)].map(([, pid, group, rest = '']) => ({
    pid: Number(pid),
    group: Number(group),
    mark: MARKED.exec(rest)?.[1],
  }));
}

/** Ids are soon used again, so a process counts as a child only if it began while its parent had the id. */
export function descendantsIn(all: Listed[], { pid: root, started }: Pick<Tree, 'pid' | 'started'>): Listed[] {
  const [from, to] = [started[0] - TICK_MS, started[1] + TICK_MS];
  const strangerAt = all.find(({ pid, startedAt = 0 }) => pid === root && startedAt > to)?.startedAt ?? Infinity;
  const found = new Set(
    all.filter(
      ({ pid, parent, startedAt = 0 }) => [pid, parent].includes(root) && startedAt >= from && startedAt < strangerAt,
    ),
  );
  for (const { pid, startedAt: parentAt = 0 } of found)
    for (const other of all) if (other.parent === pid && (other.startedAt ?? 0) >= parentAt) found.add(other);
  return [...found];
}

const lastSeen = new WeakMap<Tree, Listed[]>();

/** The chain of parents breaks when one in its middle ends, so the members found last time are followed too. */
function followedIn(all: Listed[], tree: Tree): Listed[] {
  const known = (lastSeen.get(tree) ?? []).flatMap(({ pid, startedAt = 0 }) =>
    descendantsIn(all, { pid, started: [startedAt, startedAt] }),
  );
  const members = [...new Set([...descendantsIn(all, tree), ...known])];
  lastSeen.set(tree, members);
  return members;
}

let nextListing: Promise<Listed[]> | undefined;

export async function findMembers(tree: Tree): Promise<Listed[]> {
  // Trees that end together share one listing.
  const all = await (nextListing ??= nextTurn().then(() => {
    nextListing = undefined;
    return process.platform === 'win32' ? listProcesses() : process.platform === 'linux' ? listOnLinux() : listWithPs();
  }));
  return process.platform === 'win32' ? followedIn(all, tree) : all.filter(({ mark }) => mark === tree.mark);
}
