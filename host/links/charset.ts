import { createRequire } from 'node:module';
import type iconvLite from 'iconv-lite';
import { quote } from '../../core/util/text.ts';
import { builtFile } from '../paths.ts';

/** The bytes of a text link whose game does not speak UTF-8. */
export interface Charset {
  name: string;
  /** Throws rather than send a question mark for a character that the charset lacks. */
  encode(text: string): Buffer;
  /** Bytes that do not fit become U+FFFD. */
  decode(bytes: Buffer): string;
  /** Whether the byte begins a character whose second byte may look like ASCII. */
  leads(byte: number): boolean;
}

const WITH_ASCII_TRAILS = ['gbk', 'gb18030', 'big5', 'shift_jis', 'euc-kr'];

export function charsetOf(name: string | undefined): Charset | undefined {
  if (name === undefined || name === 'utf-8') return undefined;
  // Its tables are large, and few packs need them.
  const iconv = createRequire(builtFile('host.cjs'))('iconv-lite') as typeof iconvLite;
  const fits = (text: string) => iconv.decode(iconv.encode(text, name), name) === text;
  const hasTrails = WITH_ASCII_TRAILS.includes(name);
  const isKana = (byte: number) => name === 'shift_jis' && byte >= 0xa0 && byte < 0xe0;
  return {
    name,
    encode(text) {
      if (fits(text)) return iconv.encode(text, name);
      throw new Error(`the game's charset ${name} has no ${quote(Array.from(text).find((each) => !fits(each)) ?? '')}`);
    },
    decode: (bytes) => iconv.decode(bytes, name),
    leads: (byte) => hasTrails && byte > 0x80 && !isKana(byte),
  };
}
