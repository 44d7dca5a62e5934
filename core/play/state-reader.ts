import type { EventLog } from '../observation/events.ts';
import { SeenPaths } from '../observation/seen-paths.ts';
import type { View } from '../pack/view.ts';
import { asGameError, fault, type GameError } from '../protocol/errors.ts';
import { canonical } from '../util/json.ts';
import { LATE, Mutex, within, type Clock } from '../util/time.ts';
import type { Attempt, Game, Reading } from './ports.ts';

export interface Sight extends Reading {
  /** The view's basis, comparable as text. */
  basis: string;
  eventsEnd: number;
  at: number;
}

export interface Watch {
  deadline: number;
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

/** Reads the game for pending calls, and for nothing else. */
export class StateReader {
  readonly #game: Game;
  readonly #clock: Clock;
  readonly #events: EventLog;
  readonly #mutex = new Mutex();
  readonly #sleepers = new Set<{ wake: () => void; passive: boolean }>();
  readonly seenPaths = new SeenPaths();
  #changes = 0;
  #actionsText?: string;
  last?: Sight;

  constructor(game: Game, clock: Clock, events: EventLog) {
    this.#game = game;
    this.#clock = clock;
    this.#events = events;
  }

  read(attempt?: Attempt): Promise<Sight> {
    return this.#mutex.run(async () => this.#note(await this.#game.read(attempt)));
  }

  async readBy(deadline: number, signal?: AbortSignal): Promise<Sight> {
    const sight = await within(this.#clock, deadline - this.#clock.now(), this.read(), signal);
    if (sight === LATE) throw fault('LINK_TIMEOUT', 'The game did not answer in time.');
    return sight;
  }

  /** No read overlaps the task, so none can see a change that is not yet committed. */
  alone<Value>(task: () => Promise<Value>): Promise<Value> {
    return this.#mutex.run(task);
  }

  /** The same state, as the pack now renders it. */
  review(sight: Sight, view: View): Sight {
    return this.#note({ ...sight, view });
  }

  /** The game may have changed: whoever waits should look now. */
  changed(): void {
    this.#changes++;
    for (const sleeper of this.#sleepers) sleeper.wake();
  }

  async watch({ deadline: asked, signal, attempt, begun, passive, givesUp, accepts }: Watch): Promise<Watched> {
    const watched: Watched = { accepted: false };
    let still: { mark: string; since: number } | undefined;
    let failures = 0;
    const unread = begun ? [begun] : [];
    let deadline = asked;
    // Even a watch with no time gets one real look, and the time to see whether that state is at rest.
    let readDeadline = Math.max(deadline, this.#clock.now() + SHORTEST_READ_MS);
    while (!signal?.aborted) {
      const { mode, intervalMs = DEFAULT_INTERVAL_MS, quietMs = 0 } = this.#game.manifest.read ?? {};
      const changes = this.#changes;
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
        if (!moving && quietLeft > 0) pause = Math.min(pause, quietLeft);
        if (!moving && quietLeft > 0 && isFirst) {
          deadline = Math.max(deadline, this.#clock.now() + quietLeft + intervalMs);
          readDeadline = Math.max(readDeadline, deadline);
        }
      }
      const left = deadline - this.#clock.now();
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

  #note(reading: Reading): Sight {
    const { view } = reading;
    // Compiled schemas are cached by identity, so an unchanged set keeps its objects.
    const actionsText = view.actions && JSON.stringify(view.actions);
    if (actionsText === this.#actionsText && this.last) view.actions = this.last.view.actions;
    this.#actionsText = actionsText;
    this.seenPaths.note(view);
    this.last = { ...reading, basis: canonical(view.basis), eventsEnd: this.#events.end, at: this.#clock.now() };
    for (const sleeper of this.#sleepers) if (sleeper.passive) sleeper.wake();
    return this.last;
  }
}
