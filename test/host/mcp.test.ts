import { expect, test } from 'vitest';
import { openHome } from '../support/home.ts';
import { dialHome, nimHome } from '../support/test-packs.ts';

test('the eight tools are the same for every game, safe for every client, and within 4,500 bytes', async () => {
  const agent = await openHome().mcp();
  const { tools } = await agent.client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    'games',
    'observe',
    'act',
    'wait',
    'guide',
    'flow',
    'control',
    'review',
  ]);
  expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThanOrEqual(4_500);
  expect(agent.client.getInstructions()).toContain('Observe afresh');
  expect(await agent.result('games')).not.toHaveProperty('structuredContent');
  await expect(agent.result('showdown_start')).rejects.toMatchObject({ code: -32602 });
});

test('every bundled action makes a tool that every client takes', async () => {
  const agent = await openHome().mcp(['--tools', 'full', '--set', 'allow=destructive,cheat']);
  const { tools } = await agent.client.listTools();
  expect(tools.length).toBeGreaterThan(8);
  for (const { name, inputSchema, annotations } of tools) {
    expect(name).toMatch(/^[a-z0-9_]{1,40}$/);
    expect(inputSchema).toMatchObject({ type: 'object', properties: {} });
    JSON.stringify(inputSchema, (key, part) => {
      expect(key).not.toMatch(/^(\$ref|oneOf|anyOf|allOf|const)$/);
      if (part?.type === 'array') expect(part.items, name).toHaveProperty('type');
      return part;
    });
    expect(Object.keys(annotations).toSorted()).toEqual([
      'destructiveHint',
      'idempotentHint',
      'openWorldHint',
      'readOnlyHint',
    ]);
  }
});

test('a named game adds its tools and pages; risky actions only once the owner allows them', async () => {
  const { home, nim } = await nimHome();
  const agent = await home.mcp(['nim']);
  const hints = async (client) =>
    Object.fromEntries((await client.listTools()).tools.slice(8).map(({ name, annotations }) => [name, annotations]));
  expect(await hints(agent.client)).toEqual({
    nim_take: expect.objectContaining({ readOnlyHint: false, destructiveHint: false }),
    nim_roll: expect.anything(),
    nim_peek: expect.objectContaining({ readOnlyHint: true }),
  });
  expect(await agent.text('observe')).not.toMatch(/sweep|refill/);
  expect(await agent.text('guide')).not.toMatch(/sweep|refill/);
  for (const action of ['sweep', 'refill']) expect(await agent.text('act', { action })).toMatch(/^refused NOT_ALLOWED/);
  expect(await agent.text('observe', { game: 'showdown' })).toContain('UNKNOWN_GAME');
  expect(nim.actions).toEqual([]);

  home.configure({ games: { nim: { port: nim.port, allow: ['destructive'], deny: ['r*'] } } });
  expect(await agent.text('observe', { since: 1 })).toMatch(/\[legal\]\nsweep\n- roll$/);
  expect(await hints(agent.client)).toEqual({
    nim_take: expect.anything(),
    nim_peek: expect.anything(),
    nim_sweep: expect.objectContaining({ destructiveHint: true }),
  });
  expect(await agent.text('nim_sweep')).toMatch(/^done\nrev 2 since 1: over/);
  expect((await (await home.mcp(['nim', '--tools', 'compact'])).client.listTools()).tools).toHaveLength(8);

  const { resources } = await agent.client.listResources();
  expect(resources).toMatchObject([{ uri: 'gamehost://nim/guide/rules', title: 'The rules of Nim' }]);
  expect((await agent.client.readResource({ uri: resources[0].uri })).contents[0].text).toBe(
    await agent.text('guide', { page: 'rules' }),
  );
  expect(await agent.text('guide', { query: 'who wins' })).toContain('Whoever takes the last stone');
});

test('arguments sent as JSON strings are repaired by schema; wrong ones are shown the right shape', async () => {
  const { home, dial } = await dialHome();
  const agent = await home.mcp(['dial']);
  await agent.text('observe');
  const meant = { by: 2, labels: ['7'], grip: { firm: true } };
  const forms = [
    ['dial_turn', { by: '2', labels: '["7"]', grip: '{"firm":"true"}' }],
    ['act', { action: 'turn', args: JSON.stringify({ ...meant, labels: [7] }), rev: null, id: null }],
    ['act', { steps: JSON.stringify([{ action: 'turn', args: JSON.stringify(meant) }]), blind: 'false' }],
  ];
  for (const form of forms) expect(await agent.text(...form)).toMatch(/^done/);
  expect(dial.posts).toEqual([meant, meant, meant]);

  for (const by of ['two', true, null, 1.5, '']) {
    const result = await agent.result('dial_turn', { by });
    expect(result).toMatchObject({
      isError: true,
      content: [
        { text: expect.stringContaining('It takes {by: integer, labels?: [string], grip?: {firm?: boolean}}') },
      ],
    });
  }
  expect(await agent.text('act', { action: 'trun' })).toContain('Did you mean "turn"?');
  expect(await agent.text('observe', { sinse: 1 })).toContain('Did you mean "since"?');
  expect(dial.posts).toHaveLength(3);
});
