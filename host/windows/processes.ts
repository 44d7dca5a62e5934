import { closeHandle, systemCall, type Handle } from './system.ts';

const snapshot = systemCall<Handle>('kernel32', 'void* CreateToolhelp32Snapshot(uint32 parts, uint32 pid)');
const first = systemCall('kernel32', 'int Process32FirstW(void *snapshot, void *entry)');
const next = systemCall('kernel32', 'int Process32NextW(void *snapshot, void *entry)');
const open = systemCall<Handle | null>('kernel32', 'void* OpenProcess(uint32 access, int inherit, uint32 pid)');
const times = systemCall('kernel32', 'int GetProcessTimes(void *of, void *start, void *end, void *kernel, void *user)');
const attachConsole = systemCall('kernel32', 'int AttachConsole(uint32 pid)');
const freeConsole = systemCall('kernel32', 'int FreeConsole()');
const consoleMembers = systemCall('kernel32', 'uint32 GetConsoleProcessList(void *pids, uint32 count)');
const ignoreCtrlC = systemCall('kernel32', 'int SetConsoleCtrlHandler(void *handler, int add)');
const pressInConsole = systemCall('kernel32', 'int GenerateConsoleCtrlEvent(uint32 event, uint32 group)');

const ALL_PROCESSES = 0x2;
const QUERY_LIMITED = 0x1000;
const CTRL_C = 0;
const MS_FROM_1601_TO_1970 = 11_644_473_600_000;
/** PROCESSENTRY32W, which holds a pointer. */
const ENTRY = process.arch === 'ia32' ? { bytes: 556, parent: 24, name: 36 } : { bytes: 568, parent: 32, name: 44 };

/** Undefined if the process is another user's, or has gone. */
function startOf(pid: number): number | undefined {
  const handle = open(QUERY_LIMITED, 0, pid);
  if (!handle) return undefined;
  const [start, unused] = [Buffer.alloc(8), Buffer.alloc(8)];
  const isKnown = times(handle, start, unused, unused, unused);
  closeHandle(handle);
  return isKnown ? Number(start.readBigUInt64LE() / 10_000n) - MS_FROM_1601_TO_1970 : undefined;
}

/** Without the consoles' own processes, which end with their last user. */
export function listProcesses(): { pid: number; parent: number; startedAt: number }[] {
  const all = snapshot(ALL_PROCESSES, 0);
  const entry = Buffer.alloc(ENTRY.bytes);
  entry.writeUInt32LE(ENTRY.bytes);
  const listed = [];
  for (let found = first(all, entry); found; found = next(all, entry)) {
    const pid = entry.readUInt32LE(8);
    const startedAt = startOf(pid);
    if (startedAt !== undefined && !/^conhost\.exe\0/i.test(entry.toString('utf16le', ENTRY.name)))
      listed.push({ pid, parent: entry.readUInt32LE(ENTRY.parent), startedAt });
  }
  closeHandle(all);
  return listed;
}

/** A detached process is deaf to Ctrl+C, and so is all that it starts until it has called this. */
export function letChildrenHearCtrlC(): void {
  ignoreCtrlC(null, 0);
}

/** Presses Ctrl+C once in each console of these processes, and gives those that have none. The caller must have none. */
export function pressCtrlC(pids: number[]): number[] {
  const reached = new Set<number>();
  for (const pid of pids) {
    if (reached.has(pid) || !attachConsole(pid)) continue;
    const members = new Uint32Array(1024);
    for (const member of members.subarray(0, consoleMembers(members, members.length))) reached.add(member);
    ignoreCtrlC(null, 1);
    pressInConsole(CTRL_C, 0);
    freeConsole();
  }
  return pids.filter((pid) => !reached.has(pid));
}
