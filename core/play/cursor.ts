import type { Sight } from './state-reader.ts';

/** Where a run stands in the game: what it decided from, and what it has seen since. */
export class Cursor {
  /** The view that the caller was last shown. Conditions see the events since then. */
  origin?: Sight;
  /** What the next action must not be stale against. */
  base?: Sight;
  /** The newest state that the run has seen, which its reply will show. */
  sight?: Sight;
  /** `sight` was at rest a moment ago, so the next step need not read again. */
  fresh = false;
  /** The state on which the first action was checked. */
  firstState?: string;
  /** Something hidden has come to light since `origin`. */
  revealed = false;

  constructor(origin?: Sight) {
    this.origin = this.base = origin;
  }

  /** The caller has asked to go on from this state, seen or not. */
  goOnFrom(sight: Sight, atRest: boolean): void {
    this.base = this.sight = sight;
    this.fresh = atRest;
  }
}
