import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** What Linux tells of a process and its children. */

const proc = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function family(pid: number): number[] {
  return [pid, ...proc(pid, `task/${pid}/children`).split(' ').filter(Boolean).map(Number).flatMap(family)];
}

/** Proportional set size: shared pages are split among the processes that share them. */
export function megabytes(pids: number[]): number {
  return sum(pids.map((pid) => Number(/^Pss: +(\d+)/m.exec(proc(pid, 'smaps_rollup'))?.[1]) / 1024));
}

export function handles(pids: number[]): number {
  return sum(pids.map((pid) => readdirSync(`/proc/${pid}/fd`).length));
}

export function cpuMs(pids: number[]): number {
  const threads = pids.flatMap((pid) =>
    readdirSync(`/proc/${pid}/task`).map((thread) => proc(pid, `task/${thread}/schedstat`)),
  );
  return sum(threads.map((line) => parseInt(line, 10) / 1e6));
}

export function folderMegabytes(dir: string): number {
  return (
    sum(
      readdirSync(dir, { recursive: true, encoding: 'utf8' }).map(
        (file) => statSync(join(dir, file), { throwIfNoEntry: false })?.size ?? 0,
      ),
    ) /
    2 ** 20
  );
}
