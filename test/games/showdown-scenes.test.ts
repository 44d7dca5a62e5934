import { expect, test } from 'vitest';
import { library } from '../../games/showdown/library.ts';
import { Match } from '../../games/showdown/match.ts';
import { narrate } from '../../games/showdown/narration.ts';
import { viewOf } from '../../games/showdown/view.ts';
import { openHome } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';

const BLISSEY = 'Blissey,Natural Cure,,splash';

/** A set is `species,ability,item,move…`, and a turn is both sides' commands. Gives what a side sees and was told. */
async function scene(ours, theirs, turns, { gen = 9, side = 'p1' } = {}) {
  const simulator = await library();
  const setOf = ([species, ability, item, ...moves]) => ({
    species,
    ability,
    item,
    moves,
    level: 100,
    teraType: 'Fire',
  });
  const teams = [ours, theirs].map((sets) => simulator.Teams.pack(sets.map((set) => setOf(set.split(',')))));
  const inputs = turns.flatMap((turn) => turn.map((command, at) => `p${at + 1} ${command}`));
  const match = new Match(simulator, { seed: 1, format: `gen${gen}randombattle`, opponent: 'smart', teams, inputs });
  const view = viewOf(match, side);
  const texts = (rows = []) => Object.fromEntries(rows.map(({ key, text }) => [key, text]));
  const sections = Object.fromEntries(Object.entries(view.sections).map(([name, each]) => [name, texts(each?.rows)]));
  return { ...sections, view, events: narrate(match.takeLines(side), side) };
}

const BOTH_MOVE = ['move 1', 'move 1'];

test('a broken illusion moves what was learned to the monster under it', async () => {
  const teams = [['Blissey,Natural Cure,,tackle'], ['Zoroark,Illusion,,nastyplot', 'Snorlax,Immunity,,rest']];
  expect(JSON.stringify(await scene(...teams, []))).not.toMatch(/zoroark/i);
  const { revealed, foes } = await scene(...teams, [BOTH_MOVE]);
  expect(revealed).toEqual({ zoroark: 'nastyplot, illusion' });
  expect(Object.keys(foes)).toEqual(['zoroark']);
});

test('a move of many hits is told once, with its count', async () => {
  const { events } = await scene(['Cloyster,Skill Link,,iciclespear'], ['Lapras,Shell Armor,,splash'], [BOTH_MOVE]);
  expect(events).toContainEqual(expect.stringMatching(/^you: Icicle Spear, resisted, foe \d+%, 5 hits$/));
});

test('Protect is told once, and to each side as its own', async () => {
  const play = (side) => scene(['Blissey,Natural Cure,,protect'], ['Snorlax,Immunity,,tackle'], [BOTH_MOVE], { side });
  expect((await play('p1')).events.slice(2)).toEqual(['you: Protect', 'foe: Tackle, blocked by Protect']);
  expect((await play('p2')).events.slice(2)).toEqual(['foe: Protect', 'you: Tackle, blocked by Protect']);
});

test('weather and screens count down, and may have been prolonged by an item', async () => {
  const teams = [[BLISSEY], ['Pelipper,Drizzle,Light Clay,reflect']];
  expect(await scene(...teams, [BOTH_MOVE])).toMatchObject({
    field: { RainDance: '4 or 7 turns left' },
    foe: { side: 'Reflect 4 or 7 turns left' },
  });
  const later = await scene(...teams, Array(7).fill(BOTH_MOVE));
  expect([later.field, later.foe.side]).toEqual([{}, 'Reflect 1 turn left']);
});

test('a tera is remembered on the bench, and a mega has its new ability', async () => {
  const turns = [
    ['move 1', 'move 1 terastallize'],
    ['move 1', 'switch 2'],
  ];
  expect((await scene([BLISSEY], ['Snorlax,Immunity,,splash', BLISSEY], turns)).foes.snorlax).toBe('100% tera Fire');
  const mega = await scene([BLISSEY], ['Gyarados,Intimidate,Gyaradosite,splash'], [['move 1', 'move 1 mega']], {
    gen: 7,
  });
  expect(mega.revealed.gyarados).toBe('splash, moldbreaker, gyaradosite');
});

test("the foe's speed range and the moves of the bench are defined, each with its real type", async () => {
  const { view } = await scene(
    [BLISSEY, 'Arceus-Fire,Multitype,Flame Plate,judgment,return'],
    ['Garchomp,Rough Skin,,splash'],
    [],
    { gen: 7 },
  );
  expect(view.definitions).toMatchObject({
    'foe garchomp': expect.stringContaining('speed 209-261'),
    judgment: expect.stringMatching(/^Fire special 100/),
    return: 'Normal physical 102 32pp',
  });
});

test('Hidden Power has its type, and is taken by each of its names', async () => {
  const agent = hostInProcess(openHome()).agent();
  const act = (action, args) => agent.json('act', { game: 'showdown', action, args });
  for (const move of ['hiddenpowerice', 'hiddenpowerice60', 'hiddenpower', 'Hidden Power Ice']) {
    const { view } = await act('start', { seed: 8, format: 'gen6randombattle', opponent: 'random' });
    const to = Object.keys(view.sets).find((key) => view.sets[key].moves.includes('hiddenpowerice'));
    if (to !== view.you.active) await act('switch', { to });
    expect(await agent.text('observe', { game: 'showdown', section: 'defs' })).toContain(
      'hiddenpowerice: Ice special 60',
    );
    expect(await act('move', { move })).toMatchObject({ outcome: 'done' });
    await act('forfeit');
  }
  expect(await agent.text('guide', { game: 'showdown', query: 'hiddenpowerice60' })).toContain('Ice special 60');
});
