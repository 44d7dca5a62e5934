import { expect, onTestFinished, test, vi } from 'vitest';
import pack from '../../games/spire/index.ts';
import { offlineSeat } from './spire/offline.ts';
import { dealing } from './spire/table.ts';
import { World } from './spire/world.ts';

/** A state of the stand-in's world. */
function staged(room, { fight, ...player } = {}) {
  const world = new World({ patched: true, beatMs: 0, seed: 1 });
  world.now(world.embark());
  Object.assign(world, player);
  world.now(world.enter(room, fight));
  return world.read();
}

const endangered = () =>
  staged('Monster', { ...dealing([], { enemies: [{ id: 'TOADPOLE', hp: 30, attack: '12' }] }), hp: 10 });
const replied = (body) => ({ status: 200, headers: {}, body });
const thing = (id, name, more) => ({ id, name, description: 'It acts.', ...more });

async function textOf(game, settings) {
  const seat = offlineSeat(settings);
  return seat.full((await seat.read(game)).view);
}

function stopTheClock() {
  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ['performance'] });
}

test.each([
  ['event', { in_dialogue: false, options: [] }, 3_000],
  ['event', { in_dialogue: false, options: [{ index: 0, title: 'Pay', is_locked: true }] }, 3_000],
  ['rest_site', { options: [], can_proceed: false }, 3_000],
  ['rewards', { items: [], can_proceed: false }, 3_000],
  ['card_reward', { cards: [], can_skip: false }, 3_000],
  ['treasure', { message: 'Opening chest...' }, 15_000],
  ['shop', { error: 'Shop inventory is not ready yet' }, 15_000],
  ['monster', undefined, 15_000],
  ['unknown', undefined, 15_000],
])('%s with %j is taken to be opening, and then asks for the person', async (screen, block, ms) => {
  stopTheClock();
  const { run, player } = staged('Shop');
  const [seat, game] = [offlineSeat(), { state_type: screen, run, player, [screen]: block }];
  await seat.read(game);
  vi.advanceTimersByTime(ms - 1);
  expect((await seat.read(game)).view.status).toBe('busy');
  vi.advanceTimersByTime(1);
  const { view } = await seat.read(game);
  expect(view).toMatchObject({ status: 'idle', legal: [] });
  expect(seat.full(view)).toMatch(/stuck: .*ask the person/);
});

test.each([
  [{ status: 'ok', message: 'Not revealed', manual_action_required: true, done: true }, 'refused', 'NEEDS_PERSON'],
  [{ status: 'error', error: 'Reveal them first', manual_action_required: true }, 'refused', 'NEEDS_PERSON'],
  [{ status: 'ok', message: 'Still animating', retry: true }, 'no_effect', 'NOT_READY'],
  [{ status: 'ok', message: 'No more', manual_action_required: false, done: true }, 'no_effect', undefined],
])('the reply %j is not done', (body, outcome, code) => {
  const verdict = pack.judge({ call: { action: 'menu_select', args: { option: 'advance' } }, receipt: replied(body) });
  expect([verdict.outcome, verdict.code]).toEqual([outcome, code]);
  expect(verdict.message).toContain(body.message ?? body.error);
});

test.each([
  [
    'Osty',
    ({ player }) => (player.pets = [thing('OSTY', 'Osty', { alive: true, hp: 25, max_hp: 25, block: 0, status: [] })]),
  ],
  ['Intangible', ({ player }) => player.status.push(thing('INTANGIBLE_POWER', 'Intangible', { amount: 1 }))],
  ['Poison', ({ battle }) => battle.enemies[0].status.push(thing('POISON_POWER', 'Poison', { amount: 40 }))],
  ['Frost', ({ player }) => (player.orbs = [thing('FROST', 'Frost', { passive_val: 3, evoke_val: 5 })])],
  ['Lizard Tail', ({ player }) => player.relics.push(thing('LIZARD_TAIL', 'Lizard Tail'))],
  [
    'Fairy',
    ({ player }) =>
      player.potions.push(thing('FAIRY', 'Fairy', { slot: 0, can_use_in_combat: false, target_type: 'Self' })),
  ],
  ['Guard', ({ player }) => player.draw_pile.push({ name: 'Guard', description: 'If this is on top, play it.' })],
  ['what is odd', ({ player }) => (player.status = null)],
])('an attack is not called lethal before %s', async (name, change) => {
  const game = endangered();
  expect(await textOf(game)).toContain('block: 0, 12 gets through, LETHAL');
  change(game);
  const text = await textOf(game);
  expect(text).toContain(`block: 0, 12 unblocked, which is all your HP before ${name}\n`);
  expect(text).not.toMatch(/LETHAL|gets through/);
});

test('the view says why a turn is not for the decider, and counts what a pet takes', async () => {
  const [game, settings] = [endangered(), { decider_url: 'http://127.0.0.1:1/' }];
  expect(await textOf(game)).not.toContain('hand_back');
  expect(await textOf(game, settings)).toContain('hand_back: lethal_incoming, 12 unblocked at 10 HP');
  game.player.pets = [thing('OSTY', 'Osty', { alive: true, hp: 25, max_hp: 25, block: 0, status: [] })];
  expect(await textOf(game, settings)).toContain('hand_back: low_hp, 10 HP');
});

test('an enemy that the mod describes badly is shown, can be hit, and makes no sum', async () => {
  const game = staged('Monster');
  Object.assign(game.battle.enemies[0], { combat_id: null, hp: null });
  game.battle.enemies[1] = null;
  const text = await textOf(game);
  expect(text).toMatch(/incoming: unknown\n[^]*TOADPOLE_0: Toadpole \?\/[^]*battle.enemies\[1\]: unusable/);
  const { legal } = (await offlineSeat().read(game)).view;
  expect(legal).toContainEqual({ action: 'play_card', args: { card: 'STRIKE_IRONCLAD', target: 'TOADPOLE_0' } });
});

test('any potion may be tried outside a fight, until the game has refused its kind', async () => {
  const [seat, game] = [offlineSeat(), staged('Shop', { belt: ['ATTACK_POTION'] })];
  game.player.potions.push(
    thing('FOUL_POTION', 'Foul Potion', { slot: 1, can_use_in_combat: true, target_type: 'TargetedNoCreature' }),
  );
  const { state, view } = await seat.read(game);
  const use = (slot) => ({ action: 'use_potion', args: { slot } });
  expect(seat.full(view)).toContain('use_potion: slot=0|1\n');
  expect(seat.prepare(use(1), state).send.json).toEqual({ action: 'use_potion', slot: 1 });
  const receipt = replied({ status: 'error', error: "Potion 'Attack Potion' can only be used in combat" });
  expect(seat.conclude({ call: use(0), before: state, receipt, after: state }).outcome).toBe('refused');
  expect(seat.full(seat.view(state))).toContain('use_potion: slot=1\n');
});

test.each([
  ['Profil löschen?', ['ja', 'nein'], ['nein']],
  ['Profil löschen?', ['ok'], []],
  ['プロフィールを削除', ['削除', 'キャンセル'], ['キャンセル']],
  ['Popup active.', ['ลบ', 'ยกเลิก'], []],
  ['Popup active.', ['delete'], []],
  ['Are you sure', ['ok', 'cancel'], ['cancel']],
  ['Mods were loaded.', ['ok'], ['ok']],
])('on the pop-up "%s" with %j, only %j needs no consent', async (message, names, free) => {
  const options = names.map((name) => ({ name, enabled: true }));
  const { view } = await offlineSeat().read({ state_type: 'menu', menu_screen: 'popup', message, body: null, options });
  expect(view.legal.filter(({ kind }) => !kind).map(({ args }) => args.option)).toEqual(free);
  expect(view.legal).toHaveLength(names.length);
});

test('review gives the time of each turn, and whose it was', async () => {
  stopTheClock();
  const [seat, game] = [offlineSeat(), endangered()];
  const act = async (call, next, gameMs) => {
    const { state: before } = await seat.read(game);
    await seat.prepare(call, before);
    vi.advanceTimersByTime(gameMs);
    seat.conclude({ call, before, receipt: replied({ status: 'ok' }), after: (await seat.read(next)).state });
  };
  await act({ action: 'play_card', args: { card: 'DEFEND_IRONCLAD' } }, game, 700);
  vi.advanceTimersByTime(5_000);
  await act({ action: 'end_turn', args: {} }, { ...game, battle: { ...game.battle, round: 2 } }, 4_000);
  game.battle.round = 2;
  await act({ action: 'play_card', args: { card: 'DEFEND_IRONCLAD' } }, game, 700);
  const { state: shop } = await seat.read(staged('Shop'));
  const leave = { action: 'proceed', args: {} };
  await seat.prepare(leave, shop);
  seat.conclude({ call: leave, before: shop, receipt: replied({ status: 'ok' }), after: shop });
  expect(pack.review(seat.ctx).figures).toMatchObject({
    turns: 1,
    'seconds per turn': expect.stringContaining('median 9.7'),
    'of which the game': expect.stringContaining('median 4.7'),
    'of which thinking': expect.stringContaining('median 5'),
  });
});
