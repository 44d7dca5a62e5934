import type { Socket } from 'node:net';
import { fault } from '../core/protocol/errors.ts';
import { DOORS_ON_DEMAND } from './doors/on-demand.ts';
import { Crowd } from './doors/socket/crowd.ts';
import { serveSocket } from './doors/socket/door.ts';
import { Entrance } from './doors/socket/entrance.ts';
import type { Host } from './operations/host.ts';
import { LOOK_MS, Tenancy } from './storage/tenancy.ts';
import { hasOwnAccessList, makeFolderPrivate } from './windows/privacy.ts';

/** The resident host. A client starts it with the home as its argument; it ends when idle or when asked to. */

const STOP_PATIENCE_MS = 40_000;
const SIGNAL_PATIENCE_MS = 3_000;
/** The host is loaded in the pause after a handshake, so that neither the handshake nor the first call waits for it. */
const WARM_UP_MS = 150;

const home = process.argv[2] ?? '';
const entrance = new Entrance(connected);
const crowd = new Crowd(() => stopping || void stopWhenIdle());
let tenancy: Tenancy | undefined;
let loading: Promise<Host> | undefined;
let idleTimer: NodeJS.Timeout | undefined;
let stopping = false;

function host(): Promise<Host> {
  loading ??= import('./operations/host.ts').then((module) => {
    confirmHome();
    return new module.Host({ home, confirmHome }, DOORS_ON_DEMAND);
  });
  loading.catch(() => (loading = undefined));
  return loading;
}

/** Resolves, just before the process ends, to the seats whose game in progress is lost. */
async function stop(patienceMs: number): Promise<string[]> {
  if (stopping) return [];
  stopping = true;
  // Closing unlinks the socket, so it has to come before the lock passes to a successor.
  entrance.close();
  const lost = await loading?.then((loaded) => loaded.stop(patienceMs)).catch(() => []);
  entrance.withdraw();
  // Replies to the calls that just ended are written first.
  setTimeout(() => process.exit(0), 20);
  return lost ?? [];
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
  if (!crowd.isEmpty) return;
  const expire = () => void (loaded?.isPlaying ? stopWhenIdle() : stop(SIGNAL_PATIENCE_MS));
  idleTimer = setTimeout(expire, (config?.last.idleMinutes ?? 1) * 60_000);
}

/** A takeover goes to whichever host has the home, so one that has lost it ends, and does nothing more. */
function hasHome(): boolean {
  if (tenancy?.holds(() => entrance.isAnnounced)) return true;
  tenancy = undefined;
  void stop(SIGNAL_PATIENCE_MS);
  return false;
}

function confirmHome(): void {
  if (!hasHome()) throw fault('HOST_RESTARTED', 'The host has lost its home and is ending, so nothing was done.');
}

function mend(): void {
  try {
    if (!stopping && hasHome() && tenancy?.mend()) entrance.mend();
  } catch {
    // The next look tries again.
  }
}

function watchHome(): void {
  let wasDamaged = false;
  setInterval(() => {
    const isDamaged = !(tenancy?.isIntact && entrance.isListening && entrance.isAnnounced);
    // Not at first sight: a home that is being deleted must not be filled again.
    if (isDamaged && wasDamaged) mend();
    wasDamaged = isDamaged;
  }, LOOK_MS);
}

function connected(socket: Socket): void {
  socket.on('error', () => {});
  // The client reads host.json once it is greeted.
  mend();
  if (stopping) return void socket.destroy();
  clearTimeout(idleTimer);
  serveSocket(socket, crowd.admit(socket), { home, key: entrance.key, host, stop: () => stop(STOP_PATIENCE_MS) });
}

async function start(): Promise<void> {
  process.umask(0o077);
  process.chdir(home);
  if (process.platform === 'win32' && !hasOwnAccessList(home)) makeFolderPrivate(home);
  tenancy = await Tenancy.take(home);
  if (!tenancy) return;
  entrance.mend();
  watchHome();
  setTimeout(() => stopping || void stopWhenIdle(), WARM_UP_MS);
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void stop(SIGNAL_PATIENCE_MS));
  // What one client or game sets off in a handler must not take the others down. A host that never listened does end.
  process.on('uncaughtException', (error, origin) => {
    if (!loading && origin === 'uncaughtException') throw error;
    loading?.then(({ services }) => services.log.error({ err: error }, origin)).catch(() => {});
  });
}

void start();
