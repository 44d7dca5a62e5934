import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mend, oddSection, section } from '../../core/pack/index.ts';
import { oddFieldFaults } from '../support/odd-fields.ts';

const SHAPE = {
  'turn!': 'number',
  gold: 'number',
  'shop?': { 'id!': 'string' },
  stock: { '*': 'number' },
  hand: [{ 'index!': 'number', name: 'string', playable: 'boolean', 'note?': 'string', at: ['number'] }],
};
const card = { index: 0, name: 'Strike', playable: true, at: [1, 2] };
const whole = { turn: 1, gold: 5, stock: { ore: 2 }, hand: [card], extra: null };

test('a sound state passes unchanged, with the fields that the shape does not name', () => {
  expect(mend(whole, SHAPE)).toEqual({ value: whole, odd: [] });
  expect(oddSection([])).toBeUndefined();
});

test('a bad field becomes unknown and is told, and a thing without a vital one is shown as it came', () => {
  const hand = [{ index: 0, name: null, note: 4, at: [null, 2] }, { name: 'Bash', playable: true, at: [] }, null];
  const { value, odd } = mend({ turn: 1, gold: '5', shop: {}, stock: { ore: null }, hand }, SHAPE);
  expect(value).toEqual({ turn: 1, gold: '?', stock: {}, hand: [{ index: 0, name: '?', at: ['?', 2] }] });
  expect(odd.map(({ path, text }) => `${path} ${text}`)).toEqual([
    'gold unreadable: "5"',
    'shop unusable without id: {}',
    'hand[0].name missing',
    'hand[0].playable missing',
    'hand[0].note unreadable: 4',
    'hand[0].at[0] missing',
    'hand[1] unusable without index: {"name":"Bash","playable":true,"at":[]}',
    'hand[2] unusable: null',
  ]);
  expect(mend({ ...whole, turn: null }, SHAPE)).toEqual({ value: undefined, odd: [{ path: 'turn', text: 'missing' }] });
});

test('whatever is sent, the mended value can be read', () => {
  const sent = fc.record({ gold: fc.jsonValue(), stock: fc.jsonValue(), hand: fc.jsonValue() });
  const holds = fc.property(sent, (fields) => {
    const { value } = mend({ turn: 1, ...fields }, SHAPE);
    expect(value.hand.filter(({ index, at }) => typeof index !== 'number' || !Array.isArray(at))).toEqual([]);
    expect(value.gold).toBe(typeof fields.gold === 'number' ? fields.gold : '?');
  });
  fc.assert(holds, { seed: 1 });
});

test('nulling and dropping fields finds a view that throws or shows a hole, and none once the state is mended', async () => {
  const view = ({ gold, hand }) => ({ sections: { you: section({ gold: `${gold}g`, cards: hand.length }) } });
  const faults = await oddFieldFaults(whole, view);
  expect(faults.map((fault) => fault.split(':')[0])).toEqual([
    'gold null',
    'gold dropped',
    'hand null',
    'hand dropped',
  ]);
  const mendedView = (state) => view(mend({ ...state, turn: 1 }, SHAPE).value);
  expect(await oddFieldFaults(whole, mendedView, { mistyped: true })).toEqual([]);
});
