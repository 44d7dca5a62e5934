import { isUtf8 } from 'node:buffer';

/** UTF-16 with no byte order mark can be valid UTF-8, but for its zero bytes, which no text has. */
export function isText(bytes: Uint8Array): boolean {
  return isUtf8(bytes) && !bytes.includes(0);
}

export const NOT_TEXT = { message: 'It is not UTF-8 text', fix: 'Save it as UTF-8.' };
