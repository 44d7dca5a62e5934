import { randomFillSync, randomUUID } from 'node:crypto';
import process from 'node:process';
import { formatWithOptions } from 'node:util';

type Task = (...args: unknown[]) => void;

/** They only compute. Each is fetched when it is first used, since Node loads some of them late. */
const PURE = [
  'AbortController',
  'Float32Array',
  'Float64Array',
  'Intl',
  'TextDecoder',
  'TextEncoder',
  'URL',
  'URLSearchParams',
  'WeakRef',
  'WebAssembly',
  'atob',
  'btoa',
  'structuredClone',
];

/** Node's timer objects lead to every other timer's callback, so confined code gets numbers. */
function timers() {
  const running = new Map<unknown, () => void>();
  let count = 0;
  const starter =
    (start: (run: () => void, ms?: number) => () => void, repeats = false) =>
    (task: Task, ms?: number, ...args: unknown[]) => {
      const id = ++count;
      const run = () => {
        if (!repeats) running.delete(id);
        task(...args);
      };
      running.set(id, start(run, ms));
      return id;
    };
  const clear = (id: unknown) => {
    running.get(id)?.();
    running.delete(id);
  };
  const soon = starter((run) => clearImmediate.bind(undefined, setImmediate(run)));
  return {
    setTimeout: starter((run, ms) => clearTimeout.bind(undefined, setTimeout(run, ms))),
    setInterval: starter((run, ms) => clearInterval.bind(undefined, setInterval(run, ms)), true),
    setImmediate: (task: Task, ...args: unknown[]) => soon(task, 0, ...args),
    clearTimeout: clear,
    clearInterval: clear,
    clearImmediate: clear,
    queueMicrotask: (task: Task) => queueMicrotask(() => task()),
  };
}

function consoleOn(logs: 'stdout' | 'stderr') {
  const printer =
    (stream: 'stdout' | 'stderr') =>
    (...parts: unknown[]) => {
      const shown = parts.map((part) => (part instanceof Error ? part.stack : part));
      // An object that inspects itself would be handed Node's own functions.
      process[stream].write(`${formatWithOptions({ customInspect: false }, ...shown)}\n`);
    };
  const [log, error] = [printer(logs), printer('stderr')];
  const assert = (holds: unknown, ...parts: unknown[]) => (holds ? undefined : error('Assertion failed', ...parts));
  const ignored = ['count', 'group', 'groupCollapsed', 'groupEnd', 'time', 'timeEnd', 'timeLog'];
  const rest = Object.fromEntries(ignored.map((name) => [name, () => {}]));
  return { ...rest, log, info: log, debug: log, dir: log, table: log, warn: error, error, trace: error, assert };
}

/** Gives confined code the globals that ordinary libraries expect, and none that reaches beyond its process. */
export function endow(target: object, logs: 'stdout' | 'stderr'): void {
  const put = (name: string, value: unknown) =>
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  for (const name of PURE.filter((each) => !(each in target))) {
    const get = () => Reflect.get(put(name, Reflect.get(globalThis, name)), name) as unknown;
    Object.defineProperty(target, name, { get, set: put.bind(undefined, name), configurable: true });
  }
  const given = {
    ...timers(),
    console: consoleOn(logs),
    performance: { now: () => performance.now(), timeOrigin: performance.timeOrigin },
    crypto: { getRandomValues: (array: Uint8Array) => randomFillSync(array), randomUUID: () => randomUUID() },
  };
  for (const [name, value] of Object.entries(given)) put(name, value);
}
