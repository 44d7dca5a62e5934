import fc from 'fast-check';
import { expect, test } from 'vitest';
import { framingOf } from '../../host/links/framing.ts';

function readAll(spec, text, sizes = [1], limit = 1_000) {
  const [stream, frames] = [Buffer.from(text), []];
  const read = framingOf(spec, limit).reader((body) => frames.push(body.toString()));
  try {
    for (let at = 0, cut = 0; at < stream.length; cut++) read(stream.subarray(at, (at += sizes[cut % sizes.length])));
    read.end();
  } catch (error) {
    frames.push(error.message);
  }
  return frames;
}

/** The same rules, slowly and plainly. */
function expected({ type, delimiter, prompt, midLine, keepPrompt }, text, limit) {
  const isPrompt = type === 'prompt';
  const marks = (isPrompt ? prompt : [delimiter]).toSorted((a, b) => b.length - a.length);
  const frames = [];
  let held = '';
  for (const character of text) {
    held += character;
    const beginsLine = (mark) => mark.startsWith('\n') || `\n${held}`.endsWith(`\n${mark}`);
    const mark = marks.find((each) => held.endsWith(each) && (!isPrompt || midLine || beginsLine(each)));
    if (mark === undefined) continue;
    frames.push(isPrompt && keepPrompt ? held : held.slice(0, -mark.length));
    held = '';
  }
  if (isPrompt ? held : Buffer.byteLength(held) > limit + Buffer.byteLength(delimiter)) frames.push(held);
  const large = frames.findIndex((frame) => Buffer.byteLength(frame) > limit);
  return large === -1 ? frames : [...frames.slice(0, large), `a frame is larger than ${limit} bytes`];
}

const words = (minLength, maxLength) =>
  fc.string({ unit: fc.constantFrom('>', '>', ' ', '\n', 'é'), minLength, maxLength, size: 'max' });

test('frames end at their marks and keep to the limit, however the stream is cut', () => {
  const spec = fc.record({
    type: fc.constantFrom('delimiter', 'prompt'),
    delimiter: words(1, 5),
    prompt: fc.array(words(1, 4), { minLength: 1, maxLength: 3 }),
    midLine: fc.boolean(),
    keepPrompt: fc.boolean(),
  });
  const cuts = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 });
  const property = fc.property(spec, words(0, 150), cuts, fc.constantFrom(20, 1_000), (each, text, sizes, limit) => {
    expect(readAll(each, text, sizes, limit)).toEqual(expected(each, text, limit));
  });
  fc.assert(property, { seed: 7, numRuns: 2_000 });
});

test("a prompt begins a line, a silent command is answered, and a program's farewell is kept", () => {
  const frames = readAll({ type: 'prompt', prompt: '> ' }, 'Hello\r\n> 2 > 1\n> > Bye');
  expect(frames).toEqual(['Hello\r\n', '2 > 1\n', '', 'Bye']);
});

test('a frame cannot smuggle in a second one', () => {
  const wrap = (spec, text) => framingOf(spec, 100).wrap(Buffer.from(text)).toString();
  expect(wrap({ type: 'prompt', prompt: '> ', delimiter: '\r\n' }, 'look')).toBe('look\r\n');
  expect(() => wrap({ type: 'prompt', prompt: '> ', delimiter: '\r\n' }, 'look\nquit')).toThrow('line break');
  expect(wrap({ type: 'delimiter', delimiter: ';;' }, 'a;b\n')).toBe('a;b\n;;');
  for (const text of ['a;;b', 'a;']) expect(() => wrap({ type: 'delimiter', delimiter: ';;' }, text)).toThrow(';;');
});
