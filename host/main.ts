import { randomUUID } from 'node:crypto';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { LIMITS } from '../core/protocol/limits.ts';
import { BUILD, HOST_FILE, SOCKET_FILE, type Greeting, type HostFile } from '../core/protocol/wire.ts';
import { DOORS_ON_DEMAND } from './doors/on-demand.ts';
import { serveSocket } from './doors/socket/door.ts';
import type { Host } from './operations/host.ts';
import { takeLock } from './storage/file-lock.ts';

/** The resident host. A client starts it with the home as its argument; it ends when idle or when asked to. */

const STOP_PATIENCE_MS = 40_000;
const SIGNAL_PATIENCE_MS = 3_000;
/** The host is loaded in the pause after a handshake, so that neither the handshake nor the first call waits for it. */
const WARM_UP_MS = 150;

const home = process.argv[2] ?? '';
const key = randomUUID();
const clients = new Set<Socket>();
let loading: Promise<Host> | undefined;
let idleTimer: NodeJS.Timeout | undefined;
let stopping = false;

function host(): Promise<Host> {
  loading ??= import('./operations/host.ts').then((module) => new module.Host(home, DOORS_ON_DEMAND));
  loading.catch(() => (loading = undefined));
  return loading;
}

async function stop(patienceMs: number): Promise<void> {
  if (stopping) return;
  stopping = true;
  // Closing unlinks the socket, so it has to come before the lock passes to a successor.
  server.close();
  await loading?.then((loaded) => loaded.stop(patienceMs)).catch(() => {});
  rmSync(HOST_FILE, { force: true });
  // Replies to the calls that just ended are written first.
  setTimeout(() => process.exit(0), 20);
}

async function stopWhenIdle(): Promise<void> {
  const loaded = await host().catch(() => undefined);
  const config = loaded?.services.config;
  try {
    config?.read();
  } catch {
    // Calls report a broken file; the last good idle time holds meanwhile.
  }
  clearTimeout(idleTimer);
  if (clients.size > 0) return;
  const expire = () => void (loaded?.isPlaying ? stopWhenIdle() : stop(SIGNAL_PATIENCE_MS));
  idleTimer = setTimeout(expire, (config?.last.idleMinutes ?? 1) * 60_000);
}

const server = createServer((socket) => {
  socket.on('error', () => {});
  if (clients.size >= LIMITS.clients) {
    return void socket.end(
      `${JSON.stringify({ ...BUILD, pid: process.pid, refusal: `The host has ${LIMITS.clients} clients, which is the limit.` } satisfies Greeting)}\n`,
    );
  }
  clients.add(socket);
  clearTimeout(idleTimer);
  socket.on('close', () => clients.delete(socket) && clients.size === 0 && !stopping && void stopWhenIdle());
  serveSocket(socket, { key, host, stop: () => void stop(STOP_PATIENCE_MS) });
});

process.umask(0o077);
// A socket's path is cut silently past about 100 bytes, so it is given relative to the home.
process.chdir(home);
// Exactly one process per home gets the lock.
if (takeLock(join(home, 'host.lock'))) {
  const pipe = process.platform === 'win32' ? `\\\\.\\pipe\\gamehost-${randomUUID()}` : undefined;
  rmSync(SOCKET_FILE, { force: true });
  writeFileSync(`${HOST_FILE}.tmp`, JSON.stringify({ ...BUILD, pid: process.pid, key, pipe } satisfies HostFile));
  renameSync(`${HOST_FILE}.tmp`, HOST_FILE);
  server.listen(pipe ?? SOCKET_FILE);
  setTimeout(() => stopping || void stopWhenIdle(), WARM_UP_MS);
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void stop(SIGNAL_PATIENCE_MS));
  // One seat's stray rejection must not take the others down.
  process.on(
    'unhandledRejection',
    (error) =>
      void loading?.then(({ services }) => services.log.error({ err: error }, 'unhandled rejection')).catch(() => {}),
  );
}
