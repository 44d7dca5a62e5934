import { setImmediate as giveWay } from 'node:timers/promises';
import type { Pictured } from '../../../core/pack/picture.ts';
import { isObject } from '../../../core/util/json.ts';
import { shorten } from '../../../core/util/text.ts';
import type { Overview } from './protocol.ts';
import { picturedOf, type Replay } from './replay.ts';

const POINTS = 200;
const AT_ONCE = 50;
const SERIES = 4;

/** For a pack that does not say what to measure: each row that is a number. */
function numbersIn({ view }: Pictured): [string, number][] {
  const numbers: [string, number][] = [];
  for (const [name, rows] of Object.entries(view))
    for (const [key, data] of Object.entries(rows))
      if (typeof data === 'number') numbers.push([`${name}.${key}`, data]);
  return numbers;
}

/** A long match is measured at evenly spaced steps. */
async function* samplesOf(replay: Replay) {
  const { instance, lastStep } = replay;
  const points = Math.min(POINTS, lastStep);
  for (let first = 0; first <= points; first += AT_ONCE) {
    const steps = Array.from({ length: Math.min(AT_ONCE, points + 1 - first) }, (_, more) =>
      Math.round(((first + more) * lastStep) / (points || 1)),
    );
    const samples = steps.flatMap((x) => {
      const [shown] = replay.views(x, x);
      if (!shown) return [];
      const pictured = picturedOf(shown);
      const asked = instance?.supervisor.has('measure') === false ? undefined : instance?.hook('measure', pictured);
      return Promise.resolve(asked)
        .catch(() => undefined)
        .then((measured) => ({ x, measured, numbers: isObject(measured) ? [] : numbersIn(pictured) }));
    });
    yield* await Promise.all(samples);
    await giveWay();
  }
}

/** The chart of a match. */
export async function courseOf(replay: Replay): Promise<Overview['series']> {
  const samples = [];
  for await (const sample of samplesOf(replay)) samples.push(sample);
  const isMeasured = samples.some(({ measured }) => isObject(measured));
  const series = new Map<string, { x: number; y: number }[]>();
  for (const { x, numbers, measured } of samples)
    for (const [name, y] of isMeasured ? Object.entries(measured ?? {}) : numbers) {
      if (typeof y !== 'number') continue;
      const points = series.get(name) ?? [];
      points.push({ x, y });
      series.set(name, points);
    }
  return [...series]
    .filter(([, points]) => isMeasured || points.some(({ y }) => y !== points[0]?.y))
    .slice(0, SERIES)
    .map(([name, points]) => ({ name: shorten(name, 60), points }));
}
