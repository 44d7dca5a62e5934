import type { Socket } from 'node:net';
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/server';
import { fault } from '../../../core/protocol/errors.ts';
import { LIMITS } from '../../../core/protocol/limits.ts';
import { failure, plainReply, type Reply } from '../../../core/protocol/reply.ts';
import {
  BUILD,
  URGENT_OPS,
  type Farewell,
  type Greeting,
  type Hello,
  type Request,
  type Response,
} from '../../../core/protocol/wire.ts';
import { isObject } from '../../../core/util/json.ts';
import { lineSplitter } from '../../../core/util/lines.ts';
import { readPaced } from '../../../core/util/paced-reading.ts';
import type { Reception } from '../../operations/host.ts';
import { sessionClient, shellClient } from '../../seats/client.ts';
import { UNNAMED } from '../mcp/about.ts';
import { serveMcp } from '../mcp/connection.ts';
import type { Admission } from './crowd.ts';
import { helloMistake, isAnswerable } from './messages.ts';

export interface SocketServices {
  home: string;
  key: string;
  host: () => Promise<Reception>;
  stop: () => Promise<Farewell['lost']>;
}

type Send = (message: object) => void;
type Receive = (message: unknown) => void;

/** Serves one client of the local socket. The home is private, so whoever has its key has the owner's rights. */
export function serveSocket(socket: Socket, { refusal, keep }: Admission, services: SocketServices): void {
  const send: Send = (message) => {
    // A client that does not read its replies is not read either.
    if (socket.writable && !socket.write(`${JSON.stringify(message)}\n`)) socket.pause();
  };
  let receive: Receive = (message) => {
    if ((message as { key?: unknown }).key !== services.key) return void socket.destroy();
    if (!refusal) keep();
    receive = welcome;
  };
  const welcome: Receive = (message) => {
    const hello = message as Hello;
    if (hello.door === 'retire') {
      keep();
      void services.stop().then((lost) => send({ lost } satisfies Farewell));
    } else if (refusal && hello.door !== 'shell') return void socket.destroy();
    const open = hello.door === 'mcp' ? mcpDoor : operationsDoor;
    const mistake = helloMistake(hello);
    const door = mistake
      ? open(socket, send, { door: hello.door }, { ...services, host: () => Promise.reject(fault('USAGE', mistake)) })
      : open(socket, send, hello, services);
    const urgentOnly: Receive = (request) => {
      if (!URGENT_OPS.includes((request as { op: string }).op)) return void socket.destroy();
      keep();
      door(request);
    };
    receive = refusal ? urgentOnly : door;
  };
  let lines = 0;
  const push = lineSplitter(LIMITS.requestBytes, (line) => {
    lines++;
    let message: unknown;
    try {
      message = JSON.parse(line.toString());
    } catch {
      return;
    }
    if (isObject(message) && !socket.destroyed) receive(message);
  });
  const take = (bytes: Buffer) => {
    lines = 0;
    if (!push(bytes)) socket.destroy();
    return lines;
  };
  readPaced(socket, take, () => !socket.writableNeedDrain);
  socket.on('drain', () => socket.resume());
  send({ ...BUILD, pid: process.pid, refusal } satisfies Greeting);
}

function mcpDoor(socket: Socket, send: Send, hello: Hello, { host }: SocketServices): Receive {
  const transport: Transport = {
    start: async () => {},
    send: async (message) => send(message),
    close: async () => void socket.destroy(),
  };
  const full = hello.tools ? hello.tools === 'full' : Boolean(hello.games?.length);
  serveMcp(transport, { host, client: sessionClient(hello, UNNAMED), full });
  socket.on('close', () => transport.onclose?.());
  return (message) => transport.onmessage?.(message as JSONRPCMessage);
}

function operationsDoor(socket: Socket, send: Send, hello: Hello, { home, host }: SocketServices): Receive {
  const client = hello.door === 'shell' ? shellClient(hello) : sessionClient(hello, 'a script');
  const calls = new Map<number, AbortController>();
  const respond: (response: Response) => void = send;
  let used: Reception | undefined;
  const answer = async ({ id, op, args }: Extract<Request, { op: string }>) => {
    const call = new AbortController();
    calls.set(id, call);
    const options = {
      signal: call.signal,
      progress: (text: string) => respond({ id, progress: text }),
      owner: hello.door === 'shell',
    };
    const ask = (loaded: Reception): Reply | Promise<Reply> =>
      socket.destroyed
        ? plainReply(failure(fault('STOPPED', 'The client has gone.')))
        : (used = loaded).call(client, typeof op === 'string' ? op : '', args, options);
    const reply = await host().then(ask, async (error: unknown) => {
      if (op !== 'takeover' || !options.owner) return plainReply(failure(error));
      const { takeOverUnopened } = await import('../../operations/takeover-unopened.ts');
      // The ledger may have opened meanwhile, and its host would not see a mark made now.
      return host().then(ask, (again: unknown) => takeOverUnopened(home, args, again));
    });
    calls.delete(id);
    if (socket.destroyed) reply.retract?.();
    respond({ id, body: reply.body, text: reply.text, image: reply.image });
  };
  socket.on('close', () => {
    for (const call of calls.values()) call.abort();
    used?.leave(client);
  });
  return (message) => {
    const request = message as Request;
    if ('cancel' in request) calls.get(request.cancel)?.abort();
    else if (isAnswerable(request)) void answer(request);
  };
}
