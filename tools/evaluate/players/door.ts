import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BUILD, HOST_FILE, SOCKET_FILE, type HostFile } from '../../../core/protocol/wire.ts';
import { serveSocket } from '../../../host/doors/socket/door.ts';
import type { Reception } from '../../../host/operations/host.ts';
import type { Chair } from '../match/chair.ts';

/** A socket's path is cut silently past about 100 bytes. */
const FOLDER_BYTES = 70;

export interface Door {
  /** For `GAMEHOST_HOME`. It holds nothing but the way in. */
  home: string;
  isUsed: boolean;
  close(): Promise<void>;
}

/** The host as a door sees it, except that every call, from whichever client, is the player's and goes by its chair. */
function receptionFor(chair: Chair): Reception {
  return {
    services: chair.umpire.arena.host.services,
    call: (client, op, args, options) => chair.call(op, args, client.json ?? false, options),
    leave() {},
  };
}

/** A local socket like a home's, so that the clients, the shell commands and `gamehost mcp` all reach the chair. */
export async function openDoor(chair: Chair): Promise<Door> {
  const isTooLong = process.platform !== 'win32' && Buffer.byteLength(tmpdir()) > FOLDER_BYTES;
  const home = mkdtempSync(join(isTooLong ? '/tmp' : tmpdir(), 'gh-seat-'));
  const key = randomUUID();
  const pipe = process.platform === 'win32' ? `\\\\.\\pipe\\gamehost-${randomUUID()}` : undefined;
  const sockets = new Set<Socket>();
  const host = async () => {
    door.isUsed = true;
    return receptionFor(chair);
  };
  const services = { home, key, host, stop: async () => [] };
  const server = createServer((socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    serveSocket(socket, { keep() {} }, services);
  });
  const door: Door = {
    home,
    isUsed: false,
    async close() {
      server.close();
      for (const socket of sockets) socket.destroy();
      await rm(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  await once(server.listen(pipe ?? join(home, SOCKET_FILE)), 'listening');
  writeFileSync(join(home, HOST_FILE), JSON.stringify({ ...BUILD, pid: process.pid, key, pipe } satisfies HostFile));
  return door;
}
