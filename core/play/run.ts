import type { EventLog } from '../observation/events.ts';
import type { Verdict } from '../pack/view.ts';
import type { Caller } from '../protocol/caller.ts';
import { fault, type GameError } from '../protocol/errors.ts';
import type { Clock } from '../util/time.ts';
import { Actions, type CheckedCall } from './actions.ts';
import { Cursor } from './cursor.ts';
import type { Journal } from './journal.ts';
import type { Lease } from './lease.ts';
import type { SeatHistory } from './match/history.ts';
import type { Table } from './match/table.ts';
import type { Game } from './ports.ts';
import { Progress } from './progress.ts';
import type { StateReader, Sight } from './state-reader.ts';

/** The parts of a seat that a transaction works with. */
export interface SeatParts {
  game: Game;
  clock: Clock;
  events: EventLog;
  reader: StateReader;
  lease: Lease;
  journal: Journal;
  table: Table;
  history: SeatHistory;
}

export interface RunOptions {
  id?: string;
  digest?: string;
  blind?: boolean;
  /** The view that the caller decided from. */
  base?: Sight;
  thinkMs?: number;
  /** The first action asked for, which a refusal of the whole call is told of. */
  call?: CheckedCall;
}

/** One call's right to work at a seat, for an action, a sequence or a flow. It may outlast the call. */
export class Run {
  readonly parts: SeatParts;
  readonly caller: Caller;
  readonly options: RunOptions;
  readonly cursor: Cursor;
  readonly progress = new Progress();
  readonly #stopper = new AbortController();
  #windingDown = false;
  /** The lease under which it may write; none for a run that only reads. */
  epoch?: number;
  /** Counts the steps begun. */
  step = 0;
  lastEntry?: number;

  constructor(parts: SeatParts, caller: Caller, options: RunOptions) {
    this.parts = parts;
    this.caller = caller;
    this.options = options;
    this.cursor = new Cursor(options.base);
    this.progress.listener = (text) => caller.progress(text);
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

  /** Puts a call that was refused before its intent into the history, after the state that it was refused on. */
  noteRefusal(call: CheckedCall, { code, message }: Pick<Verdict, 'code' | 'message'>): void {
    const { history } = this.parts;
    if (this.cursor.sight) history.saw(this.cursor.sight);
    history.refused({ ...call, code, message, client: this.caller.name });
  }
}
