import { EVENTS_IN_FULL, type EventLog } from '../../observation/events.ts';
import { snapshotOf, viewChanges, type Snapshot } from '../../observation/view-changes.ts';
import type { Verdict, View } from '../../pack/view.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { isSameJson } from '../../util/json-changes.ts';
import { deeperThan } from '../../util/json.ts';
import { shorten } from '../../util/text.ts';
import type { Clock } from '../../util/time.ts';
import type { Entry } from '../ports.ts';
import { decisionsIn, noTotals, withOutcome, withStep } from './records.ts';
import type { Match, MatchStore, Moment, Part, StepRecord, Totals } from './records.ts';
import { resultOf, type Sign, type Table } from './table.ts';

interface Seen extends Sign {
  view: View;
  eventsEnd: number;
}

interface Parts {
  name: string;
  table: Table;
  matches: MatchStore;
  events: EventLog;
  clock: Clock;
}

const CLIENTS_NAMED = 8;
/** A view is stored whole again once its changes outweigh it this many times, which bounds the cost of showing one. */
const CHANGES_PER_WHOLE = 8;

/** A ledger entry as a moment. One with no verdict was cut off by a crash. */
export function momentOf(entry: Entry): Moment & { step: StepRecord } {
  const { number, id, action, args, client, gameMs, thinkMs, at, events } = entry;
  const { outcome = 'unknown', code, message, unverified } = entry.verdict ?? {};
  return {
    at,
    events,
    step: { action, args, client, id, number, outcome, code, message, unverified, gameMs, thinkMs },
  };
}

/** Appends what one seat does and sees to the history of its match. It never throws, and never holds up play. */
export class SeatHistory {
  readonly #parts: Parts;
  #totals: Totals;
  #eventsEnd: number;
  #pack?: string;
  /** The view that the stored changes add up to, and how many more may follow before one is stored whole. */
  #stored?: { view: View; snapshot: Snapshot; room: number };
  /** The pack's record of the match, as it was last stored. */
  #packRecord?: string;
  /** While an action is under way, states belong to its step. */
  #acting = false;
  /** Actions that a crash kept out of the history. The next state tells which match they belong to. */
  #missed: Entry[];
  readonly #places = new WeakMap<Seen, Part>();
  part?: Part;

  constructor(parts: Parts, entriesAfter: (number: number) => Entry[]) {
    const { name, table, matches, events } = (this.#parts = parts);
    const standing = matches.standing(name);
    this.part = standing?.part;
    this.#totals = standing?.totals ?? noTotals();
    this.#pack = standing?.match.pack;
    this.#missed = entriesAfter(this.#totals.lastEntry);
    if (standing) {
      table.resume(standing.match, decisionsIn(standing.totals) > 0);
      events.restore(matches.lastEvents(standing.part, EVENTS_IN_FULL));
    }
    this.#eventsEnd = events.end;
  }

  /** The seat's part in the match of a state, as it stood then. */
  partAt(sight: Seen): Part | undefined {
    return this.#places.get(sight) ?? this.part;
  }

  /** Someone is shown this state, or acts on it. */
  saw(sight: Seen): void {
    if (!this.#acting && !this.#places.has(sight) && this.#mayAdd()) this.#record(sight);
  }

  actionBegins(): void {
    this.#acting = true;
  }

  actionEnds(entry: Entry, sight: Seen | undefined): void {
    this.#acting = false;
    this.#record(sight, { ...momentOf(entry), events: undefined });
  }

  /** Before an action's reply, its step is written. */
  flush(): void {
    this.#parts.matches.flush();
  }

  refused(step: Omit<StepRecord, 'outcome'>): void {
    if (!this.#mayAdd()) return;
    const { action, args, message = '' } = step;
    const fits = !deeperThan(args, LIMITS.argumentDepth) && JSON.stringify(args).length <= LIMITS.refusedCallChars;
    const kept = { action: shorten(action, 80), args: fits ? args : {}, message: shorten(message, 300) || undefined };
    this.#record(undefined, { step: { ...step, ...kept, outcome: 'refused' } });
  }

  /** The step stays as it was appended; its ledger entry has the outcome that came late. */
  settledLate(number: number, { outcome }: Verdict): void {
    const { firstEntry = Infinity, lastEntry } = this.#totals;
    if (number >= firstEntry && number <= lastEntry)
      this.#totals = withOutcome(withOutcome(this.#totals, 'unknown', -1), outcome);
  }

  /** Begins a child of a match at one of its moments, with the plan that the seat had then. */
  branch({ match, steps, note, knowsSeed }: { match: Match; steps: number } & Pick<Part, 'note' | 'knowsSeed'>): void {
    const { table, matches } = this.#parts;
    table.branch(match, steps);
    this.#record(undefined);
    if (this.part) matches.putPart((this.part = { ...this.part, note, knowsSeed }));
  }

  /** Says whether the note is stored. */
  note(text: string): boolean {
    this.#record(undefined, { note: text });
    return this.#parts.matches.flush();
  }

  /** Stores events that no state has taken along, before the log would drop them. */
  eventAdded(): void {
    if (this.#parts.events.end - this.#eventsEnd >= LIMITS.events / 2) this.catchUp();
  }

  /** Stores all that is not stored yet. */
  catchUp(): void {
    if (!this.#mayAdd()) return;
    if (this.#missed.length > 0 || this.#parts.events.end > this.#eventsEnd) this.#record(undefined, {}, true);
  }

  /** While the store refuses, only actions queue up, and those are refused too. */
  #mayAdd(): boolean {
    const { matches } = this.#parts;
    return !matches.isBehind || matches.flush();
  }

  #record(sight: Seen | undefined, moment: Partial<Moment> = {}, withEvents = false): void {
    const { table, matches, events, clock } = this.#parts;
    const { writes } = matches;
    const missed = this.#missed.splice(0).map(momentOf);
    const steps = [...missed, moment].flatMap(({ step }) => step ?? []);
    const acted = steps.some(({ outcome }) => outcome !== 'refused' && outcome !== 'no_effect');
    const news = table.follow(sight, acted) ? sight : undefined;
    if (!table.match && steps.length === 0 && moment.note === undefined && !withEvents) return;
    // Each part has a moment, whose totals say how far the seat's actions are in the history.
    const isNewMatch = this.part?.match !== table.present().number;
    const part = this.#join();
    for (const earlier of missed) this.#add(part, earlier);
    const eventsEnd = Math.max(this.#eventsEnd, withEvents ? events.end : (news?.eventsEnd ?? 0));
    const told = events.between(this.#eventsEnd, eventsEnd);
    this.#eventsEnd = eventsEnd;
    const shown = news && { ...this.#changesTo(news.view), ...this.#newRecordIn(news.view) };
    const added = { ...moment, ...(told.length > 0 && { events: told }), ...shown };
    if (isNewMatch || Object.keys(added).length > 0) this.#add(part, { at: clock.date(), ...added });
    this.#updatePart(part, steps, moment.note, news?.view);
    if (news && this.part) this.#places.set(news, this.part);
    // An action's step is written while its outcome is synced.
    if (moment.step?.number !== undefined) matches.flushSoon();
    else if (matches.writes !== writes) matches.flush();
  }

  /** The seat's part in the table's present match. A child match goes on with its parent's plan. */
  #join(): Part {
    const { name, table, matches, events } = this.#parts;
    const match = table.present();
    const before = this.part;
    if (before?.match === match.number) return before;
    if (before) matches.leave(before);
    const inherited = before && match.parent === before.match && { note: before.note, knowsSeed: before.knowsSeed };
    this.part = { match: match.number, seat: name, ...inherited };
    matches.putPart(this.part);
    this.#totals = noTotals(this.#totals.lastEntry);
    this.#stored = this.#packRecord = undefined;
    this.#pack = match.pack;
    events.matchStart = this.#eventsEnd;
    return this.part;
  }

  #add(part: Part, moment: Moment): void {
    const { table, matches } = this.#parts;
    const pack = table.packHash === this.#pack ? undefined : (this.#pack = table.packHash);
    if (moment.step) this.#totals = withStep(this.#totals, moment.step);
    matches.addMoment(part, { ...moment, pack }, this.#totals);
  }

  #changesTo(view: View): Pick<Moment, 'changes' | 'whole'> | undefined {
    const stored = this.#stored;
    if (stored?.view === view) return undefined;
    const snapshot = snapshotOf(view);
    const delta = stored && viewChanges(stored.snapshot, snapshot);
    const room = stored && stored.room - JSON.stringify(delta).length;
    if (delta && room !== undefined && room >= 0) {
      this.#stored = { view, snapshot, room };
      return delta.length > 0 ? { changes: delta } : undefined;
    }
    const changes = viewChanges(undefined, snapshot);
    this.#stored = { view, snapshot, room: CHANGES_PER_WHOLE * JSON.stringify(changes).length };
    return { changes, whole: true };
  }

  #newRecordIn({ match }: View): Pick<Moment, 'record'> | undefined {
    const json = match?.record == null ? this.#packRecord : JSON.stringify(match.record);
    if (json === this.#packRecord) return undefined;
    this.#packRecord = json;
    return { record: match?.record };
  }

  #updatePart(before: Part, steps: StepRecord[], note: string | undefined, view: View | undefined): void {
    const { table, matches } = this.#parts;
    const { seed, endedAt } = table.present();
    const part = { ...before };
    for (const { client, args, outcome } of steps) {
      if (outcome === 'refused') continue;
      if (!part.clients?.includes(client)) part.clients = [...(part.clients ?? []), client].slice(0, CLIENTS_NAMED);
      if (seed !== undefined && args.seed === seed) part.knowsSeed = true;
    }
    if (note !== undefined) part.note = note || undefined;
    if (view) {
      part.result = endedAt === undefined ? undefined : (view.match?.result ?? part.result ?? resultOf(view));
      part.score = view.match?.score ?? part.score;
      part.others = view.match?.others ?? part.others;
    }
    if (!isSameJson(before, part)) matches.putPart((this.part = part));
  }
}
