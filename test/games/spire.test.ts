import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHome, scratch, writeFiles } from '../support/home.ts';
import { freePort } from '../support/shared.ts';
import { mainMenu, popup, tutorial } from './spire/menus.ts';
import { dealing, offers, play, spireTable, step } from './spire/table.ts';

const STRIKE = 'STRIKE_IRONCLAD';
const TOADS = [6, 30, 30].map((hp) => ({ id: 'TOADPOLE', hp, attack: '1' }));
const menu = (option) => step('menu_select', { option });

/** The reply must not come while the game stands at that moment, however often it is read. */
async function waitsOut({ spire, world, clock }, moment, send) {
  let replied = false;
  world.holdAt = moment;
  const reply = send().finally(() => (replied = true));
  await clock.poll(() => world.moment).toBe(moment);
  const { reads } = spire;
  await clock.poll(() => replied || spire.reads > reads + 5).toBe(true);
  expect(replied, `it settled at "${moment}"`).toBe(false);
  world.holdAt = undefined;
  return reply;
}

test.each([false, true])('play goes from the menu to a death and a new run (patched: %s)', async (patched) => {
  const { spire, world, call, act, steps, stage } = await spireTable({ game: { patched } });
  await call('observe');
  const picked = await steps(menu('singleplayer'), menu('standard'), menu('SILENT'));
  expect(picked.steps[2]).toMatchObject({ outcome: 'done', unverified: true });
  expect(picked.view.menu.picked).toBe('SILENT');
  expect((await act('menu_select', { option: 'embark' })).view.run).toMatchObject({ screen: 'event', floor: 1 });
  expect(world.character).toBe('The Silent');

  await stage('Monster', { ...dealing([STRIKE, 'COLLISION_COURSE', 'BASH']), hp: 4 });
  const turn = await steps(
    step('play_card', { card: 'COLLISION_COURSE', target: 2 }, 'enemies["2"].hp == 3'),
    step('play_card', { card: STRIKE, target: 2 }, 'player.energy == 2 && fight.incoming == 3'),
    play('BASH', 1),
    step('end_turn', {}, 'fight.round == 2 && player.hp == 1'),
  );
  expect(turn).toMatchObject({ ok: true, outcome: 'done' });
  expect(spire.posts).toEqual([
    { action: 'play_card', card_index: 1, target: '2' },
    { action: 'play_card', card_index: 0, target: '2' },
    { action: 'play_card', card_index: 0, target: '1' },
    { action: 'end_turn' },
  ]);

  // The staged fight is another character's, and so a second run.
  expect(await act('end_turn')).toMatchObject({
    over: true,
    match: 2,
    result: 'lost',
    score: 2,
    view: { game_over: { died: true } },
  });
  expect((await call('review')).figures).toMatchObject({ result: 'died', floor: 2, monsters: 1, hp: '0/80' });
  await steps(menu('main_menu'));
  expect((await call('review')).figures).toEqual({});
  const again = await steps(...['singleplayer', 'standard', 'IRONCLAD', 'embark'].map(menu));
  expect(again).toMatchObject({ ok: true, match: 3, view: { player: { hp: 80 } } });
  expect((await call('review')).figures).toMatchObject({ result: 'under way', floor: 1, monsters: 0 });
  expect(spire.refusals).toEqual([]);
});

test('a sequence stops at a draw or a false prediction, and buys out a shop', async () => {
  const { spire, world, steps, stage } = await spireTable();
  await stage('Monster', dealing(['POMMEL_STRIKE', STRIKE]));
  expect(await steps(play('POMMEL_STRIKE', 1), play(STRIKE, 1))).toMatchObject({
    outcome: 'partial',
    code: 'REVEALED',
  });
  const wrong = await steps(step('play_card', { card: STRIKE, target: 2 }, 'enemies["2"].hp == 1'), step('end_turn'));
  expect(wrong).toMatchObject({ outcome: 'partial', code: 'EXPECT_FAILED' });
  expect(spire.posts).toHaveLength(2);

  await stage('Shop', { gold: 250 });
  const buy = (item) => step('shop_purchase', { item });
  const bought = await steps(
    ...['INFLAME', 'FIRE_POTION', 'FIRE_POTION#2', 'ARMAMENTS', 'OLD_BOOT', 'card_removal'].map(buy),
    step('select_card', { card: 'BASH' }),
    step('confirm_selection', {}, 'size(shop) == 0'),
    step('proceed'),
  );
  expect(bought).toMatchObject({ ok: true, view: { run: { screen: 'map' }, player: { gold: 3 } } });
  expect(world.deck.map(({ id }) => id)).not.toContain('BASH');
});

test('no reply comes from the middle of an animation', async () => {
  const table = await spireTable({ settings: { patience_ms: 10_000 }, skipsCalls: false });
  const { act, steps, stage } = table;
  for (const moment of ['travelling', 'undealt', 'dealing']) {
    await stage('Treasure');
    await table.call('wait');
    await act('proceed');
    const arrived = await waitsOut(table, moment, () => act('choose_map_node', { col: 3 }));
    expect(Object.values(arrived.view.hand).reduce((total, { count }) => total + count, 0)).toBe(5);
  }

  await stage('Monster', dealing([STRIKE, STRIKE], { enemies: [{ id: 'TOADPOLE', hp: 12, attack: '1' }] }));
  expect((await waitsOut(table, 'card in flight', () => steps(play(STRIKE)))).view.enemies[1].hp).toBe(6);
  expect((await waitsOut(table, 'after fight', () => steps(play(STRIKE)))).view.run.screen).toBe('rewards');

  await stage('RestSite');
  const rested = await waitsOut(table, 'resting', () => act('choose_rest_option', { option: 'HEAL' }));
  expect(offers(rested, 'proceed')).toHaveLength(1);
  await act('proceed');
  table.world.position = { col: 1, row: 3, type: 'Elite', children: [[1, 4]] };
  await table.call('observe');
  const chest = await waitsOut(table, 'chest opening', () => act('choose_map_node', { col: 1 }));
  expect(offers(chest, 'claim_treasure_relic')).toEqual([{ relic: 'GOLDEN_PEARL' }]);
});

test('on the patched mod the first read that says ready is the reply', async () => {
  const { spire, world, act, stage } = await spireTable({ game: { patched: true }, settings: { quiet_ms: 5_000 } });
  await stage('Monster', dealing([STRIKE]));
  const readiness = [];
  spire.onRead = () => {
    const state = world.read();
    if (state.battle.round === 2) readiness.push(state.battle.ready_for_action);
    return [200, state];
  };
  expect((await act('end_turn')).view.fight.round).toBe(2);
  expect(readiness).toEqual([false, false, true]);
});

test('refusals, failed reads and invisible picks do not halt', async () => {
  const { spire, world, call, act, steps, stage } = await spireTable();
  await stage('Shop');
  world.holdAt = 'cold';
  expect(await act('proceed')).toMatchObject({ outcome: 'refused', code: 'NOT_READY' });
  world.holdAt = undefined;
  let failures = 2;
  spire.onRead = () => (spire.posts.length > 1 && failures-- > 0 ? [500, { error: 'Object reference' }] : undefined);
  expect(await act('proceed')).toMatchObject({ outcome: 'done', view: { run: { screen: 'map' } } });
  expect(failures).toBeLessThan(0);

  await stage('Monster', { belt: ['FIRE_POTION', 'BLOOD_POTION'] });
  world.room.over = true;
  world.win('monster');
  const { view } = await call('observe');
  const potion = Object.keys(view.rewards).find((key) => view.rewards[key].type === 'potion');
  expect(await act('claim_reward', { reward: potion })).toMatchObject({ outcome: 'refused', code: 'NOT_LEGAL' });
  expect(spire.posts).toEqual([]);
  expect((await steps(step('discard_potion', { slot: 1 }), step('claim_reward', { reward: potion }))).ok).toBe(true);
  expect(world.belt).toEqual(['FIRE_POTION', potion]);

  await stage('Ancient');
  await steps(
    step('advance_dialogue'),
    step('advance_dialogue'),
    step('choose_event_option', { option: 'Forget Two' }),
  );
  const first = await act('select_card', { card: 'BASH' });
  expect(first).toMatchObject({ outcome: 'done', unverified: true, view: { select: { picked: ['Bash'] } } });
  expect(await act('select_card', { card: 'BASH' })).toMatchObject({ outcome: 'refused', code: 'NOT_LEGAL' });
  const pick = (card) => step('select_card', { card });
  expect((await steps(pick('BASH#picked'), pick(STRIKE), pick(STRIKE), step('confirm_selection'))).ok).toBe(true);
  expect(world.deck.filter(({ id }) => id === STRIKE)).toHaveLength(3);
  expect(world.deck).toHaveLength(8);
});

test('after a killed host, play goes on and the picks are still known', async () => {
  const { home, world, act, stage } = await spireTable();
  await stage('Event');
  await act('choose_event_option', { option: 'Forget Two' });
  await act('select_card', { card: STRIKE });
  await home.killHost();
  const shell = (...words) => home.json([...words, '--as', 'second']);
  expect((await shell('observe', 'spire')).view.select.picked).toEqual(['Strike']);
  expect((await shell('act', 'spire', 'select_card', `card=${STRIKE}`)).outcome).toBe('done');
  expect(world.read().card_select.preview_showing).toBe(true);
});

test('pop-ups can be answered, and menus have no dead ends', async () => {
  const { spire, world, call, act, steps, stage } = await spireTable();
  const options = async () => offers(await call('observe'), 'menu_select').map(({ option }) => option);
  expect(await options()).toEqual(['singleplayer']);
  expect((await act('menu_select', { option: 'settings' })).code).toBe('NOT_LEGAL');
  await act('menu_select', { option: 'singleplayer' });
  expect(await options()).toEqual(['standard', 'back']);

  await stage('Monster');
  world.menu = mainMenu(world, true);
  expect(await options()).toEqual(['continue']);
  expect((await act('menu_select', { option: 'abandon_run' })).code).toBe('NOT_ALLOWED');
  world.popup = popup(world, 'Abandon this run?');
  expect(await options()).toEqual(['no']);
  expect(spire.posts).toEqual([]);

  await stage('Monster');
  world.popup = popup(world, 'Show tips?');
  expect(await options()).toEqual(['no']);
  world.popup = tutorial(world, 2);
  await call('observe');
  expect((await steps(menu('advance'), menu('advance'))).view.run.screen).toBe('monster');
});

test("spire-ctl's step files run, and a name never moves to another enemy", async () => {
  const { spire, home, agent } = await spireTable();
  await agent.close();
  const run = async (document) => {
    spire.stage('Monster', dealing([STRIKE, STRIKE, 'DEFEND_IRONCLAD'], { enemies: TOADS }));
    const file = join(writeFiles(scratch(), { 'steps.json': document }), 'steps.json');
    await home.run(['observe', 'spire', '--as', 'me']);
    return home.json(['act', 'spire', '--steps', file, '--as', 'me']);
  };
  const kill = { card: STRIKE, target: 'TOADPOLE_0' };
  const steps = [kill, { card_index: 0, target: 'TOADPOLE_1' }, { card: 'DEFEND_IRONCLAD' }, { action: 'end_turn' }];
  expect(await run({ expected_state_id: 'abc', steps })).toMatchObject({ ok: true });
  expect(spire.posts.map(({ target }) => target)).toEqual(['1', '2', undefined, undefined]);

  const twice = await run([kill, kill]);
  expect(twice).toMatchObject({ outcome: 'partial', code: 'NOT_LEGAL' });
  expect(twice.message).toContain('TOADPOLE_0 was enemy 1');
  expect(spire.posts).toHaveLength(1);
});

test('a mod that does not fit is reported as that, and a failed action is never sent twice', async () => {
  const { spire, world, call, act, stage } = await spireTable();
  await stage('Monster');
  const { player, ...rest } = world.read();
  const misfits = [
    [
      500,
      { error: "Method not found: 'Boolean get_IsPlayPhase()'", stack_trace: 'at /home/someone' },
      'get_IsPlayPhase',
    ],
    [200, { ...rest, battle: { ...rest.battle, player } }, 'old shape'],
    [200, { ...rest, player: { ...player, hand: undefined } }, 'lacks player.hand'],
  ];
  for (const [status, body, sign] of misfits) {
    spire.onRead = () => [status, body];
    expect(await call('observe')).toMatchObject({
      ok: false,
      code: 'MOD_MISMATCH',
      message: expect.stringContaining(sign),
    });
  }
  spire.onRead = () => [409, { error: 'Multiplayer run is active' }];
  expect((await call('observe')).code).toBe('CO_OP');

  spire.onRead = undefined;
  let posts = 0;
  spire.onPost = () => [500, { error: `Action failed ${++posts}` }];
  await call('observe');
  expect(await act('end_turn')).toMatchObject({ outcome: 'unknown', code: 'MOD_ERROR' });
  expect((await act('end_turn')).code).toBe('HALTED');
  expect(posts).toBe(1);
});

test('the guide has pages and looks cards up, and the run id comes without the paths beside it', async () => {
  const { call, act, stage } = await spireTable();
  expect((await call('guide')).pages.map(({ id }) => id)).toEqual(['flows', 'playing', 'rules', 'lessons']);
  const [bash] = (await call('guide', { query: 'bash' })).results;
  expect(bash).toMatchObject({ id: 'BASH', title: 'Bash (Common Attack card)' });
  expect(bash.text).toContain('Upgraded, cost 2: Deal 11 damage.');
  await stage('Monster');
  const named = await act('run_id');
  expect(named.data).toEqual({ run_id: 'modded:profile1:1' });
  expect(JSON.stringify(named)).not.toContain('someone');
});

test('the doctor finds the game, tells the builds apart, and counts a silent mod as a problem', async () => {
  const { spire, world } = await spireTable();
  const mods = process.platform === 'darwin' ? 'SlayTheSpire2.app/Contents/MacOS/mods' : 'mods';
  const dir = writeFiles(scratch(), { [`${mods}/STS2_MCP.dll`]: '', [`${mods}/STS2_MCP.json`]: {} });
  const home = openHome();
  const doctor = async (SPIRE_API_URL, STS2_GAME_DIR = dir) => {
    const { checks } = await home.json(['doctor', 'spire'], { env: { SPIRE_API_URL, STS2_GAME_DIR } });
    return (name) => checks.find((check) => check.name.endsWith(name));
  };
  spire.stage('Monster');
  let check = await doctor(spire.url);
  expect(check('game folder')).toMatchObject({ status: 'ok', detail: dir });
  expect(check('mod files').status).toBe('ok');
  expect(check('mod build').detail).toMatch(/^Stock/);
  expect(check('state').status).toBe('ok');

  world.patched = true;
  const state = world.read();
  delete state.battle.round;
  delete state.battle.enemies[0].combat_id;
  spire.onRead = () => [200, state];
  check = await doctor(spire.url);
  expect(check('mod build').detail).toMatch(/^Patched/);
  expect(check('state')).toMatchObject({
    status: 'problem',
    detail: expect.stringContaining('battle.round, battle.enemies[0].combat_id'),
  });

  check = await doctor(`http://127.0.0.1:${await freePort()}/api/v1/singleplayer`, scratch());
  expect(check('read').status).toBe('problem');
  expect(check('mod files')).toMatchObject({ status: 'problem', detail: expect.stringContaining('STS2_MCP.dll') });
  expect(spire.posts).toEqual([]);
});
