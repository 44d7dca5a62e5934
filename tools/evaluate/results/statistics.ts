/** All intervals are at 95%. */

export interface Estimate {
  mean: number;
  /** Absent for a single value. */
  interval?: [low: number, high: number];
}

const Z = 1.959963984540054;
const RATING_ROUNDS = 10_000;

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Wilson's score interval, which holds also for few matches, and for none or all won. */
export function proportion(successes: number, trials: number): Estimate | undefined {
  if (trials === 0) return undefined;
  const centre = successes + Z ** 2 / 2;
  const reach = Z * Math.sqrt((successes * (trials - successes)) / trials + Z ** 2 / 4);
  const bound = (value: number) => value / (trials + Z ** 2);
  const interval: [number, number] = [
    successes ? bound(centre - reach) : 0,
    successes < trials ? bound(centre + reach) : 1,
  ];
  return { mean: successes / trials, interval };
}

/** The chance that Student's t lies within ±√freedom·tan(angle). For whole degrees of freedom it is a finite series. */
function studentWithin(angle: number, freedom: number): number {
  const isOdd = freedom % 2 === 1;
  const cosine = Math.cos(angle);
  let [term, series] = [isOdd ? cosine : 1, 0];
  for (let power = isOdd ? 1 : 0; power <= freedom - 2; power += 2) {
    series += term;
    term *= (cosine ** 2 * (power + 1)) / (power + 2);
  }
  return isOdd ? ((angle + Math.sin(angle) * series) * 2) / Math.PI : Math.sin(angle) * series;
}

export function studentQuantile(freedom: number): number {
  let [low, high] = [0, Math.PI / 2];
  while (high - low > 1e-12) {
    const middle = (low + high) / 2;
    if (studentWithin(middle, freedom) < 0.95) low = middle;
    else high = middle;
  }
  return Math.sqrt(freedom) * Math.tan(low);
}

/** With Student's interval. Of differences seed by seed, that is the paired t interval. */
export function average(values: number[]): Estimate | undefined {
  const count = values.length;
  if (count === 0) return undefined;
  const mean = sum(values) / count;
  if (count === 1) return { mean };
  const variance = sum(values.map((value) => (value - mean) ** 2)) / (count - 1);
  const reach = studentQuantile(count - 1) * Math.sqrt(variance / count);
  return { mean, interval: [mean - reach, mean + reach] };
}

/**
 * Bradley-Terry strengths with a geometric mean of 1, by minorize-maximize rounds. `wins[a][b]` is how often a beat b.
 * Each player needs a win and a loss.
 */
export function bradleyTerry(wins: number[][]): number[] {
  let strengths = wins.map(() => 1);
  for (let round = 0, change = 1; round < RATING_ROUNDS && change > 1e-12; round++) {
    const before = strengths;
    const next = wins.map((row, a) => {
      const games = row.map((won, b) => won + (wins[b]?.[a] ?? 0));
      return sum(row) / sum(games.map((count, b) => count / ((before[a] ?? 1) + (before[b] ?? 1))));
    });
    const scale = Math.exp(sum(next.map(Math.log)) / next.length);
    strengths = next.map((strength) => strength / scale);
    change = Math.max(...strengths.map((strength, a) => Math.abs(strength / (before[a] ?? 1) - 1)));
  }
  return strengths;
}
