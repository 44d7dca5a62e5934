import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable } from 'node:stream';
import type { Charset } from './charset.ts';
import type { GameFault } from '../../core/pack/index.ts';
import { messageOf } from '../../core/protocol/errors.ts';

/** How a linked program ended, and the end of what it printed. */
export interface ProcessExit {
  code: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
  /** From a driver: what went wrong in the game and is not yet told, such as the crash itself. */
  faults?: GameFault[];
}

const BYTES_KEPT = 16 * 1024;
/** Its last words may still be in the pipes, which a grandchild could hold open for ever. */
const DRAIN_MS = 200;

/** Gives the function that returns the last of what the stream has carried. */
export function keepTail(stream: Readable, charset?: Charset): () => string {
  const chunks: Buffer[] = [];
  let [bytes, isCut] = [0, false];
  stream.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    bytes += chunk.length;
    for (; bytes - (chunks[0]?.length ?? 0) > BYTES_KEPT; isCut = true) bytes -= chunks.shift()?.length ?? 0;
  });
  // Half a line could be half a secret, which nothing would recognise.
  return () => {
    const tail = Buffer.concat(chunks);
    return (charset ? charset.decode(tail) : tail.toString()).replace(isCut ? /^.*\n?/ : /^/, '');
  };
}

/** Resolves when the child has ended and its output has been read. */
export function exitOf(child: ChildProcessWithoutNullStreams): Promise<Pick<ProcessExit, 'code' | 'signal'>> {
  return new Promise((resolve) => {
    child.once('close', (code, signal) => resolve({ code, signal }));
    child.once('exit', (code, signal) => {
      // A paused link has frames left to deliver.
      const giveUp = () => (child.stdout.isPaused() ? timer.refresh() : resolve({ code, signal }));
      const timer: NodeJS.Timeout = setTimeout(giveUp, DRAIN_MS).unref();
      child.once('close', () => clearTimeout(timer));
    });
  });
}

export function howItEnded({ code, signal }: Pick<ProcessExit, 'code' | 'signal'>): string {
  return signal ? `was killed by ${signal}` : `exited with code ${code}`;
}

/** The old program has ended, and there is no new one. The fault is what kept that from starting. */
export function failedRestart({ code, signal }: ProcessExit, error: unknown): ProcessExit {
  const message = messageOf(error);
  return { code, signal, stdout: '', stderr: message, faults: [{ kind: 'error', message }] };
}
