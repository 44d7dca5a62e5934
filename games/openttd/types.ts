import type { Context, Oddity } from 'gamehost/pack';
import type { Incoming } from './packets.ts';
import type { Call, Settings } from './plugin.js';

export type Place = [x: number, y: number];

export interface Station {
  id: number;
  name: string;
  at: Place;
  bus?: boolean;
  truck?: boolean;
  accepts: string[];
  waiting: Record<string, [amount: number, rating: number] | null>;
}

export interface Vehicle {
  id: number;
  engine: number;
  cargo: string;
  capacity: number;
  load: number;
  /** The game's VehicleState. */
  state: number;
  at: Place;
  orders: ([station: number | null, fullLoad: boolean] | null)[];
  profit: [thisYear: number, lastYear: number];
  daysLeft: number;
}

export interface Quarter {
  income: number;
  expenses: number;
  delivered: number;
  value: number;
}

export interface Company {
  name: string;
  money: number;
  loan: number;
  maxLoan: number;
  loanStep: number;
  quarter: Quarter;
  lastQuarter: Quarter;
  stations: Station[];
  depots: { id: number; at: Place }[];
  vehicles: Vehicle[];
}

export interface World {
  day: number;
  /** How many actions this game has seen. A server with an older copy of the script does not say. */
  actions?: number;
  date: [year: number, month: number, day: number];
  firstYear?: number;
  paused: boolean;
  /** The script holds the game between the agent's actions. An older copy of the script does not say. */
  waits?: boolean;
  size: Place;
  towns: number;
  industries: number;
  company?: Company | null;
  /** Added by the pack, if the script's answer has faults. */
  odd?: Oddity[];
}

/** A part of the map, in the symbols of `tiles.ts`. `size` is the whole map's. */
export interface Ground {
  left: number;
  top: number;
  rows: string[];
  size: Place;
  towns: { name: string; at: Place }[];
}

export interface State {
  /** While `held`, the last that was read, if any. */
  world?: World;
  /** The server answers but its script does not, as when a build waits for a pause to end. */
  held: boolean;
  ground?: Ground;
}

/** A tile that a refusal is blamed on. */
export interface Culprit {
  at: Place;
  symbol: string;
  corners?: number[];
}

export interface Way {
  from: Place;
  to: Place;
  length: number;
}

/** The script's answer to any request. */
export interface Reply<Value = unknown> {
  value?: Value;
  refused?: string;
  tiles?: Culprit[];
  /** What a build that was refused for want of money would have cost. */
  price?: number;
  /** The script itself went wrong. */
  failed?: string;
  /** Of an action: how many of the game's commands it carried out, and what came of them. */
  done?: {
    steps: number;
    cost: number;
    station?: number;
    depot?: number;
    vehicle?: number;
    joined?: boolean;
    way?: Way;
  };
  /** Of an action that changed the game: its place in the world's `actions`. */
  number?: number;
}

/** How far a world had come when it was last read. */
export interface Progress {
  day: number;
  date: string;
  actions: number;
  latest: { number: number; text: string }[];
}

export interface Types {
  call: Call;
  settings: Settings;
  state: State;
  frame: Incoming;
  live: State & {
    isClockSet: boolean;
    groundBasis: string;
    /** The next game that the server loads is this one, further on. */
    isPassing: boolean;
    /** The server has been told to load, and answers nothing until it has. */
    isAtDisk: boolean;
    autosaved: { day: number; actions: number };
    copyEnded: string;
  };
  saved: { ownPause: boolean; mapSeed: number; progress: Record<string, Progress> };
}

export type Ctx = Context<Types>;
