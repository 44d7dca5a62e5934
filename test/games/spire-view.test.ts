import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { intentDamage, plainEffect } from '../../games/spire/arithmetic.ts';
import manifest from '../../games/spire/plugin.json' with { type: 'json' };
import { plain } from '../../games/spire/wording.ts';
import { faultsOfOddCopies } from './spire/odd.ts';
import { offlineSeat } from './spire/offline.ts';
import { dealing } from './spire/table.ts';
import { World } from './spire/world.ts';

const STRIKE = 'STRIKE_IRONCLAD';
const OK = { status: 200, headers: {}, body: { status: 'ok' } };

/** Outside fights, only the game knows which potions work. */
const isSure = ({ action, args }) => action !== 'use_potion' || args !== undefined;

/** The pack on the stand-in's world, with no host or socket between them. */
function table({ patched = false, seed = 1 } = {}) {
  const world = new World({ patched, beatMs: 0, seed });
  const seat = offlineSeat();
  const look = () => seat.read(world.read());
  return {
    world,
    seat,
    look,
    text: async () => seat.full((await look()).view),
    stage(room, { fight, ...player } = {}) {
      world.now(world.embark());
      Object.assign(world, player);
      world.now(world.enter(room, fight));
    },
    /** The stand-in throws if it refuses. Every state on the way is read, as the host would. */
    async act(action, args = {}) {
      const call = { action, args };
      const { state: before } = await look();
      world.act(seat.prepare(call, before).send.json);
      let after = await look();
      while (world.isMoving) after = await look();
      return { ...after, verdict: seat.conclude({ call, before, receipt: OK, after: after.state }) };
    },
  };
}

test.each([false, true])(
  'a random player gets through every screen, and is never refused (patched: %s)',
  async (patched) => {
    const [screens, actions] = [new Set(), new Set()];
    const { world, look, act } = table({ patched });
    for (let turn = 0; turn < 2_500; turn++) {
      const { state, view } = await look();
      const legal = view.legal.filter(
        (entry) =>
          isSure(entry) && (!/^(end_turn|discard_potion|proceed)$/.test(entry.action) || world.random(3) === 0),
      );
      expect(view.legal.length, state.game.state_type).toBeGreaterThan(0);
      if (legal.length === 0) continue;
      const { action, args } = legal[world.random(legal.length)];
      expect((await act(action, args)).verdict?.outcome, `${action} on ${state.game.state_type}`).toBe('done');
      screens.add(state.game.state_type);
      actions.add(action);
    }
    expect(Object.keys(manifest.actions).filter((action) => !actions.has(action))).toEqual(['run_id']);
    expect(screens.size).toBe(18);
  },
);

test('copies that differ keep their selector when one is played, and when their text changes', async () => {
  const { world, stage, look, act } = table();
  const sharp = (bonus) => ({ id: STRIKE, bonus });
  stage('Boss', dealing([sharp(4), STRIKE, 'INFLAME', sharp(2), `${STRIKE}+`]));
  expect((await look()).state.keys.hand).toEqual([`${STRIKE}#3`, STRIKE, 'INFLAME', `${STRIKE}#2`, `${STRIKE}+`]);
  await act('play_card', { card: 'INFLAME' });
  await act('play_card', { card: STRIKE, target: '1' });
  const { view } = await act('play_card', { card: `${STRIKE}#3`, target: '1' });
  expect(world.fight.living[0].hp).toBe(45 - 8 - 12);
  expect(view.definitions[`${STRIKE}#2`]).toBe('Strike, Attack, cost 1. Deal 10 damage.');
});

test.each([
  [{ type: 'Attack', label: '12' }, 12],
  [{ type: 'Attack', label: '4x3' }, 12],
  [{ type: 'Attack', label: '4 × 3' }, 12],
  [{ type: 'StatusCard', label: '2' }, 0],
  [{ type: 'Attack', label: '' }, undefined],
  [{ type: 'Attack', label: '4x?' }, undefined],
  [{ type: 'Attack' }, undefined],
  [{ type: 'DeathBlow', label: '30' }, undefined],
])('the damage of the intent %j is %s', (intent, damage) => expect(intentDamage(intent)).toBe(damage));

test.each([
  ['Deal 5 damage twice.', { damage: 10, hitsAll: false, block: 0 }],
  ['Deal 4 damage to ALL enemies 3 times.', { damage: 12, hitsAll: true, block: 0 }],
  ['造成6点伤害。', { damage: 6, hitsAll: false, block: 0 }],
  ['获得5点格挡。', { damage: 0, hitsAll: false, block: 5 }],
  ['Deal 8 damage. Apply 2 Vulnerable.', undefined],
  ['Deal 3 damage to a random enemy 3 times.', undefined],
])('the effect of "%s"', (description, effect) => {
  expect(plainEffect({ description, cost: '1' })).toEqual(effect);
  expect(plainEffect({ description, cost: 'X' })).toBeUndefined();
});

test('arithmetic is shown only where it is certain', async () => {
  const { world, stage, text, act } = table();
  const enemies = [
    { id: 'TOADPOLE', hp: 6, attack: '4x3' },
    { id: 'TOADPOLE', hp: 7, attack: '2' },
  ];
  stage('Monster', { ...dealing([STRIKE], { enemies }), hp: 9, relics: ['BURNING_BLOOD', 'GOLDEN_PEARL'] });
  await act('play_card', { card: 'DEFEND_IRONCLAD' });
  expect(await text()).toMatch(
    /block: 5, 9 gets through, LETHAL\n[^]*incoming: 14\n[^]*STRIKE_IRONCLAD: kills enemy 1\n/,
  );
  world.relics.push('OLD_BOOT');
  world.fight.enemies[1].intents = [{ type: 'Attack', label: '', description: 'It winds up.' }];
  expect(await text()).toMatch(/incoming: unknown\n[^]*intends Attack \(It winds up\.\)/);
  expect(await text()).not.toMatch(/kills|LETHAL/);
});

test('a short hand is taken for a deal in progress, until it has held still', async () => {
  onTestFinished(() => void vi.useRealTimers());
  vi.useFakeTimers({ toFake: ['performance'] });
  const { stage, look } = table();
  stage('Monster', dealing([], { handSize: 3 }));
  expect((await look()).view).toMatchObject({ status: 'busy', legal: [] });
  vi.advanceTimersByTime(manifest.settings.patience_ms.default);
  expect((await look()).view.status).toBe('turn');
});

test('a card reward shows the deck as last seen, with its floor and what was added since', async () => {
  const { world, stage, text, act } = table();
  stage('Monster', { fight: { enemies: [{ id: 'TOADPOLE', hp: 1, attack: '1' }] } });
  await act('play_card', { card: STRIKE, target: '1' });
  await act('claim_reward', { reward: 'card' });
  expect(await text()).toContain('[deck]\nseen: floor 2\ncards: Bash, Defend x4, Strike x5\n');
  const [{ id, name }] = world.read().card_reward.cards;
  await act('select_card_reward', { card: id });
  world.now(world.enter('Shop'));
  expect(await text()).toContain(`since: +${name}\n`);
});

test('orbs, pets, stars and relic counters are shown, and a screen without a way on asks for the person', async () => {
  const { world, seat, stage } = table();
  stage('Monster');
  const game = world.read();
  const orbs = [{ name: 'Frost', description: 'Chills.', passive_val: 2, evoke_val: 5 }];
  Object.assign(game.player, {
    stars: 2,
    orbs,
    orb_slots: 3,
    pets: [{ name: 'Osty', alive: true, hp: 4, max_hp: 6, block: 0 }],
  });
  game.player.relics[0].counter = 7;
  const shown = seat.full((await seat.read(game)).view);
  for (const line of [
    'stars: 2',
    'orbs: 1/3, Frost (passive 2, evoke 5)',
    'pets: Osty 4/6',
    'Burning Blood: counter 7',
  ])
    expect(shown).toContain(line);
  for (const stuck of [
    { state_type: 'overlay', overlay: { screen_type: 'NOdd' } },
    { state_type: 'new_screen' },
    { state_type: 'menu', menu_screen: 'settings' },
  ]) {
    const { view } = await seat.read(stuck);
    expect(view).toMatchObject({ status: 'idle', legal: [] });
    expect(seat.full(view)).toContain('ask the person');
  }
});

test('icons become words', () => {
  const energy = '[ironclad_energy_icon.png]';
  expect(plain(`Gain ${energy}${energy}.\nCosts 0 ${energy}. Gain [star_icon.png].`)).toBe(
    'Gain 2 Energy. Costs 0 Energy. Gain 1 Star.',
  );
});

test("spire-ctl's steps select by number, index, card and upgrade", async () => {
  const { seat, stage, look } = table();
  stage('Monster', { ...dealing([STRIKE, `${STRIKE}+`, STRIKE]), belt: [null, 'BLOOD_POTION'] });
  const { state } = await look();
  const read = (step) => seat.translate(step, state);
  expect(read({ card: STRIKE, upgraded: true }).args).toEqual({ card: `${STRIKE}+`, target: '1' });
  expect(read({ card_index: 2, target: 'TOADPOLE_1' }).args).toEqual({ card: STRIKE, target: '2' });
  expect(read({ slot: 1 }).action).toBe('use_potion');
  expect(['4', '5', '6'].map((id) => read({ id }).action)).toEqual(['play_card', 'use_potion', 'end_turn']);
  expect(() => read({ card: 'BASH' })).toThrow('Nothing that is legal');
  expect(() => read({ crad: STRIKE })).toThrow('not "crad"');
  const field = fc.constantFrom('action', 'id', 'card', 'upgraded', 'card_index', 'index', 'slot', 'target');
  const onlyOurErrors = fc.property(fc.dictionary(field, fc.jsonValue({ maxDepth: 1 })), (step) => {
    const outcome = (() => {
      try {
        return read(step).action;
      } catch (error) {
        return error.code;
      }
    })();
    expect(outcome).toMatch(/^(play_card|use_potion|end_turn|NOT_LEGAL|BAD_ARGUMENTS)$/);
  });
  fc.assert(onlyOurErrors, { seed: 1 });
});

test('play goes on with any one field null or missing, unless a whole part of the state is', async () => {
  const { world, look, act } = table({ seed: 3 });
  const samples = new Map();
  for (let turn = 0; turn < 900; turn++) {
    const { state, view } = await look();
    samples.set(`${state.game.state_type} ${state.game.menu_screen}`, state.game);
    const legal = view.legal.filter(isSure);
    const { action, args } = legal[world.random(legal.length)];
    await act(action, args);
  }
  expect(samples.size).toBeGreaterThan(15);
  expect(await faultsOfOddCopies([...samples.values()])).toEqual([]);
});
