/** One line of the table. With a baseline it has a ratio, and `target` bounds the ratio; without, the value. */
export interface Row {
  measure: string;
  value: number;
  unit: string;
  baseline?: number;
  target?: number;
}

export interface Table {
  title: string;
  head: string[];
  lines: string[][];
}

type Sample = () => Promise<number>;

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Takes the samples in turn, so that a change in the machine's load falls on all alike. A fifth more are run first, unmeasured. */
export async function interleaved<const Samples extends Sample[]>(
  rounds: number,
  ...samples: Samples
): Promise<{ [Index in keyof Samples]: number }> {
  const taken = samples.map((): number[] => []);
  for (let round = -Math.ceil(rounds / 5); round < rounds; round++) {
    for (const [index, sample] of samples.entries()) {
      const value = await sample();
      if (round >= 0) taken[index]?.push(value);
    }
  }
  return taken.map(median) as { [Index in keyof Samples]: number };
}

/** The median time of some work. */
export async function typical(rounds: number, work: () => Promise<unknown>): Promise<number> {
  const [value] = await interleaved(rounds, () => timed(work));
  return value;
}

export function figure(value: number): string {
  return value.toLocaleString(
    'en',
    value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: value >= 1 ? 3 : 2 },
  );
}

function ratioText(ratio: number): string {
  return ratio <= 0.25 ? `1/${figure(1 / ratio)}` : ratio.toFixed(2);
}

export function targetsTable(rows: Row[]): Table {
  const lines = rows.map(({ measure, value, unit, baseline, target }) => {
    const withUnit = (amount: number) => `${figure(amount)} ${unit}`.trim();
    const judged = baseline === undefined ? value : value / baseline;
    const goal = target === undefined ? '' : baseline === undefined ? withUnit(target) : ratioText(target);
    const against = baseline === undefined ? ['', ''] : [withUnit(baseline), ratioText(judged)];
    return [
      measure,
      withUnit(value),
      ...against,
      goal,
      target === undefined ? '' : judged <= target ? 'met' : '**missed**',
    ];
  });
  return { title: 'Targets', head: ['Measure', 'gamehost', 'Baseline', 'Ratio', 'Target', ''], lines };
}

export function markdown({ title, head, lines }: Table): string {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  return [`## ${title}`, '', line(head), `|${'---|'.repeat(head.length)}`, ...lines.map(line), ''].join('\n');
}
