import { fault } from '../protocol/errors.ts';
import type { Run } from './run.ts';
import type { Sight } from './state-reader.ts';

/** How long a game that is moving gets to come to rest. */
export const REST_PATIENCE_MS = 10_000;
/** A slow game gets the time for one read, however little patience there is. */
const SLOWEST_READ_MS = 120_000;
const READ_TRIES = 2;

export interface Look {
  patienceMs: number;
  suits: (sight: Sight, atRest: boolean) => boolean;
  /** A read that is already under way, to serve as the first. */
  begun?: Promise<Sight>;
}

/** The state that the run has just seen at rest, unless another seat has acted since. */
export function restingSight({ cursor: { fresh, sight }, parts }: Run): Sight | undefined {
  return fresh && sight?.intents === parts.table.intents ? sight : undefined;
}

/** Reads until the state suits or patience is up, and gives the last state either way. */
export async function readUntil(run: Run, { patienceMs, suits, begun }: Look): Promise<[Sight, atRest: boolean]> {
  const resting = restingSight(run);
  if (resting && suits(resting, true)) return [resting, true];
  const { reader, clock } = run.parts;
  const deadline = clock.now() + patienceMs;
  let [failures, rested] = [0, false];
  const { sight, error } = await reader.watch({
    deadline,
    insistsUntil: deadline + SLOWEST_READ_MS,
    begun,
    signal: run.signal,
    givesUp: () => ++failures >= READ_TRIES,
    accepts: (seen, atRest) => suits(seen, (rested = atRest)) || clock.now() >= deadline,
  });
  run.signal.throwIfAborted();
  if (error || !sight) throw error ?? fault('LINK_TIMEOUT', 'The game did not answer in time.');
  return [(run.cursor.sight = sight), rested];
}

/** As `readUntil`, and the run goes on from that state although its caller has not seen it. */
export async function lookUntil(run: Run, patienceMs: number, suits: Look['suits']): Promise<Sight> {
  const [sight, atRest] = await readUntil(run, { patienceMs, suits });
  run.cursor.goOnFrom(sight, atRest);
  return sight;
}
