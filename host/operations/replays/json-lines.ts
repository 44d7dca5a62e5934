import { setImmediate as giveWay } from 'node:timers/promises';
import { PAGE_STEPS } from './protocol.ts';
import { picturedOf, type Replay } from './replay.ts';

const lineOf = (value: object) => Buffer.from(`${JSON.stringify(value)}\n`);

/** A line for the match, one for each step with the view that it was decided from, and one for the last view. */
export async function jsonLinesOf(replay: Replay, reached: (step: number) => void): Promise<Buffer> {
  const { listed, lastStep } = replay;
  const lines = [lineOf({ type: 'match', format: 1, ...listed, ...replay.steps(1, 0).opening })];
  for (let first = 1; first <= lastStep; first += PAGE_STEPS) {
    reached(first);
    const last = first + PAGE_STEPS - 1;
    const views = replay.views(first - 1, last - 1);
    for (const [index, step] of replay.steps(first, last).steps.entries())
      lines.push(lineOf({ type: 'step', ...step, ...(views[index] && picturedOf(views[index])) }));
    await giveWay();
  }
  const [end] = replay.views(lastStep, lastStep);
  lines.push(lineOf({ type: 'end', result: listed.result, score: listed.score, ...(end && picturedOf(end)) }));
  return Buffer.concat(lines);
}
