import fc from 'fast-check';
import { expect, test } from 'vitest';
import { snapshotOf, viewAfter, viewChanges } from '../../core/observation/view-changes.ts';

const maybe = (value) => fc.option(value, { nil: undefined });
const key = fc.constantFrom('a', 'b', 'c', '2', '10', '', '#1 a', '__proto__', 'view', 'section a');
const text = fc.constantFrom('', 'x', 'y');
const keyed = (value) => fc.array(fc.tuple(key, value), { maxLength: 4 }).map(Object.fromEntries);
const data = fc.constantFrom(null, 0, false, 'x', [], ['x', 1], { a: 1, b: 2 }, { b: 2, a: 1 });
const row = fc.record({ key, text: maybe(text), data: maybe(data) });
const legal = fc.record({ action: key, args: keyed(data), kind: maybe(fc.constant('cheat')) });
const view = fc.record({
  status: fc.constantFrom('turn', 'over'),
  paused: maybe(text),
  legalText: maybe(keyed(text)),
  sections: keyed(
    maybe(
      fc.record({ summary: maybe(text), rows: fc.uniqueArray(row, { maxLength: 6, selector: (each) => each.key }) }),
    ),
  ),
  legal: fc.array(legal, { maxLength: 6 }),
  definitions: keyed(text),
  actions: keyed(fc.record({ description: text })),
});

/** As text, so that order counts. */
const written = ({ status, paused, legalText, sections, legal: choices, definitions, actions }) =>
  JSON.stringify([status, paused, legalText, sections, choices, definitions, actions]);
const stored = (before, after) => JSON.parse(JSON.stringify(viewChanges(before, after)));

test('any run of views, replayed from any whole one, gives each view back in its order', () => {
  const replays = fc.property(fc.array(view, { minLength: 1, maxLength: 5 }), (views) => {
    const snapshots = views.map(snapshotOf);
    const deltas = snapshots.map((snapshot, at) => stored(snapshots[at - 1], snapshot));
    for (let whole = 0; whole < views.length; whole++) {
      expect(stored(snapshots[whole], snapshotOf(views[whole]))).toEqual([]);
      for (let at = whole; at < views.length; at++) {
        const replayed = viewAfter([stored(undefined, snapshots[whole]), ...deltas.slice(whole + 1, at + 1)]);
        expect(written(replayed)).toBe(written(views[at]));
      }
    }
  });
  fc.assert(replays, { seed: 1, numRuns: 300 });
});
