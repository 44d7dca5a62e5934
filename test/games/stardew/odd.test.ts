import { expect, test } from 'vitest';
import { checkVerdict, checkView } from '../../../core/observation/check-view.ts';
import pack from '../../../games/stardew/index.ts';
import { refusalOf } from '../../../games/stardew/words.ts';
import { hostInProcess } from '../../support/in-process.ts';
import { oddCopies, oddFieldFaults } from '../../support/odd-fields.ts';
import { drawn } from '../../support/pictures.ts';
import { stardewHome } from '../stardew.ts';
import { Mod } from './mod.ts';
import { LAST_PHASE, stack } from './world.ts';

/** The stand-in's answers to the reads, after `change`. */
function answersOf(change) {
  const mod = new Mod({ modVersion: '0.1.0', gameVersion: '1.6.15', singlePlayer: true, linkTimeoutSeconds: 5 });
  if (change) {
    mod.loadNow();
    Object.assign(mod.world, { map: mod.world.maps.Farm, at: { x: 62, y: 16 }, shipping: [stack('(O)24')] });
    change(mod.world);
  }
  const [answers, peer] = [{}, { greeted: true }];
  const ask = (command, args = {}) => {
    const reply = ({ result }) => result && (answers[command] = result);
    mod.queue.push({ request: { command, args, timeoutMs: 5000 }, peer, arrived: Date.now(), reply });
    mod.tick();
  };
  for (const command of ['hello', 'recipes', 'shop', 'saves']) ask(command);
  ask('snapshot', { radius: 3 });
  const chest = answers.snapshot?.entities.find(({ name }) => name === 'Chest');
  if (chest) ask('container', { target: chest.ref, operation: 'list' });
  return answers;
}

async function read(answers) {
  const request = async ({ command }) =>
    answers[command] ? { status: 'succeeded', result: answers[command] } : { error: { code: 'NO_SAVE_LOADED' } };
  const ctx = { settings: { mode: 'step' }, live: {}, saved: {}, cacheDir: '', link: () => ({ request }) };
  const state = JSON.parse(JSON.stringify(await pack.read(ctx)));
  return { state, view: checkView(pack.view(state, ctx)) };
}

const SCENES = {
  title: undefined,
  yard(world) {
    world.equipment.hat = '(H)4';
    world.map.soil.set('62,17', { watered: true, crop: { phase: 1 } });
    world.map.characters.push({ name: 'Lewis', x: 63, y: 16 }, { name: 'Slime', x: 63, y: 17, health: 9 });
  },
  shop: (world) => (world.menu = { type: 'ShopMenu', options: [] }),
  talk: (world) => (world.menu = { type: 'DialogueBox', text: 'Hi', options: [{ label: 'Yes' }, { label: 'No' }] }),
};

test('play goes on with any one field null or missing, and no other tile moves on the map', async () => {
  const seen = new Set(['hello', 'snapshot', 'saves']);
  for (const change of Object.values(SCENES)) {
    const answers = answersOf(change);
    const whole = (await read(answers)).view;
    const viewOf = async (copy, { path }) => {
      const { view } = await read(copy);
      if (!/^(saves.entries$|snapshot.menu.type)/.test(path)) expect(view.status).toBe('turn');
      const widths = (shown) => shown.sections.map?.rows.map(({ text }) => text.length);
      if (path !== 'snapshot.entities') expect(widths(view)).toEqual(widths(whole));
      drawn(pack, view);
      return view;
    };
    expect(await oddFieldFaults(answers, viewOf, { seen })).toEqual([]);
  }
});

test('the picture names what is near, and its tiles, slots and menu options can be clicked', async () => {
  const yard = drawn(pack, (await read(answersOf(SCENES.yard))).view);
  expect(yard.words).toEqual(expect.arrayContaining(['63,16 Lewis', 'Slime']));
  expect(yard.calls).toContainEqual({ action: 'move', args: { x: 62, y: 17 } });
  expect(yard.calls).toContainEqual({ action: 'select', args: { slot: 0 } });
  const talk = drawn(pack, (await read(answersOf(SCENES.talk))).view);
  expect(talk.calls).toContainEqual({ action: 'menu', args: { target: 'Yes' } });
});

test('what is missing shows as unknown, and is named', async () => {
  const answers = answersOf(SCENES.yard);
  const { entities, weather, inventory } = answers.snapshot;
  [entities[1].tile, entities[2].passable, weather.raining, inventory[0].name] = [null, null, null, null];
  const { map, now, bag, odd } = (await read(answers)).view.sections;
  expect(map.rows[1].text).toBe('#??####');
  expect([now.rows.find(({ key }) => key === 'weather').text, bag.rows[0].text]).toEqual(['?', '?']);
  expect(odd.rows.map(({ key }) => key)).toEqual([
    'snapshot.weather.raining',
    'snapshot.inventory[0].name',
    'snapshot.entities[1]',
    'snapshot.entities[2].passable',
  ]);
});

test('a receipt with any one field null or missing still gets a verdict', async () => {
  const answers = answersOf(SCENES.yard);
  const before = (await read(answers)).state;
  const target = { name: 'Slime', healthBefore: 9, healthAfter: 0 };
  const inventoryDelta = [{ item: '(O)766:0', count: 1 }];
  const result = {
    outcome: 'completed',
    reason: 'target_defeated',
    swings: 2,
    target,
    inventoryDelta,
    snapshot: answers.snapshot,
  };
  for (const { state } of oddCopies(result))
    for (const call of [{ action: 'combat' }, { action: 'move', args: { x: 62, y: 16 } }]) {
      const { message = '' } = checkVerdict(
        pack.judge({ call, before, receipt: { status: 'succeeded', result: state } }),
      );
      expect(message).not.toMatch(/undefined|null|NaN/);
    }
});

test.each([
  ['角色在(3,4)停滞，两次重算仍无法前进。', 'got stuck at 3,4.'],
  ['路径格(5,-1)被动态障碍阻挡，两次重算后已停止。', 'into the way at 5,-1.'],
  ['路径搜索超过范围，请选择较近目标。', 'choose a nearer goal.'],
  ['blocked by 7,8', 'The mod says "blocked by 7,8".'],
])('the facts in a refusal are kept: %s', (message, told) => {
  expect(refusalOf({ code: 'PATH_BLOCKED', message }).message).toContain(told);
});

test('an agent picks a wild crop, learns what blocks a path, and chooses how time passes (on the stand-in)', async () => {
  const { game, home } = await stardewHome();
  const { mod } = game;
  Object.assign(mod.world, { map: mod.world.maps.Farm, at: { x: 64, y: 17 } });
  mod.world.map.soil.set('64,18', { watered: false, crop: { phase: LAST_PHASE, wild: '(O)399' } });
  const agent = hostInProcess(home).agent({ env: { SAB_HOME: game.dataDir } });
  const act = (action, args) => agent.text('act', { game: 'stardew', action, args });
  expect(await agent.text('observe', { game: 'stardew' })).toContain('ripe unnamed crop: 64,18 (the game gives no id');
  expect(await act('interact', { target: 'ripe unnamed crop' })).toContain('Spring Onion');
  expect(await act('move', { x: 60, y: 14 })).toContain('60,13 blocked; 61,14 blocked; 60,15 free; 59,14 blocked.');

  expect(await act('mode', { mode: 'realtime' })).toMatch(/clock: running\nmode: realtime/);
  await act('select', { slot: 1 });
  expect([mod.mode, mod.isPaused]).toEqual(['realtime', false]);
  expect(await act('mode', { mode: 'step' })).toMatch(/clock: paused\nmode: step/);
  await act('mode', { mode: 'realtime' });
  await agent.text('control', { game: 'stardew', op: 'release' });
  expect(await act('select', { slot: 2 })).toMatch(/^done/);
  expect([mod.mode, mod.isPaused]).toEqual(['step', true]);
});
