import { existsSync, mkdtempSync, rmdirSync, symlinkSync, unlinkSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { fault } from '../../core/protocol/errors.ts';
import { HOST_FILE, SOCKET_FILE, type Greeting } from '../../core/protocol/wire.ts';
import { lineSplitter } from '../../core/util/lines.ts';
import { readHostFile } from './host-file.ts';

/** An open connection to a host that has greeted us. */
export interface Wire {
  socket: Socket;
  greeting: Greeting;
  send(message: object): void;
  onLine: (line: Buffer) => void;
  closed: Promise<void>;
}

/** The shortest limit among the platforms. A longer path is cut without an error. */
const SOCKET_PATH_BYTES = 100;
const READ_BYTES = 64 * 1024;
const GREETING_MS = 60_000;

/** Undefined if no host is listening. Only an `urgent` caller gets in past the limit of clients. */
export async function dial(home: string, urgent = false): Promise<Wire | undefined> {
  const wire = await (process.platform === 'win32' ? greetAtPipe(home) : greetInHome(home));
  if (!wire) return undefined;
  // The host has put the file right, if need be, before it greeted.
  const host = readHostFile(home);
  const refusal = urgent ? undefined : wire.greeting.refusal;
  if (host?.pid === wire.greeting.pid && !refusal) {
    wire.send({ key: host.key });
    return wire;
  }
  wire.socket.destroy();
  if (refusal) throw fault('TOO_LARGE', refusal);
  return undefined;
}

async function greetAtPipe(home: string): Promise<Wire | undefined> {
  const pipe = readHostFile(home)?.pipe;
  return typeof pipe === 'string' ? greet(pipe) : undefined;
}

async function greetInHome(home: string): Promise<Wire | undefined> {
  const path = join(home, SOCKET_FILE);
  if (Buffer.byteLength(path) <= SOCKET_PATH_BYTES) return greet(path);
  if (!existsSync(path)) return undefined;
  const temporary = process.getBuiltinModule('node:os').tmpdir();
  const folder = mkdtempSync(join(Buffer.byteLength(temporary) < SOCKET_PATH_BYTES - 30 ? temporary : '/tmp', 'gh-'));
  const shortcut = join(folder, 'home');
  symlinkSync(home, shortcut);
  try {
    return await greet(join(shortcut, SOCKET_FILE));
  } finally {
    unlinkSync(shortcut);
    rmdirSync(folder);
  }
}

function greet(path: string): Promise<Wire | undefined> {
  return new Promise((resolve, reject) => {
    // Bypassing the readable stream saves a fresh process about a millisecond.
    const callback = (length: number, bytes: Uint8Array) => push(Buffer.from(bytes.subarray(0, length)));
    const socket = connect({ path, onread: { buffer: Buffer.allocUnsafe(READ_BYTES), callback } });
    const closed = new Promise<void>((ended) => socket.once('close', () => ended()));
    let wire: Wire | undefined;
    const silence = setTimeout(() => {
      reject(fault('HOST_UNAVAILABLE', `The host does not answer; its process id is in ${HOST_FILE} in the home.`));
      socket.destroy();
    }, GREETING_MS);
    const push = lineSplitter(Infinity, (line) => {
      if (wire) return wire.onLine(line);
      clearTimeout(silence);
      const greeting = JSON.parse(line.toString()) as Greeting;
      resolve(
        (wire = {
          socket,
          greeting,
          closed,
          onLine() {},
          send: (message) => void socket.write(`${JSON.stringify(message)}\n`),
        }),
      );
    });
    socket.on('error', ({ code }: NodeJS.ErrnoException) => {
      if (code !== 'EPERM' && code !== 'EACCES') return;
      const ways =
        'Run the command outside the sandbox, let the sandbox use that socket, or connect the agent through MCP.';
      reject(
        fault(
          'HOST_UNAVAILABLE',
          `This process may not open the host's socket ${path} (${code}), as happens in an agent's sandbox. ${ways}`,
        ),
      );
    });
    void closed.then(() => {
      clearTimeout(silence);
      resolve(undefined);
    });
  });
}
