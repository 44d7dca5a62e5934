import type { ActionSpec } from '../../schemas/types/manifest.js';

export interface Call {
  /** The action's name. */
  action: string;
  /** Its arguments, which fit its `input`. */
  args?: object;
}

export interface Row {
  /** Stable while the thing exists. Deltas, conditions and JSON replies name the row by it. */
  key: string;
  /** What a model reads. A row without it is for programs and conditions only. */
  text?: string;
  /** What programs and conditions read. Default: `text`. */
  data?: unknown;
}

export interface Section {
  /** Marks the section as bulky: replies show this line, and the rows come with `observe section=`. */
  summary?: string;
  /** Deltas do not report order. Where position matters, put it in the key or the text. */
  rows: Row[];
}

/** An action that may be taken now. Arguments left out are free: any value that the schema accepts. */
export interface Legal<Action extends string = string> {
  /** The action's name. */
  action: Action;
  /** The values that may be used. */
  args?: Record<string, unknown>;
  /** By argument, other ways in which a call may write its text, such as `d4` for `D4`. The pack gets `args`. */
  aliases?: Record<string, string[]>;
  /** Makes this one choice need the owner's consent, such as `quit` in a menu. */
  kind?: 'destructive' | 'cheat';
  /** A narrower basis than the view's; `null` if the choice rests on nothing (start a game, stop). */
  basis?: unknown;
}

export type Status = 'busy' | 'idle' | 'turn' | 'over';

/** `ended`: it is over, and nobody can say who won. */
export type MatchResult = 'won' | 'lost' | 'drawn' | 'ended';

/** What a pack knows of the match that a state belongs to. The host remembers what a later view leaves out. */
export interface MatchFacts {
  /** The same throughout a match, also after a restart, and different for the next. */
  id?: string | number;
  /** Kept from the agent until the match is over, unless it passed the seed itself. */
  seed?: string | number;
  /** The call that begins the same match again, with every choice that was left to chance. `flow save` uses it. */
  start?: Call;
  /** Who else plays, such as a built-in opponent. */
  others?: string[];
  /** The match waits for another seat, which comes in by an action that `joins`. */
  open?: boolean;
  /** For this seat. Giving it ends the match, as the status `over` does. */
  result?: MatchResult;
  /** Higher is better. It may be given while the match lasts. */
  score?: number;
  /** JSON that the `export` hook needs and no view holds. It is stored at each change, so give it once the match is over. */
  record?: unknown;
}

export interface View<Action extends string = string> {
  /** `busy` while the game moves, `idle` at rest with nothing to decide, `turn` when a decision is due, or `over`. */
  status: Status;
  /** What a decision rests on. Once it changes, an action chosen from an older view is stale. */
  basis: unknown;
  /** What a player sees. Names are identifiers, other than legal, events, defs, gone, result, status, over and view. */
  sections: Record<string, Section | undefined>;
  /** What may be done now. `read` actions are always accepted and need not be listed. */
  legal: Legal<Action>[];
  /** Per action, a phrase shown instead of a long list of legal arguments. Programs still get the list. */
  legalText?: Partial<Record<Action, string>>;
  /** Rules text of the things now in view. Each is told once, and again when it changes. */
  definitions?: Record<string, string>;
  /** `null` between matches, as in a menu. Without an `id`, a reset or the first action after `over` begins the next. */
  match?: MatchFacts | null;
  /** When a timed decision ends, in this machine's epoch milliseconds. */
  deadline?: number;
  /** Nothing changes until the agent acts. A `wait` that cannot come true ends at once, with this text. */
  paused?: string;
  /** Overrides the manifest's `read.quietMs` for this state: 0 when the game itself says that it is ready. */
  quietMs?: number;
  /** Actions that the game declares at run time. They pass the same checks as the manifest's. */
  actions?: Record<string, DeclaredAction>;
}

export interface DeclaredAction extends ActionSpec {
  /** The game's own name for the action, if the pack changed it. The owner's `deny` takes either. */
  gameName?: string;
  /** A name that several hidden actions share, by which the owner's `allow` takes them all. */
  group?: string;
}

export interface Verdict {
  /** What became of the action. `unknown` halts the seat. */
  outcome: 'done' | 'partial' | 'refused' | 'no_effect' | 'unknown';
  /** The game's own error code, where it has one. */
  code?: string;
  /** A sentence for the agent. A refusal should say what to do instead. */
  message?: string;
  /** For programs; text replies show only `message`. */
  data?: unknown;
  /** Something hidden came to light (a draw, a reroll), so later steps of the call do not run blind. */
  revealed?: boolean;
  /** The game gave a receipt but no sign of the effect. */
  unverified?: boolean;
  /** The reply carries a picture from the pack's `screenshot` hook, taken when the call ends. */
  screenshot?: boolean;
}
