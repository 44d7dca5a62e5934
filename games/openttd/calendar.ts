import type { Settings } from './plugin.js';
import type { World } from './types.ts';

export interface Span {
  days?: number;
  months?: number;
  years?: number;
}

const DAY_MS = 86_400_000;

/** The year on whose first day the match is over. */
export function finalYear({ firstYear }: World, { years }: Settings): number | undefined {
  return years && firstYear && firstYear + years;
}

/** A month from the 31st ends on the last day of a shorter month. No span reaches past the end of the match. */
export function daysIn({ days = 0, months = 0, years = 0 }: Span, world: World, settings: Settings): number {
  const [year, month, day] = world.date;
  const later = month - 1 + months + 12 * years;
  const goal = Math.min(Date.UTC(year, later, day), Date.UTC(year, later + 1, 0)) + days * DAY_MS;
  const last = finalYear(world, settings);
  return (Math.min(goal, last ? Date.UTC(last, 0, 1) : goal) - Date.UTC(year, month - 1, day)) / DAY_MS;
}
