import type { Context, Oddity } from 'gamehost/pack';
import type { Call, Settings } from './plugin.js';
import type { Chest, Pause, Recipe, Response, Save, Shop, Snapshot, WriteResult } from './protocol.ts';

/** A loaded game, with what a player standing there could also look into. */
export interface Farm {
  snapshot: Snapshot;
  recipes: Recipe[];
  /** Those next to the farmer. */
  chests: Chest[];
  shop?: Shop;
}

export interface State {
  /** Changes with each launch of the game and each loaded save. */
  world: string;
  modVersion: string;
  pause: Pause;
  /** Absent on the title screen. */
  farm?: Farm;
  saves?: Save[];
  odd?: Oddity[];
}

/** The mod's control state at its last hello. */
export interface Watch {
  generation: number;
  epoch: number;
  /** The highest epoch that something other than the stop key accounts for. */
  explained: number;
  lease?: { ours: boolean; expiresAt: number };
  /** When the mod last heard from a client, by its own clock. */
  heardAt: number;
}

export interface Diary {
  farm: string;
  /** Days since the save began, and the money at the first action of each. */
  mornings: { day: number; money: number }[];
  date: string;
  money: number;
  tallies: Record<string, number>;
}

/** How far the farm had come when it was last read. */
export interface Progress {
  farm: string;
  world: string;
  day: number;
  moment: string;
  /** Something has happened since the night's save. */
  hasPlayed: boolean;
}

export interface Types {
  call: Call;
  settings: Settings;
  state: State;
  frame: Response<WriteResult>;
  live: {
    watch: Watch;
    saves: { world: string; entries: unknown };
    /** The agent's choice, while it has control. */
    mode: Settings['mode'];
  };
  saved: { diary: Diary; progress: Progress };
}

export type Ctx = Context<Types>;
