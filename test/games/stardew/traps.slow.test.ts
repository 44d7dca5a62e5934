import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LEDGER_FILE } from '../../../host/storage/ledger-file.ts';
import { stardewAgent } from '../stardew.ts';
import { WRITE_COMMANDS } from './arguments.ts';
import { stack } from './world.ts';

const YARD = { x: 64, y: 17 };
const offers = ({ legal }, action) => legal.some((entry) => entry.action === action);

test('refusals that the mod calls unknown are refused under their own code, and halt nothing', async () => {
  const { game, mod, world, act } = await stardewAgent({ at: YARD });
  await act('select', { slot: 1 });
  const refusals = [
    ['use', { target: '65,18' }, 'OUT_OF_REACH'],
    ['use', { target: '10,10' }, 'OUT_OF_REACH'],
    ['move', { x: 60, y: 12 }, 'PATH_BLOCKED'],
    ['move', { x: 500, y: 12 }, 'INVALID_ARGUMENT'],
    ['move', { near: 'Dragon' }, 'NOT_FOUND'],
    ['move', { x: 3 }, 'BAD_ARGUMENTS'],
    ['move', { x: 3, near: 'Chest' }, 'BAD_ARGUMENTS'],
    ['place', { target: '64,17', slot: 8 }, 'CANNOT_PLACE'],
    ['container', { target: 'Chest', operation: 'deposit', slot: 6, count: 1 }, 'OUT_OF_REACH'],
    ['container', { target: 'Chest', operation: 'list' }, 'OUT_OF_REACH'],
    ['container', { target: 'Chest', operation: 'deposit' }, 'BAD_ARGUMENTS'],
    ['ship', { slot: 6, count: 1 }, 'OUT_OF_REACH'],
    ['eat', { slot: 6 }, 'INVALID_ARGUMENT'],
    ['equip', { slot: 11, kind: 'hat', operation: 'unequip' }, 'NO_CHANGE'],
    ['shop', {}, 'NO_SHOP'],
  ];
  for (const [action, args, code] of refusals)
    expect(await act(action, args), `${action} ${JSON.stringify(args)}`).toMatchObject({ outcome: 'refused', code });
  expect((await act('use', { target: '65,18' })).message).toMatch(/^Too far away/);
  expect(await act('move')).toMatchObject({ outcome: 'no_effect', message: expect.stringContaining('x and y') });
  expect([world.energy, game.killed]).toEqual([270, 0]);

  await act('select', { slot: 3 });
  const swing = await act('use', { target: '64,18' });
  expect(swing).toMatchObject({ outcome: 'no_effect', message: expect.stringContaining('for 2 energy') });

  // Nobody has read a later mod's source, so its word stands.
  mod.options.modVersion = '0.9.0';
  expect(await act('use', { target: '65,18' })).toMatchObject({ outcome: 'unknown', code: 'OUT_OF_REACH' });
});

test('targets outlive the references of the snapshot that showed them', async () => {
  const { mod, home, act } = await stardewAgent({ at: YARD });
  await act('select', { slot: 1 });
  const watcher = await home.mcp(['stardew', '--json']);
  for (let look = 0; look < 20; look++) await watcher.json('observe');
  expect(mod.observer.count).toBeGreaterThan(20);
  expect((await act('use', { target: '64,18' })).outcome).toBe('done');
  // Beyond the view, but within the widest snapshot.
  expect((await act('move', { near: '78,17' })).view.you.at).toEqual({ x: 77, y: 17 });
});

test('a new world is greeted again, and what was decided in the old one is stale', async () => {
  const { game, mod, agent, act } = await stardewAgent();
  await act('select', { slot: 0 });
  mod.returnToTitle();
  mod.loadNow();
  expect((await act('select', { slot: 1 })).code).toBe('STALE');

  const resetOnceAt = (command) => {
    mod.before = (request) => {
      if (request.command !== command) return;
      mod.before = () => {};
      mod.loadNow();
    };
  };
  resetOnceAt('snapshot');
  expect((await agent.json('observe')).view.now.place).toBe('FarmHouse');
  resetOnceAt('saves');
  expect((await act('saves')).outcome).toBe('done');
  await agent.json('observe');
  resetOnceAt('select');
  expect((await act('select', { slot: 1 })).outcome).toBe('refused');
  expect((await act('select', { slot: 1 })).outcome).toBe('done');
  expect(game.connections).toBe(1);

  game.relaunch();
  await expect.poll(async () => offers(await agent.json('observe'), 'load')).toBe(true);
  expect((await act('load', { saveId: 'Ada_123456789' })).outcome).toBe('done');
});

test('an action whose answer was lost is unknown, is never sent again, and can be settled', async () => {
  const { game, mod, world, agent, act } = await stardewAgent({ at: YARD });
  mod.holds = () => world.bag[6].count === 88;
  const craft = () => act('craft', { recipe: 'Wood Fence', count: 5 }, { id: 'fences' });
  const lost = craft();
  await expect.poll(() => mod.holds()).toBe(true);
  game.drop();
  expect((await lost).outcome).toBe('unknown');
  mod.holds = () => false;
  expect(await craft()).toMatchObject({ outcome: 'unknown', repeated: true });
  expect((await act('wait')).code).toBe('HALTED');
  expect((await agent.json('observe')).view.bag[6].count).toBe(88);
  await agent.json('control', { op: 'resolve', text: 'one fence' });
  expect((await agent.json('review', { id: 'fences' })).history[0].resolved).toBe('one fence');
  expect((await act('wait', { milliseconds: 100 })).outcome).toBe('done');
  expect(game.requests.filter(({ command }) => command === 'craft')).toHaveLength(1);
});

test("the mod's pause is no menu, the player's is, and waiting on a stopped clock says what to do", async () => {
  const { world, agent, act } = await stardewAgent({ skipsCalls: true });
  const paused = await act('select', { slot: 1 });
  expect(world.menu.type).toBe('GameMenu');
  expect([paused.status, paused.view.menu, paused.view.now.clock]).toEqual(['turn', undefined, 'paused']);
  expect([offers(paused, 'move'), offers(paused, 'closemenu')]).toEqual([true, false]);

  const waited = await agent.json('wait', { until: 'now.time >= 2000' });
  expect(waited.message).toMatch(/cannot change that: the clock is paused\. The action wait \(stardew_wait\)/);
  expect((await act('wait', { milliseconds: 8000 })).view.now.time).toBeGreaterThan(paused.view.now.time);

  world.menu = { type: 'GameMenu' };
  expect((await agent.json('observe')).legal).toEqual([{ action: 'closemenu', args: {} }]);
  expect(offers(await act('closemenu'), 'move')).toBe(true);

  Object.assign(world, { menu: null, event: true });
  expect(await agent.json('observe')).toMatchObject({
    status: 'idle',
    view: { now: { note: expect.stringContaining('scene') } },
  });
  const next = agent.json('wait');
  world.menu = { type: 'DialogueBox', text: 'Hello there.', options: [{ label: '继续' }] };
  expect(await next).toMatchObject({
    view: { menu: { text: 'Hello there.' } },
    legal: [{ args: { target: 'continue' } }],
  });
});

test('incomplete work is partial, with the count', async () => {
  const { mod, world, agent, act } = await stardewAgent();
  const goTo = (name, at) => Object.assign(world, { map: world.maps[name], at }) && agent.json('observe');
  const partial = (message) => ({ outcome: 'partial', message: expect.stringContaining(message) });

  await goTo('FarmHouse', { x: 10, y: 10 });
  expect(await act('move', { x: 10, y: 5 })).toMatchObject(partial('ended early, at 10,9'));
  await act('menu', { target: 'No' });

  world.bag[6].count = 7;
  await goTo('Farm', { x: 70, y: 21 });
  const crafted = await act('craft', { recipe: 'Wood Fence', count: 5 });
  expect(crafted).toMatchObject({ ...partial('Crafted 3 of 5'), data: { completed: 3, produced: 3 } });
  expect(await act('craft', { recipe: 'Wood Fence', count: 1 })).toMatchObject({
    outcome: 'refused',
    code: 'MISSING_INGREDIENTS',
  });
  await act('select', { slot: 7 });
  expect(await act('fish', { target: '70,22', milliseconds: 100 })).toMatchObject(partial('time ran out'));

  await goTo('UndergroundMine1', { x: 8, y: 5 });
  await act('select', { slot: 4 });
  expect(await act('combat', { target: '9,5' })).toMatchObject(partial('Green Slime: hp 24 to 9 in 3 swings'));

  await goTo('SeedShop', { x: 4, y: 17 });
  await act('interact', { target: '4,16' });
  expect(await act('buy', { itemId: '(O)196', count: 2 })).toMatchObject(partial('Bought 1 of 2'));
  expect(await act('buy', { itemId: '(O)196', count: 1 })).toMatchObject({
    outcome: 'refused',
    code: 'INSUFFICIENT_RESOURCE',
  });

  // An interrupted purchase does not say how far it got.
  mod.holds = () => world.bag[5].count === 18;
  const buying = act('buy', { itemId: '(O)472', count: 10 });
  await expect.poll(() => mod.holds()).toBe(true);
  await agent.json('control', { op: 'stop' });
  expect(await buying).toMatchObject(partial('Bought 3 of 10'));
});

test('every legal entry that names its arguments is accepted', async () => {
  const { world, agent, act } = await stardewAgent({ game: { speed: 200 }, skipsCalls: true });
  world.bag.splice(9, 3, stack('(O)24', 99), stack('(O)196', 9), stack('(H)4'), ...Array(12).fill(null));
  world.maps.Farm.soil.set('65,18', { watered: false });
  const starts = [
    ['Farm', 61, 17, 1],
    ['Farm', 71, 15, 2],
    ['Farm', 70, 21, 7],
    ['Farm', 65, 17, 5],
    ['Farm', 61, 18, 2],
    ['Farm', 64, 40, 0],
    ['Farm', 68, 17, 2],
    ['SeedShop', 4, 17, 0],
    ['UndergroundMine1', 8, 5, 4],
    ['FarmHouse', 9, 9, 0],
  ];
  const rolls = fc.sample(fc.noBias(fc.nat()), { seed: 4, numRuns: 1000 });
  const pick = (list) => list[rolls.pop() % list.length];
  const played = new Map();
  // Walking off or changing hands comes last, so that each place gets its own actions tried.
  const turnsOf = ({ action }) => (played.get(action) ?? 0) + Number(action === 'move' || action === 'select');
  const rarestFirst = (a, b) => turnsOf(a) - turnsOf(b);
  for (const [name, x, y, selected] of starts) {
    Object.assign(world, { map: world.maps[name], at: { x, y }, selected, menu: null });
    let { legal } = await agent.json('observe');
    for (let turn = 0; turn < 8; turn++) {
      const listed = legal.filter(
        ({ action, args }) => Object.keys(args).length > 0 || /^(closemenu|pause|wait|fish)$/.test(action),
      );
      const { action } = listed.toSorted(rarestFirst)[0];
      const { args } = pick(listed.filter((entry) => entry.action === action));
      const reply = await act(action, args);
      expect(reply.outcome, `${action} ${JSON.stringify(args)}: ${reply.message}`).toMatch(/^(done|partial)$/);
      played.set(action, (played.get(action) ?? 0) + 1);
      ({ legal } = reply);
    }
  }
  const withoutEntries = ['load', 'place'];
  expect([...played.keys(), ...withoutEntries].toSorted()).toEqual([...WRITE_COMMANDS, 'mode'].toSorted());
});

test("a ledger past the old bridge's 65536 rows still takes actions", async () => {
  const { home, agent, act } = await stardewAgent();
  await act('pause');
  await home.stop();
  const ledger = new DatabaseSync(join(home.dir, LEDGER_FILE));
  ledger.exec(`
    WITH RECURSIVE later(number) AS (SELECT 2 UNION ALL SELECT number + 1 FROM later WHERE number < 70000)
    INSERT INTO actions SELECT seat, later.number, id, outcome, think_ms, game_ms, entry FROM actions, later`);
  ledger.close();
  await expect.poll(async () => (await agent.json('observe')).ok).toBe(true);
  expect((await act('select', { slot: 1 }, { id: 'next' })).outcome).toBe('done');
  expect((await agent.json('review', { id: 'next' })).history[0].number).toBe(70_001);
});
