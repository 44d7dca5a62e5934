import { factsOf, type Condition } from '../observation/conditions.ts';
import { observationOf } from '../observation/render.ts';
import type { Observation } from '../pack/player.ts';
import { fault } from '../protocol/errors.ts';
import { inFairShare } from '../util/fair-share.ts';
import { seconds } from '../util/time.ts';
import { restingSight } from './looking.ts';
import type { Run } from './run.ts';
import type { Sight } from './state-reader.ts';

export const DEFAULT_WAIT_SECONDS = 40;

/** Failures that waiting will not cure. */
const LASTING = new Set(['GAME_VERSION', 'ENDPOINT_TAKEN', 'BAD_PACK', 'BAD_SETTING', 'REPLAY_DIFFERS']);
const PACK_FAILURES = 3;

/** A state as conditions and scripts see it, with the events since `eventsFrom`. */
export function observed(run: Run, sight: Sight, eventsFrom: number): Observation {
  const { events, clock } = run.parts;
  return observationOf(sight.view, run.actions(sight), events.between(eventsFrom, sight.eventsEnd), clock.date());
}

/** Until the condition holds, by default until a decision is due. The run then goes on from that state. */
export async function waitUntil(
  run: Run,
  condition: Condition | undefined,
  ms: number,
  passive?: () => boolean,
): Promise<void> {
  const { reader, clock, events } = run.parts;
  const eventsFrom = (run.cursor.origin ?? run.cursor.base)?.eventsEnd ?? events.end;
  const holds = (sight: Sight, atRest: boolean) =>
    condition
      ? (atRest || sight.view.status === 'busy') &&
        condition.holds(factsOf(observed(run, sight, eventsFrom)), reader.seenPaths)
      : atRest && sight.view.status !== 'idle';
  const present = restingSight(run);
  let held = present !== undefined && (await inFairShare(() => holds(present, true)));
  if (held) return;
  run.cursor.fresh = false;
  let wasAtRest = false;
  let packFailures = 0;
  const { accepted, sight, error } = await reader.watch({
    deadline: clock.now() + ms,
    signal: run.signal,
    passive,
    givesUp: ({ code }) => LASTING.has(code) || (code === 'PACK_FAILED' && ++packFailures >= PACK_FAILURES),
    accepts(seen, atRest) {
      run.cursor.sight = seen;
      wasAtRest = atRest;
      const ends = () => (held = holds(seen, atRest)) || (atRest && seen.view.paused !== undefined && !passive?.());
      return condition ? inFairShare(ends) : ends();
    },
  });
  if (held && sight) return run.cursor.goOnFrom(sight, wasAtRest);
  run.signal.throwIfAborted();
  if (error) throw error;
  const what = condition ? `${condition.source} is not true` : 'No decision is due';
  throw fault(
    'WAIT_TIMEOUT',
    accepted ? `${what}, and waiting cannot change that: ${sight?.view.paused}` : `${what} after ${seconds(ms)}.`,
  );
}
