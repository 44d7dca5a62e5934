import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** Serves on a free loopback port until the test ends, and gives that port. */
export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** A link to a game that sends back every byte. */
export async function echoLink() {
  const port = await listen(createServer((socket) => void socket.on('error', () => {}).pipe(socket)));
  return { type: 'tcp', address: `127.0.0.1:${port}` };
}
