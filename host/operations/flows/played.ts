import { MAX_FLOW_STEPS } from '../../../core/flows/flow.ts';
import { startAmong, startedAs, type Done } from '../../../core/flows/recorded.ts';
import type { Match, Standing } from '../../../core/play/match/records.ts';
import { fault } from '../../../core/protocol/errors.ts';
import type { Ledger } from '../../storage/ledger.ts';
import { standingOf } from '../review/handler.ts';
import { entriesNamed, stepsOf, toldOf, type Step, type Told } from '../review/steps.ts';

/** What `flow save` takes of a seat's play. */
export interface Played {
  done: Done[];
  /** Actions among them that did not end as done. */
  leftOut: number;
  /** Where they come from, in words. */
  source: string;
}

/** Refused calls can outnumber a match's actions, but not without bound. */
const STEPS_SEARCHED = 5 * MAX_FLOW_STEPS;
const isDone = ({ outcome }: Told) => outcome === 'done';

function tooMany(): Error {
  return fault('TOO_LARGE', `A flow has at most ${MAX_FLOW_STEPS} steps; pass from, or a range such as 10-40.`);
}

/** A match's first `count` steps, after those of the matches that it was restored from. */
function lineOf(ledger: Ledger, last: Standing, count: number): { steps: Step[]; root: Match } {
  let steps: Step[] = [];
  for (let [standing, end] = [last, count]; ;) {
    const { match, part } = standing;
    steps = [...stepsOf(ledger, standing, Math.max(1, end - STEPS_SEARCHED), end).steps, ...steps];
    const parent = match.parentSteps !== undefined && ledger.matches.standing(part.seat, match.parent);
    if (!parent || steps.length > STEPS_SEARCHED) return { steps, root: match };
    [standing, end] = [parent, match.parentSteps ?? 0];
  }
}

/** One match from its start: by default the latest in which something was done. */
export function playedIn(ledger: Ledger, seat: string, asked: number | undefined): Played {
  const standing = asked
    ? standingOf(ledger, seat, asked)
    : ledger.matches.standings(seat, 2).findLast(({ totals }) => totals.outcomes.done);
  if (!standing) return { done: [], leftOut: 0, source: '' };
  const { match, totals } = standing;
  const { steps, root } = lineOf(ledger, standing, totals.steps);
  const all = steps.filter(isDone);
  const began = startAmong(all, match.start);
  const rest = all.slice(began + 1);
  // A child match that lacks its parent goes on from the middle of it, where the pack's start does not lead.
  const start = began === -1 && root.parent !== undefined ? undefined : match.start;
  const done = start && all.length > 0 ? [startedAs(start, all[0]?.at ?? 0), ...rest] : rest;
  if (done.length > MAX_FLOW_STEPS || (began === -1 && steps.length < totals.steps)) throw tooMany();
  const actions = steps
    .slice(Math.max(0, steps.indexOf(all[began] as Step)))
    .filter(({ number }) => number !== undefined);
  return {
    done,
    leftOut: actions.filter((step) => !isDone(step)).length,
    source: `match ${match.number}`,
  };
}

/** The actions since one of them, or a range, whichever matches they belong to. */
export function playedSince(ledger: Ledger, seat: string, from: string): Played {
  const store = ledger.seat(seat);
  const last = store.latest()?.number ?? 0;
  const first = entriesNamed(store, from)[0]?.number ?? 1;
  const rangeEnd = store.withId(from).length === 0 ? /-(\d+)$/.exec(from)?.[1] : undefined;
  const end = Math.min(last, Number(rangeEnd ?? last));
  if (end - first >= MAX_FLOW_STEPS) throw tooMany();
  const entries = store.between(first, end).map(toldOf);
  const told = entries.filter(isDone);
  const done: Done[] = [...told];
  for (const standing of ledger.matches.standings(seat, MAX_FLOW_STEPS)) {
    const { match, totals } = standing;
    // A migrated match may hold later starts than those in the range.
    if (!match.start || (match.migrated && end < totals.lastEntry)) continue;
    const own = told.filter(
      ({ number = 0 }) => number >= (totals.firstEntry ?? Infinity) && number <= totals.lastEntry,
    );
    const began = own[startAmong(own, match.start)];
    if (!began) continue;
    done[told.indexOf(began)] = startedAs(match.start, began.at);
  }
  return { done, leftOut: entries.length - done.length, source: `actions ${first}-${end}` };
}
