/** The bundle puts these in place of Node's own, so that the host's code runs unchanged on a schedule's clock. */

let clock;

export function useClock(given) {
  clock = given;
}

function timer(ms, callback, repeats) {
  const handle = { unref: () => handle };
  const start = () =>
    (handle.cancel = clock.after(ms, () => {
      if (repeats) start();
      callback();
    }));
  start();
  return handle;
}

export const setTimeout = (callback, ms = 0) => timer(ms, callback);
export const setInterval = (callback, ms) => timer(ms, callback, true);
export const setImmediate = (callback) => timer(0, callback);
export const clearTimeout = (handle) => handle?.cancel();
export const clearInterval = clearTimeout;
export const clearImmediate = clearTimeout;
export const performance = { now: () => clock.now() };
