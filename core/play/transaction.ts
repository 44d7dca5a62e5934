import type { Verdict } from '../pack/view.ts';
import { asGameError, fault } from '../protocol/errors.ts';
import { isObject, type JsonObject } from '../util/json.ts';
import type { CheckedCall } from './actions.ts';
import { follow, rest, type Result } from './following.ts';
import { admit, entryFor } from './freshness.ts';
import { depart, launch, mintKey, timeoutOf, type Launched } from './launching.ts';
import { readUntil, REST_PATIENCE_MS, restingSight } from './looking.ts';
import type { Run } from './run.ts';
import { settle } from './settling.ts';
import type { Sight } from './state-reader.ts';
import { notAStep } from './step-shape.ts';

/** An action as it was asked for: ours, or a step written for another tool, which the pack reads. */
export type Asked = { action: string; args?: unknown } | { foreign: JsonObject };

/** What a history calls a step, whether or not it could be checked. */
export function callOf(asked: Asked): CheckedCall {
  if ('foreign' in asked) return { action: 'step', args: asked.foreign };
  return { action: asked.action, args: isObject(asked.args) ? asked.args : {} };
}

/** Runs one action. It never throws: whatever fails before the send is a refusal, and after it, unknown. */
export function transact(run: Run, asked: Asked): Promise<Result> {
  const reads = 'action' in asked && run.actions().spec(asked.action)?.kind === 'read';
  return reads ? attempt(run, asked, false) : run.parts.table.writes.run(() => attempt(run, asked, true));
}

async function attempt(run: Run, asked: Asked, mayWrite: boolean): Promise<Result> {
  const { cursor } = run;
  const { game, journal, table } = run.parts;
  const step = run.step++;
  let call: CheckedCall | undefined;
  let launched: Launched | undefined;
  const isRead = () => call !== undefined && run.actions().spec(call.action)?.kind === 'read';
  try {
    run.signal.throwIfAborted();
    const spec = 'action' in asked ? run.actions().spec(asked.action) : undefined;
    // A halt comes first: a game's own action may have changed its schema by the very step that is in doubt.
    if (spec && spec.kind !== 'read') run.confirm();
    if (spec && 'action' in asked) call = run.actions().check(asked.action, asked.args);
    const expected = call && mayWrite ? expectedPlan(run, call) : undefined;
    const tried = expected && (await launch(run, expected.call, expected.sight, { step, readsFirst: true }));
    if (tried && !('begun' in tried)) launched = tried;
    else {
      const sight = await look(run, isRead() ? undefined : call, tried?.begun);
      const first = (cursor.firstState ??= sight.state);
      const named = 'action' in asked ? asked : await game.translate(asked.foreign, sight.state, first);
      if (!named) throw notAStep('foreign' in asked && asked.foreign);
      if (!call || run.actions(sight).spec(named.action) !== spec)
        call = run.actions(sight).check(named.action, named.args);
      if (isRead()) return { ...(await ask(run, call, sight)), call };
      if (!mayWrite) throw fault('STALE', `${call.action} is no longer an action that only reads.`);
      run.confirm();
      launched = await launch(run, admit(run, call, sight), sight, { step });
    }
  } catch (error) {
    const { code, message } = asGameError(error);
    if (mayWrite && !isRead()) run.noteRefusal(call ?? callOf(asked), { code, message });
    return { outcome: 'refused', code, message, call };
  }
  cursor.fresh = false;
  const result =
    'flight' in launched
      ? await follow(run, launched)
      : await rest(run, launched.settled, timeoutOf(run, launched.call));
  if (launched.entry) run.parts.history.actionEnds(launched.entry, cursor.sight);
  else run.noteRefusal(launched.call, result);
  cursor.revealed ||= Boolean(result.revealed);
  await journal.synced();
  run.parts.history.flush();
  table.changed();
  return { ...result, call: launched.call };
}

/**
 * The call as it would be admitted if the game were still as last read. Most often it is, so the pack is asked to
 * read and prepare in one go.
 */
function expectedPlan(run: Run, call: CheckedCall): { call: CheckedCall; sight: Sight } | undefined {
  const { reader, lease } = run.parts;
  const sight = reader.last;
  if (!sight || restingSight(run) || reader.owesConclusion || !lease.isMirrored(sight)) return undefined;
  try {
    return { call: admit(run, call, sight), sight };
  } catch {
    return undefined;
  }
}

/** The present state. A game that is still moving gets a moment to come to rest, unless the call is legal meanwhile. */
async function look(run: Run, call: CheckedCall | undefined, begun: Promise<Sight> | undefined): Promise<Sight> {
  let moved = false;
  const suits = ({ view }: Sight, atRest: boolean) => {
    moved ||= view.status === 'busy' && !(call && entryFor(view.legal, call));
    return !moved || atRest;
  };
  const [sight] = await readUntil(run, { patienceMs: call ? REST_PATIENCE_MS : 0, suits, begun });
  return sight;
}

/** A `read` action changes nothing, so it needs no lease and no ledger, and silence is only a failure. */
async function ask(run: Run, call: CheckedCall, sight: Sight): Promise<Verdict> {
  const { game, table } = run.parts;
  run.actions(sight).confirm(call.action);
  const plan = await table.reads.run(async () => {
    const prepared = await game.prepare(call, sight, { key: mintKey() });
    if (prepared.saved === undefined) prepared.accept();
    else await prepared.discard();
    return prepared.plan;
  });
  if (!('send' in plan)) return plan;
  const { verdict } = await settle(run.parts, depart(run, call, plan, sight, false));
  if (verdict.outcome !== 'unknown') return verdict;
  return { ...verdict, outcome: 'refused', code: verdict.code === 'NO_VERDICT' ? 'LINK_TIMEOUT' : verdict.code };
}
