import type { EventLog } from '../observation/events.ts';
import { SeenPaths } from '../observation/seen-paths.ts';
import type { Verdict } from '../pack/view.ts';
import { asGameError, fault, type GameError } from '../protocol/errors.ts';
import { isSameJson } from '../util/json-changes.ts';
import { canonical } from '../util/json.ts';
import { LATE, within, type Clock } from '../util/time.ts';
import type { Table } from './match/table.ts';
import type { Attempt, Game, Reading } from './ports.ts';

export interface Sight extends Reading {
  /** The view's basis, comparable as text. */
  basis: string;
  eventsEnd: number;
  at: number;
  /** Its place among the reads of all seats at the table, and how many intents they had made by then. */
  order: number;
  intents: number;
}

/** A verdict, for the pack to remember. */
export interface Conclusion {
  attempt: Attempt;
  verdict: Verdict;
}

export interface Watch {
  deadline: number;
  /** Until then, a read is waited for and a failed one is tried again, even past the deadline. */
  insistsUntil?: number;
  signal?: AbortSignal;
  attempt?: Attempt;
  /** A read that is already under way, to serve as the first. */
  begun?: Promise<Sight>;
  /** Take states as others read them, while this says so. */
  passive?: () => boolean;
  /** Ends the watch at a failed read, instead of trying again. */
  givesUp?: (error: GameError) => boolean;
  /** Ends the watch, once it says yes. `atRest`: not busy, and nothing new for the quiet time. */
  accepts: (sight: Sight, atRest: boolean) => boolean | Promise<boolean>;
}

export interface Watched {
  accepted: boolean;
  /** The last state read during the watch. */
  sight?: Sight;
  /** Set if the last read failed. */
  error?: GameError;
}

const DEFAULT_INTERVAL_MS = 50;
const MAX_RETRY_MS = 1_000;
const SHORTEST_READ_MS = 2_000;
const OWED_KEPT = 4;

/** Reads the game for pending calls, and for nothing else. */
export class StateReader {
  readonly #game: Game;
  readonly #clock: Clock;
  readonly #events: EventLog;
  readonly #sleepers = new Set<{ wake: () => void; passive: boolean }>();
  readonly seenPaths = new SeenPaths();
  /** Conclusions for which no state could be read. They are made on the next that can. */
  #owed: Conclusion[] = [];
  #changes = 0;
  /** The count of changes when each read was asked for. The game may push before a watch takes that read up. */
  readonly #changesBefore = new WeakMap<Promise<Sight>, number>();
  table: Table;
  last?: Sight;

  constructor(game: Game, clock: Clock, events: EventLog, table: Table) {
    this.table = table;
    this.#game = game;
    this.#clock = clock;
    this.#events = events;
  }

  get owesConclusion(): boolean {
    return this.#owed.length > 0;
  }

  read(attempt?: Attempt): Promise<Sight> {
    const read = this.table.reads.run(async () => {
      let reading = await this.#game.read(attempt);
      for (const owed of this.#owed.splice(0))
        reading = (await this.#concluded(owed, reading).catch(() => {})) ?? reading;
      return this.note(reading);
    });
    this.#changesBefore.set(read, this.#changes);
    return read;
  }

  async readBy(deadline: number, signal?: AbortSignal): Promise<Sight> {
    const sight = await within(this.#clock, deadline - this.#clock.now(), this.read(), signal);
    if (sight === LATE) throw fault('LINK_TIMEOUT', 'The game did not answer in time.');
    return sight;
  }

  /** Tells the pack a verdict, and gives the same state as the pack then renders it. */
  async conclude(conclusion: Conclusion, sight: Sight | undefined): Promise<Sight | undefined> {
    try {
      if (sight) {
        const reading = await this.#concluded(conclusion, sight);
        return reading ? this.note(reading) : sight;
      }
    } catch (error) {
      // Only a runner that lacks the state is sure not to have run the hook.
      if (asGameError(error).code !== 'STALE') return sight;
    }
    this.#owed = [...this.#owed.slice(-OWED_KEPT), conclusion];
    return sight;
  }

  /** The game may have changed: whoever waits should look now. */
  changed(): void {
    this.#changes++;
    for (const sleeper of this.#sleepers) sleeper.wake();
  }

  async watch(watch: Watch): Promise<Watched> {
    const { insistsUntil = 0, signal, attempt, begun, passive, givesUp, accepts } = watch;
    const watched: Watched = { accepted: false };
    let still: { mark: string; since: number } | undefined;
    let failures = 0;
    const unread = begun ? [begun] : [];
    let { deadline } = watch;
    // Even a watch with no time gets one real look, and the time to see whether that state is at rest.
    let readDeadline = Math.max(deadline, insistsUntil, this.#clock.now() + SHORTEST_READ_MS);
    while (!signal?.aborted) {
      const { mode, intervalMs = DEFAULT_INTERVAL_MS, quietMs = 0 } = this.#game.manifest.read ?? {};
      // A read that came with a prepare has no count, and so is taken to have missed a change.
      const changes = unread[0] ? this.#changesBefore.get(unread[0]) : this.#changes;
      const isPassive = passive?.() ?? false;
      const startedAt = this.#clock.now();
      let pause = mode === 'poll' && !isPassive ? intervalMs : isPassive ? MAX_RETRY_MS : Infinity;
      let sight: Sight | undefined;
      try {
        const read = isPassive
          ? this.last
          : await within(this.#clock, readDeadline - startedAt, unread.pop() ?? this.read(attempt), signal);
        if (read === LATE) break;
        sight = read;
        watched.error = undefined;
        failures = 0;
      } catch (error) {
        watched.error = asGameError(error);
        if (givesUp?.(watched.error)) break;
        still = undefined;
        pause = Math.min(MAX_RETRY_MS, intervalMs * 2 ** failures++);
      }
      if (sight) {
        const isFirst = !watched.sight;
        watched.sight = sight;
        const mark = `${sight.view.status} ${sight.eventsEnd} ${sight.basis}`;
        if (still?.mark !== mark) still = { mark, since: this.#clock.now() };
        const quietLeft = (sight.view.quietMs ?? quietMs) - Math.max(0, startedAt - still.since);
        const moving = sight.view.status === 'busy';
        const accepted = accepts(sight, !moving && quietLeft <= 0);
        if (typeof accepted === 'boolean' ? accepted : await accepted) return { ...watched, accepted: true };
        // A decision's time may run out with no word from the game.
        const timeLeft = (sight.view.deadline ?? -Infinity) - this.#clock.date();
        if (timeLeft >= 0) pause = Math.min(pause, timeLeft + 1);
        if (!moving && quietLeft > 0) pause = Math.min(pause, quietLeft);
        if (!moving && quietLeft > 0 && isFirst) {
          deadline = Math.max(deadline, this.#clock.now() + quietLeft + intervalMs);
          readDeadline = Math.max(readDeadline, deadline);
        }
      }
      const left = Math.max(deadline, watched.error ? insistsUntil : 0) - this.#clock.now();
      if (left <= 0) break;
      // A game that pushes without pause is still read at most once per interval.
      const missed = this.#changes !== changes;
      await this.#sleep(Math.min(left, pause, missed ? intervalMs : Infinity), isPassive, signal);
    }
    return watched;
  }

  async #sleep(ms: number, passive: boolean, signal?: AbortSignal): Promise<void> {
    const sleeper = { passive, wake: () => {} };
    this.#sleepers.add(sleeper);
    await within(this.#clock, ms, new Promise<void>((resolve) => (sleeper.wake = resolve)), signal);
    this.#sleepers.delete(sleeper);
  }

  async #concluded({ attempt, verdict }: Conclusion, reading: Reading): Promise<Reading | undefined> {
    const view = await this.#game.conclude(attempt, verdict, reading.state);
    return view && { ...reading, view };
  }

  /** Takes a state that the game has just given as the latest. */
  note({ view, state, connection, world, verdict }: Reading): Sight {
    // Compiled schemas are cached by identity, so an unchanged set keeps its objects.
    if (this.last && view.actions && isSameJson(this.last.view.actions, view.actions))
      view.actions = this.last.view.actions;
    if (view !== this.last?.view) this.seenPaths.note(view);
    this.last = {
      view,
      state,
      connection,
      world,
      verdict,
      basis: this.last && view.basis === this.last.view.basis ? this.last.basis : canonical(view.basis),
      eventsEnd: this.#events.end,
      at: this.#clock.now(),
      order: this.table.nextRead(),
      intents: this.table.intents,
    };
    for (const sleeper of this.#sleepers) if (sleeper.passive) sleeper.wake();
    return this.last;
  }
}
