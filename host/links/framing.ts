import { lineSplitter } from '../../core/util/lines.ts';
import type { FramingSpec } from '../../schemas/types/manifest.js';
import type { Charset } from './charset.ts';
import { markedFrame, markedReader, type FrameReader } from './marked-framing.ts';

export interface Framing {
  wrap(body: Buffer): Buffer;
  /** Takes the stream in any pieces. Throws when it breaks the framing or a frame passes the limit. */
  reader(onFrame: (body: Buffer) => void): FrameReader;
}

const HEADER_BYTES = 8_192;
const HEADER_END = '\r\n\r\n';

function tooLarge(maxBytes: number): Error {
  return new Error(`a frame is larger than ${maxBytes} bytes`);
}

export function framingOf(spec: FramingSpec | undefined, maxBytes: number, charset?: Charset): Framing {
  if (spec?.type === 'content-length') return contentLength(maxBytes);
  if (spec?.type === 'length-prefixed') return lengthPrefixed(spec, maxBytes);
  if (spec?.type === 'delimiter' || spec?.type === 'prompt') return marked(spec, maxBytes, charset);
  return lines(spec?.until === 'empty-line', maxBytes);
}

function marked(spec: FramingSpec, maxBytes: number, charset?: Charset): Framing {
  const refuseIfLarge = (bytes: number) => {
    if (bytes > maxBytes) throw tooLarge(maxBytes);
  };
  return {
    wrap: (body) => markedFrame(spec, charset, body),
    reader: (onFrame) => markedReader(spec, charset, refuseIfLarge, onFrame),
  };
}

/** Whether the stream's first frame comes unasked, as all that a program prints up to its first prompt does. */
export function opensWithGreeting(spec: FramingSpec | undefined): boolean {
  return spec?.greeting ?? spec?.type === 'prompt';
}

function lines(untilEmptyLine: boolean, maxBytes: number): Framing {
  const newline = Buffer.from('\n');
  return {
    wrap(body) {
      if (body.includes('\n') || body.includes('\r')) throw new Error('a frame on this link cannot hold a line break');
      return Buffer.concat([body, newline]);
    },
    reader(onFrame) {
      let block: Buffer[] = [];
      let blockBytes = 0;
      const push = lineSplitter(maxBytes, (raw) => {
        const line = raw.at(-1) === 13 ? raw.subarray(0, -1) : raw;
        if (!untilEmptyLine) return line.length > 0 ? onFrame(line) : undefined;
        if (line.length > 0) {
          if ((blockBytes += line.length + 1) > maxBytes) throw tooLarge(maxBytes);
          block.push(line, newline);
        } else if (block.length > 0) {
          const body = Buffer.concat(block.slice(0, -1));
          [block, blockBytes] = [[], 0];
          onFrame(body);
        }
      });
      return (chunk) => {
        if (!push(chunk)) throw tooLarge(maxBytes);
      };
    },
  };
}

/** Frames that announce their length. `header` returns nothing until it has enough bytes. */
function announced(
  header: (bytes: Buffer) => { size: number; length: number } | undefined,
  maxBytes: number,
): Framing['reader'] {
  return (onFrame) => {
    let chunks: Buffer[] = [];
    let held = 0;
    let needed = 1;
    return (chunk) => {
      chunks.push(chunk);
      // Joining only when a whole frame is there keeps the work linear.
      if ((held += chunk.length) < needed) return;
      let bytes = chunks.length === 1 ? chunk : Buffer.concat(chunks);
      for (;;) {
        const next = header(bytes);
        if (next && next.length > maxBytes) throw tooLarge(maxBytes);
        needed = next ? next.size + next.length : bytes.length + 1;
        if (!next || bytes.length < needed) break;
        onFrame(bytes.subarray(next.size, needed));
        bytes = bytes.subarray(needed);
      }
      [chunks, held] = [bytes.length > 0 ? [bytes] : [], bytes.length];
    };
  };
}

function contentLength(maxBytes: number): Framing {
  return {
    wrap: (body) =>
      Buffer.concat([
        Buffer.from(`Content-Length: ${body.length}\r\nContent-Type: application/json${HEADER_END}`),
        body,
      ]),
    reader: announced((bytes) => {
      const end = bytes.subarray(0, HEADER_BYTES).indexOf(HEADER_END);
      if (end === -1 && bytes.length >= HEADER_BYTES)
        throw new Error(`a frame's header is longer than ${HEADER_BYTES} bytes`);
      if (end === -1) return undefined;
      const headers = bytes.toString('latin1', 0, end).split('\r\n');
      const lengths = headers.flatMap((line) => /^content-length:[ \t]*(\d+)[ \t]*$/i.exec(line)?.[1] ?? []);
      if (lengths.length !== 1) throw new Error("a frame's header needs exactly one Content-Length");
      return { size: end + HEADER_END.length, length: Number(lengths[0]) };
    }, maxBytes),
  };
}

function lengthPrefixed({ bytes: size = 4, littleEndian, countsItself }: FramingSpec, maxBytes: number): Framing {
  const own = countsItself ? size : 0;
  return {
    wrap(body) {
      if (body.length + own >= 256 ** size) throw tooLarge(256 ** size - 1 - own);
      const prefix = Buffer.alloc(size);
      prefix[littleEndian ? 'writeUIntLE' : 'writeUIntBE'](body.length + own, 0, size);
      return Buffer.concat([prefix, body]);
    },
    reader: announced((bytes) => {
      if (bytes.length < size) return undefined;
      const length = bytes[littleEndian ? 'readUIntLE' : 'readUIntBE'](0, size) - own;
      if (length < 0) throw new Error("a frame's length is shorter than its own prefix");
      return { size, length };
    }, maxBytes),
  };
}
