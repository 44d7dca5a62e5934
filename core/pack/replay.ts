import type { Pictured } from './picture.ts';
import type { Call, MatchResult, Verdict } from './view.ts';

/** A match as one seat played it, from its history. The game may have gone on to others since. */
export interface PlayedMatch {
  /** The seat's name, such as `go:2`. */
  seat: string;
  /** The `id` that the view's `match` had, as text. */
  id?: string;
  /** Absent while the seat may not know it. */
  seed?: string | number;
  /** Absent while the match lasts. */
  result?: MatchResult;
  /** The last that the view gave. */
  score?: number;
  /** Who acted from the seat. */
  clients: string[];
  /** Who else played. */
  others: string[];
  /** In epoch milliseconds. */
  beganAt: number;
  /** Each call in order, with the events that followed it. */
  steps: (Call & { outcome: Verdict['outcome'] | 'running'; events: string[] })[];
  /** The seat's last view. */
  last?: Pictured;
  /** The last `record` that the view's `match` had. */
  record?: unknown;
}
