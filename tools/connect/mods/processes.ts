import { execFileSync } from 'node:child_process';
import { win32 } from 'node:path';
import { fault, messageOf } from '../../../core/protocol/errors.ts';

/** Linux keeps only this much of a program's name. */
const LINUX_NAME_CHARS = 15;

/** The program names in what `tasklist` or `ps` printed. */
export function programsIn(listing: string, platform: string): string[] {
  const names = listing
    .split(/\r?\n/)
    .map((line) => (platform === 'win32' ? (/^"([^"]+)"/.exec(line)?.[1] ?? '') : win32.basename(line.trim())));
  return names.filter(Boolean);
}

/** A Windows build keeps its `.exe` when it runs on another system. */
export function runningOf(programs: string[], executables: string[], platform: string): string | undefined {
  const listed = (name: string) => (platform === 'linux' ? name.slice(0, LINUX_NAME_CHARS) : name).toLowerCase();
  const running = new Set(programs.map(listed));
  return executables.find((name) => running.has(listed(name)) || running.has(listed(`${name}.exe`)));
}

function runningPrograms(): string[] {
  const [command, ...args] =
    process.platform === 'win32'
      ? (['tasklist', '/FO', 'CSV', '/NH'] as const)
      : (['ps', '-A', '-o', 'comm='] as const);
  const listing = execFileSync(command, args, { encoding: 'utf8', stdio: 'pipe', timeout: 30_000, windowsHide: true });
  const programs = programsIn(listing, process.platform);
  if (programs.length === 0) throw new Error(`${command} listed nothing`);
  return programs;
}

export function refuseWhileRunning(game: string, executables: string[]): void {
  let programs: string[];
  try {
    programs = runningPrograms();
  } catch (error) {
    throw fault(
      'NOT_ALLOWED',
      `Nothing was changed, because it cannot be told whether ${game} is running: ${messageOf(error)}`,
    );
  }
  const running = runningOf(programs, executables, process.platform);
  if (running)
    throw fault('NOT_ALLOWED', `Nothing was changed, because ${game} is running (${running}). Quit it first.`);
}
