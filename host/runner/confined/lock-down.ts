import process from 'node:process';
import { isNativeError } from 'node:util/types';
// oxlint-disable-next-line import/no-unassigned-import -- It defines lockdown and Compartment.
import 'ses';

/** What leads out of the process. Our own code imports what it needs of these. */
const DOORS = ['process', 'fetch', 'WebSocket', 'EventSource', 'BroadcastChannel', 'localStorage', 'navigator'];

/** Lines of a stack that tell a pack's author nothing. */
const OWN_FRAMES = /\n +at .*(?:[ (]node:|dist[\\/]worker\.cjs:).*/g;

/** Freezes what all code in this process shares, so that nothing handed to confined code leads back to Node. */
export function lockDown(): void {
  lockdown({
    // A library that is loaded outside the compartment may have a way to evaluate a text.
    evalTaming: 'no-eval',
    // The next three keep ordinary libraries, sorting and line numbers as they are without confinement.
    overrideTaming: 'severe',
    localeTaming: 'unsafe',
    errorTaming: 'unsafe',
    consoleTaming: 'unsafe',
    errorTrapping: 'none',
    unhandledRejectionTrapping: 'none',
    reporting: 'none',
  });
  for (const name of DOORS) Reflect.deleteProperty(globalThis, name);
  // Node no longer knows an error when it prints one.
  process.on('uncaughtException', (error: unknown) => {
    // A worker's errors are of another realm.
    const stack = error instanceof Error || isNativeError(error) ? error.stack : undefined;
    const said = typeof stack === 'string' ? stack.replace(OWN_FRAMES, '') : `Error: ${String(error)}`;
    process.stderr.write(`${said}\n`, () => process.exit(1));
  });
}
