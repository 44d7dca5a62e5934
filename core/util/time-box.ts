import { createContext, Script } from 'node:vm';

const LIMIT_MS = 2_000;
let box: { script: Script; context: { work?: () => unknown } } | undefined;

/**
 * Runs work whose cost a stranger decides, such as a game's regular expression, and throws if it takes too long.
 * All seats share this thread. It costs a tenth of a millisecond, so it is only for work that can blow up.
 */
export function timeBoxed<Value>(work: () => Value): Value {
  box ??= { script: new Script('work()'), context: createContext() };
  box.context.work = work;
  try {
    return box.script.runInContext(box.context, { timeout: LIMIT_MS }) as Value;
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error(`it took more than ${LIMIT_MS / 1000}s to check`, { cause: error });
  }
}
