import { expect, test } from 'vitest';
import { compileCondition, factsOf } from '../../core/observation/conditions.ts';
import { SeenPaths } from '../../core/observation/seen-paths.ts';

const view = {
  player: { hp: 7, name: 'Ann', at: { x: 2 }, target: null, bag: {}, pets: [] },
  hand: { 'BASH#2': { cost: 2 }, cards: [1, 2] },
  room: {
    foes: [
      { hp: 3, at: { x: 1 } },
      { hp: 5, at: { x: 4 }, block: 2 },
    ],
  },
};
const facts = factsOf({ view, status: 'turn', over: false, legal: [{ action: 'end' }], events: ['you won'] });
const holds = (source, seen) => compileCondition(source).holds(facts, seen);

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
])('%s is an error, never false', (source, message) => {
  expect(() => holds(source)).toThrow(
    expect.objectContaining({ code: 'BAD_CONDITION', message: expect.stringContaining(message) }),
  );
});

function seenWith(sections) {
  const seen = new SeenPaths();
  const rowsOf = (rows) => ({ rows: Object.entries(rows).map(([key, data]) => ({ key, data })) });
  for (const shown of [sections, view])
    seen.note({ sections: Object.fromEntries(Object.entries(shown).map(([name, rows]) => [name, rowsOf(rows)])) });
  return seen;
}

test.each([
  ['player.at.z > 0', '"player.at.z". Did you mean "player.at.x"? player.at has: x.'],
  ['view.player["at"].height > 0', 'player.at has: x.'],
  ['room.foes[0].health > 0', 'room.foes[0] has: hp, at, block.'],
  ['room.foes[9].at.height > 0', 'room.foes[9].at has: x.'],
  ['room.foes[size(room.foes) - 1].health > 0', 'has: hp, at, block.'],
  ['room.foes.exists(f, f.hp == 3 || f.health > 0)', 'room.foes[] has: hp, at, block.'],
  ['room.foes.filter(f, f.hp > 9).all(f, f.health > 0)', 'has: hp, at, block.'],
  ['room.foes.map(f, f.at).exists(p, true || p.height > 0)', 'room.foes[].at has: x.'],
  ['cel.bind(p, player.at, false && p.height > 0)', 'player.at has: x.'],
  ['hand.exists(key, false && hand[key].price > 0)', 'has: cost.'],
  ['(player.pets + room.foes).exists(f, true || f.health > 0)', 'has: hp, at, block.'],
  ['player.hp.now > 0', 'player.hp is a number'],
  ['room.foes.length > 0', 'room.foes is a list'],
  ['fight.rund == 3', 'Did you mean "fight.round"?'],
  ['fight.round == 3 && player.at.height > 0', 'player.at has: x.'],
])('%s names the fields that exist, although its row was seen', (source, message) => {
  expect(() => holds(source, seenWith({ fight: { round: 1 } }))).toThrow(
    expect.objectContaining({ code: 'BAD_CONDITION', message: expect.stringContaining(message) }),
  );
});

test.each([
  ['fight.round == 3', false],
  ['fight.round == 3 || player.hp == 7', true],
  ['fight.boss.hp > 0', false],
  ['player.at.floor > 0', false],
  ['player.target.hp > 0', false],
  ['player.bag.wood > 0', false],
  ['player.pets[0].hp > 0', false],
  ['player.pets.exists(pet, pet.hp > 0)', false],
  ['room.foes[2].hp > 0', false],
  ['room.foes.exists(f, f.block > 2)', false],
  ['room.foes.exists(f, f.block == 2)', true],
  ['room.foes.exists(f, has(f.poison) && f.poison > 0)', false],
  ['room.foes.exists(f, f.stunned)', false],
  ['cel.bind(p, player.at, p.x == 2)', true],
])('%s, with parts that may come later, is %s', (source, value) => {
  const earlier = {
    fight: { round: 1, boss: null },
    player: { at: { floor: 1 } },
    room: { foes: [{ stunned: true }] },
  };
  expect(holds(source, seenWith(earlier))).toBe(value);
});

test('a failed expectation tells the values that it read', () => {
  expect(compileCondition('room.foes[1].hp == 0 && player.target.hp > 0').disappointment(facts)).toBe(
    'Expected room.foes[1].hp == 0 && player.target.hp > 0, but room.foes[1].hp is 5, player.target.hp is absent.',
  );
});
