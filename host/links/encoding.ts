import type { LinkSpec } from '../../schemas/types/manifest.js';

/** Mutex frames into bytes and back. Only a pack's own codec is asynchronous, because it runs in the runner. */
export interface Encoding {
  binary: boolean;
  encode(frame: unknown): Buffer | Promise<Buffer>;
  decode(body: Buffer): unknown;
}

const decodeJson = (body: Buffer): unknown => JSON.parse(body.toString());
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
    encode(frame) {
      if (typeof frame !== 'string') throw new Error('a frame on a text link must be a string');
      return Buffer.from(frame);
    },
    decode: (body) => body.toString(),
  },
};
