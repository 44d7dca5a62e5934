import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { markAsOwnDoor } from '../../own-doors.ts';

export interface BridgeDoor {
  /** The port and the key, for the variable that only our Godot is given. */
  invitation: string;
  /** The one connection that began with the key. */
  bridge: Promise<Socket>;
  close(): void;
}

/** Listens on the loopback address, which any program of the machine can reach, until the key has been shown. */
export async function openBridgeDoor(): Promise<BridgeDoor> {
  const key = randomBytes(24).toString('hex');
  const greeting = Buffer.from(`${key}\n`);
  const strangers = new Set<Socket>();
  const server = createServer({ noDelay: true });
  markAsOwnDoor(server);
  const close = () => {
    server.close();
    for (const socket of strangers) socket.destroy();
  };
  const bridge = new Promise<Socket>((admit) =>
    server.on('connection', (socket) => {
      strangers.add(socket);
      const check = () => {
        const shown = socket.read(greeting.length) as Buffer | null;
        if (!shown) return;
        socket.off('readable', check);
        if (shown.length !== greeting.length || !timingSafeEqual(shown, greeting)) return void socket.destroy();
        strangers.delete(socket);
        close();
        admit(socket);
      };
      socket.on('error', () => {}).on('readable', check);
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { invitation: `${(server.address() as AddressInfo).port} ${key}`, bridge, close };
}
