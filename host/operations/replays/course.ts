import type { Pictured } from '../../../core/pack/picture.ts';
import { isObject } from '../../../core/util/json.ts';
import { shorten } from '../../../core/util/text.ts';
import type { Overview } from './protocol.ts';
import { picturedOf, type Replay } from './replay.ts';

const POINTS = 200;
const SERIES = 4;

/** For a pack that does not say what to measure: each row that is a number. */
function numbersIn({ view }: Pictured): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(view).flatMap(([name, rows]) => Object.entries(rows).map(([key, data]) => [`${name}.${key}`, data])),
  );
}

/** The chart of a match. A long one is measured at evenly spaced steps. */
export async function courseOf(replay: Replay): Promise<Overview['series']> {
  const { instance, lastStep } = replay;
  const views =
    lastStep <= POINTS
      ? replay.views(0, lastStep).map((shown, x) => ({ x, shown }))
      : Array.from({ length: POINTS + 1 }, (_, point) => {
          const x = Math.round((point * lastStep) / POINTS);
          return { x, shown: replay.views(x, x)[0] };
        });
  const samples = await Promise.all(
    views
      .flatMap(({ x, shown }) => (shown ? { x, pictured: picturedOf(shown) } : []))
      .map(async (sample) => ({
        ...sample,
        measured: await instance?.hook('measure', sample.pictured).catch(() => undefined),
      })),
  );
  const isMeasured = samples.some(({ measured }) => isObject(measured));
  const series = new Map<string, { x: number; y: number }[]>();
  for (const { x, pictured, measured } of samples)
    for (const [name, y] of Object.entries(isMeasured ? (measured ?? {}) : numbersIn(pictured))) {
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
