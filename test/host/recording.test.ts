import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FrameChanges } from '../../host/links/frame-changes.ts';
import { Recorder } from '../../host/links/recorder.ts';
import { Replay } from '../../host/links/replay.ts';
import { Redactor } from '../../host/storage/redactor.ts';
import { recordedLines } from '../../tools/testkit/bench.ts';
import { scratch } from '../support/home.ts';

const SCENERY = 'a tree, '.repeat(2_000);
const stateAt = (tick) => ({ scenery: SCENERY, people: [{ x: tick }, { x: 0 }], ...(tick === 50 && { rain: true }) });

function recordPolls(recorder, ticks) {
  for (const tick of ticks) {
    recorder.add({ link: 'game', dir: 'out', request: tick, frame: { op: 'state' } });
    recorder.add({ link: 'game', dir: 'in', request: tick, frame: stateAt(tick) });
    recorder.flush();
  }
}

test('a polled state is recorded as its changes, and replays whole, also from a file that was continued', async () => {
  const path = join(scratch(), 'wire.jsonl');
  const ticks = Array.from({ length: 100 }, (_, tick) => tick);
  for (const session of [ticks.slice(0, 70), ticks.slice(70)])
    recordPolls(new Recorder(path, 'nim', new Redactor()), session);
  expect(statSync(path).size).toBeLessThan(6 * SCENERY.length);
  const link = new Replay(path, new Redactor()).link('game', { type: 'tcp', pair: 'order' }, {});
  for (const tick of ticks)
    expect(await link.exchange({ frame: { op: 'state' }, paired: true }).receipt).toEqual(stateAt(tick));
});

test('a file that is emptied meanwhile gets whole frames again, and one that has lost its first is refused by line', () => {
  const path = join(scratch(), 'wire.jsonl');
  const recorder = new Recorder(path, 'nim', new Redactor());
  recordPolls(recorder, [1]);
  writeFileSync(path, '');
  recordPolls(recorder, [2, 3]);
  expect(recordedLines(path).flatMap(({ frame }) => frame.people?.[0].x ?? [])).toEqual([2, 3]);
  writeFileSync(path, readFileSync(path, 'utf8').split('\n').slice(2).join('\n'));
  expect(() => new Replay(path, new Redactor())).toThrow(/wire.jsonl:2 cannot be read: its changes do not fit/);
});

test('any frames come back byte for byte', () => {
  const key = fc.constantFrom('a', 'b', '0', '__proto__', 'length');
  const { part } = fc.letrec((tie) => ({
    part: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, 1, 'x'),
      fc.array(tie('part'), { maxLength: 2 }),
      fc.dictionary(key, tie('part'), { maxKeys: 2 }),
    ),
  }));
  const step = fc.record({ op: fc.constantFrom('state', 'actions', undefined), part });
  const holds = fc.property(fc.array(step, { maxLength: 20 }), (steps) => {
    const lines = steps.flatMap(({ op, part: value }, request) => {
      const frame = { scenery: SCENERY.slice(0, 600), value };
      return op
        ? [
            { dir: 'out', request, frame: { op } },
            { dir: 'in', request, frame },
          ]
        : [{ dir: 'in', frame }];
    });
    const [writer, reader] = [new FrameChanges(), new FrameChanges()];
    const read = lines.map((line) => reader.restored(JSON.parse(writer.shortened(line))));
    expect(JSON.stringify(read)).toBe(JSON.stringify(lines));
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});
