import type { Call, Status, Verdict } from './view.ts';

/** A fault of the game itself, such as an uncaught exception. */
export interface GameFault {
  /** After an `error` the game may go on. */
  kind: 'error' | 'crash' | 'hang';
  /** What the game said, or what was noticed. */
  message: string;
  /** Where in the game's code it happened. */
  stack?: string;
}

/** The game as a program sees it. */
export interface Observation {
  /** As in the view. */
  status: Status;
  /** Whether the status is `over`. */
  over: boolean;
  /** Each row's `data`, or else its text, by section and key. */
  view: Record<string, Record<string, unknown>>;
  /** Each entry can be passed to `act` as it is. */
  legal: { action: string; args: Record<string, unknown> }[];
  /** Rules text, by name. */
  definitions?: Record<string, string>;
  /** What has happened since the caller's last view. */
  events?: string[];
  /** In a reply: the game's faults since the caller's last view. Absent if there were none. */
  faults?: GameFault[];
  /** The time left for a timed decision. */
  secondsLeft?: number;
}

/** A flow script's only handle on the game. Every action goes through the transaction. */
export interface Player<C extends Call = Call, Settings = Record<string, unknown>> {
  /** As `ctx.settings`. */
  readonly settings: Settings;
  /** JSON that the seat's flows keep between runs, such as a strategy. Stored when the script ends. */
  readonly memory: Record<string, unknown>;
  /** Reads the game. Each observation has the events since the one before. */
  observe(): Promise<Observation>;
  /** Fails the flow unless the action is `done` and the game at rest. Catching the error does not save the flow. */
  act(call: C): Promise<Observation & Verdict>;
  /** Returns any outcome but `unknown`, such as a refusal with `STALE`, for a script that can decide again. */
  attempt(call: C): Promise<Observation & Verdict>;
  /** Until a CEL condition holds, by default until a decision is due. Fails the flow after `seconds` (40). */
  wait(until?: string, seconds?: number): Promise<Observation>;
  /** As `wait`, but returns undefined when the time is up. */
  waitAtMost(until: string | undefined, seconds: number): Promise<Observation | undefined>;
  /** Whether a CEL condition holds in the state last shown to the script. It reads nothing and does not wait. */
  holds(condition: string): Promise<boolean>;
  /** Asks a service on one of the pack's further links, such as a model. The main link is the game's, and is refused. */
  request<Reply = unknown>(link: string, frame: unknown): Promise<Reply>;
  /** Tells the caller how far the flow has come. */
  progress(text: string): void;
}

/** A script fails its flow by throwing. */
export type Script<C extends Call = Call, Settings = Record<string, unknown>> = (
  /** Plays the seat. */
  player: Player<C, Settings>,
  /** The arguments of the flow. */
  args: Record<string, unknown>,
) => Promise<{ message?: string; data?: unknown } | void>;
