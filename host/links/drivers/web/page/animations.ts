import { FRAME_MS } from './clock.ts';
import { hearsAnimations } from './listeners.ts';
import { nextPaint } from './natives.ts';

/** CSS animations and transitions run on the virtual clock. A rate of 0 holds one and leaves the game free to pause it. */

/** Shorter ones are taken for decoration, and the view shows where they lead. */
const SHORT = { activeMs: 1_000, endMs: 2_000 };
const EVENTS = ['start', 'end', 'iteration'].flatMap((phase) => [`animation${phase}`, `transition${phase}`]);
const rates = new WeakMap<Animation, number>();
let isPosing = false;
let goBack = () => {};

export function installAnimations(): void {
  for (const type of EVENTS) addEventListener(type, (event) => isPosing && event.stopImmediatePropagation(), true);
}

function endOf(animation: Animation): number {
  return Number(animation.effect?.getComputedTiming().endTime);
}

function running(): Animation[] {
  const animations = document.getAnimations().filter(({ playState }) => playState === 'running');
  for (const animation of animations.filter(({ playbackRate }) => playbackRate !== 0)) {
    const rate = animation.playbackRate;
    animation.playbackRate = 0;
    if (!rates.has(animation) && rate > 0) animation.currentTime = 0;
    rates.set(animation, rate);
  }
  return animations;
}

function short(): Animation[] {
  return running().filter(
    (animation) =>
      Number(animation.effect?.getComputedTiming().activeDuration) <= SHORT.activeMs && endOf(animation) <= SHORT.endMs,
  );
}

function finish(animation: Animation): void {
  animation.playbackRate = rates.get(animation) ?? 1;
  animation.finish();
}

export async function advanceAnimations(): Promise<void> {
  let hasEnded = false;
  for (const animation of running()) {
    const time = Number(animation.currentTime) + FRAME_MS * (rates.get(animation) ?? 0);
    if (time >= 0 && time < endOf(animation)) animation.currentTime = time;
    else {
      finish(animation);
      hasEnded = true;
    }
  }
  // The browser tells of an animation's end only when it paints.
  if (hasEnded && hearsAnimations) await nextPaint();
}

export function finishShortAnimations(): void {
  short().forEach(finish);
}

/** Moves short animations to their ends, and gives the function that moves them back. */
export function skipAhead(): () => void {
  const times = short().map((animation) => [animation, animation.currentTime, endOf(animation)] as const);
  for (const [animation, , end] of times) animation.currentTime = end;
  return () => times.forEach(([animation, time]) => (animation.currentTime = time));
}

export async function pose(begins: boolean): Promise<void> {
  if (!begins) goBack();
  await nextPaint();
  isPosing = begins;
  if (begins) goBack = skipAhead();
}
