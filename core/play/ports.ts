import type { Manifest } from '../../schemas/types/manifest.js';
import type { ControlOp, GameFault, Send } from '../pack/index.ts';
import type { Call, Verdict, View } from '../pack/view.ts';
import type { JsonObject } from '../util/json.ts';
import type { CheckedCall } from './actions.ts';

/** What the rules need from the world. The host implements these; the fault simulation does too. */

export interface Reading {
  view: View;
  /** Names the pack's state, which stays with the pack. Equal states have equal names. */
  state: string;
  /** Rises each time the main link is lost. */
  connection: number;
  /** Rises each time the pack reports a new world. */
  world: number;
  /** The pack's verdict on the attempt that was passed to `read`, if this state were at rest. */
  verdict?: Verdict;
}

/** All that any runner needs to judge an action. */
export interface Attempt {
  call: CheckedCall;
  before: string;
  receipt?: unknown;
}

export interface Prepared {
  plan: Send | Verdict;
  /** The pack's changed `saved`, as JSON, to be written with the intent. */
  saved?: string;
  /** What `accept` will tell. */
  events?: string[];
  /**
   * Exactly one of these follows: the write succeeded, or the pack's changes must be undone. `accept` may give the
   * state that a verdict has led to.
   */
  accept(): Reading | undefined;
  discard(): Promise<void>;
}

export interface Asking {
  /** Unique to this attempt. */
  key: string;
  /** The state on which the call's first action was checked. A later step may be translated against it. */
  first?: string;
}

export interface Delivery {
  /** Resolves however late the receipt comes. Rejects with `detail.unsent` only if the frame cannot have left. */
  receipt: Promise<unknown>;
  /** Takes the frame back if it is still queued. `receipt` then rejects as unsent. */
  withdraw(): void;
  /** Lets other requests pass this one, which keeps its place for a late reply. */
  giveWay(): void;
}

export interface GameListener {
  event(text: string, from?: string): void;
  fault(fault: GameFault): void;
  changed(): void;
  takeover(): void;
}

/** A running game, as one seat sees and plays it. */
export interface Game {
  /** It has a lease of its own, or may have. */
  readonly mirrorsLease: boolean;
  readonly manifest: Pick<Manifest, 'read' | 'actions'>;
  listen(listener: GameListener): void;
  /** Connects if need be. Refuses a game whose version is outside the pack's range. */
  read(attempt?: Attempt): Promise<Reading>;
  /** Undefined if the pack reads no foreign steps. */
  translate(step: JsonObject, state: string, first: string): Promise<Call | undefined>;
  prepare(call: CheckedCall, on: Reading, asking: Asking): Promise<Prepared>;
  /** Reads, and goes on to prepare if all that a call is checked against is as in `expected`. Rejects as `read` does. */
  readAndPrepare(
    call: CheckedCall,
    expected: Reading,
    asking: Asking,
  ): Promise<{ reading: Reading; prepared?: Prepared }>;
  /** Sends once, and only on the connection that `checked` was read from. */
  send(plan: Send, checked: Reading): Delivery;
  judge(attempt: Attempt): Promise<Verdict | undefined>;
  /** Returns the view of `after` anew, if the pack remembers verdicts. */
  conclude(attempt: Attempt, verdict: Verdict, after: string): Promise<View | undefined>;
  control(op: ControlOp, lease: { leaseMs: number; key?: string }): Promise<void>;
}

export interface Intent extends CheckedCall {
  /** The caller's id for the whole call, with a digest of what the call asked. */
  id?: string;
  digest?: string;
  step: number;
  client: string;
  epoch: number;
  at: number;
  /** From the reply before to this call. */
  thinkMs: number;
}

export interface Entry extends Intent {
  /** Counts the seat's actions. */
  number: number;
  /** Absent between the intent and the outcome. */
  verdict?: Verdict;
  gameMs?: number;
  /** Of an action that is whole in one write, for a history that a crash has cut short. */
  events?: string[];
  /** What the one who lifted the halt said. */
  resolved?: string;
  /** The reply to the whole call, on its last entry, when the entries alone do not give it. */
  report?: JsonObject;
}

export type EntryChange = Pick<Entry, 'verdict' | 'gameMs' | 'resolved' | 'report'>;

export interface Takeover {
  by: string;
  at: number;
}

export interface SeatRecord {
  /** No revision up to this one may be given out again. */
  reservedRev?: number;
  takeover?: Takeover | null;
  /** The notice of a lifted halt, until an agent has played on. */
  lifted?: string | null;
}

/** A write is atomic and shows at once, or throws. It is durable only once `synced` has resolved. */
export interface SeatStore {
  record(): SeatRecord;
  update(change: SeatRecord): void;
  /** Returns the entry's number. */
  append(entry: Omit<Entry, 'number'>, saved?: string): number;
  amend(number: number, change: EntryChange): void;
  withId(id: string): Entry[];
  latest(): Entry | undefined;
  between(first: number, last: number): Entry[];
  /** Waits for the seat's writes so far. Seats that wait at the same time share one sync of the disk. */
  synced(): Promise<void>;
}
