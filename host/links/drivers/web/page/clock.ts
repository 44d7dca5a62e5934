import { guarded, nextTask } from './natives.ts';

interface Timer {
  due: number;
  run: () => void;
  every?: number;
  depth: number;
}

export const FRAME_MS = 1000 / 60;
/** Browsers slow down timers that are nested deeper than this. */
const NESTING = { depth: 5, ms: 4 };
/** A loop that waits for the time to pass reads it this often, and then sees it move. */
const SPIN = { reads: 50_000, ms: 0.05 };
const ROUNDING_MS = 1e-6;

const timers = new Map<number, Timer>();
const painters = new Map<number, FrameRequestCallback>();
let lastId = 0;
let depth = 0;
let reads = 0;
let now = 0;
let spun = 0;
export let frame = 0;

export function elapsed(): number {
  if (++reads > SPIN.reads) spun += SPIN.ms;
  return now + spun;
}

function addTimer(handler: TimerHandler, delay: unknown, args: unknown[], repeats: boolean): number {
  const asked = Math.max(0, Number(delay) | 0);
  const ms = depth > NESTING.depth ? Math.max(asked, NESTING.ms) : asked;
  const run = (): unknown =>
    typeof handler === 'function' ? handler.apply(window, args) : window.eval(String(handler));
  timers.set(++lastId, { due: now + ms, run, every: repeats ? Math.max(ms, NESTING.ms) : undefined, depth: depth + 1 });
  return lastId;
}

function virtualDate(epoch: number): DateConstructor {
  const date = () => Math.floor(epoch + elapsed());
  Date.now = date;
  const virtual = new Proxy(Date, {
    construct: (real, args, made) => Reflect.construct(real, args.length > 0 ? args : [date()], made) as Date,
    apply: (Real) => new Real(date()).toString(),
  });
  return (Date.prototype.constructor = virtual);
}

export function installClock(epoch: number): void {
  const clearTimer = (id: unknown) => void timers.delete(Number(id));
  const idle = { didTimeout: false, timeRemaining: () => Math.max(0, FRAME_MS - spun) };
  const requestFrame = (paint: FrameRequestCallback) => (painters.set(++lastId, paint), lastId);
  const cancelFrame = (id: number) => void painters.delete(id);
  Object.assign(window, {
    Date: virtualDate(epoch),
    setTimeout: (handler: TimerHandler, ms: unknown, ...args: unknown[]) => addTimer(handler, ms, args, false),
    setInterval: (handler: TimerHandler, ms: unknown, ...args: unknown[]) => addTimer(handler, ms, args, true),
    requestIdleCallback: (handler: IdleRequestCallback) => addTimer(handler, FRAME_MS, [idle], false),
    clearTimeout: clearTimer,
    clearInterval: clearTimer,
    cancelIdleCallback: clearTimer,
    requestAnimationFrame: requestFrame,
    webkitRequestAnimationFrame: requestFrame,
    cancelAnimationFrame: cancelFrame,
    webkitCancelAnimationFrame: cancelFrame,
  });
  performance.now = elapsed;
  Object.defineProperty(performance, 'timeOrigin', { value: epoch });
  Object.defineProperty(Event.prototype, 'timeStamp', { get: elapsed });
  Object.defineProperty(document.timeline, 'currentTime', { get: elapsed });
}

function firstDue(by: number): [number, Timer] | undefined {
  let first: [number, Timer] | undefined;
  for (const entry of timers) if (entry[1].due <= by && (!first || entry[1].due < first[1].due)) first = entry;
  return first;
}

/** The timers that fall due in one frame, in order, and then the frame's callbacks. */
export async function tick(): Promise<void> {
  const end = ++frame * FRAME_MS;
  reads = 0;
  for (let next = firstDue(end + ROUNDING_MS); next; next = firstDue(end + ROUNDING_MS)) {
    const [id, timer] = next;
    now = Math.max(now, timer.due);
    if (timer.every === undefined) timers.delete(id);
    else timer.due += timer.every;
    depth = timer.depth;
    guarded(timer.run);
    await nextTask();
  }
  depth = 0;
  now = Math.max(now, end);
  const newest = lastId;
  for (const [id, paint] of painters) {
    if (id > newest) break;
    painters.delete(id);
    guarded(() => paint(now + spun));
  }
  await nextTask();
}
