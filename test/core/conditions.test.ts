import { expect, test } from 'vitest';
import { compileCondition, factsOf } from '../../core/observation/conditions.ts';

const view = { player: { hp: 7, name: 'Ann', at: { x: 2 } }, hand: { 'BASH#2': { cost: 2 }, cards: [1, 2] } };
const facts = factsOf({ view, status: 'turn', over: false, legal: [{ action: 'end' }], events: ['you won'] });
const holds = (source, mayAppear) => compileCondition(source).holds(facts, mayAppear);

test.each([
  ['player.hp == 7 && player.hp + 1 > 7 && 14 / player.hp == 2 && player.hp % 2 == 1', true],
  ['player.name.startsWith("A") && player.at.x < 3', true],
  ['hand["BASH#2"].cost == 2 && size(hand.cards) == 2 && hand.cards.exists(card, card > 1)', true],
  ['status == "turn" && !over && "end" in legal && events.exists(e, e.contains("won"))', true],
  ['has(view.fight) && fight.round == 3', false],
  ['has(hand.STRIKE) && hand.STRIKE.cost == 1', false],
  ['"STRIKE" in hand && hand["STRIKE"].cost == 1', false],
])('%s is %s', (source, value) => expect(holds(source)).toBe(value));

test.each([
  ['player.hq == 7', 'Did you mean "player.hp"?'],
  ['false && player.hq == 7', 'player.hq'],
  ['true || playr.hp == 7', 'Did you mean "player"?'],
  ['player.at.y != 1', 'player.at.y'],
  ['player.hp', 'not true or false'],
  ['player.hp = 7', 'player.hp = 7'],
  ['player.name.matches("(a+)+$")', 'matches() is not offered'],
  [`${'hand.cards.all(card, '.repeat(40)}true${')'.repeat(40)}`, 'more than 2s'],
])('%s is an error, never false', (source, message) => {
  expect(() => holds(source)).toThrow(
    expect.objectContaining({ code: 'BAD_CONDITION', message: expect.stringContaining(message) }),
  );
});

test('a path that is known to come and go only means "not yet"', () => {
  expect(holds('fight.round == 3', ([section]) => section === 'fight')).toBe(false);
  expect(holds('fight.round == 3 || player.hp == 7', () => true)).toBe(true);
});
