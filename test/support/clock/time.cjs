const { ChildProcess } = require('node:child_process');
const { syncBuiltinESMExports } = require('node:module');
const { join } = require('node:path');
const process = require('node:process');
const timerPromises = require('node:timers/promises');

/** Time in one process: it passes as usual, and can also be made to jump. */

const real = { setTimeout, setInterval, clearTimeout, now: performance.now.bind(performance) };
const timers = new Set();
const children = new Set();
let skipped = 0;
let fired = 0;

const now = () => real.now() + skipped;

class Timer {
  #task;
  #ms;
  #repeats;
  #real;
  #holdsProcess = true;

  constructor(task, ms, repeats) {
    this.#task = task;
    this.#ms = ms >= 1 && ms < 2 ** 31 ? ms : 1;
    this.#repeats = repeats;
    this.refresh();
  }

  refresh() {
    this.due = now() + this.#ms;
    timers.add(this);
    this.arm();
    return this;
  }

  arm() {
    real.clearTimeout(this.#real);
    this.#real = real.setTimeout(() => this.fire(), Math.max(1, Math.ceil(this.due - now())));
    if (!this.#holdsProcess) this.#real.unref();
  }

  fire() {
    fired++;
    if (this.#repeats) this.refresh();
    else this.close();
    this.#task();
  }

  close() {
    real.clearTimeout(this.#real);
    timers.delete(this);
  }

  ref() {
    this.#holdsProcess = true;
    this.#real.ref();
    return this;
  }

  unref() {
    this.#holdsProcess = false;
    this.#real.unref();
    return this;
  }
}

function sleep(ms, value, { signal, ref = true } = {}) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const timer = new Timer(() => resolve(value), ms, false);
    if (!ref) timer.unref();
    signal?.addEventListener('abort', () => (timer.close(), reject(signal.reason)), { once: true });
  });
}

/** Whether a command line starts one of gamehost's own programs. The reaper keeps no time. */
const isOurs = (args) => args.some((arg) => /[\\/]dist[\\/](cli|host|(confined-)?runner|keeper)\.c?js$/.test(arg));

/** Puts this process, and the gamehost programs that it starts, on a clock. Returns what undoes that. */
function install(address) {
  const [date, spawn] = [Date.now, ChildProcess.prototype.spawn];
  const replacements = [
    [globalThis, 'setTimeout', (task, ms, ...args) => new Timer(() => task(...args), ms, false)],
    [globalThis, 'setInterval', (task, ms, ...args) => new Timer(() => task(...args), ms, true)],
    [timerPromises, 'setTimeout', sleep],
    [performance, 'now', now],
    [Date, 'now', () => date() + skipped],
    [ChildProcess.prototype, 'spawn', spawnOnClock],
  ];
  function spawnOnClock(options) {
    if (!isOurs(options.args)) return spawn.call(this, options);
    options.args.splice(1, 0, '--require', join(__dirname, 'member.cjs'));
    // The clock's member reads its own files and dials the test.
    if (options.args.some((arg) => arg.startsWith('--allow-fs-read'))) {
      const dials = process.allowedNodeEnvironmentFlags.has('--allow-net') ? ['--allow-net'] : [];
      options.args.splice(1, 0, '--allow-fs-read=*', ...dials);
    }
    options.envPairs.unshift(`TEST_CLOCK=${address}`);
    children.add(this.once('exit', () => children.delete(this)));
    return spawn.call(this, options);
  }
  const originals = replacements.map(([owner, name]) => [owner, name, owner[name]]);
  const put = (entries) => {
    for (const [owner, name, value] of entries) owner[name] = value;
    syncBuiltinESMExports();
  };
  // These stay, since a timer may outlive the clock.
  globalThis.clearTimeout = globalThis.clearInterval = (timer) =>
    timer instanceof Timer ? timer.close() : real.clearTimeout(timer);
  put(replacements);
  return () => {
    put(originals);
    timers.clear();
    children.clear();
    skipped = 0;
  };
}

/** Jumps until `total` milliseconds have been skipped in all. Resolves after the timers that fall due. */
function skipTo(total) {
  if (total > skipped) {
    skipped = total;
    for (const timer of [...timers].toSorted((a, b) => a.due - b.due)) {
      timer.arm();
      if (timer.due <= now()) setImmediate(() => timers.has(timer) && timer.due <= now() && timer.fire());
    }
  }
  return new Promise((resolve) => setImmediate(resolve));
}

/** What has happened since the last report, and what is to come. */
function report() {
  const busy = fired > 0 || process.getActiveResourcesInfo().some((name) => /Req|ConnectWrap/.test(name));
  fired = 0;
  return {
    busy,
    nextInMs: Math.min(2 ** 31, ...[...timers].map(({ due }) => due - now())),
    children: [...children].map(({ pid }) => pid),
  };
}

module.exports = { install, real, report, skipTo, sleep };
