import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { stardewHome } from '../stardew.ts';
import { PIXEL } from './reads.ts';

const FIELD = [63, 64, 65, 66, 67];
const step = (action, args = {}) => ({ action, args });
const alongField = (slot) => [
  step('select', { slot }),
  ...FIELD.flatMap((x) => [step('move', { x, y: 17 }), step('use', { target: `${x},18` })]),
];

test('one MCP client plays a day on the stand-in farm', async () => {
  const { game, home } = await stardewHome({ game: { loaded: false }, skipsCalls: true });
  const agent = await home.mcp(['stardew', '--json']);
  const done = async (tool, args) => {
    const reply = await agent.json(tool, args);
    expect(reply.outcome, `${tool} ${JSON.stringify(args)}: ${reply.message}`).toBe('done');
    return reply;
  };
  const play = async (action, args = {}) => (await done(`stardew_${action}`, args)).view;
  const steps = async (list) => (await done('act', { steps: list })).view;
  const slotOf = (view, name) => Number(Object.keys(view.bag).find((slot) => view.bag[slot].name === name));

  expect((await done('stardew_saves', {})).message).toContain('Ada_123456789: Ada of Hill, spring 1, year 1, 500g');
  let view = await play('load', { saveId: 'Ada_123456789' });
  expect(view.exits).toEqual({ Farm: [{ x: 3, y: 12 }] });
  expect((await play('move', { x: 3, y: 12 })).now.place).toBe('Farm');

  view = await steps(alongField(1));
  expect(view.you.energy).toBe(260);
  expect(view.things['dry soil'].map(({ x, y }) => [x, y]).toSorted()).toEqual(FIELD.map((x) => [x, 18]));
  view = await steps([...alongField(5), ...alongField(2)]);
  expect([view.bag[5].count, view.bag[2].water, view.you.energy]).toEqual([10, 35, 250]);
  expect(view.things['growing Parsnip']).toHaveLength(5);
  expect((await done('stardew_inspect', { target: '63,18' })).data.crop.itemId).toBe('24');

  await play('move', { near: 'Chest' });
  const deposit = { id: 'wood', ...step('container', { target: 'Chest', operation: 'deposit', slot: 6, count: 1 }) };
  expect((await done('act', deposit)).view.bag[6].count).toBe(89);
  expect((await done('act', deposit)).view.bag[6].count).toBe(89);
  expect((await done('stardew_container', { target: '61,16', operation: 'list' })).message).toContain('2: Wood');
  expect((await play('container', { target: 'Chest', operation: 'withdraw', slot: 2, count: 1 })).bag[6].count).toBe(
    90,
  );
  view = await play('container', { target: 'Chest', operation: 'withdraw', slot: 0, count: 1 });
  view = await play('equip', { slot: slotOf(view, 'Straw Hat'), kind: 'hat' });
  expect(view.you.wearing.hat.name).toBe('Straw Hat');

  expect((await done('stardew_recipes', {})).message).toContain('Wood Fence: 2 Wood (have 90)');
  expect((await play('craft', { recipe: 'Wood Fence', count: 1 })).bag[6].count).toBe(88);
  view = await steps([step('move', { x: 62, y: 20 }), step('place', { target: '63,20', slot: 8 })]);
  expect([view.bag[8], view.things.Chest.length]).toEqual([undefined, 2]);
  await steps([step('move', { near: 'ripe Parsnip' }), step('interact', { target: 'ripe Parsnip' })]);

  await play('move', { near: 'SeedShop' });
  view = await steps([step('move', { near: 'Buy General' }), step('interact', { target: 'Buy General' })]);
  expect(view.shop['(O)472']).toMatchObject({ name: 'Parsnip Seeds', price: 20 });
  expect((await done('stardew_shop', {})).message).toContain('(O)196: Salad 220g, 1 left');
  await play('buy', { itemId: '(O)472', count: 3 });
  await play('buy', { itemId: '(O)196', count: 1 });
  view = await play('closemenu');
  expect([view.you.money, view.bag[5].count]).toEqual([220, 13]);
  expect((await play('eat', { slot: slotOf(view, 'Salad') })).you.energy).toBe(270);

  await steps([step('move', { near: 'Farm' }), step('move', { x: 70, y: 21 }), step('select', { slot: 7 })]);
  expect((await done('stardew_fish', { target: '70,23' })).message).toBe('Got 1 Sunfish.');

  await steps([
    step('move', { near: 'UndergroundMine1' }),
    step('select', { slot: 4 }),
    step('move', { near: 'Green Slime' }),
  ]);
  view = await play('combat', { target: 'Green Slime', milliseconds: 3000 });
  expect(view.things['Green Slime']).toEqual([{ x: 5, y: 11, note: 'monster, hp 24' }]);

  view = await steps([
    step('move', { near: 'Farm' }),
    step('move', { x: 70, y: 17 }),
    step('move', { near: 'Shipping Bin' }),
  ]);
  await steps(['Sunfish', 'Parsnip'].map((name) => step('ship', { slot: slotOf(view, name), count: 1 })));
  await play('wait', { milliseconds: 100 });
  await play('pause');
  view = await steps([
    step('move', { near: 'door to FarmHouse' }),
    step('interact', { target: 'door to FarmHouse' }),
    step('move', { x: 10, y: 9 }),
    step('menu', { target: 'Yes' }),
    step('menu', { target: 'ok' }),
  ]);
  expect([view.now.date.day, view.you.money, view.you.energy]).toEqual([2, 285, 270]);

  const { figures, series, outcomes } = await agent.json('review');
  expect(figures).toEqual({
    farm: 'Ada of Hill',
    date: 'Tue spring 2, year 1',
    money: 285,
    tilled: 5,
    sown: 5,
    watered: 5,
    harvested: 1,
    crafted: 1,
    'gold spent': 280,
    catches: 1,
    'monsters slain': 1,
    shipped: 2,
  });
  expect(series[0].points).toEqual([
    { x: 1, y: 500 },
    { x: 2, y: 285 },
  ]);
  expect(Object.keys(outcomes)).toEqual(['done']);
  expect(game.mod.rises).toEqual(['acquire', 'reset', 'acquire']);
  expect(game.killed).toBe(0);
});

test('the tools are small, the view is small, and screenshots are images', async () => {
  const { game, home } = await stardewHome();
  const agent = await home.mcp(['stardew']);
  const { tools } = await agent.client.listTools();
  const commands =
    'saves load snapshot inspect screenshot shop recipes move select use interact menu closemenu pause wait buy ship container craft place eat equip fish combat';
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(commands.split(' ').map((name) => `stardew_${name}`)),
  );
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(16_000);

  const { mod } = game;
  const { world } = mod;
  const spots = [
    ['FarmHouse', 9, 9],
    ['FarmHouse', 3, 11],
    ['SeedShop', 4, 19],
    ['UndergroundMine1', 5, 5],
    ['Farm', 64, 15],
    ['Farm', 64, 40],
    ['Farm', 79, 17],
  ];
  for (const [name, x, y] of spots) {
    Object.assign(world, { map: world.maps[name], at: { x, y } });
    const text = await agent.text('observe');
    const snapshot = JSON.stringify(mod.observer.snapshot(world, 8, mod));
    expect(text).toContain(`at: ${x},${y}`);
    expect(encode(text).length * 10, text).toBeLessThanOrEqual(encode(snapshot).length);
  }
  expect(await agent.text('stardew_snapshot', { radius: 12 })).toContain('x: 67..79');

  const image = { type: 'image', mimeType: 'image/png', data: PIXEL };
  expect((await agent.result('stardew_screenshot')).content).toContainEqual(image);
  expect((await agent.result('observe', { screenshot: true })).content).toContainEqual(image);
  mod.before = ({ command }) => command === 'screenshot' && mod.world && mod.returnToTitle();
  const failed = await agent.result('stardew_screenshot');
  expect([failed.isError, failed.content.length]).toEqual([true, 1]);
  expect(failed.content[0].text).toContain('NO_SAVE_LOADED');
});
