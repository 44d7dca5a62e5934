import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ENCODINGS } from '../../host/links/encoding.ts';
import { framingOf } from '../../host/links/framing.ts';
import { StreamLink } from '../../host/links/stream-link.ts';

const FRAMINGS = [
  { type: 'lines' },
  { type: 'content-length' },
  { type: 'length-prefixed' },
  { type: 'length-prefixed', bytes: 2, littleEndian: true, countsItself: true },
  { type: 'length-prefixed', bytes: 1 },
];
const LIMIT = 200;
const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

function readAll(spec, stream, sizes) {
  const frames = [];
  const read = framingOf(spec, LIMIT).reader((body) => frames.push(Buffer.from(body)));
  try {
    for (let at = 0, cut = 0; at < stream.length; at += sizes[cut++ % sizes.length])
      read(stream.subarray(at, at + sizes[cut % sizes.length]));
    return { frames };
  } catch (error) {
    return { frames, error };
  }
}

describe.each(FRAMINGS)('framing %j', (spec) => {
  test('frames come out as they went in, however the stream is cut', () => {
    const bytes = fc
      .uint8Array({ minLength: 1, maxLength: LIMIT })
      .map((body) => Buffer.from(spec.type === 'lines' ? body.map((byte) => byte | 16) : body));
    const property = fc.property(fc.array(bytes), cuts, (frames, sizes) => {
      expect(readAll(spec, Buffer.concat(frames.map((body) => framingOf(spec, LIMIT).wrap(body))), sizes)).toEqual({
        frames,
      });
    });
    fc.assert(property, { seed: 5 });
  });

  test('noise gives the same frames however it is cut, none past the limit, and only our own errors', () => {
    const piece = fc.oneof(
      fc.uint8Array({ maxLength: 120 }),
      fc.constantFrom(
        'Content-Length: ',
        'content-length:3',
        '\r\n',
        '\r\n\r\n',
        '\n',
        '-1',
        '5',
        '9'.repeat(30),
        '\0\0\0',
      ),
    );
    const property = fc.property(fc.array(piece, { maxLength: 20 }), cuts, (pieces, sizes) => {
      const stream = Buffer.concat(pieces.map((part) => Buffer.from(part)));
      const { frames, error } = readAll(spec, stream, sizes);
      expect(frames).toEqual(readAll(spec, stream, [stream.length]).frames);
      expect(frames.filter(({ length }) => length > LIMIT)).toEqual([]);
      if (error) expect(error.message).toMatch(/^a frame/);
    });
    fc.assert(property, { seed: 6, numRuns: 1_000 });
  });
});

test('a block ends at an empty line, and text cannot smuggle in a second command', () => {
  const spec = { type: 'lines', until: 'empty-line' };
  expect(readAll(spec, Buffer.from('\n= a\r\nb\r\n\r\n= \n\n\n? c'), [3]).frames.map(String)).toEqual(['= a\nb', '= ']);
  expect(readAll(spec, Buffer.from('a\n'.repeat(LIMIT)), [7]).error.message).toContain('larger');
  for (const text of ['play a1\nquit', 'a\rb'])
    expect(() => framingOf(spec, LIMIT).wrap(Buffer.from(text))).toThrow('line break');
  expect(ENCODINGS['ascii-json'].encode('é😀').toString()).toBe('"\\u00e9\\ud83d\\ude00"');
});

function fakeLink(spec) {
  const seen = { written: [], received: [], closed: [] };
  const events = {
    frame: async (frame) => void seen.received.push(frame),
    closed: (why) => seen.closed.push(why),
    unreadable() {},
  };
  const link = new StreamLink({ type: 'tcp', ...spec }, ENCODINGS.json, undefined, events);
  let arrive;
  link.attach({
    start: ({ message }) => (arrive = message),
    write: (body) => seen.written.push(JSON.parse(body)),
    close() {},
  });
  onTestFinished(() => link.close('done'));
  const ask = (frame, more) => link.exchange({ frame, paired: true, ...more });
  return {
    ...seen,
    link,
    ask,
    answer: (frame) => arrive(Buffer.from(typeof frame === 'string' ? frame : JSON.stringify(frame))),
  };
}

test('in order pairing, a request that was given up on or garbled keeps its place; match drops strays', async () => {
  const { ask, answer, written } = fakeLink({ pair: 'order', inFlight: 1 });
  const [sync, slow, garbled, withdrawn, next] = [ask(1, { match: { sync: 7 } }), ask(2), ask(3), ask(4), ask(5)];
  withdrawn.withdraw();
  await expect(withdrawn.receipt).rejects.toMatchObject({ detail: { unsent: true } });
  for (const frame of [{ stray: true }, '{', { sync: 7 }]) answer(frame);
  expect(await sync.receipt).toEqual({ sync: 7 });
  expect(written).toEqual([1, 2]);
  slow.giveWay();
  garbled.giveWay();
  for (const frame of [{ to: 2 }, '{"to":', { to: 5 }]) answer(frame);
  await expect(garbled.receipt).rejects.toMatchObject({ code: 'BAD_FRAME' });
  expect([await slow.receipt, await next.receipt, written]).toEqual([{ to: 2 }, { to: 5 }, [1, 2, 3, 5]]);
});

test('a closed link tells frames that had left from frames that had not', async () => {
  const { ask, link } = fakeLink({ pair: { id: '/id' }, inFlight: 1 });
  const [left, queued] = [ask({}), ask({})];
  link.close('gone');
  expect((await left.receipt.catch((error) => error)).detail.unsent).toBeUndefined();
  await expect(queued.receipt).rejects.toMatchObject({ detail: { unsent: true } });
});

test('frames are paced to the rate, heartbeats pass a full queue, and silence ends the link', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const paced = fakeLink({ rate: { burst: 2, perSecond: 10 } });
  for (const frame of [1, 2, 3, 4]) paced.ask(frame);
  expect(paced.written).toEqual([1, 2]);
  await vi.advanceTimersByTimeAsync(150);
  expect(paced.written).toEqual([1, 2, 3]);

  const { ask, answer, written, received, closed } = fakeLink({
    pair: { id: '/id' },
    inFlight: 1,
    beat: { ms: 100, frame: { t: 'beat' }, silenceMs: 350 },
  });
  for (const t of ['long', 'queued']) ask({ t }).receipt.catch(() => {});
  await vi.advanceTimersByTimeAsync(200);
  expect(written.map(({ t }) => t)).toEqual(['long', 'beat', 'beat']);
  answer({ id: written[1].id, t: 'pong' });
  await vi.advanceTimersByTimeAsync(300);
  expect([received.length, closed]).toEqual([1, []]);
  await vi.advanceTimersByTimeAsync(100);
  expect(closed).toEqual(['the game was silent for 350 ms']);
});
