import { figure, timed } from '../../tools/dev/bench/measure.ts';

/** Each match is cut off after one decision, so this is the cost of a match's start, result and replay. */
export async function bench(lab) {
  const lines: string[][] = [];
  for (const matches of [1_000, 10_000]) {
    const words = ['showdown', '--player=random', `--matches=${matches}`, '--max-decisions=1', '--jobs=2'];
    const out = lab.folder();
    const run = async () => (await timed(() => lab.home().run('eval', ...words, '--out', out))) / 1000;
    lines.push([matches, await run(), await run()].map(figure));
  }
  const head = ['Matches', '`eval --jobs 2`', 'The same command again, which only writes the report'];
  return { title: 'Size of an evaluation, with one decision in each `showdown` match (s)', head, lines };
}
