import { legalRows } from '../observation/legal-text.ts';
import type { Legal } from '../pack/view.ts';
import { fault } from '../protocol/errors.ts';
import { canonical, own } from '../util/json.ts';
import { shorten } from '../util/text.ts';
import type { Actions, CheckedCall } from './actions.ts';
import { callText } from './journal.ts';
import type { Run } from './run.ts';
import type { Sight } from './state-reader.ts';

/** The legal entry that a call names. A call may leave out arguments that only one entry could supply. */
export function entryFor(legal: Legal[], { action, args }: CheckedCall): Legal | undefined {
  const agreeing = legal.filter(
    (entry) =>
      entry.action === action &&
      Object.entries(entry.args ?? {}).every(
        ([name, value]) =>
          !Object.hasOwn(args, name) ||
          canonical(value) === canonical(args[name]) ||
          own(entry.aliases, name)?.some((alias) => alias === args[name]),
      ),
  );
  const bound = (entry: Legal) => Object.keys(entry.args ?? {});
  const named = agreeing.filter((entry) => bound(entry).every((name) => own(args, name) !== undefined));
  // The most specific entry decides, so a free entry cannot hide a choice that needs consent.
  if (named.length > 0) return named.reduce((best, entry) => (bound(entry).length > bound(best).length ? entry : best));
  return agreeing.length === 1 ? agreeing[0] : undefined;
}

/** Refuses what is stale, not legal or not allowed, and completes the arguments from the legal entry. */
export function admit(run: Run, call: CheckedCall, sight: Sight): CheckedCall {
  const { base } = run.cursor;
  const actions = run.actions(sight);
  const entry = entryFor(sight.view.legal, call);
  if (!run.options.blind && (entry || base)) refuseIfStale(call, entry, sight, base);
  if (!entry) throw notLegal(call, sight, actions);
  actions.confirm(call.action, entry.kind);
  return { action: call.action, args: { ...call.args, ...entry.args } };
}

function refuseIfStale(call: CheckedCall, entry: Legal | undefined, now: Sight, shown: Sight | undefined): void {
  if (entry?.basis === null) return;
  if (!shown) throw fault('STALE', 'You have not been shown this state.');
  const then = entry?.basis === undefined ? undefined : entryFor(shown.view.legal, call);
  const same = then ? canonical(then.basis) === canonical(entry?.basis) : shown.basis === now.basis;
  if (!same || shown.world !== now.world) throw fault('STALE', 'The game has changed since the view you were shown.');
}

function notLegal(call: CheckedCall, sight: Sight, actions: Actions): Error {
  const rows = legalRows(sight.view, actions);
  const offer = rows.has(call.action)
    ? `${call.action} ${rows.get(call.action)}`
    : [...rows.keys()].join(', ') || 'nothing';
  return fault('NOT_LEGAL', `${callText(call)} is not legal now. Legal: ${shorten(offer, 600)}`);
}
