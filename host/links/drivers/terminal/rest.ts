import type { Activity } from './activity.ts';

/** A program that draws for this long moves by itself. One that is silent may be thinking, and gets longer. */
const DRAWING_MS = 2_000;
const THINKING_MS = 10_000;
/** A program that wakes this often and draws nothing is polling its keyboard, not pausing for effect. */
const IDLE_WAKES = 4;

export interface Moment extends Activity {
  /** Milliseconds since the key. */
  at: number;
  /** How many bytes the program has ever printed. */
  printed: number;
}

/**
 * Tells, from one moment after another, when a program has finished with a key. `before` is from before the key.
 * `restless` is for a program that shows no sign of finishing.
 */
export function restWatcher(before: Moment, quietMs: number): (now: Moment) => 'rest' | 'restless' | undefined {
  let [drew, last] = [before, before];
  let workedAt = 0;
  return (now) => {
    const previous = last;
    last = now;
    if (now.printed !== drew.printed) drew = now;
    // Until it has woken, it is still in the read that the key will end.
    const hasWoken = now.wakes !== before.wakes;
    if (now.is === 'reading' && hasWoken && previous.is === 'reading' && previous.wakes === now.wakes) return 'rest';
    const isWorking = (now.is === 'running' || now.is === 'pausing') && now.wakes - drew.wakes < IDLE_WAKES;
    if (isWorking) workedAt = now.at;
    const isQuiet = now.at - Math.max(drew.at, workedAt) >= quietMs;
    if (isQuiet && !isWorking && now.is !== 'running') return 'rest';
    return drew.at > DRAWING_MS || now.at > THINKING_MS + quietMs ? 'restless' : undefined;
  };
}
