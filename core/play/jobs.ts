import { mailboxOf, type Caller } from '../protocol/caller.ts';
import { fault, type GameError } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { failure, type Report } from '../protocol/reply.ts';
import { Run, type RunOptions, type SeatParts } from './run.ts';

export interface Job {
  run: Run;
  /** Never rejects. */
  finished: Promise<Report>;
  report?: Report;
  /** The call that started it has returned without its report. */
  detached: boolean;
}

/** The work under way at a seat. Writes run one at a time, and all belong to the lease's holder. */
export class Jobs {
  readonly #parts: SeatParts;
  #writing: Job[] = [];
  readonly #reading = new Set<Job>();
  readonly #uncollected = new Map<string, Job>();
  #closed?: GameError;

  constructor(parts: SeatParts) {
    this.#parts = parts;
  }

  get current(): Job | undefined {
    return this.#writing[0];
  }

  withId(id: string): Job | undefined {
    return this.#writing.find(({ run }) => run.options.id === id);
  }

  start(caller: Caller, options: RunOptions, writes: boolean, work: (run: Run) => Promise<Report>): Job {
    if (this.#closed) throw this.#closed;
    const run = new Run(this.#parts, caller, options);
    if (!writes) {
      const job = this.#track(run, work(run), () => this.#reading.delete(job));
      this.#reading.add(job);
      return job;
    }
    this.#parts.lease.admit(caller);
    const before = this.#writing.at(-1);
    if (before && (before.detached || before.run.signal.aborted))
      throw fault('BUSY', 'An earlier action is still running.');
    if (this.#writing.length >= LIMITS.queuedCalls)
      throw fault('TOO_LARGE', `At most ${LIMITS.queuedCalls} writes may wait their turn.`);
    const { epoch, end } = this.#parts.lease.use(caller);
    run.epoch = epoch;
    const refused = (error: GameError) => {
      if (options.call) run.noteRefusal(options.call, error);
      throw error;
    };
    const job = this.#track(run, before ? this.#after(before, run).then(() => work(run), refused) : work(run), () => {
      this.#writing = this.#writing.filter((other) => other !== job);
      end();
    });
    this.#writing.push(job);
    return job;
  }

  /** Keeps a job's report until its client's next call. */
  leave(job: Job, caller: Caller): void {
    job.detached = true;
    this.#uncollected.set(mailboxOf(caller), job);
  }

  uncollected(caller: Pick<Caller, 'id' | 'anonymous'>): Job | undefined {
    return this.#uncollected.get(mailboxOf(caller));
  }

  collected(job: Job, mailbox: string): void {
    if (this.#uncollected.get(mailbox) === job) this.#uncollected.delete(mailbox);
  }

  /** Stops one client's jobs, or everyone's. Returns those that were running. */
  stop(why: GameError, mailbox?: string): Job[] {
    const all = mailbox === undefined ? this.#writing : [...this.#writing, ...this.#reading];
    const stopped = all.filter(({ run }) => mailbox === undefined || mailboxOf(run.caller) === mailbox);
    for (const { run } of stopped) run.stop(why);
    return stopped;
  }

  forget(mailbox: string): void {
    this.#uncollected.delete(mailbox);
  }

  /** Takes no more work, and resolves when the action in flight has its outcome. It is not interrupted. */
  async drain(why: GameError): Promise<void> {
    this.#closed = why;
    for (const { run } of this.#reading) run.stop(why);
    for (const { run } of this.#writing) run.windDown(why);
    await Promise.all(this.#writing.map(({ finished }) => finished));
  }

  /** Writes sent in parallel were decided together, so they follow the rules of steps. */
  async #after(before: Job, run: Run): Promise<void> {
    const { ok } = await before.finished;
    if (!ok) throw fault('SKIPPED', 'The action sent before this one was not done.');
    if (before.run.cursor.revealed && !run.options.blind)
      throw fault('REVEALED', 'The action sent before this one brought something new to light.');
    run.cursor.revealed = before.run.cursor.revealed;
    run.cursor.base = before.run.cursor.base;
  }

  #track(run: Run, work: Promise<Report>, done: () => void): Job {
    const finished = work
      .catch((error: unknown) => failure(error, run.lastEntry === undefined ? 'refused' : 'partial'))
      .then((report) => {
        done();
        return (job.report = report);
      });
    const job: Job = { run, finished, detached: false };
    return job;
  }
}
