import type { FramingSpec } from '../../schemas/types/manifest.js';

/** Framing for streams in which a mark ends each frame: a delimiter, or a program's prompt. */

export interface FrameReader {
  (chunk: Buffer): void;
  /** The stream has ended. */
  end?(): void;
}

type BytesOf = (mark: string) => Buffer;

const NEWLINE = 10;

/** Finds a mark in a stream, a byte at a time, in linear time whatever the two hold (Knuth, Morris and Pratt). */
class MarkFinder {
  /** How many of a frame's last bytes are the mark. */
  readonly size: number;
  readonly #sought: Buffer;
  readonly #fallback = [0];
  readonly #atStart: number;
  #matched = 0;

  constructor(mark: string, beginsLine: boolean, bytesOf: BytesOf) {
    const needsBreak = beginsLine && !/^\r?\n/.test(mark);
    this.size = bytesOf(mark).length;
    this.#sought = bytesOf(needsBreak ? `\n${mark}` : mark);
    for (const byte of this.#sought.subarray(1)) this.#fallback.push((this.#matched = this.#after(byte)));
    // A frame's first byte begins a line too.
    this.#matched = this.#atStart = needsBreak ? 1 : 0;
  }

  endsWith(byte: number): boolean {
    return (this.#matched = this.#after(byte)) === this.#sought.length;
  }

  reset(): void {
    this.#matched = this.#atStart;
  }

  #after(byte: number): number {
    let matched = this.#matched;
    while (matched > 0 && this.#sought[matched] !== byte) matched = this.#fallback[matched - 1] ?? 0;
    return this.#sought[matched] === byte ? matched + 1 : 0;
  }
}

/** Empty frames count: a command may print nothing, and its request must still be answered. */
export function markedReader(
  { type, delimiter = '', prompt = [], midLine, keepPrompt }: FramingSpec,
  bytesOf: BytesOf,
  refuseIfLarge: (bytes: number) => void,
  onFrame: (body: Buffer) => void,
): FrameReader {
  const isPrompt = type === 'prompt';
  // Of two marks that end on one byte, the longer is meant.
  const finders = (isPrompt ? [prompt].flat() : [delimiter])
    .map((mark) => new MarkFinder(mark, isPrompt && !midLine, bytesOf))
    .toSorted((a, b) => b.size - a.size);
  const longest = finders[0]?.size ?? 0;
  let held: Buffer[] = [];
  let heldBytes = 0;
  const give = (last: Buffer, markBytes: number) => {
    const bytes = heldBytes + last.length - markBytes;
    refuseIfLarge(bytes);
    const body = Buffer.concat([...held, last], bytes);
    [held, heldBytes] = [[], 0];
    for (const finder of finders) finder.reset();
    onFrame(body);
  };
  const read = (chunk: Buffer) => {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      for (const finder of finders) {
        if (!finder.endsWith(chunk[at] as number)) continue;
        give(chunk.subarray(start, (start = at + 1)), isPrompt && keepPrompt ? 0 : finder.size);
        break;
      }
    }
    if (start < chunk.length) held.push(chunk.subarray(start));
    heldBytes += chunk.length - start;
    refuseIfLarge(heldBytes - longest);
  };
  // A program's farewell has no prompt after it. Half a delimited frame, though, is no frame.
  const end = () => {
    if (isPrompt && heldBytes > 0) give(Buffer.alloc(0), 0);
  };
  return Object.assign(read, { end });
}

export function markedFrame({ type, delimiter = '\n' }: FramingSpec, bytesOf: BytesOf, body: Buffer): Buffer {
  if (type === 'prompt' && (body.includes(NEWLINE) || body.includes('\r')))
    throw new Error('a frame on this link cannot hold a line break');
  const frame = Buffer.concat([body, bytesOf(delimiter)]);
  if (frame.indexOf(bytesOf(delimiter)) < body.length)
    throw new Error(`a frame on this link cannot hold its delimiter ${JSON.stringify(delimiter)}`);
  return frame;
}
