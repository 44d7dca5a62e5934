import { setImmediate as giveWay } from 'node:timers/promises';
import { PAGE_STEPS } from './protocol.ts';
import { picturedOf, type Replay } from './replay.ts';
import { demandExportSize } from './size.ts';

const SAMPLES = 10;

const lineOf = (value: object) => Buffer.from(`${JSON.stringify(value)}\n`);

/** From the views at a few places, so that a match that is far too large is refused before it is read. */
function likelyBytes(replay: Replay): number {
  const { lastStep } = replay;
  const sizes = Array.from({ length: SAMPLES }, (_, sample) => {
    const step = Math.floor(((sample + 0.5) * lastStep) / SAMPLES);
    const [shown] = replay.views(step, step);
    return shown ? lineOf(picturedOf(shown)).length : 0;
  });
  return (lastStep * sizes.reduce((sum, size) => sum + size)) / SAMPLES;
}

/** A line for the match, one for each step with the view that it was decided from, and one for the last view. */
export async function jsonLinesOf(replay: Replay, reached: (step: number) => void): Promise<Buffer> {
  const { listed, lastStep } = replay;
  demandExportSize(replay, likelyBytes(replay));
  let bytes = 0;
  const lines = [lineOf({ type: 'match', format: 1, ...listed, ...replay.steps(1, 0).opening })];
  for (let first = 1; first <= lastStep; first += PAGE_STEPS) {
    reached(first);
    const last = first + PAGE_STEPS - 1;
    const views = replay.views(first - 1, last - 1);
    for (const [index, step] of replay.steps(first, last).steps.entries()) {
      const line = lineOf({ type: 'step', ...step, ...(views[index] && picturedOf(views[index])) });
      demandExportSize(replay, (bytes += line.length));
      lines.push(line);
    }
    await giveWay();
  }
  const [end] = replay.views(lastStep, lastStep);
  lines.push(lineOf({ type: 'end', result: listed.result, score: listed.score, ...(end && picturedOf(end)) }));
  return Buffer.concat(lines);
}
