import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { connect } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import type { WebSocket } from 'ws';
import type { OpenOptions } from '../../core/pack/index.ts';
import { fault, isGameError, messageOf, type GameError } from '../../core/protocol/errors.ts';
import { readPaced } from '../../core/util/paced-reading.ts';
import { startChild } from '../processes/children.ts';
import type { Environment } from '../processes/environment.ts';
import { errnoOf } from '../storage/files.ts';
import type { Charset } from './charset.ts';
import type { Framing } from './framing.ts';
import { shownAddress } from './link.ts';
import { keepFromOwnDoors } from './own-doors.ts';
import { exitOf, keepTail, type ProcessExit } from './process-exit.ts';

export interface TransportEvents {
  message(body: Buffer): void;
  closed(reason: string, code?: number, exit?: ProcessExit): void;
}

/** Carries whole frames. Nothing is delivered before `start`. */
export interface Transport {
  /** Streams only: since the last frame, more than white space has come that ended none. */
  isMidFrame?(): boolean;
  start(events: TransportEvents): void;
  /** If it throws, nothing was written. */
  write(body: Buffer, binary: boolean): void;
  pause(): void;
  resume(): void;
  close(): void;
}

export interface Dial extends OpenOptions {
  timeoutMs: number;
  maxBytes: number;
  framing: Framing;
  charset?: Charset;
  /** What messages call the program, if not by its path. */
  title?: string;
  /** What a program gets besides the pack's own `env`. */
  inherited?: Environment;
  /** Takes secrets out of a program's last words, before they are cut. */
  redact: (text: string) => string;
}

/** Some games never answer a close frame, or ignore the end of their input. */
const CLOSE_GRACE_MS = 500;
const STDERR_KEPT = 1_000;
const SPACE = 32;

export function unreachable(address: string, error: unknown, detail: Record<string, unknown> = {}): GameError {
  if (isGameError(error)) return error;
  const errno = errnoOf(error);
  return fault(
    'NOT_CONNECTED',
    `The game does not answer at ${shownAddress(address)} (${errno ?? messageOf(error)}).`,
    { errno, ...detail },
  );
}

export function hostAndPort(address: string): { host: string; port: number } {
  const [, host, port] = /^\[?([^/]+?)\]?:(\d{1,5})$/.exec(address) ?? [];
  if (!host || Number(port) > 65_535)
    throw fault('BAD_SETTING', `The address ${JSON.stringify(address)} is not host:port.`);
  return { host, port: Number(port) };
}

export function webSocketTransport(socket: WebSocket): Transport {
  let failure: string | undefined;
  socket.on('error', (error) => (failure = error.message)).pause();
  return {
    start(events) {
      socket.on('message', (data) => events.message(data as Buffer));
      socket.on('close', (code) => events.closed(failure ?? `the game closed the connection (code ${code})`, code));
      socket.resume();
    },
    write(body, binary) {
      if (socket.readyState !== socket.OPEN) throw fault('NOT_CONNECTED', 'The connection is closing.');
      socket.send(body, { binary });
    },
    pause: () => socket.pause(),
    resume: () => socket.resume(),
    close() {
      socket.close();
      setTimeout(() => socket.terminate(), CLOSE_GRACE_MS).unref();
    },
  };
}

export async function dialWebSocket({ address = '', headers, timeoutMs, maxBytes }: Dial): Promise<Transport> {
  const { WebSocket: Client } = await import('ws');
  return new Promise<Transport>((resolve, reject) => {
    const socket = new Client(address, {
      headers,
      handshakeTimeout: timeoutMs,
      maxPayload: maxBytes,
      perMessageDeflate: false,
      // One chunk can hold thousands of messages; each gets a turn of the event loop.
      allowSynchronousEvents: false,
      finishRequest: (request) => void request.once('socket', keepFromOwnDoors).end(),
    });
    socket.on('error', (error) => reject(unreachable(address, error)));
    socket.once('open', () => resolve(webSocketTransport(socket)));
    socket.once('unexpected-response', (_, { statusCode: status }) => {
      reject(
        fault('NOT_CONNECTED', `The game at ${shownAddress(address)} refused the connection with HTTP ${status}.`, {
          status,
        }),
      );
      socket.terminate();
    });
  }).catch((error: unknown) => {
    throw error instanceof SyntaxError
      ? fault('BAD_SETTING', `${JSON.stringify(shownAddress(address))} is not a WebSocket address.`)
      : error;
  });
}

function streamTransport(
  input: Readable,
  output: Writable,
  framing: Framing,
  ended: Promise<Parameters<TransportEvents['closed']>>,
  close: () => void,
): Transport {
  let isPaused = false;
  let isMidFrame = false;
  return {
    isMidFrame: () => isMidFrame,
    start(events) {
      let frames = 0;
      const read = framing.reader((body) => {
        frames++;
        events.message(body);
      });
      const feed = (step: () => void) => {
        frames = 0;
        try {
          step();
        } catch (error) {
          input.destroy();
          events.closed(messageOf(error));
        }
        return frames;
      };
      readPaced(
        input,
        (bytes) => {
          const given = feed(() => read(bytes));
          isMidFrame = given === 0 && (isMidFrame || bytes.some((byte) => byte > SPACE));
          return given;
        },
        () => !isPaused,
      );
      input.resume();
      void ended.then((end) => {
        feed(() => read.end?.());
        events.closed(...end);
      });
    },
    write(body) {
      if (!output.writable) throw fault('NOT_CONNECTED', 'The connection is closing.');
      output.write(framing.wrap(body));
    },
    pause() {
      isPaused = true;
      input.pause();
    },
    resume() {
      isPaused = false;
      input.resume();
    },
    close,
  };
}

export function dialTcp({ address = '', timeoutMs, framing }: Dial): Promise<Transport> {
  return new Promise((resolve, reject) => {
    const socket = connect({ ...hostAndPort(address), noDelay: true, timeout: timeoutMs });
    keepFromOwnDoors(socket);
    const ended = new Promise<[string]>((end) =>
      socket.on('error', (error) => end([error.message])).on('close', () => end(['the game closed the connection'])),
    );
    socket.once('error', (error) => reject(unreachable(address, error)));
    socket.once('timeout', () => socket.destroy(new Error('no answer in time')));
    socket.once('connect', () => {
      if (!socket.destroyed)
        resolve(streamTransport(socket.setTimeout(0), socket, framing, ended, () => socket.destroy()));
    });
  });
}

export function dialProcess({
  command: [program = '', ...args] = [],
  cwd,
  env,
  inherited,
  framing,
  charset,
  redact,
  title = program,
}: Dial): Promise<Transport> {
  return new Promise((resolve, reject) => {
    const child = startChild(program, args, { cwd, env: { ...inherited, ...env } }) as ChildProcessWithoutNullStreams;
    // Paused, so that no frame goes by before the transport is started.
    const [printed, complained] = [keepTail(child.stdout.pause(), charset), keepTail(child.stderr, charset)];
    child.stdin.on('error', () => {});
    const ended = exitOf(child).then(({ code, signal }): Parameters<TransportEvents['closed']> => {
      const [stdout, stderr] = [printed(), complained()];
      const lastWords = redact(stderr).slice(-STDERR_KEPT).trim();
      const reason = `${title} ended with ${signal ?? `code ${code}`}${lastWords && `: ${lastWords}`}`;
      return [reason, undefined, { code, signal, stdout, stderr }];
    });
    const close = () => {
      child.stdin.end();
      setTimeout(() => child.kill('SIGKILL'), CLOSE_GRACE_MS).unref();
    };
    child.on('error', (error) =>
      reject(fault('NOT_CONNECTED', `${program} could not be started (${errnoOf(error)}).`, { errno: errnoOf(error) })),
    );
    child.once('spawn', () => resolve(streamTransport(child.stdout, child.stdin, framing, ended, close)));
  });
}
