import { callText } from '../../../core/play/journal.ts';
import { momentOf } from '../../../core/play/match/history.ts';
import type { Standing, StepRecord } from '../../../core/play/match/records.ts';
import type { Entry } from '../../../core/play/ports.ts';
import { fault } from '../../../core/protocol/errors.ts';
import { LIMITS } from '../../../core/protocol/limits.ts';
import { codeText, type Outcome } from '../../../core/protocol/reply.ts';
import { indented, shorten } from '../../../core/util/text.ts';
import { seconds } from '../../../core/util/time.ts';
import type { Ledger } from '../../storage/ledger.ts';
import type { SeatLedger } from '../../storage/seat-ledger.ts';

/** A call as `review` tells it. */
export interface Told extends Omit<StepRecord, 'outcome'> {
  outcome: Outcome;
  at: number;
  resolved?: string;
}

export interface Step extends Told {
  /** Counts the calls of one seat in one match. */
  step: number;
  /** All that happened until the next step. */
  events: string[];
  /** The plan that was noted after it. */
  note?: string;
}

export function toldOf(entry: Entry): Told {
  const { step, at } = momentOf(entry);
  return { ...step, at, outcome: entry.verdict?.outcome ?? 'running', resolved: entry.resolved };
}

/** Steps `first` to `last` of a match, and what came before its first step if `first` is that. */
export function stepsOf(ledger: Ledger, { part }: Standing, first: number, last: number) {
  const opening: Pick<Step, 'events' | 'note'> = { events: [] };
  const steps: Step[] = [];
  for (const { at, step, events = [], note } of ledger.matches.moments(part, first === 1 ? 0 : first, last)) {
    if (step) {
      // A history is never rewritten, so what was learnt of an action later is in its entry alone.
      const { number = 0, outcome } = step;
      const [entry] = outcome === 'unknown' ? ledger.seat(part.seat).between(number, number) : [];
      steps.push({ step: first + steps.length, ...step, at, ...(entry?.verdict && toldOf(entry)), events: [] });
    }
    const holder = steps.at(-1) ?? opening;
    holder.events.push(...events);
    holder.note = note ?? holder.note;
  }
  return { opening, steps };
}

/** The entries of a caller's id, or else those with a number or in a range such as `10-40`. */
export function entriesNamed(store: SeatLedger, id: string, withId = store.withId(id)): Entry[] {
  const [, first, last = first] = /^#?(\d+)(?:-(\d+))?$/.exec(id) ?? [];
  const entries =
    withId.length > 0 || !first
      ? withId
      : store.between(Number(first), Math.min(Number(last), Number(first) + LIMITS.steps));
  if (entries.length === 0)
    throw fault(
      'NOT_FOUND',
      `The ledger has no action ${JSON.stringify(shorten(id, 80))}; unless it is older than the newest ${LIMITS.ledgerRowsPerSeat}, it was never sent.`,
    );
  return entries;
}

/** A step is labelled by its place in the match, and gives its action's number too where that differs. */
export function callLine(told: Told & { step?: number }, messageChars: number): string {
  const { step, number, id, outcome, code, message, unverified, gameMs, resolved } = told;
  const facts = [
    outcome,
    unverified && '(unverified)',
    code && codeText(code),
    gameMs !== undefined && seconds(gameMs),
    id && `id=${shorten(id, 40)}`,
    resolved !== undefined && 'resolved',
    step !== undefined && number !== undefined && number !== step && `#${number}`,
  ];
  const said = messageChars > 0 ? [message, resolved].filter(Boolean).join(' / ') : '';
  return indented(
    `${step ?? number}. ${callText(told)}: ${facts.filter(Boolean).join(' ')}${said && `: ${shorten(said, messageChars)}`}`,
  );
}

export function afterLines({ events, note }: Pick<Step, 'events' | 'note'>): string[] {
  return [...events.map((event) => `* ${indented(event)}`), ...(note ? [`note: ${indented(shorten(note, 600))}`] : [])];
}
