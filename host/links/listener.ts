import type { IncomingMessage, Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { quote, shorten } from '../../core/util/text.ts';
import { errnoOf } from '../storage/files.ts';
import { markAsOwnDoor } from './own-doors.ts';
import { hostAndPort, webSocketTransport, type Transport } from './transports.ts';

export interface ListenOptions {
  address: string;
  maxBytes: number;
  origins: () => string[];
  /** Endings of the URL paths that are not served. */
  refusePaths?: string[];
  /** Throws to turn the game away. */
  connected: (transport: Transport) => void;
  refused: (why: string) => void;
}

const LOOPBACK = ['127.0.0.1', 'localhost', '[::1]'];

/** People copy an origin from the address bar, with the slash that a browser does not send. */
const asOrigin = (given: string) => given.replace(/\/$/, '');

/** A WebSocket server for games that dial in. Returns the function that closes it. */
export async function listen(options: ListenOptions): Promise<() => void> {
  const { address, maxBytes, origins, refusePaths = [], connected, refused } = options;
  const [{ WebSocketServer }, { createServer }] = await Promise.all([import('ws'), import('node:http')]);
  const { host, port } = hostAndPort(address);
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: maxBytes,
    clientTracking: false,
    allowSynchronousEvents: false,
  });
  const upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    socket.on('error', () => {});
    const turnAway = (status: string) =>
      void socket.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
    const [path = ''] = (request.url ?? '').split('?');
    if (refusePaths.some((ending) => path.endsWith(ending))) return turnAway('404 Not Found');
    const { origin } = request.headers;
    // No page is served from our own address, but some programs name it as their origin.
    const allowed = [...LOOPBACK.map((name) => `http://${name}:${port}`), ...[origins()].flat().map(asOrigin)];
    if (origin !== undefined && !allowed.includes(origin)) {
      refused(
        `a web page at ${quote(shorten(origin, 100))} was refused, because the owner has not allowed that origin`,
      );
      return turnAway('403 Forbidden');
    }
    sockets.handleUpgrade(request, socket, head, (client) => {
      const transport = webSocketTransport(client);
      try {
        connected(transport);
      } catch (error) {
        refused(messageOf(error));
        transport.close();
      }
    });
  };
  const serve = (on: string) =>
    new Promise<Server>((resolve, reject) => {
      const server = createServer((_, response) => response.writeHead(426).end());
      markAsOwnDoor(server);
      server
        .on('upgrade', upgrade)
        .on('error', reject)
        .listen(port, on, () => resolve(server));
    });
  const servers = [
    await serve(host === 'localhost' ? '127.0.0.1' : host).catch((error: unknown) => {
      throw fault(
        'BAD_SETTING',
        `The host cannot listen on ${address} (${errnoOf(error)}); another program may have that port.`,
      );
    }),
    // Games are told `localhost`, which some resolve to IPv6 alone.
    LOOPBACK.includes(host) ? await serve('::1').catch(() => undefined) : undefined,
  ];
  return () => servers.forEach((server) => server?.close());
}
