import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EventLog } from '../../core/observation/events.ts';
import { permits } from '../../core/play/permissions.ts';
import { ShownViews } from '../../core/play/shown-views.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { canonical } from '../../core/util/json.ts';
import { applyReply } from '../../tools/testkit/apply-delta.ts';

const write = (properties = {}, required = []) => ({
  description: 'An action',
  kind: 'write',
  input: { properties, required },
});
const ACTIONS = { play: write({ card: {}, target: {} }), say: write({ text: {}, loud: {} }, ['text']), end: write() };

function stage() {
  const events = new EventLog();
  const store = { record: () => ({}), update() {} };
  const shownViews = new ShownViews({
    name: 'toy',
    game: { manifest: { actions: ACTIONS } },
    store,
    clock: { now: () => 0, date: () => 1_000 },
    events,
  });
  const show = (id, partial, since, report = { ok: true }) => {
    const view = { status: 'turn', basis: 0, sections: {}, legal: [], ...partial };
    const caller = { id, permits: permits(), signal: new AbortController().signal };
    return shownViews.show(
      caller,
      { view, basis: canonical(view.basis), world: 0, eventsEnd: events.end },
      { report, since, notices: [] },
    ).text;
  };
  return { events, show };
}

const HOSTILE = [
  '',
  ' ',
  '- a',
  '[legal]',
  '[gone] hand',
  '* x',
  '! x',
  'a: b',
  'a, b',
  '"',
  'x\n[hand new]',
  '\r\nrev 9: over',
  '\u2028[a]',
  'a:',
  '__proto__',
  '\u001b[2J',
  '牌',
];
const text = fc.oneof(
  fc.constantFrom(...HOSTILE),
  fc.constantFrom('a', 'b', 'c', 'd'),
  fc.string({ unit: 'binary', maxLength: 6 }),
);
const row = fc.record({
  key: text,
  text: fc.oneof({ arbitrary: text, weight: 12 }, fc.constant(undefined), fc.constant('long '.repeat(500))),
});
const section = fc.record({
  rows: fc.uniqueArray(row, { selector: ({ key }) => key, maxLength: 12 }),
  summary: fc.oneof({ arbitrary: fc.constant(undefined), weight: 4 }, text),
});
const view = fc.record({
  status: fc.constantFrom('busy', 'idle', 'turn', 'over'),
  sections: fc.dictionary(fc.constantFrom('hand', 'foes', 'map', 'constructor'), section),
  legal: fc.array(
    fc.record({
      action: fc.constantFrom('play', 'say', 'end'),
      args: fc.dictionary(fc.constantFrom('card', 'target'), text),
    }),
  ),
  definitions: fc.dictionary(fc.constantFrom('Bash', 'Body Slam', '- x'), text),
});

test('deltas applied to a full observation always give the next full one, within the size limit', () => {
  const turn = fc.record({
    view,
    events: fc.array(fc.oneof(text, fc.constant('event '.repeat(600))), { maxLength: 4 }),
    message: fc.oneof(text, fc.constant('said '.repeat(3_000))),
  });
  const property = fc.property(fc.array(turn, { minLength: 2, maxLength: 8 }), (turns) => {
    const { events, show } = stage();
    let known;
    for (const [index, next] of turns.entries()) {
      for (const event of next.events) events.add(event);
      const delta = show('follower', next.view, 'last', { ok: true, outcome: 'done', message: next.message });
      const full = show(`newcomer ${index}`, next.view);
      known = applyReply(known, delta);
      const { rev, status, sections, definitions } = applyReply(undefined, full);
      expect({ rev: known.rev, status: known.status, sections: known.sections }).toEqual({ rev, status, sections });
      if (!/^\[defs\] \d+ more/m.test(delta)) expect(known.definitions).toMatchObject(definitions);
      for (const reply of [delta, full]) expect(reply.length).toBeLessThan(LIMITS.replyChars);
      expect(delta).not.toMatch(/[^\P{Cc}\n\t]|[\u2028\u2029]/u);
      const names = Object.keys(next.view.sections);
      expect(Object.keys(sections).filter((name) => name !== 'legal' && !names.includes(name))).toEqual([]);
    }
  });
  fc.assert(property, { seed: 2027, numRuns: 400 });
});

test('a definition is told once, again when it changes, and afresh in a full observation', () => {
  const { show } = stage();
  const told = (definitions, since = 'last') =>
    /\[defs\]\n([^]*)/.exec(show('ann', { definitions }, since ?? undefined))?.[1];
  expect(told({ Bash: '8 damage' })).toBe('Bash: 8 damage');
  expect(told({})).toBeUndefined();
  expect(told({ Bash: '8 damage' })).toBeUndefined();
  expect(told({ Bash: '10 damage' })).toBe('Bash: 10 damage');
  expect(told({ Bash: '10 damage' }, null)).toBe('Bash: 10 damage');
  expect(show('bob', { definitions: { Bash: '8 damage', Feed: 'Eats' } }, 1)).toMatch(/\[defs\]\nFeed: Eats$/);
});

test('a revision is the same for all clients, an unknown base gives a full view, and time left is always shown', () => {
  const { show } = stage();
  const timed = (deadline) => ({ deadline, sections: { hand: { rows: [{ key: 'a', text: '1' }] } } });
  expect(show('ann', timed(31_000))).toBe('toy rev 1: your turn, 30s left\n[hand]\na: 1\n[legal]');
  expect(show('bob', timed(21_000), 1)).toBe('rev 1 since 1: your turn, 20s left');
  expect(show('bob', timed(21_000), 40)).toMatch(/^toy rev 1.*\n\[hand\]/);
});

test('legal choices are merged only where every combination is legal', () => {
  const plays = [['BASH', '1'], ['BASH', '2'], ['STRIKE', '1'], ['STRIKE', '2'], ['FEED', '2'], ['DEFEND'], ['a b']];
  const legal = [
    ...plays.map(([card, target]) => ({ action: 'play', args: target ? { card, target } : { card } })),
    { action: 'say' },
    { action: 'end' },
  ];
  expect(stage().show('ann', { legal }).split('[legal]\n')[1]).toBe(
    'play: card=BASH|STRIKE target=1|2; card=FEED target=2; card=DEFEND|"a b"\nsay: text=… loud?\nend',
  );
});
