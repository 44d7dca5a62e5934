import { InvalidArgumentError } from 'commander';

/** Readers of options' values. */

/** A timer cannot wait longer. */
const MOST_SECONDS = 2_000_000;

export const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function whole(least: number, most = 1e15) {
  return (text: string) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least}${most < 1e15 ? ` to ${most}` : ' on'}`);
  };
}

export function duration(text: string): number {
  if (Number(text) > 0 && Number(text) <= MOST_SECONDS) return Number(text);
  throw new InvalidArgumentError(`It must be a number of seconds above 0, and at most ${MOST_SECONDS}`);
}
