import { randomBytes } from 'node:crypto';
import type { Send } from '../pack/index.ts';
import type { Verdict } from '../pack/view.ts';
import { asGameError, fault } from '../protocol/errors.ts';
import type { JsonObject } from '../util/json.ts';
import type { CheckedCall } from './actions.ts';
import { entryFor, notLegal, refuseIfStale } from './freshness.ts';
import { callText } from './journal.ts';
import type { Prepared } from './ports.ts';
import type { Run } from './run.ts';
import { judgeReceipt, settle, undelivered, type Flight, type Settled } from './settling.ts';
import type { Sight } from './state-reader.ts';

/** An action as it was asked for: ours, or a step written for another tool, which the pack reads. */
export type Asked = { action: string; args?: unknown } | { foreign: JsonObject };

export interface Result extends Verdict {
  call?: CheckedCall;
  /** It happened, but the game had not come to rest when the time was up. */
  unsettled?: boolean;
}

const DEFAULT_TIMEOUT_MS = 15_000;
const LOOK_MS = 120_000;
const BUSY_PATIENCE_MS = 10_000;
const READ_TRIES = 2;

// Unique across restarts, because games remember action ids.
const KEY_PREFIX = randomBytes(6).toString('hex');
let keysMinted = 0;

/** Runs one action. It never throws: whatever fails before the send is a refusal, and after it, unknown. */
export async function transact(run: Run, asked: Asked): Promise<Result> {
  const step = run.step++;
  let call: CheckedCall | undefined;
  let launched: Launched;
  try {
    run.signal.throwIfAborted();
    const isRead = () => call !== undefined && run.actions().spec(call.action)?.kind === 'read';
    const spec = 'action' in asked ? run.actions().spec(asked.action) : undefined;
    // A halt comes first: a game's own action may have changed its schema by the very step that is in doubt.
    if (spec && spec.kind !== 'read') run.confirm();
    if (spec && 'action' in asked) call = run.actions().check(asked.action, asked.args);
    const sight = await look(run, isRead() ? undefined : call);
    const first = (run.firstState ??= sight.state);
    const named = 'action' in asked ? asked : await run.parts.game.translate(asked.foreign, sight.state, first);
    if (!named) throw fault('BAD_ARGUMENTS', 'A step is {action, args?, expect?} or {wait, timeout?}.');
    if (!call || run.actions(sight).spec(named.action) !== spec)
      call = run.actions(sight).check(named.action, named.args);
    if (isRead()) {
      run.actions(sight).confirm(call.action);
      return { ...(await ask(run, call, sight)), call };
    }
    run.confirm();
    call = admit(run, call, sight);
    launched = await launch(run, call, sight, step);
  } catch (error) {
    const { code, message } = asGameError(error);
    return { outcome: 'refused', code, message, call };
  }
  run.fresh = false;
  const result = 'flight' in launched ? await follow(run, launched) : await rest(run, launched, timeoutOf(run, call));
  run.revealed ||= Boolean(result.revealed);
  run.parts.reader.changed();
  return { ...result, call };
}

/** The present state. A game that is still moving gets a moment to come to rest. */
async function look(run: Run, call: CheckedCall | undefined): Promise<Sight> {
  if (run.fresh && run.sight) return run.sight;
  const { reader, clock } = run.parts;
  const patience = clock.now() + (call ? BUSY_PATIENCE_MS : 0);
  let failures = 0;
  let moved = false;
  const { sight, error } = await reader.watch({
    deadline: clock.now() + LOOK_MS,
    signal: run.signal,
    givesUp: () => ++failures >= READ_TRIES,
    accepts({ view }, atRest) {
      moved ||= view.status === 'busy' && !(call && entryFor(view.legal, call));
      return !moved || atRest || clock.now() >= patience;
    },
  });
  run.signal.throwIfAborted();
  if (error || !sight) throw error ?? fault('LINK_TIMEOUT', 'The game did not answer in time.');
  return (run.sight = sight);
}

/** Refuses what is stale, not legal or not allowed, and completes the arguments from the legal entry. */
function admit(run: Run, call: CheckedCall, sight: Sight): CheckedCall {
  const actions = run.actions(sight);
  const entry = entryFor(sight.view.legal, call);
  if (!run.options.blind && (entry || run.base)) refuseIfStale(call, entry, sight, run.base);
  if (!entry) throw notLegal(call, sight, actions);
  actions.confirm(call.action, entry.kind);
  return { action: call.action, args: { ...call.args, ...entry.args } };
}

function timeoutOf(run: Run, call: CheckedCall, plan?: Send): number {
  return plan?.timeoutMs ?? run.actions().spec(call.action)?.timeoutMs ?? DEFAULT_TIMEOUT_MS;
}

function mintKey(): string {
  return `${KEY_PREFIX}-${++keysMinted}`;
}

function depart(run: Run, call: CheckedCall, plan: Send, checked: Sight, readsAhead: boolean): Flight {
  const delivery = run.parts.game.send(plan, checked);
  return {
    attempt: { call, before: checked.state },
    plan,
    delivery,
    checked,
    timeoutMs: timeoutOf(run, call, plan),
    readsAhead,
  };
}

/** A `read` action changes nothing, so it needs no lease and no ledger, and silence is only a failure. */
async function ask(run: Run, call: CheckedCall, sight: Sight): Promise<Verdict> {
  const { game, reader } = run.parts;
  const plan = await reader.alone(async () => {
    const prepared = await game.prepare(call, sight.state, mintKey());
    if (prepared.saved === undefined) prepared.accept();
    else await prepared.discard();
    return prepared.plan;
  });
  if (!('send' in plan)) return plan;
  const { verdict } = await settle(run.parts, depart(run, call, plan, sight, false));
  if (verdict.outcome !== 'unknown') return verdict;
  return { ...verdict, outcome: 'refused', code: verdict.code === 'NO_VERDICT' ? 'LINK_TIMEOUT' : verdict.code };
}

type Launched = { flight: Flight; number: number; key: string; at: number } | Settled;

/** Commits the intent and sends the frame, with nothing awaited between the last check and the send. */
async function launch(run: Run, call: CheckedCall, sight: Sight, step: number): Promise<Launched> {
  const { game, reader, lease, journal, clock } = run.parts;
  await lease.mirror(run.epoch ?? -1, sight);
  return reader.alone(async () => {
    run.confirm();
    const key = mintKey();
    const at = clock.now();
    const prepared: Prepared = await game.prepare(call, sight.state, key);
    const { plan } = prepared;
    const verdict = 'send' in plan ? undefined : plan;
    if (verdict?.outcome === 'refused') {
      await prepared.discard();
      return { verdict };
    }
    let number: number;
    try {
      run.confirm();
      const { id, digest, thinkMs = 0 } = run.options;
      const intent = { ...call, id, digest, step, at: clock.date(), client: run.caller.name, epoch: lease.epoch };
      const timing = {
        thinkMs: run.lastEntry === undefined ? thinkMs : 0,
        ...(verdict && { gameMs: clock.now() - at }),
      };
      number = run.lastEntry = journal.open({ ...intent, ...timing, verdict }, prepared.saved);
    } catch (error) {
      await prepared.discard();
      throw error;
    }
    prepared.accept();
    return 'send' in plan ? { flight: depart(run, call, plan, sight, true), number, key, at } : { verdict: plan };
  });
}

async function follow(run: Run, { flight, number, key, at }: Extract<Launched, { flight: Flight }>): Promise<Result> {
  const { game, reader, lease, journal, clock } = run.parts;
  const interrupt = () => {
    flight.delivery.withdraw();
    if (run.interruptsGame) lease.interrupt(key);
  };
  run.signal.addEventListener('abort', interrupt);
  if (run.signal.aborted) interrupt();
  const settled = await settle(run.parts, flight);
  run.signal.removeEventListener('abort', interrupt);
  journal.close(number, flight.attempt.call, settled.verdict, clock.now() - at);
  if (settled.overdue) {
    lease.interrupt(key);
    void awaitLateReceipt(run, flight, number, at);
  }
  const result = await rest(run, settled, flight.timeoutMs - (clock.now() - at));
  const { sight } = run;
  const view = sight && (await game.conclude(flight.attempt, settled.verdict, sight.state).catch(() => undefined));
  if (sight && view) {
    const wasBase = run.base === sight;
    run.sight = reader.review(sight, view);
    if (wasBase) run.base = run.sight;
  }
  return result;
}

/** Reads the state that the reply will show, at rest if the action did anything. */
async function rest(run: Run, { verdict, sight, begun }: Settled, ms: number): Promise<Result> {
  const { reader, clock } = run.parts;
  if (sight) {
    run.goOnFrom(sight, true);
    return verdict;
  }
  const happened = verdict.outcome === 'done' || verdict.outcome === 'partial';
  // A run that was stopped waits for nothing, but still looks once.
  const stopped = run.signal.aborted;
  const watched = await reader.watch({
    deadline: clock.now() + (happened && !stopped ? Math.max(ms, BUSY_PATIENCE_MS) : 0),
    begun,
    signal: stopped ? undefined : run.signal,
    accepts: (_, atRest) => atRest || !happened,
  });
  if (watched.sight && happened) run.goOnFrom(watched.sight, watched.accepted);
  else run.sight = watched.sight;
  return happened && !watched.accepted ? { ...verdict, unsettled: true } : verdict;
}

async function awaitLateReceipt({ parts }: Run, flight: Flight, number: number, at: number): Promise<void> {
  const { journal, clock, events, reader } = parts;
  const resolved = () => journal.halt?.number !== number;
  const verdict = await flight.delivery.receipt.then(
    async (receipt) => (await judgeReceipt(parts, flight, receipt, clock.now() + flight.timeoutMs, resolved)).verdict,
    undelivered,
  );
  if (verdict.outcome === 'unknown') return;
  journal.close(number, flight.attempt.call, verdict, clock.now() - at);
  const detail = [verdict.code, verdict.message].filter(Boolean).join(': ');
  events.add(`A late receipt settled ${callText(flight.attempt.call)}: ${verdict.outcome}${detail && ` (${detail})`}`);
  reader.changed();
}
