import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changesBetween, withChanges } from '../../core/util/json-changes.ts';

const leaf = fc.constantFrom(null, 0, 1, 'x', false, undefined, Number.NaN, new Date(0), () => {});
const key = fc.constantFrom('a', 'b', '0', 'length', '__proto__', 'toJSON');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    leaf,
    fc.array(tie('value'), { maxLength: 3 }),
    fc.array(leaf, { minLength: 30, maxLength: 40 }),
    fc.array(fc.tuple(key, tie('value')), { maxLength: 3 }).map(Object.fromEntries),
  ),
}));
const aims = fc.constantFrom('small' as const, 'quick' as const);
const asJson = (given) => JSON.parse(JSON.stringify(given));
const isJson = (given) => !JSON.stringify(fc.stringify(given)).includes('toJSON');

test('changes that have passed as JSON turn any value into any other, and leave the first as it was', () => {
  const turns = fc.property(value.filter(isJson), value.filter(isJson), aims, (one, other, aim) => {
    const before = asJson({ part: one });
    const text = JSON.stringify(before);
    const changes = changesBetween(before, { part: other }, aim);
    expect(JSON.stringify(changes ? withChanges(before, asJson(changes)) : before)).toBe(
      JSON.stringify({ part: other }),
    );
    expect(JSON.stringify(before)).toBe(text);
  });
  fc.assert(turns, { seed: 1, numRuns: 3_000 });
});

test('what has not changed is shared, and is not in the changes', () => {
  const before = { rows: [{ key: 'a' }, { key: 'b', text: '1' }], legal: [{ action: 'go' }] };
  const changes = changesBetween(before, { ...asJson(before), rows: [{ key: 'a' }, { key: 'b', text: '2' }] });
  expect(changes).toEqual({ rows: { 1: { text: ['2'] } } });
  const after: any = withChanges(before, changes);
  expect(after.legal).toBe(before.legal);
  expect(after.rows[0]).toBe(before.rows[0]);
});

test('small changes hold only the fields that differ, even if every member of a long list has one', () => {
  const crowd = (x) => ({ people: Array.from({ length: 40 }, (_, id) => ({ id, x })) });
  const moves = Object.fromEntries(crowd(1).people.map(({ id }) => [id, { x: [1] }]));
  expect(changesBetween(crowd(0), crowd(1), 'small')).toEqual({ people: moves });
  expect(changesBetween(crowd(0), crowd(1), 'quick')).toEqual({ people: [crowd(1).people] });
});

test.each([{ length: [1e9] }, { 5: [1] }, { length: ['1'] }, { x: [1] }, { 0: { deeper: [1] } }, 'text'])(
  'changes that do not fit a list are refused: %j',
  (changes) => expect(() => withChanges([1], changes)).toThrow('do not fit'),
);
