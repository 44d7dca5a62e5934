import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHome, scratch, writeFiles } from '../support/home.ts';
import { freePort } from '../support/shared.ts';
import { maliangHome, playerOf, press, say, talk } from './maliang-home.ts';

test('from the menu, naming_e2e enters the world, creates and names; then the setup is reused', async () => {
  const { home, world } = await maliangHome({ start: 'menu', namingMs: 120_000 });
  const agent = await playerOf(home);
  const { flows } = await agent.json('flow', { op: 'list' });
  expect(flows.filter(({ available }) => !available)).toMatchObject([{ name: 'pick_card' }]);
  world.shutGates = 1;
  const named = await agent.run('naming_e2e', { name: '嘟嘟' });
  expect(named, named.message).toMatchObject({
    ok: true,
    coverage: { ran: ['enter_world', 'naming_e2e'], regressionRan: true },
  });
  expect(world.heard).toEqual(['点点，帮我造一个火箭', '嘟嘟']);
  expect(world.names).toEqual(['嘟嘟']);
  expect(await agent.run('world_ready')).toMatchObject({ ok: true, coverage: { reused: ['enter_world'] } });

  await agent.act({ steps: [talk('点点'), say('再造一个')] });
  expect((await agent.run('pick_card', { card: '大家', name: '呼呼' })).message).toContain('another question');
  expect((await agent.run('pick_card', { card: '小船', name: '呼呼' })).message).toContain('named 呼呼');
  expect(world.names).toEqual(['嘟嘟', '呼呼']);
});

test('a flow taps again when a tap has missed, four times at most', async () => {
  const { home, world, game } = await maliangHome();
  const agent = await playerOf(home);
  world.misses = 4;
  expect(await agent.run('naming_e2e')).toMatchObject({ ok: false, failure: { code: 'NOT_SETTLED' } });
  expect(game.sent('do')).toHaveLength(4);
  world.misses = 3;
  expect(await agent.run('naming_e2e')).toMatchObject({ ok: true });
  await agent.act({ steps: [talk('点点'), say('再造一个')] });
  world.misses = 1;
  expect((await agent.run('pick_card', { card: '大家', name: '呼呼' })).ok).toBe(true);
  expect(world.state.creation_question).toBe('做什么？');
});

test('naming_e2e fails if the creation is not named', async () => {
  const { home, world } = await maliangHome({ namingMs: 1 });
  const agent = await playerOf(home);
  expect(await agent.run('naming_e2e')).toMatchObject({ ok: false, failure: { code: 'NOT_NAMED' } });
  expect(world.names).toEqual([]);
});

test('without a character enter_world says so at once, and onboarding makes one', async () => {
  const { home, world } = await maliangHome({ start: 'menu', character: false });
  const agent = await playerOf(home);
  expect(await agent.run('world_ready')).toMatchObject({ failure: { flow: 'enter_world', code: 'NO_CHARACTER' } });
  world.shutGates = 2;
  const made = await agent.run('onboarding', { name: '朵朵' });
  expect(made, made.message).toMatchObject({ ok: true, data: { scene_id: 'village_forest' } });
  expect(world.heard).toEqual(['我叫朵朵']);
  expect((await agent.run('onboarding')).coverage.reused).toEqual(['onboarding']);
});

test('a saved flow plays in another run of the game, whose ids are all different', async () => {
  const first = await maliangHome();
  const agent = await playerOf(first.home);
  await agent.act({ steps: [talk('点点'), say('造个东西'), press('大家')] });
  const file = join(scratch(), 'cards.json');
  expect((await first.home.run(['flow', 'maliang', 'save', file])).code).toBe(0);
  const second = await maliangHome({ start: 'menu' });
  await second.home.run(['flow', 'maliang', 'run', 'enter_world']);
  expect(await second.home.json(['flow', 'maliang', 'run', file])).toMatchObject({
    ok: true,
    view: { game: { question: '做什么？' } },
  });
});

test("game-pilot's registry is imported, runs, and fails where theirs would pass", async () => {
  const { home, world } = await maliangHome({ start: 'menu' });
  const chat = [
    { op: 'inject' },
    { op: 'do', action: 'talk:fairy:some-other-uuid' },
    {
      op: 'wait',
      conds: [
        { field: 'selected', mode: 'truthy' },
        { field: 'npc_count', mode: 'equals', target: 9 },
      ],
    },
    { op: 'say', text: '多少钱 ${price}' },
    { op: 'wait', conds: [{ field: 'banner_text', mode: 'changed' }], timeout: 20 },
  ];
  const flows = [
    { name: 'enter_world', kind: 'setup', script: 'flows/enter_world.py' },
    {
      name: 'chat',
      desc: '聊天',
      depends: ['enter_world'],
      requires: ['in_world', 'villagers_ready', 'vc_ready'],
      steps: chat,
    },
    { name: 'absent', steps: [{ op: 'do', action: 'talk:npc:nobody' }] },
    { name: 'theirs', script: 'flows/theirs.py' },
  ];
  const cwd = writeFiles(scratch(), { 'registry.json': { flows } });
  expect(await home.json(['flow', 'maliang', 'import', 'registry.json'], { cwd })).toMatchObject({
    imported: ['chat', 'absent'],
    refused: [{ name: 'theirs' }],
    shipped: ['enter_world'],
  });
  expect((await home.json(['flow', 'maliang', 'list', 'chat'])).flows).toMatchObject([
    { available: true, description: '聊天' },
  ]);
  expect((await home.run(['flow', 'maliang', 'run', 'chat'])).code).toBe(0);
  expect(world.heard).toEqual(['多少钱 ${price}']);
  expect(await home.json(['flow', 'maliang', 'run', 'absent'])).toMatchObject({
    ok: false,
    failure: { step: 1, code: 'NOT_LEGAL' },
  });
});

test('the game is launched only with a backend of your own, and with the speech service off', async () => {
  const port = String(await freePort());
  const dir = writeFiles(scratch(), {
    'game.cjs': "require('fs').writeFileSync(__dirname + '/env.json', JSON.stringify(process.env)); process.exit(1);",
  });
  const config = { games: { maliang: { launch_command: [process.execPath, join(dir, 'game.cjs')] } } };
  const home = openHome({ config, env: { MALIANG_HARNESS_PORT: port, MALIANG_API_BASE: '' } });
  expect(await home.json(['launch', 'maliang'])).toMatchObject({
    code: 'BAD_SETTING',
    message: expect.stringContaining('MALIANG_API_BASE'),
  });
  await home.run(['launch', 'maliang'], {
    env: { GAMEHOST_MALIANG_API_BASE: `http://127.0.0.1:${port}`, MALIANG_EDGE_TTS: '1' },
  });
  expect(JSON.parse(readFileSync(join(dir, 'env.json'), 'utf8'))).toMatchObject({
    MALIANG_API_BASE: `http://127.0.0.1:${port}`,
    MALIANG_HARNESS_PORT: port,
    MALIANG_EDGE_TTS: '0',
  });
});
