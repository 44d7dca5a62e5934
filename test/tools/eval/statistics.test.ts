import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reportOf } from '../../../tools/evaluate/results/report.ts';
import { average, bradleyTerry, proportion, studentQuantile } from '../../../tools/evaluate/results/statistics.ts';
import { summarize } from '../../../tools/evaluate/results/summary.ts';
import { blankLines, fixturesOf, linesOf } from '../../../tools/evaluate/run.ts';
import { Schedule } from '../../../tools/evaluate/schedule.ts';

const rounded = (values, digits) => values.map((value) => Number(value.toFixed(digits)));
const runOf = (names, versus = false): any => ({
  game: 'dice',
  pack: {},
  players: names.map((name) => ({ name, about: name, hash: name })),
  firstSeed: 1,
  versus,
});
const line = (player, seed, fields): any => ({
  ...blankLines({ key: `${seed}`, seed, players: [player] })[0],
  ...fields,
});

test.each([
  [81, 263, [0.2553, 0.3662]],
  [15, 148, [0.0624, 0.1605]],
  [0, 20, [0, 0.1611]],
  [1, 29, [0.0061, 0.1718]],
])("%i of %i has the score interval of Newcombe's 1998 examples", (won, played, interval) => {
  expect(rounded(proportion(won, played)?.interval, 4)).toEqual(interval);
});

test("Student's sleep data have the paired interval that R's t.test prints", () => {
  const first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
  const second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
  const lines = [first, second].flatMap((scores, side) =>
    scores.map((score, seed) => line('ab'[side], seed, { score })),
  );
  const [{ player, score }]: any = summarize(runOf(['a', 'b']), lines).differences;
  expect([player, ...rounded([score.mean, ...score.interval], 7)]).toEqual(['b', 1.58, 0.7001142, 2.4598858]);
  expect(rounded([1, 2, 5, 30, 1000].map(studentQuantile), 3)).toEqual([12.706, 4.303, 2.571, 2.042, 1.962]);
  expect([average([]), average([3])]).toEqual([undefined, { mean: 3 }]);
});

test("four teams have the strengths of Wikipedia's Bradley-Terry example", () => {
  const wins = [
    [0, 2, 0, 1],
    [3, 0, 5, 0],
    [0, 3, 0, 1],
    [4, 0, 3, 0],
  ];
  expect(rounded(bradleyTerry(wins), 3)).toEqual([0.64, 1.043, 0.66, 2.27]);
});

test('ratings are finite, and do not depend on the order of the matches', () => {
  const run = runOf(['a', 'b', 'c'], true);
  const fixtures = fixturesOf(run, 3);
  const winners = fc.array(fc.constantFrom(0, 1), { minLength: 18, maxLength: 18 });
  const property = fc.property(winners, (sides) => {
    const lines: any = fixtures.flatMap((fixture, index) =>
      blankLines(fixture).map((each, side) => ({ ...each, result: side === sides[index] ? 'won' : 'lost' })),
    );
    const ratings = (some) => summarize(run, some).standings.map(({ player, rating }) => [player, rating]);
    expect(ratings(lines.toReversed())).toEqual(ratings(lines));
    expect(ratings(lines).every(([, rating]) => Number.isFinite(rating))).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('the interval of a lead in points stays between a loss and a win', () => {
  const lines = [line('a', 1, { result: 'won' }), line('a', 2), line('b', 1), line('b', 2)];
  expect(summarize(runOf(['a', 'b']), lines).differences).toMatchObject([{ points: { mean: 0.5, interval: [-1, 1] } }]);
});

test("a player's crash counts against it, and a failure of ours does not", () => {
  const lines = [
    line('a', 1, { result: 'won' }),
    line('a', 2, { ending: 'crashed' }),
    line('a', 3, { ending: 'failed' }),
  ];
  expect(summarize(runOf(['a']), lines).standings).toMatchObject([
    { matches: 3, winRate: { mean: 0.5 }, endings: { finished: 1, crashed: 1, failed: 1 } },
  ]);
});

test('a result that arrives twice is kept once, and one of another match is not a result', () => {
  const [fixture, other]: any = fixturesOf(runOf(['a']), 2);
  const kept: any = [];
  const schedule = new Schedule([fixture], [], {}, (_, lines) => kept.push(lines));
  schedule.next();
  for (const _ of [1, 2]) schedule.record(fixture, blankLines(fixture));
  expect(kept).toEqual([blankLines(fixture)]);
  for (const value of [blankLines(other), [], [null], 'x', [{ ...kept[0][0], tokens: '1' }]])
    expect(linesOf(fixture, value)).toBeUndefined();
});

test("a player's words stay text in the report", async () => {
  const run = runOf(['<i>a']);
  const lines = [line('<i>a', 1, { ending: 'crashed', why: '<script>alert(1)</script>', score: 2 })];
  const page = await reportOf({ run, seeds: 1 } as any, summarize(run, lines), lines, '', () => true);
  expect(page).toContain('&lt;script&gt;alert(1)');
  expect(page).not.toMatch(/<script|<i>|NaN/);
});
