import type { Step, Verdict } from 'gamehost/pack';
import { dayNumber, farmName, isIdentified } from './review.ts';
import type { Snapshot } from './protocol.ts';
import type { Ctx, State, Types } from './types.ts';
import { dateText, timeText } from './words.ts';

/** The game saves only overnight, so loading a save undoes all that was done since that morning. */

const MORNING = 600;
const CLOCK_ACTIONS = ['pause', 'closemenu', 'mode'];
/** They show the new day's date, but come before the night's save. */
const NIGHT_MENUS = ['ShippingMenu', 'LevelUpMenu', 'SaveGameMenu'];

export function noteProgress(ctx: Ctx, { world, farm: loaded }: State): void {
  if (!loaded || !isIdentified(loaded.snapshot)) return;
  const { snapshot } = loaded;
  const [before, farm, day] = [ctx.saved.progress, farmName(snapshot), dayNumber(snapshot.date)];
  const goesOn = before?.world === world && before.day === day;
  const moment = `${dateText(snapshot.date)} ${timeText(snapshot.time)}`;
  // A loaded game's clock runs for a moment before anyone can pause it, so only a change of the time counts.
  const hasPlayed = goesOn && (before.hasPlayed || (snapshot.time > MORNING && moment !== before.moment));
  ctx.saved.progress = { farm, world, day, moment, hasPlayed };
  if (!before || before.world === world) return;
  if (before.farm !== farm) return beginDiary(ctx, snapshot);
  if (day > before.day || (day === before.day && !before.hasPlayed)) return;
  beginDiary(ctx, snapshot);
  ctx.event(
    `The game went back: a save was loaded. You last saw ${before.moment}, and all that was done since the morning of ${dateText(snapshot.date)} is gone.`,
  );
  ctx.report('reset');
}

/** A new match keeps the farm's earlier mornings, and none of the work that was counted. */
function beginDiary(ctx: Ctx, snapshot: Snapshot): void {
  const { date, player } = snapshot;
  const [farm, day, { diary }] = [farmName(snapshot), dayNumber(date), ctx.saved];
  const earlier = diary?.farm === farm ? diary.mornings.filter((morning) => morning.day < day) : [];
  const mornings = [...earlier, { day, money: player.money }];
  ctx.saved.diary = { farm, date: dateText(date), money: player.money, mornings, tallies: {} };
}

export function notePlay({ saved: { progress } }: Ctx, { call, before }: Step<Types>, { outcome }: Verdict): void {
  const isToday =
    before.farm && before.world === progress?.world && dayNumber(before.farm.snapshot.date) === progress.day;
  const isIdle = CLOCK_ACTIONS.includes(call.action) || NIGHT_MENUS.includes(before.farm?.snapshot.menu?.type ?? '');
  if (isToday && !isIdle && outcome !== 'refused') progress.hasPlayed = true;
}
