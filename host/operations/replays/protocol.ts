import type { Leaf, Shape } from '../../../core/observation/album.ts';
import type { Review } from '../../../core/pack/index.ts';
import type { Step } from '../review/steps.ts';
import type { Summary } from '../review/summary.ts';

/** What the player is given of a match, by the console or by an exported file. */

export const PAGE_STEPS = 50;
/** The id of the element of an exported file that holds an `Exported`. */
export const DATA_ID = 'replay';

export interface Listed extends Summary {
  seat: string;
  /** All of the match's, this one included. */
  seats: string[];
}

export interface MatchList {
  matches: Listed[];
  /** The `before` of the next page. */
  next?: number;
}

export interface Overview extends Listed {
  /** 0 if anything came before the first call. */
  firstStep: number;
  lastStep: number;
  /** Over the steps. */
  series: NonNullable<Review['series']>;
  /** The steps that have one, in order. */
  screenshots: number[];
  /** The extensions that it can be exported with. */
  formats: string[];
}

/** Step 0 has no call. */
export interface Frame extends Pick<Step, 'step' | 'events' | 'note'> {
  call?: Pick<Step, 'client' | 'at' | 'outcome' | 'code' | 'message' | 'gameMs' | 'thinkMs'> & { text: string };
}

/** The view after a step. */
export interface Scene extends Leaf {
  text: string;
  /** What a reply tells of it to one who has the view before. */
  changes: string;
}

/** Page `n` begins at step `n * PAGE_STEPS`. */
export interface Page {
  frames: Frame[];
  scenes: (Scene | null)[];
  shapes: Shape[];
}

/** Calls, events and notes can be searched in the file. `packed` is the rest of the page, in gzip and base64. */
export interface Exported {
  overview: Overview;
  pages: { frames: Frame[]; packed: string }[];
  /** Data URLs, by step. */
  screenshots: Record<number, string>;
}
