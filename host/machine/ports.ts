import { createServer } from 'node:net';

/** Whether a program could listen on this TCP port of the loopback address just now. */
export function isPortFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy()).once('error', () => resolve(false));
    server.listen({ port: Number(port), host: '127.0.0.1' }, () => server.close(() => resolve(true)));
  });
}
