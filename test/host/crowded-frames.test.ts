import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import { expect, test } from 'vitest';
import { readPaced } from '../../core/util/paced-reading.ts';
import { ENCODINGS } from '../../host/links/encoding.ts';

const decode = (text) => ENCODINGS.json.decode(Buffer.from(text));

test('a frame of too many values is refused unparsed, and brackets inside a text do not count', () => {
  for (const frame of ['['.repeat(2e6) + ']'.repeat(2e6), `[${'0,'.repeat(2e6)}0]`])
    expect(() => decode(frame)).toThrow('more than 1000000 values');
  const text = `"${'[,'.repeat(1e6)}\\`;
  expect(decode(JSON.stringify({ text }))).toEqual({ text });
});

test('a chunk of very many messages is read over many turns, whole and in order', async () => {
  const stream = new PassThrough();
  const sent = Buffer.from(Array.from({ length: 20_000 }, (_, n) => `${n}\n`).join(''));
  const pieces = [];
  readPaced(
    stream,
    (bytes) => (pieces.push(bytes), bytes.length / 5),
    () => true,
  );
  stream.end(sent);
  await new Promise(setImmediate);
  expect(Buffer.concat(pieces).length).toBeLessThan(sent.length / 10);
  await finished(stream);
  expect(Buffer.concat(pieces).equals(sent)).toBe(true);
});
