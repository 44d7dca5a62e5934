/** The browser's own functions, taken before they are replaced, and the means to replace them. */

export const realNow = performance.now.bind(performance);
const realTimeout = window.setTimeout.bind(window);
const realFrame = window.requestAnimationFrame.bind(window);
const HIDDEN_WINDOW_MS = 100;
const channel = new MessageChannel();
const waiting: (() => void)[] = [];
channel.port1.onmessage = () => waiting.shift()?.();

/** Lets promises settle and queued tasks run. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    waiting.push(resolve);
    channel.port2.postMessage(0);
  });
}

export function realPause(ms: number): Promise<void> {
  return new Promise((resolve) => realTimeout(resolve, ms));
}

export function nextPaint(): Promise<unknown> {
  return Promise.race([new Promise(realFrame), realPause(HIDDEN_WINDOW_MS)]);
}

/** Calls `after` whenever the method has been called. */
export function spy<Owner extends object, Args extends unknown[]>(
  owner: Owner,
  name: keyof Owner,
  after: (self: Owner, args: Args, result: unknown) => void,
): void {
  const method = owner[name];
  if (typeof method !== 'function') return;
  owner[name] = function (this: Owner, ...args: Args) {
    const result: unknown = Reflect.apply(method, this, args);
    after(this, args, result);
    return result;
  } as Owner[keyof Owner];
}

/** Calls `after` whenever the property has been set. */
export function spyOnSetter<Owner extends object>(owner: Owner, name: keyof Owner, after: (self: Owner) => void): void {
  const property = Object.getOwnPropertyDescriptor(owner, name) as PropertyDescriptor;
  spy(property, 'set', (self) => after(self as Owner));
  Object.defineProperty(owner, name, property);
}

/** Runs the game's code so that what it throws is an uncaught error, as it would be without the driver. */
export function guarded<Value>(run: () => Value): Value | undefined {
  try {
    return run();
  } catch (error) {
    reportError(error);
    return undefined;
  }
}
