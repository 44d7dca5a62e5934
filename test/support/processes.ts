import { execFileSync } from 'node:child_process';

/** Every process as `{pid, parent, command}`. */
export function processes() {
  const listing =
    process.platform === 'win32'
      ? execFileSync('powershell', [
          '-Command',
          'Get-CimInstance Win32_Process | % { "$($_.ProcessId) $($_.ParentProcessId) $($_.CommandLine)" }',
        ])
      : execFileSync('ps', ['-Awwo', 'pid=,ppid=,args=']);
  return [...listing.toString().matchAll(/^\s*(\d+)\s+(\d+) (.*)$/gm)].map(([, pid, parent, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }));
}

/** A process and all that it started. */
export function family(pid, all = processes()) {
  return [pid, ...all.filter(({ parent }) => parent === pid).flatMap((child) => family(child.pid, all))];
}

export function hostsOf(homeDir) {
  return processes().filter(({ command }) => command.endsWith(`host.cjs ${homeDir}`));
}

/** The ids of a host's runners. A confined pack cannot tell its own. */
export function runnersOf(hostPid) {
  const runners = processes().filter(({ parent, command }) => parent === hostPid && command.endsWith('runner.cjs'));
  return runners.map(({ pid }) => pid);
}
