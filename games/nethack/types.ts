import type { Context, TerminalLook, TerminalReply } from 'gamehost/pack';
import type { Call, Settings } from './plugin.js';

/** NetHack's own coordinates: x from 1 at the left, y from 0 at the top. */
export interface Place {
  x: number;
  y: number;
}

/** What the game waits for. */
export type Asking =
  | { is: 'command' }
  | { is: 'place' }
  | { is: 'question'; text: string; takesLine: boolean }
  | { is: 'menu'; lines: string[]; page: number; pages: number }
  | { is: 'nothing' };

export interface Named extends Place {
  name: string;
}

export interface Status {
  hp: number;
  maxHp: number;
  power: number;
  maxPower: number;
  ac: number;
  level: number;
  experience: number;
  gold: number;
  depth: number;
  turn: number;
  /** Such as Hungry or Blind. */
  conditions: string;
  /** The title, the attributes and the alignment. */
  hero: string;
}

/** The dungeon as it was when the game last waited for a command. */
export interface Scene {
  map: string[];
  at: Place;
  /** The glyphs that are brown, by `x,y`, which tells a door from a wall. */
  doors: string[];
  depth?: number;
  /** Stairs, doors and the like, also those that something now stands on. */
  features: Named[];
  monsters: Named[];
  objects: Named[];
  inventory: [letter: string, name: string][];
}

export interface State {
  run: string;
  /** How many requests have typed something, which is what a decision rests on. */
  inputs: number;
  asking: Asking;
  scene?: Scene;
  status?: Status;
  /** The screen as the last keys left it, for the picture. */
  shown: { text: string; look: TerminalLook };
  deepest: number;
  firstGold?: number;
  end?: { points?: number; how: string };
}

export interface Types {
  call: Call;
  settings: Settings;
  state: State;
  frame: TerminalReply;
  live: { last: State; isPicking: boolean; isTravelling: boolean };
}

export type Ctx = Context<Types>;
