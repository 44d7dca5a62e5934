import type { EventLog } from '../observation/events.ts';
import type { Caller } from '../protocol/caller.ts';
import { fault, type GameError } from '../protocol/errors.ts';
import type { Clock } from '../util/time.ts';
import { Actions } from './actions.ts';
import type { Journal } from './journal.ts';
import type { Lease } from './lease.ts';
import type { Game } from './ports.ts';
import type { StateReader, Sight } from './state-reader.ts';

/** The parts of a seat that a transaction works with. */
export interface SeatParts {
  game: Game;
  clock: Clock;
  events: EventLog;
  reader: StateReader;
  lease: Lease;
  journal: Journal;
}

export interface RunOptions {
  id?: string;
  digest?: string;
  blind?: boolean;
  /** The view that the caller decided from. */
  base?: Sight;
  thinkMs?: number;
}

/** One call's work at a seat: an action, a sequence or a flow. It may outlast the call. */
export class Run {
  readonly parts: SeatParts;
  readonly caller: Caller;
  readonly options: RunOptions;
  readonly #stopper = new AbortController();
  #windingDown = false;
  /** The lease under which it may write; none for a run that only reads. */
  epoch?: number;
  /** What the next action must not be stale against. */
  base?: Sight;
  /** The newest state that the run has seen, which its reply will show. */
  sight?: Sight;
  /** `sight` was at rest a moment ago, so the next step need not read again. */
  fresh = false;
  /** The state on which the first action was checked. */
  firstState?: string;
  revealed = false;
  /** Counts the steps begun. */
  step = 0;
  lastEntry?: number;
  /** How far a long run has come, for the `running` reply. */
  doing?: string;
  progress: (text: string) => void;

  constructor(parts: SeatParts, caller: Caller, options: RunOptions) {
    this.parts = parts;
    this.caller = caller;
    this.options = options;
    this.base = options.base;
    this.progress = (text) => caller.progress(text);
  }

  get signal(): AbortSignal {
    return this.#stopper.signal;
  }

  stop(why: GameError): void {
    this.#stopper.abort(why);
  }

  /** Stops the run after the action in flight, which is left to finish. */
  windDown(why: GameError): void {
    this.#windingDown = true;
    this.stop(why);
  }

  get interruptsGame(): boolean {
    return this.signal.aborted && !this.#windingDown;
  }

  /** Throws unless the run may still send. Nothing may be awaited between this and the send. */
  confirm(): void {
    this.signal.throwIfAborted();
    if (this.epoch !== this.parts.lease.epoch) throw fault('STOPPED', 'The lease has passed to someone else.');
    this.parts.journal.refuseIfHalted();
  }

  actions(sight = this.parts.reader.last): Actions {
    return new Actions(this.parts.game.manifest.actions, sight?.view.actions, this.caller.permits);
  }

  /** The caller has asked to go on from this state, seen or not. */
  goOnFrom(sight: Sight, atRest: boolean): void {
    this.base = this.sight = sight;
    this.fresh = atRest;
  }
}
