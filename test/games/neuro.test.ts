import { join } from 'node:path';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { testClock } from '../support/clock.ts';
import { ROOT } from '../support/home.ts';
import { NeuroGame, neuroHome, startCorridor } from './neuro.ts';

const plain = (name) => ({ name, description: `Do ${name}.` });

test('actions come and go as tools, and one call makes a decision and brings the next', async () => {
  const { port, home, agent } = await neuroHome();
  let changes = 0;
  agent.client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
    changes++;
  });
  const game = startCorridor(port);
  const first = await agent.text('wait');
  expect(first).toMatch(/your turn[^]*Welcome to Corridor[^]*query: Pick a door\.\nchoose: open_door[^]*room: 1/);
  expect(first).toContain('open_door: Go through a door. {door: "left1"|"right1"}');
  await expect.poll(() => changes).toBe(1);

  expect(await agent.text('neuro_open_door', { door: 'left9' })).toContain('BAD_ARGUMENTS');
  const next = await agent.text('neuro_open_door', { door: 'left1' });
  expect(next).toMatch(
    /^done \(unverified\)\n.*your turn\n\* You enter room 2\.\n\[state\]\nroom: 2\n\[defs\]\n.*"left2"/,
  );
  await expect.poll(() => changes).toBe(2);
  const { tools } = await agent.client.listTools();
  expect(tools.find(({ name }) => name === 'neuro_open_door').inputSchema.properties.door).toEqual({
    type: 'string',
    enum: ['left2', 'right2'],
  });
  expect(await agent.text('act', { action: 'shout' })).toMatch(/It echoes\.\n.*your turn/);
  expect(game.actions.map(({ name, data }) => [name, data])).toEqual([
    ['open_door', '{"door":"left1"}'],
    ['shout', undefined],
  ]);
  expect((await home.run(['doctor', 'neuro'])).output).toContain('"Corridor" is connected. Actions: 2.');
});

test('steps may rely on schemas that are yet to come, and an id still gives its outcome after they have gone', async () => {
  const { port, agent } = await neuroHome();
  const game = startCorridor(port);
  await agent.text('wait');
  const call = { id: 'walk', steps: ['left1', 'right2'].map((door) => ({ action: 'open_door', args: { door } })) };
  expect(await agent.text('act', call)).toMatch(/^done[^]*room: 3/);
  expect(await agent.text('act', call)).toMatch(/^done/);
  expect(game.actions).toHaveLength(2);
});

test('a launched game is told where to connect', async () => {
  const program = `const socket = new (require(process.argv[1]))(process.env.NEURO_SDK_WS_URL);
    socket.on('open', () => socket.send(JSON.stringify({ command: 'startup', game: 'Launched' })));`;
  const ws = join(ROOT, 'node_modules', 'ws');
  const { agent } = await neuroHome({ launch_command: [process.execPath, '-e', program, ws] });
  expect(await agent.text('control', { op: 'launch' })).toContain('has started and answers');
  await expect.poll(() => agent.text('observe')).toContain('name: "Launched"');
  expect(await agent.text('control', { op: 'close' })).toContain('has stopped');
});

test('a force is open until it is answered, replaced or withdrawn', async () => {
  const { port, agent } = await neuroHome();
  const game = new NeuroGame(port).start();
  const say = async (text) => {
    game.context(text);
    await expect.poll(() => agent.text('observe', { section: 'events' })).toContain(text);
  };
  game.force('First?', ['go'], {});
  await say('not yet');
  expect(await agent.text('wait', { timeout: 0.5 })).toContain('WAIT_TIMEOUT');
  const waiting = agent.text('wait');
  game.register(plain('go'));
  expect(await waiting).toContain('query: First?');

  game.force('Second?', ['go'], { state: 'In a cave.' });
  await say('replaced');
  expect(await agent.text('act', { action: 'go' })).toMatch(/STALE[^]*Second\?/);
  game.onAction = (action) => game.result(action, false, 'Too dark.');
  expect(await agent.text('act', { action: 'go' })).toMatch(/^refused REJECTED: Too dark\.\n.*your turn$/);

  game.onAction = (action) => {
    game.result(action, true);
    game.send('speech/started', { id: 'line', speaker: 'Troll', text: 'Who goes there?' });
  };
  expect(await agent.text('act', { action: 'go' })).toMatch(
    /waiting\n\* "Troll" says "Who goes there\?"\n\[gone\] decision/,
  );
  expect(await agent.text('observe', { section: 'earlier' })).toContain('In a cave.');
  game.onAction = (action) => game.result(action, false);
  expect(await agent.text('act', { action: 'go' })).toMatch(/REJECTED.*\n.*waiting$/);

  game.force('Third?', ['go']);
  game.unregister('go');
  game.register(plain('go'));
  await say('registered anew');
  expect(await agent.text('observe')).toContain('Third?');
  game.unregister('go');
  await say('withdrawn');
  expect(await agent.text('observe')).not.toContain('Third?');
  game.register(plain('go'));
  game.send('startup');
  await say('restarted');
  expect(await agent.text('act', { action: 'go' })).toContain('UNKNOWN_ACTION');
  expect(game.actions).toHaveLength(3);
  await agent.text('observe');
  expect(await agent.text('review', { match: 'all' })).toMatch(/^match 1: ended.*\nmatch 2: under way, 0 decisions$/);
});

test('an action that times out is never sent again, and its late result settles it', async () => {
  const { port, agent } = await neuroHome({ timeout_seconds: 0.3 });
  const game = new NeuroGame(port).start();
  game.register(plain('go'));
  game.force('Well?', ['go']);
  await agent.text('wait');
  expect(await agent.text('act', { action: 'go', id: 'once' })).toMatch(/^unknown/);
  expect(await agent.text('act', { action: 'go', id: 'once' })).toMatch(/^unknown/);
  expect(await agent.text('act', { action: 'go' })).toContain('HALTED');
  game.result({ id: 'never sent' }, true);
  game.result(game.actions[0], true, 'At last.');
  await expect.poll(() => agent.text('observe')).toContain('A late receipt settled go: done (At last.)');
  expect(game.actions).toHaveLength(1);
});

test('a game that never stops talking still gets its actions answered', async () => {
  const clock = await testClock();
  const { port, agent } = await neuroHome({ quiet_ms: 1000 });
  const game = new NeuroGame(port).start();
  game.register(plain('go'));
  game.onAction = (action) => game.result(action, true);
  await agent.text('wait', { until: '"go" in legal' });
  const chatter = setInterval(() => game.context('tick'), 100);
  const reply = await clock.skipWhile(agent.text('act', { action: 'go' })).finally(() => clearInterval(chatter));
  expect(reply).toMatch(/^done \(unverified\)\nrev .*waiting\n\* tick/);
});

test('hostile names, schemas and frames break neither the tool list nor other actions', async () => {
  const { port, agent } = await neuroHome();
  const game = new NeuroGame(port).start();
  const many = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`p${at}`, value]));
  const schemas = {
    either: { oneOf: ['a', 'b'].map((key) => ({ properties: { [key]: { type: 'integer' } }, required: [key] })) },
    remote: { type: 'object', properties: { a: { $ref: `http://127.0.0.1:${port}/schema.json` } } },
    broken: { type: 'object', properties: { a: { type: 'banana' }, b: { pattern: '(' } }, required: [{ toString: 1 }] },
    loop: { type: 'object', properties: many(400, { $ref: '#' }), required: ['p0'] },
    branches: {
      properties: { a: { $ref: '#/$defs/x' } },
      $defs: { x: { anyOf: Array(900).fill({ $ref: '#/$defs/x' }) } },
    },
    wordy: { properties: { 'a b': { type: 'string' }, c: { description: 'x'.repeat(50_000) } } },
    vast: { properties: many(9_000, { type: 'string' }) },
    deep: JSON.parse(`${'{"items":'.repeat(200)}{}${'}'.repeat(200)}`),
  };
  const names = ['__proto__', 'constructor', 'Say "hi"\n[legal]', '攻撃', '防御', 'x'.repeat(900), ''];
  game.onAction = (action) => game.result(action, true);
  for (const junk of [
    '{',
    'null',
    '[]',
    '{"command":"actions/register","data":{"actions":[null,7,{"name":7}]}}',
    '{"command":"vendor/x"}',
  ])
    game.raw(junk);
  game.register(
    ...Object.entries(schemas).map(([name, schema]) => ({ name, description: 'y'.repeat(100_000), schema })),
    ...names.map((name) => ({ name, description: null })),
    plain('fine'),
  );
  game.force('z'.repeat(200_000), ['fine'], { state: 'w'.repeat(500_000) });
  const seen = await agent.text('wait');
  expect(seen).toMatch(/your turn[^]*left out.*"vast", "deep"/);
  expect(seen.length).toBeLessThan(10_000);

  const tools = (await agent.client.listTools()).tools.filter(({ name }) => name.startsWith('neuro_'));
  expect(new Set(tools.map(({ name }) => name)).size).toBe(6 + names.length + 1);
  for (const { name, inputSchema } of tools)
    expect([name, inputSchema.type]).toEqual([expect.stringMatching(/^\w{1,40}$/), 'object']);
  expect(JSON.stringify(tools)).not.toMatch(/\$ref|oneOf|anyOf|banana|"a b"/);
  expect(JSON.stringify(tools).length).toBeLessThan(20_000);

  expect(await agent.text('neuro_either', { a: 1, b: 2 })).toContain('BAD_ARGUMENTS');
  expect(await agent.text('neuro_loop')).toMatch(/^refused/);
  for (const name of ['neuro_remote', 'neuro_broken', 'neuro_branches'])
    expect(await agent.text(name, { a: 1 })).toMatch(/^refused.*cannot be used/);
  expect(await agent.text('neuro_either', { a: 1 })).toMatch(/^done/);
  for (const { name } of tools.slice(6)) expect(await agent.text(name)).toMatch(/^done/);
  expect(game.actions.map(({ name }) => name)).toEqual(['either', ...names, 'fine']);
});
