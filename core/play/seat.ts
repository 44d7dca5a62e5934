import { compileCondition } from '../observation/conditions.ts';
import { EventLog } from '../observation/events.ts';
import { mailboxOf, type Caller } from '../protocol/caller.ts';
import { asGameError, explain, fault, NEXT_STEP, type GameError } from '../protocol/errors.ts';
import { failure, headline, plainReply, type Reply, type Report } from '../protocol/reply.ts';
import { quote, shorten } from '../util/text.ts';
import { LATE, seconds, within, type Clock } from '../util/time.ts';
import { Actions } from './actions.ts';
import { Jobs, type Job } from './jobs.ts';
import { callText, Journal } from './journal.ts';
import { Lease } from './lease.ts';
import { SeatHistory } from './match/history.ts';
import type { MatchStore } from './match/records.ts';
import type { Table } from './match/table.ts';
import type { Game, SeatStore } from './ports.ts';
import { Run, type RunOptions, type SeatParts } from './run.ts';
import { digestOf, firstCallOf, isUndeclared, planSteps, runSteps, storedReport, writes } from './sequence.ts';
import { ShownViews } from './shown-views.ts';
import { StateReader, type Sight } from './state-reader.ts';
import { DEFAULT_WAIT_SECONDS, waitUntil } from './waiting.ts';

export interface SeatOptions {
  name: string;
  game: Game;
  store: SeatStore;
  matches: MatchStore;
  /** Seats that play one game together share a table. */
  table: Table;
  clock: Clock;
  leaseMs: () => number;
  /** Lines for a full observation, such as that flows exist. */
  hints?: () => string[];
}

export interface ActRequest {
  steps: unknown[];
  rev?: number;
  id?: string;
  blind?: boolean;
}

interface Lifted {
  notice: string;
  told: Set<string>;
}

/** Left for rendering and the way back, so that a call never passes its deadline. */
const REPLY_MARGIN_MS = 50;
const LIFTED_CHARS = 600;
const RUNNING: Report = { ok: false, outcome: 'running', message: 'Still under way. Call wait for the outcome.' };

/** One player's place in a game: its lease, its transactions, its history and what each client has been shown. */
export class Seat implements SeatParts {
  readonly name: string;
  readonly game: Game;
  readonly store: SeatStore;
  readonly matches: MatchStore;
  table: Table;
  readonly clock: Clock;
  readonly events = new EventLog();
  readonly reader: StateReader;
  readonly lease: Lease;
  readonly journal: Journal;
  readonly history: SeatHistory;
  readonly jobs: Jobs;
  readonly shownViews: ShownViews;
  #unwatch: () => void;
  /** What was said when a halt was last lifted. Each other client is told once, until an agent has played on. */
  #lifted?: Lifted;
  readonly #hints: () => string[];

  constructor({ name, game, store, matches, table, clock, leaseMs, hints = () => [] }: SeatOptions) {
    this.name = name;
    this.game = game;
    this.store = store;
    this.matches = matches;
    this.table = table;
    this.clock = clock;
    this.#hints = hints;
    this.reader = new StateReader(game, clock, this.events, table);
    this.lease = new Lease(game, store, clock, leaseMs);
    this.journal = new Journal(store);
    const { lifted } = store.record();
    if (lifted) this.#lifted = { notice: lifted, told: new Set() };
    this.history = new SeatHistory(this, (last) => store.between(last + 1, Number.MAX_SAFE_INTEGER));
    this.jobs = new Jobs(this);
    this.shownViews = new ShownViews(this);
    this.#unwatch = table.onChange(() => this.reader.changed());
    game.listen({
      event: (text, from) => {
        this.events.add(text, from);
        this.history.eventAdded();
      },
      fault: (found) => {
        this.events.addFault(found);
        this.history.eventAdded();
      },
      changed: () => this.table.changed(),
      takeover: () => this.takeOver('in the game'),
    });
  }

  /** Moves to the table of a game that the seat has joined, or back to its own. */
  sitAt(table: Table): void {
    this.#unwatch();
    this.table = this.reader.table = table;
    this.#unwatch = table.onChange(() => this.reader.changed());
  }

  async observe(caller: Caller, { since, section }: { since?: number; section?: string } = {}): Promise<Reply> {
    const { halt } = this.journal;
    const cached = this.#mustNotRead(caller) ? this.reader.last : undefined;
    const sight = cached ?? (await this.reader.readBy(caller.deadline - REPLY_MARGIN_MS, caller.signal));
    if (section !== undefined) {
      this.history.saw(sight);
      return this.shownViews.showSection(caller, sight, section, this.history.partAt(sight));
    }
    const notices = cached
      ? [`This view is ${seconds(this.clock.now() - cached.at)} old: reading now could disturb the game.`]
      : [];
    const reply = this.#show(caller, sight, { ok: true }, since, notices);
    if (!halt || cached || caller.signal.aborted) return reply;
    halt.observers.add(mailboxOf(caller));
    return undoing(reply, () => halt.observers.delete(mailboxOf(caller)));
  }

  async act(caller: Caller, { steps: raw, rev, id, blind }: ActRequest): Promise<Reply> {
    const call = firstCallOf(raw);
    let job: Job;
    try {
      const declared = this.game.manifest.actions;
      // What the game declares comes and goes, so a call is recognised by the manifest's actions alone.
      const asked = planSteps(raw, new Actions(declared, undefined, caller.permits), true);
      const digest = id === undefined ? undefined : digestOf(asked);
      const needsGame = asked.some((step) => isUndeclared(step, declared));
      // Only a read tells a misspelt action from one that the game declares, and no step may run before that is known.
      if (needsGame && !this.reader.last && (id === undefined || this.journal.withId(id).length === 0))
        await this.glance(caller);
      const running = id === undefined ? undefined : this.jobs.withId(id);
      const entries = id === undefined || running ? [] : this.journal.withId(id);
      const known = running?.run.options ?? entries[0];
      if (known && known.digest !== digest)
        throw fault('ID_REUSED', `The id ${JSON.stringify(id)} was used for another action.`);
      if (running) return await this.#await(caller, running, rev);
      if (known) return await this.#repeat(caller, storedReport(entries, asked), rev);
      const atRunTime = this.reader.last?.view.actions;
      const steps = needsGame
        ? planSteps(raw, new Actions(declared, atRunTime, caller.permits), atRunTime !== undefined)
        : asked;
      job = this.#start(caller, { id, digest, blind, call }, rev, steps.some(writes), (run) => runSteps(run, steps));
    } catch (error) {
      const { code, message } = asGameError(error);
      if (call) this.history.refused({ ...call, code, message, client: caller.name });
      const notices = this.#liftedNotices(caller);
      const told = notices.length > 0 && { lines: notices.map((notice) => `! ${notice}`), fields: { notices } };
      return plainReply({ ...failure(error, 'refused'), ...told }, this.name);
    }
    return this.#own(caller, job, rev);
  }

  /** The present state, for the host's own use: the caller does not count as having been shown it. */
  async glance(caller: Caller): Promise<Sight> {
    const cached = this.#mustNotRead(caller) ? this.reader.last : undefined;
    return cached ?? this.reader.readBy(caller.deadline - REPLY_MARGIN_MS, caller.signal);
  }

  /** Runs other work, such as a flow, as `act` runs steps: under the lease, stoppable, and collected by `wait`. */
  perform(caller: Caller, work: (run: Run) => Promise<Report>): Promise<Reply> {
    return this.#own(caller, this.#start(caller, {}, undefined, true, work));
  }

  async wait(
    caller: Caller,
    { until, timeout = DEFAULT_WAIT_SECONDS }: { until?: string; timeout?: number } = {},
  ): Promise<Reply> {
    const condition = until ? compileCondition(until) : undefined;
    const asked = this.clock.now() + timeout * 1000;
    const deadline = Math.min(asked, caller.deadline);
    const job = this.jobs.uncollected(caller);
    if (job) {
      const reply = await this.#await({ ...caller, deadline }, job, undefined, (report) => !condition || !report.ok);
      if (reply) return reply;
    }
    const run = new Run(this, { ...caller, deadline }, { base: this.shownViews.shown(caller)?.sight });
    const stop = () => run.stop(fault('STOPPED', 'The call was cancelled.'));
    caller.signal.addEventListener('abort', stop);
    const ms = Math.min(asked, caller.deadline - 2 * REPLY_MARGIN_MS) - this.clock.now();
    const waited = waitUntil(run, condition, ms, () => this.#mustNotRead(caller)).then(
      (): Report => ({ ok: true }),
      failure,
    );
    const ended = await within(this.clock, caller.deadline - REPLY_MARGIN_MS - this.clock.now(), waited);
    stop();
    caller.signal.removeEventListener('abort', stop);
    const timeIsUp = ended === LATE || (ended.code === 'WAIT_TIMEOUT' && run.cursor.sight?.view.paused === undefined);
    const cutShort: Report = { ...RUNNING, message: 'Not yet, and one call cannot last longer. Call wait again.' };
    const report = ended === LATE || (timeIsUp && asked > caller.deadline) ? cutShort : ended;
    return this.#show(caller, run.cursor.sight, report, 'last');
  }

  /** Lifts the halt, for a caller who has looked since. */
  resolve(caller: Caller, text: string): void {
    const { halt } = this.journal;
    if (!halt) return;
    if (!caller.person) this.lease.admit(caller);
    if (!halt.observers.has(mailboxOf(caller)))
      throw fault('NOT_OBSERVED', `You have not looked at the game since ${callText(halt.call)}.`);
    this.journal.resolve(text);
    const notice = `${caller.person ? 'A person' : caller.name} lifted the halt on ${callText(halt.call)}, and wrote: ${quote(shorten(text, LIFTED_CHARS))}`;
    this.#setLifted(text.trim() ? { notice, told: new Set([mailboxOf(caller)]) } : undefined);
  }

  takeOver(by: string): void {
    this.jobs.stop(fault('TAKEN_OVER', `A person has taken over (${by}).`));
    this.lease.takeOver(by);
  }

  /** The client's lease ends, once its action in flight has an outcome. */
  async release(clientId: string, why: GameError): Promise<void> {
    await Promise.all(this.jobs.stop(why, clientId).map(({ finished }) => finished));
    this.lease.release(clientId);
  }

  async leave(clientId: string): Promise<void> {
    await this.release(clientId, fault('STOPPED', 'The client has gone.'));
    this.jobs.forget(clientId);
    this.shownViews.forget(clientId);
  }

  /** Resolves when the last action has its outcome and the game's own lease is given back. */
  async drain(why: GameError): Promise<void> {
    await this.jobs.drain(why);
    if (this.lease.holder) this.lease.release(this.lease.holder.id);
    this.journal.catchUp();
    this.history.catchUp();
    await this.lease.told();
  }

  /** What stands in the way of play, for the top of a reply. */
  obstacles(caller: Caller): string[] {
    const { halt } = this.journal;
    const { takeover, holder } = this.lease;
    return [
      takeover && !caller.person && explain({ code: 'TAKEN_OVER', message: 'A person has taken over.' }),
      holder && holder.id !== caller.id && `${holder.name} is playing; you are watching.`,
      halt && `Halted: it is not known whether ${callText(halt.call)} happened. ${NEXT_STEP.HALTED}`,
      this.journal.isBehind &&
        explain({ code: 'LEDGER_FAILED', message: 'The ledger could not store the last outcome.' }),
    ].filter((line) => typeof line === 'string');
  }

  #setLifted(lifted: Lifted | undefined): void {
    if (lifted === this.#lifted) return;
    this.#lifted = lifted;
    try {
      this.store.update({ lifted: lifted?.notice ?? null });
    } catch {
      // It holds until the host ends, and `review` has the words for good.
    }
  }

  #liftedNotices(caller: Caller): string[] {
    const lifted = this.#lifted;
    if (!lifted || caller.person || caller.signal.aborted || lifted.told.has(mailboxOf(caller))) return [];
    lifted.told.add(mailboxOf(caller));
    return [lifted.notice];
  }

  /** Reads can have side effects, and one in the middle of an action could delay or confuse it. */
  #mustNotRead(caller: Caller): boolean {
    const { holder } = this.lease;
    const { last } = this.reader;
    const watches = caller.watchOnly || (holder !== undefined && holder.id !== caller.id);
    const wouldPlay = watches && Boolean(this.game.manifest.read?.sideEffects);
    if (wouldPlay && caller.watchOnly && !last)
      throw fault('NOT_ALLOWED', 'Reading this game changes it, and no player has read it yet.');
    return last !== undefined && (wouldPlay || this.jobs.current !== undefined);
  }

  #start(
    caller: Caller,
    options: RunOptions,
    rev: number | undefined,
    writing: boolean,
    work: (run: Run) => Promise<Report>,
  ): Job {
    caller.signal.throwIfAborted();
    const shown = this.shownViews.shown(caller, rev);
    const thinkMs = shown && !this.jobs.current ? this.clock.now() - shown.at : 0;
    return this.jobs.start(caller, { ...options, base: shown?.sight, thinkMs }, writing, work);
  }

  /** Cancelling the call that started a job stops the job. */
  async #own(caller: Caller, job: Job, rev?: number): Promise<Reply> {
    const stop = () => job.run.stop(fault('STOPPED', 'The call was cancelled.'));
    caller.signal.addEventListener('abort', stop);
    const reply = await this.#await(caller, job, rev);
    caller.signal.removeEventListener('abort', stop);
    return reply;
  }

  #await(caller: Caller, job: Job, rev: number | undefined): Promise<Reply>;
  #await(caller: Caller, job: Job, rev: undefined, answers: (report: Report) => boolean): Promise<Reply | undefined>;
  async #await(
    caller: Caller,
    job: Job,
    rev: number | undefined,
    answers: (report: Report) => boolean = () => true,
  ): Promise<Reply | undefined> {
    job.run.progress.listener = (text) => caller.progress(text);
    const ms = caller.deadline - REPLY_MARGIN_MS - this.clock.now();
    const report = job.report ?? (await within(this.clock, ms, job.finished, caller.signal));
    if (report === LATE || caller.signal.aborted) {
      job.run.progress.listener = () => {};
      this.jobs.leave(job, caller);
      const { doing } = job.run.progress;
      return plainReply(
        { ...RUNNING, lines: doing ? [shorten(doing, 200)] : [], fields: { progress: doing } },
        this.name,
      );
    }
    if (!answers(report)) return undefined;
    this.jobs.collected(job, mailboxOf(caller));
    const needsRev = caller.anonymous && report.code === 'STALE' && rev === undefined;
    const notices = needsRev ? ['A command with no name must pass --rev; or name yourself with --as.'] : [];
    const reply = this.#show(caller, job.run.cursor.sight, report, rev ?? 'last', notices);
    return undoing(reply, () => this.jobs.leave(job, caller));
  }

  async #repeat(caller: Caller, report: Report, rev: number | undefined): Promise<Reply> {
    const sight = await this.glance(caller).catch(() => undefined);
    return this.#show(caller, sight, report, rev ?? 'last');
  }

  #show(
    caller: Caller,
    sight: Sight | undefined,
    report: Report,
    since: number | 'last' | undefined,
    extra: string[] = [],
  ): Reply {
    if (!sight) return plainReply(report, this.name);
    const notices = [
      ...extra,
      ...(report.outcome === 'unknown' ? [] : this.obstacles(caller)),
      ...this.#liftedNotices(caller),
    ];
    if (report.outcome === 'done' && !caller.person && !caller.watchOnly) this.#setLifted(undefined);
    const earlier = this.jobs.uncollected(caller);
    if (earlier?.report && !caller.signal.aborted) {
      this.jobs.collected(earlier, mailboxOf(caller));
      notices.unshift(`Your earlier call ended: ${shorten(headline(earlier.report), 300)}`);
    }
    if (since === undefined) notices.push(...this.#hints());
    this.history.saw(sight);
    const part = this.history.partAt(sight);
    try {
      return this.shownViews.show(caller, sight, { report, since, notices, part });
    } catch (error) {
      // An outcome must reach its caller even when the view cannot.
      if (!report.outcome) throw error;
      return plainReply({ ...report, lines: [...(report.lines ?? []), headline(failure(error))] }, this.name);
    }
  }
}

function undoing(reply: Reply, undo: () => void): Reply {
  return {
    ...reply,
    retract() {
      reply.retract?.();
      undo();
    },
  };
}
