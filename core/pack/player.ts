import type { Call, Status, Verdict } from './view.ts';

/** A fault of the game itself, such as an uncaught exception. */
export interface GameFault {
  kind: 'error' | 'crash' | 'hang';
  message: string;
  stack?: string;
}

/** The game as a program sees it: each row's `data`, else its text, under `view[section][key]`. */
export interface Observation {
  status: Status;
  over: boolean;
  view: Record<string, Record<string, unknown>>;
  legal: { action: string; args: Record<string, unknown> }[];
  definitions?: Record<string, string>;
  events?: string[];
  /** In a reply: the game's faults since the caller's last view. Absent if there were none. */
  faults?: GameFault[];
  secondsLeft?: number;
}

/** A flow script's only handle on the game. Every action goes through the transaction. */
export interface Player<C extends Call = Call, Settings = Record<string, unknown>> {
  readonly settings: Settings;
  /** JSON that the seat's flows keep between runs, such as a strategy. Stored when the script ends. */
  readonly memory: Record<string, unknown>;
  observe(): Promise<Observation>;
  /** Fails the flow unless the outcome is `done`. */
  act(call: C): Promise<Observation & Verdict>;
  /** Returns any outcome but `unknown`, for a script that can decide again. */
  attempt(call: C): Promise<Observation & Verdict>;
  /** Until a CEL condition holds, by default until a decision is due. Fails the flow after `seconds` (40). */
  wait(until?: string, seconds?: number): Promise<Observation>;
  /** As `wait`, but returns undefined when the time is up. */
  waitAtMost(until: string | undefined, seconds: number): Promise<Observation | undefined>;
  /** Whether a CEL condition holds in the state last shown to the script. It reads nothing and does not wait. */
  holds(condition: string): Promise<boolean>;
  /** Asks a service on one of the pack's further links, such as a model. The main link is the game's, and is refused. */
  request<Reply = unknown>(link: string, frame: unknown): Promise<Reply>;
  progress(text: string): void;
}

/** A script fails its flow by throwing. */
export type Script<C extends Call = Call, Settings = Record<string, unknown>> = (
  player: Player<C, Settings>,
  args: Record<string, unknown>,
) => Promise<{ message?: string; data?: unknown } | void>;
