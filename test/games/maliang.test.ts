import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { scratch, writeFiles } from '../support/home.ts';
import { maliangHome, playerOf, press, say, talk } from './maliang-home.ts';
import { BACK_DOORS } from './maliang.ts';

const walk = (to) => ({ action: 'walk', args: { to } });
const phone = (op) => ({ action: 'phone', args: { op } });

test('one call per decision: each reply has the path, what was said and what is legal', async () => {
  const { home, world } = await maliangHome();
  const agent = await home.mcp(['maliang']);
  const first = await agent.text('observe');
  expect(first).toContain('[disabled]\nsay: mic_closed\nconfirm: not_confirming');
  expect(first).toContain('talk: who=阿牛|阿花|小石|老树|豆豆|米米|果果|团团|点点|player');
  expect(first).not.toMatch(/fps|reset_budget/);

  expect(await agent.text('act', talk('点点'))).toMatch(
    /^done: tap \(on_screen\).*\* "我是点点。".*partner: 点点.*say: text=…/s,
  );
  const both = await agent.text('act', { steps: [say('一'), say('二'), talk('阿花')] });
  expect(both).toMatch(/^done.*\* "你说：一"\n\* "你说：二"\n\* "我是阿花。"/s);
  expect(await agent.text('act', phone('open'))).toMatch(
    /text: "电量充足".*press 贴纸: disabled.*button=button\|物品\|设置/s,
  );
  expect(await agent.text('act', press('物品'))).toMatch(/^done: gui \(subviewport\).*toy_ball: 2/s);
  const crossed = await agent.text('act', { action: 'enter', args: { scene: 'home_interior' } });
  expect(crossed).toMatch(/your turn.*scene: home_interior/s);
  expect(crossed).not.toContain('scene_transition');

  world.set({ gate_reason: 'blocked_by_overlay', play_blocked: true });
  expect(await agent.text('observe')).toContain('talk: blocked_by_overlay');
  expect(await agent.text('act', walk('池塘'))).toMatch(/^refused NOT_LEGAL/);
  expect(await agent.text('review')).toMatch(/scenes: village_forest, home_interior.*by voice: 2/s);
});

test('what did not work is never reported as plainly done', async () => {
  const { home, world } = await maliangHome();
  const agent = await playerOf(home);
  world.unreachable.add('poi_pond');
  const stuck = await agent.act(walk('池塘'));
  expect(stuck).toMatchObject({
    outcome: 'partial',
    code: 'NOT_SETTLED',
    data: { settle_reason: { predicate: 'arrive' } },
  });
  expect(stuck.message).toMatch(/walk_to_target.*还没走到, dist_to_target 8.4/);

  await agent.act(talk('阿牛'));
  world.shutGates = 1;
  expect(await agent.act(say('旧的'))).toMatchObject({ outcome: 'refused', code: 'gate_closed' });
  expect(await agent.act(say('新的'))).toMatchObject({ outcome: 'done', events: ['"你说：新的"'] });
  expect(world.heard).toEqual(['新的']);

  world.eatsTaps = true;
  expect(await agent.act(press('button'))).toMatchObject({ outcome: 'done', unverified: true });
  expect(await agent.act(talk('阿花'))).toMatchObject({ outcome: 'partial', code: 'WRONG_PARTNER' });
});

test('wandering villagers make nothing stale, but a new line or scene does', async () => {
  const { home, world } = await maliangHome();
  const agent = await playerOf(home);
  const tile = async () => (await home.json(['observe', 'maliang'])).view.map['talk 阿牛'].tile.x;
  expect(await tile()).not.toBe(await tile());
  expect(await agent.act(talk('阿牛'))).toMatchObject({ outcome: 'done' });
  world.set({ banner_text: '等一下！' });
  expect(await agent.act(say('好'))).toMatchObject({ code: 'STALE', events: ['"等一下！"'] });
  world.set({ banner_text: '再等一下！' });
  expect(await agent.act(walk('山坡'))).toMatchObject({ outcome: 'done' });
  world.set({ scene_id: 'oz' });
  expect(await agent.act(walk('池塘'))).toMatchObject({ code: 'STALE' });
});

test('one call presses the last card, waits for the window, says the name and confirms', async () => {
  const { home, game, world } = await maliangHome({ namingMs: 120_000 });
  const agent = await playerOf(home);
  const toLastCard = () => agent.act({ steps: [talk('点点'), say('造个东西'), press('我自己')] });
  expect((await toLastCard()).view.game.question).toBe('做什么？');
  const steps = [
    press('风筝'),
    { wait: "state.naming_item != ''" },
    say('飞飞🪁'),
    { action: 'confirm', args: { choice: 'accept' } },
  ];
  expect(await agent.act({ steps })).toMatchObject({ ok: true, view: { game: { flowers: 2 } } });
  expect(world.names).toEqual(['飞飞🪁']);
  expect(
    Buffer.concat(game.bytes).every((byte) => byte < 128),
    'only ASCII is sent',
  ).toBe(true);

  await toLastCard();
  expect((await agent.act(press('小船'))).secondsLeft).toBeLessThanOrEqual(12);
  expect((await agent.json('review')).figures).toMatchObject({ 'creations named': 1 });
});

test("waits hold where the game's own do not, and never block the port", async () => {
  const { home, game, world, clock } = await maliangHome();
  const agent = await playerOf(home);
  const holds = async (until) => (await agent.json('wait', { until, timeout: 20 })).ok;
  expect(await holds("state.world_id != '' && state.npc_count == 9 && (over || state.wallet.flowers >= 1)")).toBe(true);
  await agent.act(talk('阿牛'));
  expect(await holds("'banner_text' in state.changed && 'active_task' in state.absent")).toBe(true);
  expect(await agent.json('wait', { until: "state.naming_itme != ''" })).toMatchObject({ code: 'BAD_CONDITION' });

  clock.keepRealTime();
  const waiting = holds("state.naming_item != ''");
  expect((await home.json(['observe', 'maliang'])).ok).toBe(true);
  world.set({ naming_item: 'thing' });
  expect(await waiting).toBe(true);
  expect(game.sent('wait')).toEqual([]);
});

test('a person watches, with pictures, over the connection that the agent plays on', async () => {
  const { home, game, clock } = await maliangHome();
  const agent = await playerOf(home);
  clock.keepRealTime();
  const held = game.hold('do');
  const walking = agent.act(walk('池塘'));
  await held.reached;
  expect((await home.run(['observe', 'maliang'])).stdout).toContain('is playing; you are watching');
  held.release();
  expect(await walking).toMatchObject({ outcome: 'done' });

  const { content } = await agent.result('observe', { screenshot: true });
  expect(content[1]).toMatchObject({ type: 'image', mimeType: 'image/jpeg' });
  expect((await home.json(['flow', 'maliang', 'list'])).flows).toHaveLength(5);
  expect((await home.run(['doctor', 'maliang'])).stdout).toMatch(/backend.*viewport.*screenshots/s);
  expect(game.connections).toBe(1);
});

test('a reply that another tool left pending is not taken for ours, and an eviction is survived', async () => {
  const { home, game, world, clock } = await maliangHome();
  const agent = await playerOf(home);
  clock.keepRealTime();
  const held = game.hold('wait');
  const other = connect(game.port, '127.0.0.1').on('error', () => {});
  other.write('{"op":"wait","field":"phone_open","truthy":true}\n');
  await held.reached;
  world.set({ scene_id: 'oz' });
  const observing = expect
    .poll(async () => (await agent.json('observe')).view?.game.scene, { timeout: 60_000 })
    .toBe('oz');
  await Promise.all([
    observing,
    expect
      .poll(() => game.connections)
      .toBe(3)
      .then(held.release),
  ]);
  expect(await agent.act(phone('open'))).toMatchObject({ outcome: 'done', view: { state: { phone_open: true } } });
  expect(game.connections).toBe(3);
});

test('the late answer to a request that timed out is paired with that request', async () => {
  const { home, game, world } = await maliangHome({}, { GAMEHOST_MALIANG_REPLY_SECONDS: '2' });
  const agent = await playerOf(home);
  const held = game.hold('state');
  expect(await agent.json('observe')).toMatchObject({ code: 'LINK_TIMEOUT' });
  world.set({ scene_id: 'oz' });
  held.release();
  expect((await agent.json('observe')).view.game.scene).toBe('oz');
  expect(await agent.act(walk('池塘'))).toMatchObject({ outcome: 'done' });
  expect(game.connections).toBe(1);
});

test('no route sends a back door, and reset_budget needs the owner', async () => {
  const { home, game, world } = await maliangHome();
  const owner = await playerOf(home, ['--set', 'allow=cheat,destructive,*']);
  for (const op of BACK_DOORS) {
    const calls = [
      { action: op },
      { action: 'walk', args: { to: '池塘', op } },
      press(op),
      ...[{ op }, { op, action: 'phone:open' }, { op: 'do', action: op }].map((step) => ({ steps: [step] })),
    ];
    for (const call of calls) expect(await owner.act(call), JSON.stringify(call)).toMatchObject({ outcome: 'refused' });
  }
  const smuggled = '好"}\n{"op":"teleport","near":true}';
  await owner.act({
    steps: [
      { op: 'do', action: 'talk:npc:villager_0' },
      { op: 'say', text: smuggled },
    ],
  });
  expect(world.heard).toEqual([smuggled]);
  await owner.json('control', { op: 'release' });

  const cwd = writeFiles(scratch(), {
    'mine.json': { steps: [{ op: 'teleport' }] },
    'trace.jsonl': '{"cmd":{"op":"scene"},"reply":{"ok":true}}',
  });
  expect((await home.run(['flow', 'maliang', 'run', 'mine.json'], { cwd })).output).toContain('NOT_A_PLAYER_OP');
  expect((await home.run(['flow', 'maliang', 'import', 'trace.jsonl'], { cwd })).output).toMatch(
    /BAD_FILE.*line 1.*"scene"/,
  );

  const agent = await playerOf(home);
  for (const call of [{ action: 'reset_budget' }, { steps: [{ op: 'reset_budget' }] }])
    expect(await agent.act(call)).toMatchObject({ code: 'NOT_ALLOWED' });
  expect(game.sent('reset_budget')).toEqual([]);
  await agent.json('control', { op: 'release' });
  expect(await owner.act({ action: 'reset_budget' })).toMatchObject({ outcome: 'done' });
  expect(game.sent('reset_budget')).toHaveLength(1);
});

test('a headless, offline game is diagnosed, and says why it has no picture', async () => {
  const { home } = await maliangHome({ headless: true, online: false });
  expect((await home.run(['observe', 'maliang'])).stdout).toContain('backend: offline');
  expect(await home.json(['observe', 'maliang', '--screenshot'])).toMatchObject({ code: 'NO_SCREENSHOT' });
  expect((await home.run(['doctor', 'maliang'])).stdout).toMatch(
    /world is offline.*64×64.*no picture.*production service/s,
  );
});
