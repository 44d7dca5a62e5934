import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileCondition } from '../../core/observation/conditions.ts';
import { checkArguments } from '../../core/schema/arguments.ts';
import { LinearPattern } from '../../core/schema/linear-pattern.ts';
import { Budget } from '../../core/util/budget.ts';
import { countWork, inFairShare } from '../../core/util/fair-share.ts';

const range = (count, make = (index) => index) => Array.from({ length: count }, (_, index) => make(index));
const facts = {
  map: {
    tiles: range(20_000, (x) => ({ x, kind: 'grass' })),
    names: Object.fromEntries(range(5_000, (n) => [`n${n}`, n])),
  },
  sign: { text: 'a'.repeat(200_000), pair: [1, 2] },
};
const doubled = (start, twice, end, times = 50) =>
  `cel.bind(a,${start},${`cel.bind(a,${twice},`.repeat(times)}${end}${')'.repeat(times + 1)}`;
const refusal = (code, words) => expect.objectContaining({ code, message: expect.stringMatching(words) });

test.each([
  ['nested loops', `${'sign.pair.all(n, '.repeat(40)}true${')'.repeat(40)}`],
  ['loops whose errors are dropped', `${'sign.pair.exists(n, '.repeat(40)}1 / 0 > 0${')'.repeat(40)} || true`],
  ['a text added to itself', doubled('"ab"', 'a+a', 'size(a.split("")) > 0')],
  ['a text doubled by loops', `["ab"]${'.map(a,a+a)'.repeat(40)}.all(a, size(a.split('')) > 0)`],
  ['a list added to itself', doubled('[1]', 'a+a', 'size(a) > 0')],
  ['bytes added to themselves', doubled('b"ab"', 'a+a', 'size(a) > 0')],
  ['a list that holds itself twice, compared', doubled('1', 'dyn([a,a])', '[a] == [a]')],
  ['such a list as a key', doubled('sign', '[sign,a,a]', 'sign[a] == 1')],
  ['such a list as the key of a new map', doubled('sign', '[sign,a,a]', 'size({a: 1}) == 1')],
  ['a type that doubles', doubled('1', '{a:a}', 'true')],
  ['split and join with no loop', `size("abcdefgh"${'.split("").join("abcdefgh")'.repeat(20)}) > 0`],
  ['a long separator', 'size(sign.text.substring(0, 9000).split("").join(sign.text)) > 0'],
  ['a search that starts over', 'sign.text.lastIndexOf(sign.text.substring(100000) + "b") > 0'],
  ['a duration of many digits', doubled('"1"', 'a+a', 'duration(a) > duration("1s")', 14)],
  ['time zones', 'map.tiles.all(t, timestamp(0).getHours("Asia/Tokyo") > 0)'],
  ['a large map, counted for each item', 'map.tiles.all(t, size(map.names) > 0)'],
  ['a large map, looped over for each item', 'map.tiles.all(t, map.names.exists(n, true))'],
  ['a large list, searched for each item', 'map.tiles.all(t, t in map.tiles)'],
  ['work behind a part that may come later', 'sign.pair[5] > 0 || map.tiles.all(a, map.tiles.all(b, true))'],
])('a condition is refused for %s', (_, source) => {
  expect(() => compileCondition(source).holds(facts)).toThrow(
    refusal('BAD_CONDITION', /300000 steps|nested too deeply/),
  );
});

test.each([
  '('.repeat(990),
  '['.repeat(990),
  `${'!'.repeat(1990)}1`,
  `${'-'.repeat(1990)}1`,
  `sign${'.a'.repeat(990)}`,
])('nesting %# is a bad condition', (source) =>
  expect(() => compileCondition(source).holds(facts)).toThrow(refusal('BAD_CONDITION', /./)),
);

test.each([
  'size(map.tiles) == 20000 && map.tiles != null && "n7" in map.names',
  'map.tiles.exists(t, t.x == 19999)',
  'size(map.tiles.filter(t, t.x < 10).map(t, t.kind)) == 10',
  'map.names.all(n, map.names[n] >= 0)',
  'sign.text.contains("aaa") && !sign.text.endsWith("b")',
])('%s fits the budget on a large view', (source) => expect(compileCondition(source).holds(facts)).toBe(true));

test('costly pieces of work take turns of the event loop, in their order', async () => {
  const order = [];
  const work = async (name) => inFairShare(() => (countWork(1e6), order.push(name)));
  await new Promise(setImmediate);
  const all = [work('a'), work('b'), work('c')];
  setImmediate(() => order.push('others'));
  await Promise.all(all);
  expect(order).toEqual(['a', 'b', 'others', 'c']);
});

const check = (schema, value, $defs) => checkArguments('say', { properties: { value: schema }, $defs }, { value });

test('a pattern that would backtrack for hours gives its answer', () => {
  const greedy = { type: 'string', pattern: '^(a+)+$' };
  expect(check(greedy, 'aaa')).toEqual({ value: 'aaa' });
  expect(() => check(greedy, `${'a'.repeat(60)}!`)).toThrow(refusal('BAD_ARGUMENTS', /must match pattern/));
});

test('a pattern that only a backtracking engine takes works, and is given up on when it runs away', () => {
  const ahead = { type: 'string', pattern: '^(?!x)(a+)+$' };
  expect(check({ type: 'array', items: ahead }, Array(1_000).fill('aaa')).value).toHaveLength(1_000);
  expect(() => check(ahead, 'xa')).toThrow(refusal('BAD_ARGUMENTS', /must match pattern/));
  expect(() => check(ahead, `${'a'.repeat(60)}!`)).toThrow(refusal('BAD_PACK', /25 ms/));
});

test('the linear engine agrees with JavaScript on every pattern that it takes', () => {
  const pieces = String.raw`a b . ^ $ * + ? | ( ) (?: [ [^ ] - \s \S \d \w \W \b \n \. \u00e9 {2} {1,2} {01} 😀 [:alpha:] (?= \1`;
  const joined = (parts, maxLength) => fc.array(fc.constantFrom(...parts), { maxLength }).map((all) => all.join(''));
  const texts = fc.array(joined(Array.from('ab1 .-[:\n\r\v\u00a0\u2028é😀'), 3), { minLength: 10 });
  let taken = 0;
  const agrees = (source, samples) => {
    let native;
    try {
      native = new RegExp(source, 'u');
    } catch {
      return;
    }
    const linear = new LinearPattern(source);
    for (const text of samples) {
      const fits = linear.test(text, new Budget(1e6));
      if (fits !== undefined && ++taken) expect(fits, JSON.stringify([source, text])).toBe(native.test(text));
    }
  };
  fc.assert(fc.property(joined(pieces.split(' '), 6), texts, agrees), { seed: 5, numRuns: 1_500 });
  expect(taken).toBeGreaterThan(2_000);
});

test('long lists are checked for twins and against long enums within the budget', () => {
  const unique = { type: 'array', uniqueItems: true };
  const items = range(20_000, (n) => [n]);
  expect(check(unique, items).value).toHaveLength(20_000);
  expect(() => check(unique, [{ a: 1, b: 2 }, 3, { b: 2, a: 1 }])).toThrow('items ## 0 and 2 are identical');
  const among = { type: 'array', items: { enum: range(50_000, (n) => `w${n}`) } };
  expect(check(among, Array(20_000).fill('w49999')).value).toHaveLength(20_000);
  expect(() => check(among, Array(20_000).fill('x'))).toThrow('value.0 must be one of "w0"');
});

test('references that double at each level, and a schema of too many parts, are refused', () => {
  const level = (n) => ({ allOf: range(2, () => ({ $ref: `#/$defs/d${n + 1}` })) });
  const $defs = { ...Object.fromEntries(range(40, (n) => [`d${n}`, level(n)])), d40: { type: 'string' } };
  for (const value of ['fits', []])
    expect(() => check({ $ref: '#/$defs/d0' }, value, $defs)).toThrow(refusal('BAD_PACK', /steps to check/));
  const wide = { properties: Object.fromEntries(range(50_000, (n) => [`p${n}`, { type: 'string' }])) };
  expect(() => check(wide, {})).toThrow(refusal('BAD_PACK', /more than 1000 parts/));
});
