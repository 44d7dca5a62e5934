import type { FlowFile } from '../../schemas/types/flow.js';
import type { Call } from '../pack/view.ts';
import type { CheckedCall } from '../play/actions.ts';
import { literally } from './placeholders.ts';

export type Done = CheckedCall & { at: number };

const PATIENCE_SECONDS = { least: 5, most: 120 };

/** Actions that were done, as a flow. `waits`: the game moves by itself, so an action may not be legal at once. */
export function recordedFlow(done: Done[], waits: boolean): FlowFile {
  const steps = done.map(({ action, args }) =>
    Object.keys(args).length > 0 ? { action, args: literally(args) } : { action },
  );
  return { kind: 'regression', tags: ['recorded'], ...(waits && { patience: patienceFor(done) }), steps };
}

/** The place of the action that began a match, which the pack's own `start` stands in for. */
export function startAmong(done: Done[], start: Call | undefined): number {
  return done.findLastIndex(({ action }) => action === start?.action);
}

export function startedAs(start: Call, at: number): Done {
  return { action: start.action, args: { ...start.args }, at };
}

/** A history holds no waits, but none of them was longer than the gap between two actions. */
function patienceFor(done: Done[]): number {
  const longest = done.reduce((most, { at }, index) => Math.max(most, at - (done[index - 1]?.at ?? at)), 0);
  return Math.min(PATIENCE_SECONDS.most, Math.max(PATIENCE_SECONDS.least, Math.ceil((2 * longest) / 1000)));
}
