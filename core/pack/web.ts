import type { MatchResult, Section } from './view.ts';

/** What a pack and the browser driver say to each other, on a link of the type `web`. */

/** For `link.open({options})`. */
export interface WebOptions {
  /** The game's address. With `root`, a page in that folder. */
  url?: string;
  /** The full path of a folder to serve, or of the page in it. */
  root?: string;
  /** Further origins that the page may reach, or `*` for all. */
  origins?: string[];
  /** The browser's full path or name. Default: Chrome, Edge or Chromium, whichever is found. */
  browser?: string;
  window?: boolean;
  width?: number;
  height?: number;
  /** Of the first game. Default: drawn. */
  seed?: number;
  /** A page that does not answer for this long has hung. Default 5. */
  hangSeconds?: number;
  /** False turns the browser's own sandbox off. */
  sandbox?: boolean;
}

/** A target is a key or a text from the last `look`, or `x,y` from the top left. Default: the window's middle. */
export interface WebPlace {
  target?: string;
  x?: number;
  y?: number;
}

/** `about` gives a `WebAbout`, `look` a `WebSight` and `picture` a `Screenshot`. The rest give a `WebReceipt`. */
export type WebRequest =
  | { do: 'about' | 'look' | 'picture' }
  | { do: 'restart'; seed?: number }
  | { do: 'advance'; frames?: number }
  | { do: 'press' | 'hold' | 'release'; key?: string; frames?: number }
  | ({ do: 'click' | 'move'; button?: 'left' | 'right'; count?: number; frames?: number } & WebPlace)
  | { do: 'drag'; from: string; to: string; frames?: number }
  | ({ do: 'type'; text: string; frames?: number } & WebPlace)
  | ({ do: 'scroll'; down?: number; right?: number; frames?: number } & WebPlace)
  | { do: 'call'; name: string; args?: object; frames?: number };

/** Any request may be answered with `error`. With the code `BAD_ARGUMENTS` or `NOT_LEGAL`, nothing was done. */
export interface WebReceipt {
  error?: { code: string; message: string };
  /** What an action of the page's hook returned. */
  said?: string;
}

export interface WebAbout extends WebReceipt {
  /** The browser's path. Without one, `absence` says why. */
  browser?: string;
  absence?: string;
}

/** An action of the page's hook. `legal` holds the arguments that it takes now. */
export interface WebAction {
  name: string;
  description?: string;
  input?: unknown;
  legal: Record<string, unknown>[];
}

export interface WebSight extends WebReceipt {
  /** Different for each game. */
  id: string;
  seed: number;
  frame: number;
  /** The page has hung or crashed, and only `restart` works. */
  isDead: boolean;
  sections: Record<string, Section>;
  /** What can be clicked: controls, and the cells of grids. `takes` is set for those that `type` can fill. */
  targets: { key: string; isCell?: boolean; takes?: 'text' | string[] }[];
  /** Keys that the page's handlers name. */
  keys: string[];
  held: string[];
  /** From the page's hook. */
  state?: unknown;
  result?: MatchResult;
  score?: number;
  actions: WebAction[];
  /** Each is given once: pass them to `ctx.event` and `ctx.fault`. */
  events: string[];
  faults: { kind: 'error' | 'crash' | 'hang'; message: string; stack?: string }[];
}
