import { createContext, Script } from 'node:vm';
import { OverBudget } from './budget.ts';
import { countWork } from './fair-share.ts';

const LIMIT_MS = 25;
const LIMIT_PER_TURN_MS = 100;
const STEPS_PER_MS = 20_000;
const TRIES = 4;

let box: { script: Script; context: { work?: () => unknown } } | undefined;
let usedThisTurn: number | undefined;

/**
 * Runs work that cannot be counted in steps, such as a regular expression that backtracks, and throws if it takes
 * too long. It may run twice, so it must change nothing. The box itself costs a tenth of a millisecond.
 */
export function timeBoxed<Value>(work: () => Value): Value {
  box ??= { script: new Script('work()'), context: createContext() };
  box.context.work = () => {
    const startedAt = performance.now();
    const value = work();
    use(Math.min(LIMIT_MS, performance.now() - startedAt));
    return value;
  };
  for (let tries = 0; tries < TRIES && (usedThisTurn ?? 0) < LIMIT_PER_TURN_MS; tries++) {
    const before = process.cpuUsage();
    try {
      return box.script.runInContext(box.context, { timeout: LIMIT_MS }) as Value;
    } catch (error) {
      if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    }
    // On a crowded machine the time can pass while the work had no processor.
    const workedMs = process.cpuUsage(before).user / 1000;
    use(workedMs);
    if (workedMs > LIMIT_MS / 2) break;
  }
  throw new OverBudget(`a pattern takes more than ${LIMIT_MS} ms to check`);
}

function use(ms: number): void {
  if (usedThisTurn === undefined) setImmediate(() => (usedThisTurn = undefined));
  usedThisTurn = (usedThisTurn ?? 0) + ms;
  countWork(ms * STEPS_PER_MS);
}
