import { PAGE_API, type PageApi, type PageSetup, type PageSight, type Point } from '../shapes.ts';
import { advanceAnimations, finishShortAnimations, installAnimations, pose, skipAhead } from './animations.ts';
import { installCanvas } from './canvas.ts';
import { installChance } from './chance.ts';
import { elapsed, frame as framesPassed, installClock, tick } from './clock.ts';
import { callHook, hookActions, hookState } from './hook.ts';
import { installListeners, keysNamed } from './listeners.ts';
import { installLoading, loaded } from './loading.ts';
import { advanceMedia, installMedia } from './media.ts';
import { nextTask, realNow, realPause } from './natives.ts';
import { drawPhaser, installPhaser, phaserKeys } from './phaser.ts';
import { survey } from './scenery.ts';

/** The driver's script. It runs in each document before the game's own. */

declare const SETUP: PageSetup;

type FrameApi = PageApi & { frame(isDrawn: boolean): Promise<void> };
type NavigateEvent = Event & { destination: { url: string; sameDocument: boolean }; downloadRequest: string | null };

const EPOCH = Date.UTC(2025, 0, 1, 12);
const HOUR_MS = 3_600_000;
/** The driver hears from a page at work this often, and so tells it from one that hangs. */
const SLICE_MS = 250;
const LEAVING_MS = 2_000;
const SCROLL_SLACK_PX = 20;
let leaving: Event | undefined;

function apiOf(other: Window | null): FrameApi | undefined {
  try {
    return (other as unknown as Record<string, FrameApi> | null)?.[PAGE_API];
  } catch {
    // It has another origin.
    return undefined;
  }
}

function isLeaving(): boolean {
  return leaving !== undefined && !leaving.defaultPrevented;
}

async function frame(isDrawn: boolean): Promise<void> {
  await loaded();
  drawPhaser(isDrawn);
  advanceMedia();
  await tick();
  await advanceAnimations();
  for (const inner of document.querySelectorAll('iframe')) {
    // A frame that is removed meanwhile would never answer.
    const framed = apiOf(inner.contentWindow)?.frame(isDrawn);
    if (framed) await Promise.race([framed, realPause(LEAVING_MS)]);
  }
}

function moreOfPage(): string[] {
  const page = document.scrollingElement;
  if (!page || !document.body) return [];
  const isFixed = [page, document.body].some((element) => getComputedStyle(element).overflowY === 'hidden');
  const room = {
    above: page.scrollTop,
    below: page.scrollHeight - page.scrollTop - innerHeight,
    left: page.scrollLeft,
    right: page.scrollWidth - page.scrollLeft - innerWidth,
  };
  return isFixed ? [] : Object.entries(room).flatMap(([side, pixels]) => (pixels > SCROLL_SLACK_PX ? side : []));
}

function addFrame(sight: PageSight, inner: HTMLIFrameElement): void {
  const seen = apiOf(inner.contentWindow)?.look();
  if (!seen) return;
  const box = inner.getBoundingClientRect();
  const [left, top] = [box.left + inner.clientLeft, box.top + inner.clientTop];
  const moved = <Placed extends Point>(thing: Placed) => ({ ...thing, x: thing.x + left, y: thing.y + top });
  for (const kind of ['texts', 'objects', 'canvases'] as const) sight[kind].push(...seen[kind].map(moved));
  sight.controls.push(...seen.controls.map(moved));
  for (const grid of seen.grids)
    sight.grids.push({ ...grid, xs: grid.xs.map((x) => x + left), ys: grid.ys.map((y) => y + top) });
  sight.keys.push(...seen.keys);
  sight.cuts.push(...seen.cuts);
}

const api: FrameApi = {
  frame,
  pose,
  land: finishShortAnimations,
  async step(frames, opens, looks) {
    if (framesPassed === 0 && !opens) return { done: 0, isNew: true };
    const until = realNow() + SLICE_MS;
    let done = 0;
    await nextTask();
    while (done < frames && !isLeaving() && (done === 0 || realNow() < until)) await frame(++done === frames && looks);
    await loaded();
    if (!looks || done < frames || isLeaving()) return { done, isLeaving: isLeaving() };
    return { done, sight: api.look() };
  },
  async arrive() {
    if (isLeaving()) await realPause(LEAVING_MS);
    leaving = undefined;
  },
  look() {
    const goBack = skipAhead();
    try {
      const { frames, ...scenery } = survey();
      const keys = [...keysNamed(), ...phaserKeys()];
      const sight = { ...scenery, keys, more: moreOfPage(), state: hookState(), actions: hookActions() };
      for (const inner of frames) addFrame(sight, inner);
      return sight;
    } finally {
      goBack();
    }
  },
  choose({ x, y }, label) {
    const list = document.elementFromPoint(x, y)?.closest('select');
    if (!list) return undefined;
    const option = [...list.options].find((each) => each.label === label && !each.disabled);
    if (!option || list.disabled) return false;
    option.selected = true;
    for (const type of ['input', 'change']) list.dispatchEvent(new Event(type, { bubbles: true }));
    return true;
  },
  selectTyped() {
    const field = document.activeElement;
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  },
  call: async (name, args) => callHook(name, args),
};

/** A game that loads its page anew goes on in time, and gets other numbers. */
function timeBefore(): number {
  if (window !== top) return 0;
  const before = Number(sessionStorage.getItem(PAGE_API));
  sessionStorage.removeItem(PAGE_API);
  addEventListener('pagehide', () => sessionStorage.setItem(PAGE_API, String(Math.ceil(before + elapsed()) + 1)));
  return before;
}

// A frame of another origin cannot be stepped, so it keeps real time.
if (window === top ? location.protocol.startsWith('http') : apiOf(parent)) {
  const before = timeBefore();
  // Some games size themselves by these, and a window that nobody sees is tiny.
  Object.assign(window, { outerWidth: SETUP.size.width, outerHeight: SETUP.size.height });
  installAnimations();
  installClock(EPOCH + (SETUP.seed % HOUR_MS) + before);
  installChance(SETUP.seed + before * 2 ** 20, SETUP.seedsCrypto);
  installLoading();
  installMedia();
  installCanvas();
  installPhaser();
  (window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', (event) => {
    const { destination, downloadRequest } = event as NavigateEvent;
    if (!destination.sameDocument && downloadRequest === null) leaving = event;
  });
  installListeners();
  Object.defineProperty(window, PAGE_API, { value: api });
}
