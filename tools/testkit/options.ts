export const CHECKS = ['legal', 'deltas', 'size', 'reload', 'dropped-link', 'secrets', 'flows'] as const;

export type CheckName = (typeof CHECKS)[number];

/** A stand-in that your own code has started. */
export interface StandIn {
  /** The settings that point the pack at it. */
  settings?: Record<string, unknown>;
  stop?: () => unknown;
}

/** What the pack plays. With none of `standIn`, `replay`, `launch` and `real`, it is the manifest's `standIn`. */
export interface GameOptions {
  /** As with `--set`. */
  settings?: Record<string, unknown>;
  /** A function that starts a new stand-in each time, or true if `settings` point at one that is running. */
  standIn?: boolean | (() => StandIn | Promise<StandIn>);
  /** A recording. */
  replay?: string;
  /** Starts the real game, and stops it afterwards. */
  launch?: boolean;
  /** Plays on the real game that is running. */
  real?: boolean;
  /** Variables for the real game and its settings. Default: this process's. A stand-in's settings come from none. */
  env?: Record<string, string | undefined>;
  signal?: AbortSignal;
}

export interface TestOptions extends GameOptions {
  /** Default: all; with `launch` or `flows`, only the flows. */
  checks?: (CheckName | 'all')[];
  flows?: string[];
  /** Default 1. */
  seed?: number;
  /** How many actions the random player takes. Default 40. */
  moves?: number;
  /** Seconds that one flow may take. Default 300. */
  timeout?: number;
  /** A file for a JUnit report. */
  junit?: string;
  /** A folder for the trace of each failure. Default: `traces` beside the JUnit report, else a temporary folder. */
  trace?: string;
  progress?: (line: string) => void;
}
