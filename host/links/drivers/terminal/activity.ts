import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** What a program is doing, as far as the system tells. Only Linux does, and little of a set-group-id program. */
export interface Activity {
  /** reading: blocked on the terminal, with nothing else that could draw. pausing: in a timed sleep. */
  is: 'running' | 'reading' | 'pausing' | 'unknown';
  /** Rises each time that the program has run and blocked again. */
  wakes: number;
}

const SYSTEM_CALLS: Record<string, Record<string, 'read' | 'sleep' | 'wait'>> = {
  x64: { 0: 'read', 19: 'read', 35: 'sleep', 230: 'sleep', 61: 'wait', 247: 'wait' },
  arm64: { 63: 'read', 65: 'read', 101: 'sleep', 115: 'sleep', 260: 'wait', 95: 'wait' },
};
const PROCESSES_FOLLOWED = 32;

/** A process may end at any moment, and some files are only for its owner. */
function attempt<Value>(read: () => Value, otherwise: Value): Value {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

const textOf = (path: string) => attempt(() => readFileSync(path, 'latin1'), '');

export function activityOf(pid: number, terminalPath: string | undefined): Activity {
  if (process.platform !== 'linux') return { is: 'unknown', wakes: 0 };
  const states = new Set<Activity['is']>();
  let wakes = 0;
  const family = [String(pid)];
  for (const member of family) {
    for (const thread of attempt(() => readdirSync(`/proc/${member}/task`), [])) {
      const folder = `/proc/${member}/task/${thread}`;
      const [number = '', descriptor] = textOf(`${folder}/syscall`).trim().split(' ');
      const status = textOf(`${folder}/status`);
      const children = textOf(`${folder}/children`).match(/\d+/g) ?? [];
      if (family.length < PROCESSES_FOLLOWED) family.push(...children);
      // Other threads keep house for a runtime, and sleep and wake as they like.
      if (thread === member) wakes += Number(/^voluntary_ctxt_switches:\s*(\d+)/m.exec(status)?.[1] ?? 0);
      const call = SYSTEM_CALLS[process.arch]?.[number];
      const source = () => attempt(() => readlinkSync(`/proc/${member}/fd/${Number(descriptor)}`), '');
      if (number === 'running' || /^State:\s*[RD]/m.test(status)) states.add('running');
      else if (call === 'read' && [terminalPath, '/dev/tty'].includes(source())) states.add('reading');
      else if (call === 'sleep' && thread === member) states.add('pausing');
      else if (call !== 'wait' || children.length === 0) states.add('unknown');
    }
  }
  const is = states.has('running')
    ? 'running'
    : states.has('pausing')
      ? 'pausing'
      : states.has('reading') && states.size === 1
        ? 'reading'
        : 'unknown';
  return { is, wakes };
}
