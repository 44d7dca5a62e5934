import type { FlowFile } from '../../schemas/types/flow.js';
import type { Entry } from '../play/ports.ts';
import { literally } from './placeholders.ts';

const PATIENCE_SECONDS = { least: 5, most: 120 };

export function wasDone({ verdict }: Entry): boolean {
  return verdict?.outcome === 'done';
}

/** The actions that were done, as a flow. `waits`: the game moves by itself, so an action may not be legal at once. */
export function recordedFlow(entries: Entry[], waits: boolean): FlowFile {
  const done = entries.filter(wasDone);
  const steps = done.map(({ action, args }) =>
    Object.keys(args).length > 0 ? { action, args: literally(args) } : { action },
  );
  return { kind: 'regression', tags: ['recorded'], ...(waits && { patience: patienceFor(done) }), steps };
}

/** The ledger holds no waits, but none of them was longer than the gap between two actions. */
function patienceFor(done: Entry[]): number {
  const gaps = done.slice(1).map(({ at }, index) => at - (done[index]?.at ?? at));
  const doubled = Math.ceil((2 * Math.max(0, ...gaps)) / 1000);
  return Math.min(PATIENCE_SECONDS.most, Math.max(PATIENCE_SECONDS.least, doubled));
}
