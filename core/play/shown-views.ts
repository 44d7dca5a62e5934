import { changedLines, blocksOf, type Blocks } from '../observation/blocks.ts';
import { EVENTS_IN_FULL, type EventLog } from '../observation/events.ts';
import { observationOf, renderBody, sectionText, statusText } from '../observation/render.ts';
import { mailboxOf, type Caller } from '../protocol/caller.ts';
import { LIMITS } from '../protocol/limits.ts';
import { paged, partOf } from '../protocol/paging.ts';
import { reportBody, reportText, type Reply, type Report } from '../protocol/reply.ts';
import { isSameJson } from '../util/json-changes.ts';
import { indented, shorten } from '../util/text.ts';
import type { Clock } from '../util/time.ts';
import { Actions } from './actions.ts';
import type { Part } from './match/records.ts';
import { matchFields, matchNews, noteLine } from './match/told.ts';
import type { Game, SeatStore } from './ports.ts';
import type { Sight } from './state-reader.ts';

/** One revision as one client has it. */
interface Shown {
  rev: number;
  sight: Sight;
  at: number;
  match?: number;
  blocks?: Blocks;
  known?: Map<string, string>;
}

export interface Showing {
  report: Report;
  /** The revision to give changes against: a number, the caller's last, or none for a full observation. */
  since?: number | 'last';
  notices: string[];
  /** The seat's part in the match that the state belongs to. */
  part?: Part;
}

const REVISIONS_KEPT = 64;
const REVISIONS_RESERVED = 1_000;
const NOTICE_CHARS = 1_200;
const RESULT_POINTER = '\n(the rest: observe section=result)';

/** Gives out a seat's revisions, and remembers what each client has been shown. */
export class ShownViews {
  readonly #world: { name: string; game: Game; store: SeatStore; clock: Clock; events: EventLog };
  readonly #revisions = new Map<number, Sight>();
  readonly #shown = new Map<string, Shown>();
  readonly #longResults = new Map<string, string>();
  #latest?: { rev: number; content: object };
  #rev: number;
  #reserved: number;

  constructor(world: { name: string; game: Game; store: SeatStore; clock: Clock; events: EventLog }) {
    this.#world = world;
    this.#rev = this.#reserved = world.store.record().reservedRev ?? 0;
  }

  /** What the caller has been shown as `rev`, by default its last. */
  shown(caller: Caller, rev?: number): Shown | undefined {
    const last = this.#shown.get(caller.id);
    if (rev === undefined || last?.rev === rev) return last;
    const sight = this.#revisions.get(rev);
    return sight && { rev, sight, at: sight.at };
  }

  forget(clientId: string): void {
    this.#shown.delete(clientId);
    this.#longResults.delete(clientId);
  }

  show(caller: Caller, sight: Sight, { report, since, notices, part }: Showing): Reply {
    const { name, clock, events: log } = this.#world;
    const now = clock.date();
    const rev = this.#revisionOf(sight);
    const actions = this.#actions(caller, sight);
    const last = this.#shown.get(caller.id);
    const base = since === undefined ? undefined : this.shown(caller, since === 'last' ? undefined : since);
    const recent = Math.min(last?.sight.eventsEnd ?? Infinity, sight.eventsEnd - EVENTS_IN_FULL);
    const eventsFrom = log.startInMatch(base?.sight.eventsEnd ?? recent, sight.eventsEnd);
    const events = log.between(eventsFrom, sight.eventsEnd);
    const faults = log.faultsBetween((base ?? last)?.sight.eventsEnd ?? log.matchStart, sight.eventsEnd);
    const shown: Shown = { rev, sight, at: clock.now(), match: part?.match };
    const note = since === undefined ? part?.note : undefined;
    const told = note ? [...notices, `Your note: ${note}`] : notices;
    const body = {
      ...reportBody(report),
      game: name,
      rev,
      ...matchFields(sight, part),
      ...(told.length > 0 && { notices: told }),
      ...(faults.length > 0 && { faults }),
    };
    const retract = this.#remember(caller, shown);
    if (caller.json)
      return { body: { ...body, ...observationOf(sight.view, actions, events, now) }, text: '', retract };

    const blocks = (shown.blocks = blocksOf(sight.view, actions, last?.sight.view));
    const known = (shown.known = new Map(base?.known ?? Object.entries(base?.sight.view.definitions ?? {})));
    const baseBlocks = base && (base.blocks ?? blocksOf(base.sight.view, this.#actions(caller, base.sight)));
    const place = base ? `rev ${rev} since ${base.rev}` : `${name} rev ${rev}`;
    const notes = [...notices, ...matchNews(sight, part, base)].map((notice) => `! ${indented(notice)}`).join('\n');
    const frame = [`${place}: ${statusText(sight.view, now)}`, shorten(notes, NOTICE_CHARS)].filter(Boolean).join('\n');
    const room = LIMITS.replyChars - frame.length - changedLines(blocks, baseBlocks).join('\n').length - 400;
    const outcome = this.#fitted(caller, reportText(report), room);
    const top = [outcome, frame, note && noteLine(note, room - outcome.length)].filter(Boolean).join('\n');
    const eventsLost = Math.max(0, sight.eventsEnd - eventsFrom - events.length);
    const text = renderBody(top, {
      blocks,
      base: baseBlocks,
      events,
      eventsLost,
      known,
      definitions: sight.view.definitions ?? {},
    });
    return { body: { ...body, status: sight.view.status, over: sight.view.status === 'over' }, text, retract };
  }

  /** One section is not the whole view, so it does not count as having been shown the revision. */
  showSection(caller: Caller, sight: Sight, asked: string, played: Part | undefined): Reply {
    const { name: game, clock, events: log } = this.#world;
    const { name, part } = partOf(asked);
    const actions = this.#actions(caller, sight);
    const events = log.between(log.startInMatch(0, sight.eventsEnd), sight.eventsEnd);
    const whole = sectionText(name, sight.view, actions, events, this.#longResults.get(mailboxOf(caller)));
    const rev = this.#revisionOf(sight);
    const text = `${game} rev ${rev}: ${statusText(sight.view, clock.date())}\n${paged(whole, part, `section=${name}`)}`;
    return {
      body: {
        ok: true,
        game,
        rev,
        ...matchFields(sight, played),
        ...(caller.json && observationOf(sight.view, actions, events, clock.date())),
      },
      text,
    };
  }

  #actions(caller: Caller, sight: Sight): Actions {
    return new Actions(this.#world.game.manifest.actions, sight.view.actions, caller.permits);
  }

  #fitted(caller: Caller, result: string, room: number): string {
    if (result.length <= room) return result;
    this.#longResults.set(mailboxOf(caller), result);
    return shorten(result, room - RESULT_POINTER.length) + RESULT_POINTER;
  }

  #remember(caller: Caller, shown: Shown): (() => void) | undefined {
    if (caller.anonymous || caller.signal.aborted) return undefined;
    const before = this.#shown.get(caller.id);
    this.#shown.delete(caller.id);
    this.#shown.set(caller.id, shown);
    const [oldest] = this.#shown.keys();
    if (oldest !== undefined && this.#shown.size > LIMITS.clients) this.forget(oldest);
    return () => {
      // A later reply was a delta on the one that got lost, so nothing can be assumed.
      if (before && this.#shown.get(caller.id) === shown) this.#shown.set(caller.id, before);
      else this.#shown.delete(caller.id);
    };
  }

  #revisionOf(sight: Sight): number {
    const { deadline: _deadline, quietMs: _quietMs, ...lasting } = sight.view;
    const content = [sight.world, sight.eventsEnd, lasting];
    if (this.#latest && isSameJson(this.#latest.content, content)) return this.#latest.rev;
    if (this.#rev >= this.#reserved) {
      this.#world.store.update({ reservedRev: this.#rev + REVISIONS_RESERVED });
      this.#reserved = this.#rev + REVISIONS_RESERVED;
    }
    const rev = ++this.#rev;
    this.#latest = { rev, content };
    this.#revisions.set(rev, { ...sight, state: '' });
    this.#revisions.delete(rev - REVISIONS_KEPT);
    return rev;
  }
}
