import { isUtf8 } from 'node:buffer';
import type { LinkSpec } from '../../schemas/types/manifest.js';
import type { Charset } from './charset.ts';
import { parseFrame } from './json-frame.ts';

/** Turns frames into bytes and back. Only a pack's own codec is asynchronous, because it runs in the runner. */
export interface Encoding {
  binary: boolean;
  encode(frame: unknown): Buffer | Promise<Buffer>;
  decode(body: Buffer): unknown;
}

/** A frame of the game's own, unlike a stray line that is not JSON, whose text would come out garbled. */
export class Garbled extends Error {
  /** As far as it could be read, which is enough to find its request. */
  readonly frame: unknown;

  constructor(frame: unknown, charset: string) {
    const cure = typeof frame === 'string' ? 'the right "charset" on its link' : '"encoding": "codec"';
    super(`the game sent text that is not ${charset}, for which its pack needs ${cure}`);
    this.frame = frame;
  }
}

const utf8 = new TextDecoder();

function unlessGarbled<Frame>(body: Buffer, frame: Frame): Frame {
  if (!isUtf8(body)) throw new Garbled(frame, 'UTF-8');
  return frame;
}

function asText(frame: unknown): string {
  if (typeof frame !== 'string') throw new Error('a frame on a text link must be a string');
  return frame;
}

function decodeJson(body: Buffer): unknown {
  const text = utf8.decode(body);
  try {
    return unlessGarbled(body, parseFrame(text));
  } catch (error) {
    if (!(error instanceof SyntaxError) || /^\s*[[{]/.test(text)) throw error;
    throw new Error(`${error.message}. For a game that speaks plain text, its pack needs "encoding": "text"`, {
      cause: error,
    });
  }
}

const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const ENCODINGS: Record<Exclude<LinkSpec['encoding'], 'codec' | undefined>, Encoding> = {
  json: { binary: false, encode: (frame) => Buffer.from(JSON.stringify(frame)), decode: decodeJson },
  'ascii-json': {
    binary: false,
    encode: (frame) => Buffer.from(JSON.stringify(frame).replace(/[\u007f-\uffff]/g, escape)),
    decode: decodeJson,
  },
  text: {
    binary: false,
    encode: (frame) => Buffer.from(asText(frame)),
    decode: (body) => unlessGarbled(body, utf8.decode(body)),
  },
};

export function textIn(charset: Charset): Encoding {
  return {
    // A WebSocket's text messages can only be UTF-8.
    binary: true,
    encode: (frame) => charset.encode(asText(frame)),
    decode(body) {
      const text = charset.decode(body);
      if (text.includes('\ufffd')) throw new Garbled(text, charset.name);
      return text;
    },
  };
}
