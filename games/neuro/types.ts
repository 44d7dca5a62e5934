import type { ActionSpec, Call, Context } from 'gamehost/pack';
import type { Settings } from './plugin.js';

export interface Registered {
  /** As the game spells it. */
  name: string;
  /** As an agent does. */
  key: string;
  spec: ActionSpec;
}

export interface Force {
  id: string;
  game: string;
  query: string;
  state: string;
  names: string[];
  ephemeral: boolean;
  /** When the last of its actions was unregistered. */
  orphanedAt?: number;
  /** It was asked on an earlier connection. */
  carried?: boolean;
}

export interface State {
  game?: string;
  actions: Registered[];
  force?: Force;
  answered?: string;
  /** The game has talked for so long without a pause that no pause is waited for. */
  chatty: boolean;
}

export interface Types {
  call: Call;
  settings: Settings;
  state: State;
  frame: unknown;
  live: { game: string; actions: Registered[]; leftOut: number; heardAt: number; talkingSince: number };
  /**
   * A game does not ask again after a reconnect, so the force outlasts the link. `answered` is here because what
   * `prepare` does to `saved` counts only if the action is really sent.
   */
  saved: { force: Force; answered: string; restarts: number };
}

export type Ctx = Context<Types>;
