import type { Observation, Player } from 'gamehost/pack';
import type { HandBack } from '../guards.ts';
import type { Call, Settings } from '../plugin.js';
import type { EnemyData, HandData } from '../screens/fight.ts';

export type SpirePlayer = Player<Call, Settings>;

/** The parts of the view that scripts read. */
interface Sections {
  run: { screen: string; act?: number; floor?: number };
  player?: { hp: number; max_hp: number; block: number; energy?: number };
  potions?: { free: number };
  fight?: { incoming: number | null; unblocked: number | null; influences: string[]; hand_back: HandBack | null };
  note?: { stuck?: string };
  enemies?: Record<string, EnemyData>;
  hand?: Record<string, HandData>;
  rewards?: Record<string, { type: string; count: number }>;
  menu?: { name: string };
}

export function sectionsOf({ view }: Observation): Sections {
  return view as unknown as Sections;
}

export function offered({ legal }: Observation, action: Call['action']): Call[] {
  return legal.filter((entry) => entry.action === action) as Call[];
}

export function isFighting(seen: Observation): boolean {
  return sectionsOf(seen).fight !== undefined;
}

export async function atRest(player: SpirePlayer): Promise<Observation> {
  const seen = await player.observe();
  return seen.status === 'busy' ? player.wait("status != 'busy'") : seen;
}

export function ending(reason: string, steps: number, detail?: string) {
  const message = `${reason} after ${steps} ${steps === 1 ? 'action' : 'actions'}${detail ? `: ${detail}` : ''}`;
  return { message, data: { reason, steps } };
}
