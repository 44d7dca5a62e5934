import { randomBytes } from 'node:crypto';
import type { Send } from '../pack/index.ts';
import { LATE, unlessAborted } from '../util/time.ts';
import type { CheckedCall } from './actions.ts';
import { undeliverable } from './delivery.ts';
import { pausesOf } from './frame-series.ts';
import { admit } from './freshness.ts';
import type { Delivery, Entry, Prepared } from './ports.ts';
import type { Run } from './run.ts';
import type { Flight, Settled } from './settling.ts';
import type { Sight } from './state-reader.ts';

/** A frame that has left, or that its entry records as not sent. */
export interface Sent {
  call: CheckedCall;
  entry: Entry;
  flight: Flight;
  key: string;
  startedAt: number;
}

/** An action that the pack settled without a frame has an entry unless it was refused. */
export type Launched = Sent | { call: CheckedCall; entry?: Entry; settled: Settled };

/** The game was not as expected, or could not be read. Nothing was prepared. */
interface Moved {
  begun: Promise<Sight>;
}

const DEFAULT_TIMEOUT_MS = 15_000;
// Unique across restarts, because games remember action ids.
const KEY_PREFIX = randomBytes(6).toString('hex');
let keysMinted = 0;

export function mintKey(): string {
  return `${KEY_PREFIX}-${++keysMinted}`;
}

export function timeoutOf(run: Run, call: CheckedCall, plan?: Send): number {
  const ms = plan?.timeoutMs ?? run.actions().spec(call.action)?.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  return plan ? ms + pausesOf(plan) : ms;
}

export function depart(
  run: Run,
  call: CheckedCall,
  plan: Send,
  checked: Sight,
  readsAhead: boolean,
  delivery: Delivery = run.parts.game.send(plan, checked),
): Flight {
  const timeoutMs = timeoutOf(run, call, plan);
  return { attempt: { call, before: checked.state }, plan, delivery, checked, timeoutMs, readsAhead };
}

/** Has the pack prepare an admitted call, and commits it. With `readsFirst`, `sight` is only what is expected. */
export function launch(run: Run, call: CheckedCall, sight: Sight, how: { step: number }): Promise<Launched>;
export function launch(
  run: Run,
  call: CheckedCall,
  sight: Sight,
  how: { step: number; readsFirst: true },
): Promise<Launched | Moved>;
export async function launch(
  run: Run,
  call: CheckedCall,
  sight: Sight,
  { step, readsFirst }: { step: number; readsFirst?: true },
): Promise<Launched | Moved> {
  const { game, reader, table, lease, clock } = run.parts;
  try {
    await lease.mirror(run.epoch ?? -1, sight);
  } catch (error) {
    // A game that has changed may refuse its own lease, and its new state tells more than that refusal would.
    if (readsFirst) return { begun: reader.read() };
    throw error;
  }
  const { lastEntry } = run;
  const launching = table.reads.run(async (): Promise<Launched | Moved> => {
    run.confirm();
    const turn = { step, key: mintKey(), startedAt: clock.now() };
    const asking = { key: turn.key, first: run.cursor.firstState };
    if (!readsFirst) return commit(run, call, sight, await game.prepare(call, sight, asking), turn);
    const asked = game.readAndPrepare(call, sight, asking);
    const begun = asked.then(({ reading }) => reader.note(reading));
    const [checked, prepared] = await Promise.all([begun, asked.then((both) => both.prepared)]).catch(() => []);
    if (!checked || !prepared) return { begun };
    run.cursor.sight = checked;
    run.cursor.firstState ??= checked.state;
    return commit(run, call, checked, prepared, turn);
  });
  // Until its intent, a stopped action need not be waited for: the last check will refuse it.
  if ((await unlessAborted(launching, run.signal)) === LATE && run.lastEntry === lastEntry) run.signal.throwIfAborted();
  return launching;
}

/** Appends the intent, awaits the disk, and sends the frame with nothing awaited since the last check. */
async function commit(
  run: Run,
  call: CheckedCall,
  checked: Sight,
  prepared: Prepared,
  { step, key, startedAt }: { step: number; key: string; startedAt: number },
): Promise<Launched> {
  const { reader, table, lease, journal, history, clock } = run.parts;
  const { plan } = prepared;
  const verdict = 'send' in plan ? undefined : plan;
  if (verdict?.outcome === 'refused') {
    await prepared.discard();
    return { call, settled: { verdict } };
  }
  let entry: Entry;
  try {
    run.confirm();
    admit(run, call, checked);
    history.saw(checked);
    const { id, digest, thinkMs = 0 } = run.options;
    const intent = {
      action: call.action,
      args: call.args,
      id,
      digest,
      step,
      at: clock.date(),
      client: run.caller.name,
      epoch: lease.epoch,
      thinkMs: run.lastEntry === undefined ? thinkMs : 0,
      ...(verdict && { verdict, gameMs: clock.now() - startedAt, events: prepared.events }),
    };
    entry = journal.open(intent, prepared.saved);
  } catch (error) {
    await prepared.discard();
    throw error;
  }
  run.lastEntry = entry.number;
  table.intents++;
  history.actionBegins();
  lease.keep();
  const after = prepared.accept();
  if (!('send' in plan))
    return { call, entry, settled: { verdict: plan, begun: after && Promise.resolve(reader.note(after)) } };
  let unsent: Delivery | undefined;
  try {
    await journal.intentSynced();
    run.confirm();
  } catch (error) {
    unsent = undeliverable(error);
  }
  return { call, entry, key, startedAt, flight: depart(run, call, plan, checked, true, unsent) };
}
