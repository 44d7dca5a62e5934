import type { WebAction } from '../../../../core/pack/web.ts';

/** What the driver and its script in the page say to each other. */

export const PAGE_API = '__gamehostDriver';
/** The script's name in stacks. */
export const PAGE_SCRIPT = 'gamehost-driver.js';

export const MOST_GRIDS = 8;

export interface PageSetup {
  seed: number;
  seedsCrypto: boolean;
  size: { width: number; height: number };
}

export interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are its centre in the window. */
export interface Thing extends Point {
  name: string;
  width: number;
  height: number;
  text?: string;
}

export interface Control extends Thing {
  /** Such as `disabled` or `checked`. */
  notes: string[];
  takes?: 'text' | string[];
}

export interface Grid {
  /** The centres of its columns and rows. */
  xs: number[];
  ys: number[];
  cells: string[][];
  /** What the cells shown as empty look like, if others differ only in looks. */
  blank?: string;
}

export interface Scenery {
  texts: Thing[];
  controls: Control[];
  grids: Grid[];
  objects: Thing[];
  canvases: Thing[];
  /** What there was too much of, and is left out. */
  cuts: string[];
}

export interface PageSight extends Scenery {
  keys: string[];
  /** The directions in which the page goes on. */
  more: string[];
  state?: unknown;
  actions: WebAction[];
}

export interface Stepped {
  done: number;
  isLeaving?: boolean;
  isNew?: boolean;
  sight?: PageSight;
}

export interface PageApi {
  /**
   * Runs frames for a moment, and says how many. `isLeaving`: another document is on its way. A document that has had no
   * frame yet runs none and says `isNew`, unless the driver knows that it `opens` one. With `looks`, the last frame
   * is followed by a look.
   */
  step(frames: number, opens: boolean, looks: boolean): Promise<Stepped>;
  /** Resolves only if this document has not been left after all. */
  arrive(): Promise<void>;
  look(): PageSight;
  /** Shows the end of short animations for a picture, or goes back. */
  pose(isPosing: boolean): Promise<void>;
  /** Ends short animations, so that things are where `look` said. */
  land(): void;
  /** Picks an option of the list at a point. Undefined if no list is there. */
  choose(at: Point, label: string): boolean | undefined;
  selectTyped(): void;
  call(name: string, args: object): Promise<string | undefined>;
}
