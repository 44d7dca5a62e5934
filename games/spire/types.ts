import type { Context, HttpReply } from 'gamehost/pack';
import type { Game } from './mod/state.ts';
import type { Call, Settings } from './plugin.js';

export type Action = Call['action'];

export interface State {
  game: Game;
  /** The selector of each card in the hand, and of each thing that the screen offers. */
  keys: { hand: string[]; offer: string[] };
  /** It looks like the middle of an animation, and has not yet held still long enough to be believed. */
  unfinished: boolean;
}

/** Per name, the selector of each kind of copy. */
export type Naming = Record<string, Record<string, string>>;

/** What was known of the action in flight when it was sent. */
export interface Sent {
  index?: string | number;
  /** How many cards the hand and piles will hold once a played card has landed. */
  cardsOnceLanded?: number;
  deckChange?: string;
}

export interface Live {
  /** Per list on screen, the selectors given out while `scope` lasts. */
  namings: Record<string, { scope: string; naming: Naming }>;
  doubt: { fingerprint: string; since: number };
  /** The last turn whose hand was seen fully dealt. */
  dealtTurn: string;
  sent: Sent;
  /** The turn under way: when it began, when its last action was sent, and how long the game has taken. */
  turn: { name: string; began: number; sent: number; gameMs: number };
}

export interface Deck {
  floor: number;
  names: string[];
  /** Seen after cards had been played, so it may lack powers and hold cards made in that fight. */
  midFight: boolean;
  changes: string[];
}

export interface RunLog {
  character: string;
  ascension: number;
  floors: { act: number; floor: number; hp: number; gold: number; fight?: string }[];
  relics: string[];
  maxHp: number;
  ended?: 'died' | 'ended alive';
  deck?: Deck;
  turns?: [ms: number, gameMs: number][];
}

export interface Saved {
  run: RunLog;
  /** How many runs have been seen. The mod's state has no id for one. */
  runs: number;
  /** The cards picked on a grid whose picks the mod does not show. */
  picks: { grid: string; copies: string[] };
  character: string;
  /** The potions that the game has refused outside a fight. */
  fightPotions: string[];
  /** The fight under way, as it was last read. */
  fight: { place: string; round: number };
}

export interface Spire {
  call: Call;
  settings: Settings;
  state: State;
  frame: HttpReply;
  live: Live;
  saved: Saved;
}

export type Ctx = Context<Spire>;
