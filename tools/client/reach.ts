import { accessSync, closeSync, constants, mkdirSync, openSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { BUILD, isNewer, type Farewell, type Hello } from '../../core/protocol/wire.ts';
import { dial, type Wire } from './dial.ts';

/** Long enough for an older host to finish the action that it is in. */
const PATIENCE_MS = 90_000;
/** A start is looked for often at first, and ever less often. */
const POLL_MS = { least: 2, share: 0.01, most: 50 };
const FIRST_RESPAWN_MS = 100;

/** The global `performance` takes a fresh process a millisecond to load. */
const now = () => process.uptime() * 1000;

/** Connects to the home's host. Starts one if there is none, and replaces one that is older than this build. */
export async function reachHost(home: string, hello: Hello, urgent = false): Promise<Wire> {
  const since = now();
  let starting: { failure?: Error; lostAt?: number } | undefined;
  let respawnMs = FIRST_RESPAWN_MS;
  for (let waited = 0; waited < PATIENCE_MS; waited = now() - since) {
    const wire = await dial(home, urgent);
    if (wire && !isNewer(BUILD, wire.greeting)) {
      wire.send(hello);
      return wire;
    }
    if (wire) await retire(wire);
    if (starting?.failure) throw starting.failure;
    // A start that lost the lock is tried again, since the winner may have been on its way out.
    if (!starting || now() - (starting.lostAt ?? Infinity) > respawnMs) {
      respawnMs = Math.min(2_000, respawnMs * 2);
      starting = await startHost(home);
    }
    await new Promise((resolve) => setTimeout(resolve, Math.min(POLL_MS.most, POLL_MS.least + waited * POLL_MS.share)));
  }
  throw fault('HOST_UNAVAILABLE', `No host came up for ${home} within ${PATIENCE_MS / 1000}s.`);
}

/** Asks a host to end after its actions in flight, and resolves when it has. */
export async function retire(wire: Wire): Promise<Farewell> {
  let farewell: Farewell = { lost: [] };
  wire.onLine = (line) => (farewell = JSON.parse(line.toString()) as Farewell);
  wire.send({ door: 'retire' } satisfies Hello);
  await wire.closed;
  return farewell;
}

function isWritableFolder(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

async function startHost(home: string): Promise<{ failure?: Error; lostAt?: number }> {
  const { spawn } = await import('node:child_process');
  const errors = join(home, 'logs', 'crash.log');
  let stderr: number | undefined;
  try {
    mkdirSync(dirname(errors), { recursive: true, mode: 0o700 });
    stderr = openSync(errors, 'a', 0o600);
  } catch (error) {
    // A host does without its logs, as on a full disk, but not without a home.
    if (!isWritableFolder(home))
      throw fault(
        'HOST_UNAVAILABLE',
        `The home ${home} cannot be written (${messageOf(error)}). GAMEHOST_HOME names another folder.`,
      );
  }
  const logged = () => (stderr === undefined ? undefined : statSync(errors, { throwIfNoEntry: false })?.size) ?? 0;
  const before = logged();
  const hostFile = join(import.meta.dirname, 'host.cjs');
  const child = spawn(process.execPath, [hostFile, home], {
    detached: true,
    stdio: ['ignore', 'ignore', stderr ?? 'ignore'],
    cwd: home,
    windowsHide: true,
  });
  if (stderr !== undefined) closeSync(stderr);
  const start: { failure?: Error; lostAt?: number } = {};
  const fail = (cause: string) => (start.failure = fault('HOST_UNAVAILABLE', `The host did not start: ${cause}`));
  child.on('error', (error) => fail(error.message)).unref();
  child.on('exit', (code) => {
    if (!code) start.lostAt = now();
    else if (logged() <= before) fail(`it ended with code ${code}.`);
    else fail(/^\w*Error.*$/m.exec(readFileSync(errors).subarray(before).toString())?.[0] ?? `see ${errors}`);
  });
  return start;
}
