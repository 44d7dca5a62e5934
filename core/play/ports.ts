import type { Manifest } from '../../schemas/types/manifest.js';
import type { ControlOp, Send } from '../pack/index.ts';
import type { Call, Verdict, View } from '../pack/view.ts';
import type { JsonObject } from '../util/json.ts';
import type { CheckedCall } from './actions.ts';

/** What the rules need from the world. The host implements these; the fault simulation does too. */

export interface Reading {
  view: View;
  /** The pack's state as JSON. The rules only hand it back. */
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
  /** Exactly one of these follows: the write succeeded, or the pack's changes must be undone. */
  accept(): void;
  discard(): Promise<void>;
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
  changed(): void;
  takeover(): void;
}

export interface Game {
  readonly manifest: Pick<Manifest, 'read' | 'actions'>;
  listen(listener: GameListener): void;
  /** Connects if need be. Refuses a game whose version is outside the pack's range. */
  read(attempt?: Attempt): Promise<Reading>;
  /** Undefined if the pack reads no foreign steps. */
  translate(step: JsonObject, state: string, first: string): Promise<Call | undefined>;
  prepare(call: CheckedCall, state: string, key: string): Promise<Prepared>;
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
  /** What the one who lifted the halt said. */
  resolved?: string;
  /** The reply to the whole call, on its last entry, when the entries alone do not give it. */
  report?: JsonObject;
}

export type EntryChange = Pick<Entry, 'verdict' | 'gameMs' | 'resolved' | 'report'>;

export interface SeatRecord {
  /** No revision up to this one may be given out again. */
  reservedRev?: number;
  takeover?: { by: string; at: number } | null;
  note?: string | null;
}

/** Each write is atomic and durable when it returns, and throws when it is not. */
export interface SeatStore {
  record(): SeatRecord;
  update(change: SeatRecord): void;
  /** Returns the entry's number. */
  append(entry: Intent & EntryChange, saved?: string): number;
  amend(number: number, change: EntryChange): void;
  withId(id: string): Entry[];
  latest(): Entry | undefined;
}
