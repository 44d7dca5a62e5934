import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { markAsOwnDoor } from '../../links/own-doors.ts';
import type { Request as Call } from '../../operations/request.ts';
import type { Client } from '../../seats/client.ts';
import { errnoOf } from '../../storage/files.ts';

export interface Address {
  host: string;
  port: number;
}

export interface Door {
  fetch: (request: Request) => Response | Promise<Response>;
  close(): void;
}

function urlHost(host: string): string {
  return host.includes(':') ? `[${host}]` : host;
}

/** Serves a door for as long as the command that asked for it stays connected. */
export async function listenFor(
  { services, client: owner, signal }: Call,
  address: Address,
  door: Door,
): Promise<{ url: string; port: number }> {
  const listener = getRequestListener(door.fetch);
  const server = createServer((request, response) => void listener(request, response));
  markAsOwnDoor(server);
  try {
    await once(server.listen(address.port, address.host), 'listening');
    signal.throwIfAborted();
  } catch (error) {
    server.close();
    door.close();
    const cause = errnoOf(error) === 'EADDRINUSE' ? 'it is in use; pass another --port' : messageOf(error);
    throw fault('USAGE', `Nothing can listen on ${urlHost(address.host)}:${address.port}: ${cause}.`);
  }
  server.on('error', (error) => services.log.error({ err: error }, 'an HTTP door failed'));
  const left = (client: Client) => {
    if (client !== owner) return;
    services.calls.off('left', left);
    door.close();
    server.close();
    server.closeAllConnections();
  };
  services.calls.on('left', left);
  const { port } = server.address() as AddressInfo;
  return { url: `http://${urlHost(address.host)}:${port}`, port };
}
