import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { mainMenu, popup } from './spire/menus.ts';
import { rewards } from './spire/overlays.ts';
import { dealing, spireTable } from './spire/table.ts';

const STRIKE = 'STRIKE_IRONCLAD';
const toad = (hp, attack = '2') => ({ id: 'TOADPOLE', hp, attack });
const resultOf = (reply) => reply.flows?.at(-1).data ?? reply;

/** A stand-in for a decider that speaks TypeSafe's format. By default it takes the first choice. */
async function startDecider() {
  const decider = { requests: [], confidence: 0.9, tokens: 100, answer: undefined };
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      const [[name, { criteria }]] = Object.entries(body.questions);
      decider.requests.push({ ...body, labels: Object.values(criteria), authorization: request.headers.authorization });
      const answers = { [name]: { choice: Object.keys(criteria)[0], confidence: decider.confidence } };
      const [status, reply] = decider.answer?.(name) ?? [200, { answers, usage: { input_tokens: decider.tokens } }];
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return Object.assign(decider, { close, url: `http://127.0.0.1:${server.address().port}/v1/systemone` });
}

async function battleTable(settings = {}) {
  const decider = await startDecider();
  const table = await spireTable({ game: { patched: true }, settings: { decider_url: decider.url, ...settings } });
  return { ...table, decider, battle: async (args = {}) => resultOf(await table.flow('battle', args)) };
}

test('advance takes only steps with no choice, also with a full belt', async () => {
  const { spire, world, flow, act, stage } = await spireTable();
  const advance = async (args = {}) => resultOf(await flow('advance', args));
  const loot = async (items, belt) => {
    spire.stage('Event', { belt });
    world.overlays.push(rewards(world, items));
    return advance();
  };
  expect(await loot([{ gold: 5 }, { potion: 'FIRE_POTION' }], [null])).toEqual({ reason: 'needs_decision', steps: 3 });
  expect(world).toMatchObject({ gold: 104, belt: ['FIRE_POTION'], mapOpen: true });
  expect((await loot([{ gold: 5 }, { potion: 'FIRE_POTION' }], ['BLOOD_POTION'])).steps).toBe(1);
  expect((await loot([{ potion: 'FIRE_POTION' }, { potion: 'BLOOD_POTION' }], [null])).steps).toBe(0);
  expect((await loot([{ relic: 'OLD_BOOT' }, { cards: ['BASH'] }, { gold: 5 }], ['BLOOD_POTION'])).steps).toBe(0);
  expect(spire.posts).toEqual([]);

  spire.stage('Ancient');
  expect(await advance({ max: 1 })).toEqual({ reason: 'step_budget', steps: 1 });
  expect(await advance()).toEqual({ reason: 'needs_decision', steps: 1 });

  await stage('Treasure');
  expect((await advance()).steps).toBe(0);
  await act('claim_treasure_relic', { relic: 'GOLDEN_PEARL' });
  expect((await advance()).steps).toBe(1);

  spire.stage('Monster');
  world.menu = mainMenu(world, true);
  world.popup = popup(world, 'Abandon this run?');
  expect((await advance()).steps).toBe(0);
  world.popup = undefined;
  expect(await advance()).toEqual({ reason: 'combat_started', steps: 1 });

  const off = await flow('battle');
  expect(off).toMatchObject({ ok: false, code: 'FLOW_UNAVAILABLE', message: expect.stringContaining('no decider') });
  expect(spire.posts).toHaveLength(1);
});

test('battle lets the decider choose cards and lines, but not a certain win or a potion', async () => {
  const { spire, decider, battle } = await battleTable({ decider_key: 'sesame-open-up' });
  spire.stage('Monster', { ...dealing(Array(7).fill(STRIKE), { enemies: [toad(24)] }), belt: ['FIRE_POTION'] });
  expect(await battle()).toEqual({ reason: 'left_combat', steps: 5 });
  expect(spire.posts.map(({ action }) => action)).toEqual([
    'play_card',
    'play_card',
    'play_card',
    'end_turn',
    'play_card',
  ]);
  // The last blow is certain, so nobody is asked.
  expect(decider.requests).toHaveLength(3);
  expect(decider.requests[0]).toMatchObject({
    model: 'jev-latest',
    authorization: 'Bearer sesame-open-up',
    state: { fight: { incoming: 2 } },
    labels: [
      expect.stringMatching(/^Strike: Deal 6 damage.*Toadpole \(24 HP\)/),
      expect.stringMatching(/, then Strike.*certain: damage 12$/),
      'End turn',
    ],
  });

  const asked = decider.requests.length;
  const sweep = dealing([STRIKE, STRIKE, STRIKE], { enemies: [toad(12, '40'), toad(5, '40')] });
  spire.stage('Monster', { ...sweep, hp: 3 });
  expect(await battle()).toEqual({ reason: 'left_combat', steps: 3 });
  expect(decider.requests).toHaveLength(asked);

  spire.stage('Monster', dealing([STRIKE, STRIKE], { enemies: [toad(50, '10')] }));
  decider.answer = (name) => [200, { answers: { [name]: { choice: '3', confidence: 1 } } }];
  expect(await battle({ max: 2 })).toEqual({ reason: 'step_budget', steps: 2 });
  expect(decider.requests.slice(asked).map(({ labels }) => labels[3])).toEqual([
    expect.stringMatching(/Defend.*, then Defend.*block 10$/),
  ]);
  expect(spire.world.read().player.block).toBe(10);
});

test('battle hands back on danger, doubt and budget, and plays nothing when the decider fails', async () => {
  const { spire, world, decider, flow, battle } = await battleTable({
    decider_tokens: 150,
    typesafe_key: 'not-for-this-one',
  });
  const fight = (enemy, player = {}, cards = Array(5).fill(STRIKE)) =>
    spire.stage('Monster', { ...dealing(cards, { enemies: [enemy] }), ...player });
  const handsBack = async (reason) => {
    expect(await battle()).toEqual({ reason, steps: 0 });
    expect(spire.posts).toEqual([]);
  };
  fight(toad(50), { hp: 24 });
  await handsBack('low_hp');
  fight(toad(50, '40x2'));
  await handsBack('lethal_incoming');
  fight({ ...toad(50), intents: [{ type: 'Mystery' }] });
  await handsBack('unknown_intent');
  fight(toad(50, '30'), { belt: ['FIRE_POTION'] }, Array(5).fill('DEBRIS'));
  await handsBack('potion_review');
  expect(decider.requests).toEqual([]);

  fight(toad(50));
  decider.confidence = 0.4;
  await handsBack('low_confidence');
  await handsBack('repeated_state');
  expect(decider.requests).toHaveLength(1);
  expect(decider.requests[0].authorization).toBeUndefined();

  world.hp = 70;
  const invalid = (answer) => (name) => [200, { answers: { [name]: answer } }];
  for (const answer of [() => [503, {}], invalid({ choice: '9', confidence: 1 }), invalid({ choice: '0' })]) {
    decider.answer = answer;
    expect(await flow('battle')).toMatchObject({ ok: false, failure: { code: 'DECIDER_FAILED' } });
  }
  expect(spire.posts).toEqual([]);

  Object.assign(decider, { answer: undefined, confidence: 0.5 });
  expect(await battle()).toEqual({ reason: 'token_budget', steps: 2 });
  expect(await battle({ max: 1 })).toEqual({ reason: 'step_budget', steps: 1 });
  fight(toad(50), {}, ['ARMAMENTS']);
  expect(await battle()).toEqual({ reason: 'needs_decision', steps: 1 });

  decider.close();
  fight(toad(49));
  expect(await flow('battle')).toMatchObject({ ok: false, failure: { code: 'DECIDER_FAILED' } });
  fight(toad(6));
  expect(await battle()).toEqual({ reason: 'left_combat', steps: 1 });
});

test('a saved strategy narrows the menu, lapses with its conditions, and ends with its run', async () => {
  const { spire, home, decider, flow, battle } = await battleTable();
  const scene = (enemies) => ({ ...dealing(['DEFEND_IRONCLAD', STRIKE, STRIKE], { enemies }), hp: 20 });
  spire.stage('Monster', scene([toad(6), toad(40)]));
  const unknownKind = await flow('save_strategy', { conditions: [{ kind: 'full_moon' }] });
  expect(unknownKind.failure.reason).toContain('full_moon');
  expect((await flow('save_strategy', { conditions: ['player.hpp > 1'] })).failure.code).toBe('BAD_CONDITION');
  const saved = await flow('save_strategy', {
    strategy_id: 'race',
    reason: 'Kill the small one.',
    conditions: [
      { kind: 'hp_at_least', value: 10 },
      { kind: 'same_run', value: 'modded:profile1:1' },
      { kind: 'same_floor', act: 1, floor: 2 },
      { kind: 'intents_unchanged', signature: 'TOADPOLE_0:2|TOADPOLE_1:2' },
    ],
    expires_on: ['fight.round > 3', { kind: 'enemy_count_at_most', value: 0 }, { kind: 'hp_at_most', value: 3 }],
    order: [{ match: 'Strike', why: 'speed' }],
  });
  expect(saved.ok).toBe(true);

  await home.killHost();
  await expect.poll(async () => resultOf(await flow('strategy')).strategy?.strategy_id).toBe('race');
  const lapsed = await flow('battle');
  expect(resultOf(lapsed)).toEqual({ reason: 'low_hp', steps: 1 });
  expect(lapsed.flows[0].message).toContain('not in force');
  expect(decider.requests[0].labels.join()).not.toContain('Defend');
  expect(decider.requests[0].state.strategy.reason).toBe('Kill the small one.');

  // The survivor is now called TOADPOLE_0, and the strategy stays bound to it.
  const survivor = { conditions: [{ kind: 'same_enemies', entity_ids: ['TOADPOLE_0'] }], order: [{ match: 'Bash' }] };
  expect(await battle({ strategy: survivor })).toEqual({ reason: 'strategy_no_match', steps: 0 });

  spire.stage('Monster', scene([toad(6, '25'), toad(40)]));
  expect(resultOf(await flow('strategy')).strategy).toBeNull();
  expect(await battle({ max: 1, strategy: { conditions: ['player.hp > 0'] } })).toEqual({
    reason: 'step_budget',
    steps: 1,
  });
  expect(spire.posts).toMatchObject([{ action: 'play_card', target: '1' }]);
});
