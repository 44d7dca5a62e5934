import type { Verdict } from '../pack/view.ts';
import type { CheckedCall } from './actions.ts';
import { callText } from './journal.ts';
import type { Sent } from './launching.ts';
import { REST_PATIENCE_MS } from './looking.ts';
import type { Run, SeatParts } from './run.ts';
import { judgeReceipt, settle, undelivered, type Flight, type Settled } from './settling.ts';
import type { Sight } from './state-reader.ts';

export interface Result extends Verdict {
  call?: CheckedCall;
  /** It happened, but the game had not come to rest when the time was up. */
  unsettled?: boolean;
}

/** Follows a frame to its verdict, stores that, and lets the game come to rest. */
export async function follow(run: Run, sent: Sent): Promise<Result> {
  const { flight, entry, key, startedAt } = sent;
  const { lease, journal, clock } = run.parts;
  const { cursor } = run;
  const interrupt = () => {
    flight.delivery.withdraw();
    if (run.interruptsGame) lease.interrupt(key);
  };
  run.signal.addEventListener('abort', interrupt);
  if (run.signal.aborted) interrupt();
  const settled = await settle(run.parts, flight);
  run.signal.removeEventListener('abort', interrupt);
  journal.close(entry, settled.verdict, clock.now() - startedAt);
  if (settled.overdue) lease.interrupt(key);
  const concluding = (async () => {
    const result = await rest(run, settled, flight.timeoutMs - (clock.now() - startedAt));
    const wasBase = cursor.base === cursor.sight;
    cursor.sight = await conclude(run.parts, flight, settled.verdict, cursor.sight);
    if (wasBase) cursor.base = cursor.sight;
    return result;
  })();
  if (settled.overdue) void awaitLateReceipt(run, sent, concluding);
  return concluding;
}

/** Reads the state that the reply will show, at rest if the action did anything. */
export async function rest(run: Run, { verdict, sight, begun }: Settled, ms: number): Promise<Result> {
  const { reader, clock } = run.parts;
  if (sight) {
    run.cursor.goOnFrom(sight, true);
    return verdict;
  }
  const happened = verdict.outcome === 'done' || verdict.outcome === 'partial';
  // A run that was stopped waits for nothing, but still looks once.
  const stopped = run.signal.aborted;
  const watched = await reader.watch({
    deadline: clock.now() + (happened && !stopped ? Math.max(ms, REST_PATIENCE_MS) : 0),
    begun,
    signal: stopped ? undefined : run.signal,
    accepts: (_, atRest) => atRest || !happened,
  });
  if (watched.sight && happened) run.cursor.goOnFrom(watched.sight, watched.accepted);
  else run.cursor.sight = watched.sight;
  return happened && !watched.accepted ? { ...verdict, unsettled: true } : verdict;
}

/** A state that is rendered anew is no newer for that: another may have been read meanwhile, even of the next match. */
async function conclude(
  { reader }: SeatParts,
  { attempt }: Flight,
  verdict: Verdict,
  sight: Sight | undefined,
): Promise<Sight | undefined> {
  const anew = await reader.conclude({ attempt, verdict }, sight);
  if (anew && sight) anew.order = sight.order;
  return anew;
}

/** The pack hears of the late verdict after it has heard that the outcome was unknown. */
async function awaitLateReceipt({ parts }: Run, sent: Sent, firstConclusion: Promise<unknown>): Promise<void> {
  const { flight, entry, startedAt } = sent;
  const { journal, history, table, clock, events, reader } = parts;
  const { intents } = table;
  const othersMayHaveActed = () => journal.halt?.number !== entry.number || table.intents !== intents;
  const { verdict, sight }: Settled = await flight.delivery.receipt.then(
    (receipt) => judgeReceipt(parts, flight, receipt, clock.now() + flight.timeoutMs, othersMayHaveActed),
    (error: unknown) => ({ verdict: undelivered(error) }),
  );
  if (verdict.outcome === 'unknown') return;
  history.settledLate(entry.number, verdict);
  await journal.closeLate(entry, verdict, clock.now() - startedAt);
  const detail = [verdict.code, verdict.message].filter(Boolean).join(': ');
  events.add(`A late receipt settled ${callText(entry)}: ${verdict.outcome}${detail && ` (${detail})`}`);
  await firstConclusion;
  await conclude(parts, flight, verdict, sight === reader.last ? sight : undefined);
  if (reader.owesConclusion) await reader.read().catch(() => {});
  history.catchUp();
  table.changed();
}
