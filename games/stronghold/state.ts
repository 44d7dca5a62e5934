import type { Context, Oddity } from 'gamehost/pack';
import type { Call, Settings } from './plugin.js';
import type { BattleStart, Frame, Frames } from './wire.ts';

export type SimulatorState = { is: 'loading' } | { is: 'ready' } | { is: 'off' | 'failed' | 'crashed'; why: string };

/** A battle that the server has asked this seat to simulate. */
export interface Duty {
  start: BattleStart;
  heardAt: number;
  running?: boolean;
  /** The server has ended it, perhaps before the simulator was ready. */
  ended?: string;
  /** Kept until the server acknowledges it. */
  result?: unknown;
  tries?: number;
  closed?: boolean;
}

export interface BattleReport {
  round: number;
  kind: string;
  reason: string;
  seconds: number;
  killed: number;
  total: number;
  leaks: Record<string, number>;
  layers: Record<string, number>;
  damage: Record<string, number>;
  units: { uid: number; id: string; dealt: number; taken: number; healed: number; fellAt?: number }[];
}

export interface Live {
  playerId: string;
  version: string;
  /** The hash of the server's standard content. */
  content: string;
  frames: Frames;
  /** What was wrong with each of those. */
  odd: Record<string, Oddity[]>;
  /** When `m.public` arrived, on this machine's clock. */
  matchHeardAt: number;
  /** A message has gone out whose effect the server will not report. */
  needsResync: boolean;
  simulator: SimulatorState;
  duties: Duty[];
  reports: BattleReport[];
  /** When each paced kind of message was last sent. */
  pacedAt: Record<string, number>;
}

export interface RoundLog {
  round: number;
  boss: boolean;
  lp: number;
  level: number;
  funds: number;
  emptyPlaces: number;
  lineup: string[];
  bonds: Record<string, number>;
  leaks?: number;
  topDamage?: [id: string, dealt: number][];
}

export interface MatchLog {
  /** Counts the seat's matches. The server gives them no id. */
  number?: number;
  modeId: string;
  rounds: RoundLog[];
  lp?: number;
  bandId?: string | null;
  closed?: boolean;
  outcome?: { reason: string; roundsPassed: number; teamLp?: number | null; seats: string[]; seed?: number | string };
  /** The round whose entry is final, because the seat got ready in it. */
  readyIn?: number;
  /** No frame tells these two. */
  arts?: { round: number; used: number };
  terrainMayDiffer?: boolean;
  /** The round of this seat's last emote, and by player the last one heard since. */
  spokeIn?: number;
  emotes?: Record<string, { id: string; round: number }>;
}

export interface Saved {
  /** Who this seat was when it was last in a room. */
  seatedAs: string;
  content: string;
  match: MatchLog;
}

export interface State {
  me: string;
  frames: Frames;
  odd: Oddity[];
  matchHeardAt: number;
  simulator: SimulatorState;
  reports: BattleReport[];
}

export type Types = { call: Call; settings: Settings; state: State; frame: Frame; live: Live; saved: Saved };
export type Ctx = Context<Types>;

export function stateOf({ live }: Pick<Ctx, 'live'>): State {
  const { playerId = '', frames = {}, matchHeardAt = 0, simulator = { is: 'loading' }, reports = [] } = live;
  const odd = Object.keys(frames).flatMap((type) =>
    (live.odd?.[type] ?? []).map((oddity) => ({ ...oddity, path: `${type} ${oddity.path}` })),
  );
  return { me: playerId, frames, odd, matchHeardAt, simulator, reports };
}
