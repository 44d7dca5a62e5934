import { spawn, type ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { builtFile } from '../paths.ts';

const INHERITED =
  /^(PATH|PATHEXT|HOME|USER|USERNAME|USERPROFILE|LANG|LC_.*|TZ|TMP|TEMP|TMPDIR|XDG_.*|(LOCAL)?APPDATA|PROGRAMFILES.*|PROGRAMDATA|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC)$/i;

const children = new Set<ChildProcess>();
let reaper: ChildProcess | undefined;

/** What any program needs to run, without the variables that may hold the user's passwords. */
export function minimalEnv(): Record<string, string | undefined> {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name)));
}

function startReaper(): ChildProcess {
  const started = spawn(process.execPath, [builtFile('reaper.cjs')], {
    stdio: ['pipe', 'ignore', 'ignore'],
    env: minimalEnv(),
    windowsHide: true,
  });
  const gone = () => (reaper = undefined);
  started.on('error', gone).on('exit', gone).unref();
  (started.stdin as Socket).on('error', () => {}).unref();
  for (const { pid } of children) started.stdin.write(`+${pid}\n`);
  return started;
}

/** Makes sure that the child does not outlive this process, even if this process is killed. */
export function adopt<Child extends ChildProcess>(child: Child): Child {
  if (child.pid === undefined) return child;
  (reaper ??= startReaper()).stdin?.write(`+${child.pid}\n`);
  children.add(child);
  child.once('exit', () => {
    children.delete(child);
    reaper?.stdin?.write(`-${child.pid}\n`);
  });
  return child;
}

/** Ends every adopted child and the reaper, and resolves when they have gone. */
export async function endChildren(): Promise<void> {
  const ending = [...children, ...(reaper ? [reaper] : [])].map((child) => {
    child.ref();
    child.kill('SIGKILL');
    return new Promise((resolve) => child.once('exit', resolve));
  });
  await Promise.all(ending);
}
