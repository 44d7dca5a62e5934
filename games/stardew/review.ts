import { UNKNOWN, type Review, type Step, type Verdict } from 'gamehost/pack';
import { heldItem, purposeOf } from './items.ts';
import type { Snapshot } from './protocol.ts';
import { find, isFixture } from './things.ts';
import type { Ctx, Diary, Types } from './types.ts';
import { dateText, SEASONS } from './words.ts';

const DAYS_KEPT = 112;
const FIELD_WORK: Record<string, string> = { Hoe: 'tilled', Seeds: 'sown', WateringCan: 'watered' };

export function farmName({ player }: Snapshot): string {
  return `${player.name} of ${player.farmName}`;
}

export function dayNumber({ year, season, day }: Snapshot['date']): number {
  return ((year - 1) * SEASONS.length + SEASONS.indexOf(season)) * 28 + day;
}

/** Without its farm's name or its date, a snapshot says nothing of where a match begins. */
export function isIdentified({ player, date }: Snapshot): boolean {
  return ![player.name, player.farmName, date.season, date.day, date.year].includes(UNKNOWN);
}

export function keepDiary(ctx: Ctx, step: Step<Types>, verdict: Verdict): void {
  const after = step.after?.farm?.snapshot;
  const before = step.before.farm?.snapshot ?? after;
  if (!before || !after || ![before, after].every(isIdentified)) return;
  const farm = farmName(after);
  const first = { day: dayNumber(before.date), money: before.player.money };
  const kept = ctx.saved.diary?.farm === farm ? ctx.saved.diary : { mornings: [first], tallies: {} };
  const diary: Diary = { ...kept, farm, date: dateText(after.date), money: after.player.money };
  const day = dayNumber(after.date);
  if (diary.mornings.at(-1)?.day !== day) {
    const earlier = diary.mornings.filter((morning) => morning.day < day);
    diary.mornings = [...earlier, { day, money: after.player.money }].slice(-DAYS_KEPT);
  }
  const [what, amount] = tallyOf(step, verdict, before) ?? [];
  if (what && amount) diary.tallies[what] = (diary.tallies[what] ?? 0) + amount;
  ctx.saved.diary = diary;
}

function tallyOf(
  { call, receipt }: Step<Types>,
  { outcome }: Verdict,
  before: Snapshot,
): [string, number?] | undefined {
  if (call.action === 'buy') return ['gold spent', receipt?.result?.spent];
  if (call.action === 'craft') return ['crafted', receipt?.result?.produced];
  if (outcome !== 'done') return undefined;
  if (call.action === 'ship') return ['shipped', call.args.count];
  if (call.action === 'fish') return ['catches', 1];
  if (call.action === 'combat') return ['monsters slain', 1];
  if (call.action !== 'use' && call.action !== 'interact') return undefined;
  const target = find(before, call.args.target, isFixture);
  const work = call.action === 'use' ? FIELD_WORK[purposeOf(heldItem(before)) ?? ''] : undefined;
  if (work) return target?.refillable ? undefined : [work, 1];
  return target?.cropState?.readyToHarvest ? ['harvested', 1] : undefined;
}

export function review({ saved: { diary } }: Ctx): Review {
  if (!diary) return { figures: {}, notes: ['No farm has been played yet.'] };
  const { farm, date, money, mornings, tallies } = diary;
  return {
    figures: { farm, date, money, ...tallies },
    series: [{ name: 'money by day', points: mornings.map((morning) => ({ x: morning.day, y: morning.money })) }],
  };
}
