import type { AddressInfo, Server, Socket } from 'node:net';
import { fault } from '../../core/protocol/errors.ts';

/** Keeps links away from the ports on which the host itself listens: for agents, for the console, and for games. */

const doors = new Set<Server>();

/** Called before the server listens. */
export function markAsOwnDoor(server: Server): void {
  server.once('listening', () => doors.add(server)).once('close', () => doors.delete(server));
}

function leadsToOwnDoor({ remoteAddress = '', remotePort, localAddress }: Socket): boolean {
  const isThisMachine = remoteAddress === localAddress || /^(::ffff:)?127\./.test(remoteAddress);
  return isThisMachine && [...doors].some((door) => (door.address() as AddressInfo | null)?.port === remotePort);
}

/** Judges where a socket has really arrived, whatever name led there, and before a byte is sent. */
export function keepFromOwnDoors(socket: Socket): void {
  if (!socket.connecting) return;
  socket.prependOnceListener('connect', () => {
    if (!leadsToOwnDoor(socket)) return;
    socket.destroy(fault('NOT_ALLOWED', `The port ${socket.remotePort} is gamehost's own, and no pack may open it.`));
  });
}
