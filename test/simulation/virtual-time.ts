import { setImmediate as nextTurn } from 'node:timers';

/** A clock that jumps from timer to timer, once everything that is ready to run has run. */
export class VirtualClock {
  time = 0;
  timers = [];

  now = () => this.time;
  date = this.now;

  after = (ms, callback) => {
    const timer = { at: this.time + ms, callback };
    this.timers.splice(this.timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
    return () => {
      const index = this.timers.lastIndexOf(timer);
      if (index >= 0) this.timers.splice(index, 1);
    };
  };

  sleep = (ms) => new Promise((resolve) => this.after(ms, resolve));

  /** Returns false if the work is stuck, or still going at `limit`. */
  async run(work, limit) {
    let finished = false;
    const result = work.finally(() => (finished = true));
    result.catch(() => {});
    for (;;) {
      await new Promise(nextTurn);
      if (finished) return result.then(() => true);
      const timer = this.timers.pop();
      if (!timer || timer.at > limit) return false;
      this.time = timer.at;
      timer.callback();
    }
  }
}

/** Seeded choices, from a 32-bit integer hash of a counter. */
export function dice(seed) {
  let counter = Math.imul(seed + 1, 0x9e3779b1);
  const fraction = () => {
    let bits = (counter = (counter + 0x7f4a7c15) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(fraction() * limit);
  return {
    below,
    chance: (probability) => fraction() < probability,
    pick: (options) => options[below(options.length)],
  };
}
