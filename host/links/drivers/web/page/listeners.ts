import { spy } from './natives.ts';

/** What the page listens for tells what a player can do. */

const CLICKS = new Set(['click', 'mousedown', 'mouseup', 'pointerdown', 'pointerup']);
const KEY_NAME = /["'`](Arrow(?:Up|Down|Left|Right)|Key[A-Z]|Digit\d|Space|Enter|Escape|Tab|Backspace|[a-z\d])["'`]/g;
const clicked = new WeakSet<EventTarget>();
const keyHandlers = new Set<unknown>();
const namedKeys = new Set<string>();
export let hearsAnimations = false;

export function installListeners(): void {
  spy(EventTarget.prototype, 'addEventListener', (target, [type, handler]: [string, unknown]) => {
    if (CLICKS.has(type)) clicked.add(target ?? window);
    else if (/^key(down|up|press)$/.test(type)) keyHandlers.add(handler);
    else if (/(animation|transition)end$/i.test(type)) hearsAnimations = true;
  });
}

export function hearsClicks(element: Element): boolean {
  return clicked.has(element) || Boolean((element as HTMLElement).onclick ?? (element as HTMLElement).onmousedown);
}

export function keysNamed(): string[] {
  for (const handler of [...keyHandlers, window.onkeydown, window.onkeyup, document.onkeydown, document.onkeyup])
    if (typeof handler === 'function')
      for (const [, key = ''] of Function.prototype.toString.call(handler).matchAll(KEY_NAME)) namedKeys.add(key);
  keyHandlers.clear();
  return [...namedKeys];
}
