import type { ViewChanges } from '../../observation/view-changes.ts';
import type { Call, MatchResult, Verdict } from '../../pack/view.ts';
import type { CheckedCall } from '../actions.ts';

/** What is stored of matches, and the store that the rules need for it. */

export interface Match {
  /** Counts the matches of a home. */
  number: number;
  /** The hash of the pack that it began under. */
  pack?: string;
  /** The pack's own id for it. */
  key?: string;
  seed?: string | number;
  /** The call that begins the same match again. */
  start?: Call;
  /** The match that this one branched from. */
  parent?: number;
  /** How many steps the parent had where it branched, if that is known. */
  parentSteps?: number;
  /** It is, or was meant to be, played between seats. */
  shared?: boolean;
  /** It waits for another seat to join. */
  open?: boolean;
  beganAt: number;
  /** Set while it is over, and once the next has begun. */
  endedAt?: number;
  /** It holds all that a seat played before there were matches, and no views of that. */
  migrated?: boolean;
}

/** One seat's part in a match. */
export interface Part {
  match: number;
  seat: string;
  /** The clients that acted from the seat, then whoever else the pack names. */
  clients?: string[];
  others?: string[];
  result?: MatchResult;
  score?: number;
  note?: string;
  /** The seat chose the seed itself, so it is no secret while the match lasts. */
  knowsSeed?: boolean;
}

/** A call and what came of it. */
export interface StepRecord extends CheckedCall, Pick<Verdict, 'outcome' | 'code' | 'message' | 'unverified'> {
  client: string;
  id?: string;
  /** Its ledger entry. A call that was refused before its intent has none. */
  number?: number;
  gameMs?: number;
  thinkMs?: number;
}

/** One line of a seat's history. */
export interface Moment {
  at: number;
  step?: StepRecord;
  note?: string;
  events?: string[];
  changes?: ViewChanges;
  /** `changes` start from nothing, so earlier moments are not needed to show this one. */
  whole?: boolean;
  /** What the pack keeps with the match for its `export` hook. No seat is shown it. */
  record?: unknown;
  /** The pack's hash, when it has been swapped since the moment before. */
  pack?: string;
}

/** A seat's history so far in figures. Each moment carries them, so that no review has to add up a match. */
export interface Totals {
  steps: number;
  /** Of the steps that have a ledger entry. */
  outcomes: Partial<Record<Verdict['outcome'], number>>;
  gameMs: number;
  thinkMs: number;
  firstEntry?: number;
  /** The seat's newest entry that any of its matches holds. */
  lastEntry: number;
}

export interface Standing {
  match: Match;
  part: Part;
  totals: Totals;
}

export interface MatchStore {
  /** The match that the seat is in, or was last in. */
  standing(seat: string): Standing | undefined;
  lastEvents(part: Part, count: number): string[];
  nextNumber(): number;
  /** These only queue a write. `leave` says that the seat has gone on to another match. */
  putMatch(match: Match): void;
  putPart(part: Part): void;
  addMoment(part: Part, moment: Moment, totals: Totals): void;
  leave(part: Part): void;
  /** Writes what is queued, as one. False if the store refuses; it is then tried again with the next. */
  flush(): boolean;
  /** The same in a moment, with what other seats queue meanwhile, while the disk syncs their outcomes. */
  flushSoon(): void;
  /** How many writes are queued. */
  readonly writes: number;
  /** The last flush was refused. */
  readonly isBehind: boolean;
}

export function noTotals(lastEntry = 0): Totals {
  return { steps: 0, outcomes: {}, gameMs: 0, thinkMs: 0, lastEntry };
}

export function withOutcome(totals: Totals, outcome: Verdict['outcome'], more = 1): Totals {
  const { [outcome]: before = 0, ...others } = totals.outcomes;
  return { ...totals, outcomes: before + more > 0 ? { ...totals.outcomes, [outcome]: before + more } : others };
}

export function withStep(totals: Totals, { number, outcome, gameMs = 0, thinkMs = 0 }: StepRecord): Totals {
  const steps = totals.steps + 1;
  if (number === undefined) return { ...totals, steps };
  return {
    ...withOutcome(totals, outcome),
    steps,
    gameMs: totals.gameMs + gameMs,
    thinkMs: totals.thinkMs + thinkMs,
    firstEntry: totals.firstEntry ?? number,
    lastEntry: number,
  };
}

export function actionsIn({ outcomes }: Totals): number {
  return Object.values(outcomes).reduce((sum, count) => sum + count, 0);
}

/** The actions that were not refused. */
export function decisionsIn(totals: Totals): number {
  return actionsIn(totals) - (totals.outcomes.refused ?? 0);
}
