import type { FramingSpec } from '../../schemas/types/manifest.js';
import type { Charset } from './charset.ts';

/** Framing for streams in which a mark ends each frame: a delimiter, or a program's prompt. */

export interface FrameReader {
  (chunk: Buffer): void;
  /** The stream has ended. */
  end?(): void;
}

const NEWLINE = 10;
const LOWEST_TRAIL = 0x40;

const bytesOf = (mark: string, charset?: Charset) => charset?.encode(mark) ?? Buffer.from(mark);

/** Takes a text's bytes in order, and sets each character's second byte apart: in Shift JIS, that of ポ is also `|`. */
function symbolReader(charset?: Charset): (byte: number) => number {
  let isAfterLead = false;
  return (byte) => {
    const isTrail = isAfterLead && byte >= LOWEST_TRAIL;
    isAfterLead = !isTrail && charset !== undefined && charset.leads(byte);
    return isTrail ? byte + 256 : byte;
  };
}

/** Finds a mark in a stream, a byte at a time, in linear time whatever the two hold (Knuth, Morris and Pratt). */
class MarkFinder {
  /** How many of a frame's last bytes are the mark. */
  readonly size: number;
  readonly #sought: number[];
  readonly #fallback = [0];
  readonly #atStart: number;
  #matched = 0;

  constructor(mark: string, beginsLine: boolean, charset?: Charset) {
    const needsBreak = beginsLine && !/^\r?\n/.test(mark);
    this.size = bytesOf(mark, charset).length;
    this.#sought = Array.from(bytesOf(needsBreak ? `\n${mark}` : mark, charset), symbolReader(charset));
    for (const byte of this.#sought.slice(1)) this.#fallback.push((this.#matched = this.#after(byte)));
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
  charset: Charset | undefined,
  refuseIfLarge: (bytes: number) => void,
  onFrame: (body: Buffer) => void,
): FrameReader {
  const isPrompt = type === 'prompt';
  // Of two marks that end on one byte, the longer is meant.
  const finders = (isPrompt ? [prompt].flat() : [delimiter])
    .map((mark) => new MarkFinder(mark, isPrompt && !midLine, charset))
    .toSorted((a, b) => b.size - a.size);
  const longest = finders[0]?.size ?? 0;
  const symbolOf = symbolReader(charset);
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
      const symbol = symbolOf(chunk[at] as number);
      for (const finder of finders) {
        if (!finder.endsWith(symbol)) continue;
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

export function markedFrame(
  { type, delimiter = '\n' }: FramingSpec,
  charset: Charset | undefined,
  body: Buffer,
): Buffer {
  if (type === 'prompt' && (body.includes(NEWLINE) || body.includes('\r')))
    throw new Error('a frame on this link cannot hold a line break');
  const mark = bytesOf(delimiter, charset);
  const frame = Buffer.concat([body, mark]);
  if (frame.indexOf(mark) === body.length) return frame;
  // What looks like the mark may be a character's second byte.
  const [finder, symbolOf] = [new MarkFinder(delimiter, false, charset), symbolReader(charset)];
  if (frame.subarray(0, -1).some((byte) => finder.endsWith(symbolOf(byte))))
    throw new Error(`a frame on this link cannot hold its delimiter ${JSON.stringify(delimiter)}`);
  return frame;
}
