import type { Pictured } from 'gamehost/pack';
import type { Match, Script } from './match.ts';
import { textsFor, type SideId } from './protocol.ts';

/** Kept with a battle that is over. */
export interface BattleRecord {
  script: Script;
  side: SideId;
}

type Team = Record<string, { percent: number }>;

const sumOf = (team: Team) => Object.values(team).reduce((sum, { percent }) => sum + percent, 0);

/** A foe that stands and has not been seen is at full health. */
export function measure({ view }: Pictured): Record<string, number> {
  const { team, foes = {}, foe } = view as { team?: Team; foes?: Team; foe?: { left: number } };
  if (!team || !foe) return {};
  const size = Object.keys(team).length;
  const standing = Object.values(foes).filter(({ percent }) => percent > 0);
  const theirs = Math.min(100 * foe.left, sumOf(foes) + 100 * Math.max(0, foe.left - standing.length));
  return { 'your health %': Math.round(sumOf(team) / size), 'foe health %': Math.round(theirs / size) };
}

/** The simulator's log as one side was sent it. Its time stamps would be those of the export, so they are left out. */
export function logOf({ battle }: Match, side: SideId): string {
  const lines = textsFor(side, battle.log).filter((line) => line !== '' && !line.startsWith('|t:|'));
  return `${lines.join('\n')}\n`;
}
