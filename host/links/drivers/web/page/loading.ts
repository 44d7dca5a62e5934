import { nextTask, realPause, spy, spyOnSetter } from './natives.ts';

/** What the page is loading or decoding. The next frame waits for it, so that real time has no part in the game. */
const pending = new Set<Promise<unknown>>();
/** What takes longer, such as a long poll, is no longer waited for. */
const PATIENCE_MS = 2_000;

function track(work: Promise<unknown>): void {
  const forget = () => pending.delete(ended);
  const ended: Promise<unknown> = work.then(forget, forget);
  pending.add(ended);
}

export function trackUntil(target: EventTarget, ...types: string[]): void {
  track(new Promise((resolve) => types.forEach((type) => target.addEventListener(type, resolve, { once: true }))));
}

/** The page gets a promise of its own, since one that is watched would no longer count as unhandled. */
function trackResults<Owner extends object>(owner: Owner, ...names: (keyof Owner)[]): void {
  for (const name of names) {
    const method = owner[name] as (...args: unknown[]) => Promise<unknown>;
    owner[name] = function (this: unknown, ...args: unknown[]) {
      const work = method.apply(this, args);
      track(work);
      return work.then();
    } as Owner[keyof Owner];
  }
}

export function installLoading(): void {
  trackResults(window, 'fetch', 'createImageBitmap');
  trackResults(Response.prototype, 'json', 'text', 'blob', 'arrayBuffer');
  trackResults(Blob.prototype, 'text', 'arrayBuffer');
  trackResults(WebAssembly, 'compile', 'compileStreaming', 'instantiate', 'instantiateStreaming');
  trackResults(FontFace.prototype, 'load');
  trackResults(HTMLImageElement.prototype, 'decode');
  spy(BaseAudioContext.prototype, 'decodeAudioData', (_, __, work) => track(work as Promise<unknown>));
  spy(XMLHttpRequest.prototype, 'send', (request) => {
    if (request.readyState !== XMLHttpRequest.DONE) trackUntil(request, 'loadend');
  });
  spyOnSetter(HTMLImageElement.prototype, 'src', (image) => {
    if (!image.complete && image.loading !== 'lazy') trackUntil(image, 'load', 'error');
  });
  spyOnSetter(HTMLScriptElement.prototype, 'src', (script) =>
    queueMicrotask(() => script.isConnected && trackUntil(script, 'load', 'error')),
  );
}

export async function loaded(): Promise<void> {
  if (pending.size === 0) return;
  let isLate = false;
  const patience = realPause(PATIENCE_MS).then(() => (isLate = true));
  while (pending.size > 0 && !isLate) {
    await Promise.race([Promise.all(pending), patience]);
    await nextTask();
  }
  pending.clear();
}
