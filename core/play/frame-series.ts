import type { LaterFrame, Send } from '../pack/index.ts';
import { fault } from '../protocol/errors.ts';
import { isObject } from '../util/json.ts';

/** What is known of an action of several frames on both sides of the `Game` port. */

const MOST_FRAMES = 1_000;
const LONGEST_PAUSES_MS = 600_000;
const TAG = 'gamehost:series';

export interface SeriesReceipt {
  receipts: unknown[];
  cutShort: boolean;
}

/** The rules pass one receipt on without looking at it, so a series' receipts travel as one. */
export function seriesReceipt(series: SeriesReceipt): unknown {
  return { [TAG]: series };
}

export function seriesIn(receipt: unknown): SeriesReceipt | undefined {
  return isObject(receipt) ? (receipt[TAG] as SeriesReceipt | undefined) : undefined;
}

/** The time that the action spends on purpose, which does not count against its timeout. */
export function pausesOf({ followedBy = [] }: Send): number {
  return followedBy.reduce((sum, { afterMs }) => sum + (afterMs ?? 0), 0);
}

/** Before the intent: a mistake that showed only after the first frame could leave a key held down. */
export function checkSeries(plan: Send): Send {
  const later: unknown = plan.followedBy;
  if (later === undefined) return plan;
  const isPause = (ms: unknown) => ms === undefined || (typeof ms === 'number' && ms >= 0);
  const isFrame = (frame: unknown): frame is LaterFrame => isObject(frame) && 'send' in frame && isPause(frame.afterMs);
  if (!Array.isArray(later) || !later.every(isFrame))
    throw fault('PACK_FAILED', 'The pack is at fault: followedBy is a list of {send, afterMs?}, with afterMs from 0.');
  if (later.length >= MOST_FRAMES || pausesOf(plan) > LONGEST_PAUSES_MS)
    throw fault('TOO_LARGE', `One action has at most ${MOST_FRAMES} frames, and ${LONGEST_PAUSES_MS} ms of pauses.`);
  return plan;
}
