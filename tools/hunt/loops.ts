import type { Step } from './session.ts';

/** Without the steps between two showings of one view. The last step stays. */
export function withoutLoops(steps: Step[], likeness: keyof Step['from']): Step[] {
  const lastFrom = new Map(steps.map(({ from }, at) => [from[likeness], at]));
  const kept: Step[] = [];
  for (let at = 0; at < steps.length; at++) {
    at = lastFrom.get((steps[at] as Step).from[likeness]) ?? at;
    kept.push(steps[at] as Step);
  }
  return kept;
}
