import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { openHome, ROOT, scratch } from '../support/home.ts';
import { freePort } from '../support/shared.ts';
import { gabpHome } from './gabp-home.ts';
import { GabpMod, tool } from './gabp.ts';

test('tools, state, events and resources reach an agent', async () => {
  const { mod, home, agent, act } = await gabpHome({
    observe: ['colony/status'],
    channels: ['colony/news', 'no/such'],
  });
  expect(await agent.text('observe')).toMatch(
    /\[state\]\nhuts: 0\n\[colony_status\]\nhuts: 0\nwood: 100[^]*colony\/rename: name=…/,
  );
  expect(await act('colony/build')).toMatch(
    /^done: .*\n.*\n\* colony\/news: \{"built":"hut"\}\n\[state\]\nhuts: 1\n\[colony_status\]\nhuts: 1$/,
  );
  const { name } = (await agent.client.listTools()).tools.find((listed) => listed.name.includes('rename'));
  expect(await agent.text(name, { name: 'Café 🏰' })).toContain('done: {"name":"Café 🏰"}');
  expect(await act('colony/rename', { nam: 'x' })).toContain('BAD_ARGUMENTS');
  expect(await act('resources')).toContain('gabp://game/rules: The rules');
  expect(await act('resource', { uri: 'gabp://game/rules' })).toContain('Build huts, café first.');
  expect(await act('resource', { uri: 'gabp://game/none' })).toContain('UNKNOWN_RESOURCE');
  expect(await act('resource', { uri: 'the rules' })).toContain('BAD_URI');
  mod.emit('colony/news', 'one', { lost: true });
  mod.emit('colony/news', 'two');
  expect(await agent.text('wait', { until: 'size(events) > 0' })).toContain(
    'colony/news (1 before it never came): two',
  );
  expect(await agent.text('guide')).toContain('colony/rename {name: string}');
  expect((await home.run(['doctor', 'gabp'])).output).toMatch(
    /Hidden unless allowed: inventory\/add_gold, bridge\/run_lua[^]*no\/such/,
  );
});

test('cheats are hidden until the owner allows them by name, and any tool can be denied', async () => {
  const { mod, agent, act, configure } = await gabpHome();
  expect(await agent.text('observe')).not.toMatch(/add_gold|run_lua|load_game/);
  expect(JSON.stringify(await agent.client.listTools())).not.toMatch(/add_gold|run_lua|load_game/);
  for (const name of ['inventory/add_gold', 'bridge/run_lua', 'game/load_game'])
    expect(await act(name)).toContain('NOT_ALLOWED');
  configure({ allow: ['inventory/add_gold'], deny: ['colony/*'] });
  for (const name of ['bridge/run_lua', 'colony/build', 'colony/status'])
    expect(await act(name)).toContain('NOT_ALLOWED');
  expect(await act('inventory/add_gold')).toMatch(/^done/);
  expect(mod.calls).toEqual(['inventory/add_gold']);
});

test('attention holds tools back until it is acknowledged', async () => {
  const { mod, agent, act } = await gabpHome();
  mod.tools.push(tool('colony/dig', () => mod.raise('The well broke the map.')));
  await agent.text('observe');
  const steps = [{ action: 'colony/dig' }, { action: 'colony/build' }];
  expect(await agent.text('act', { steps })).toMatch(
    /NOT_LEGAL[^]*error: The well broke the map\.[^]*NullReference[^]*acknowledge: id=attn-1/,
  );
  expect(await act('colony/status')).toMatch(/^done/);
  expect(await act('acknowledge')).toMatch(/^done\n[^]*\[gone\] attention/);
  expect(await act('colony/build')).toMatch(/^done/);
  mod.raise('Between calls.');
  expect(await act('colony/build')).toMatch(/STALE[^]*Between calls/);
  expect(await agent.text('wait')).toContain('your turn');
  expect(mod.calls).toEqual(['colony/dig', 'colony/status', 'colony/build']);
});

test('each way in which a tool fails gets its own outcome, and nothing is sent twice', async () => {
  const { mod, agent, act } = await gabpHome(
    { timeout_seconds: 2, argument_key: 'parameters' },
    new GabpMod({ basic: true }),
  );
  let release;
  mod.tools = [
    tool('a/no', () => ({ success: false, message: 'No wood.' })),
    tool('a/error', () => ({ error: 'No party.' })),
    tool('resources', () => 'a name without a slash, and one of ours'),
    tool('a/throws', () => JSON.parse('{')),
    tool('a/slow', () => new Promise((resolve) => (release = resolve))),
    tool('a/gone', () => 1),
  ];
  await agent.text('observe');
  expect(await act('a/no')).toMatch(/^refused TOOL_REFUSED.*No wood/);
  expect(await act('a/error')).toMatch(/^refused TOOL_REFUSED.*No party/);
  expect(await act('mod/resources')).toMatch(/^done: a name/);
  expect(mod.requests.at(-1).params).toEqual({ name: 'resources', parameters: {} });
  expect(await act('resources')).toContain('NOT_SUPPORTED');
  mod.tools.pop();
  expect(await act('a/gone')).toContain('UNKNOWN_TOOL');
  expect(await agent.text('observe')).not.toContain('a/gone');
  expect(await act('a/slow')).toMatch(/^unknown/);
  release('late');
  await expect.poll(() => agent.text('observe')).toContain('A late receipt settled a/slow: done');
  expect(await act('a/throws')).toMatch(/^unknown TOOL_FAILED/);
  expect(await act('a/no')).toContain('HALTED');
  expect(mod.calls).toEqual(['a/no', 'a/error', 'resources', 'a/gone', 'a/slow', 'a/throws']);
});

test('a missing, short or wrong token is explained, and a broken frame costs only the connection', async () => {
  const { mod, agent, configure } = await gabpHome();
  const wrong = 'f'.repeat(32);
  for (const [token, cause] of [
    [null, 'needs a token'],
    ['too-short', 'at least 32'],
    [wrong, 'refused the token'],
  ]) {
    configure({ token });
    expect(await agent.text('observe')).toMatch(new RegExp(`BAD_TOKEN.*${cause}.*Ask the person`));
    await expect.poll(() => mod.sockets.size).toBe(0);
  }
  expect(mod.requests.map(({ params }) => params.token)).toEqual([wrong]);
  configure();
  expect(await agent.text('observe')).toContain('ColonyBridge 1.2.0.0');
  for (const socket of mod.sockets) socket.write('Content-Type: text\r\n\r\n');
  await expect.poll(() => mod.sockets.size).toBe(0);
  expect(await agent.text('observe')).toContain('ColonyBridge');
});

test('a launch gives the mod its port and a token of our making, in its environment and in bridge.json', async () => {
  const folder = join(scratch(), 'gabp');
  const [program, file] = [join(scratch(), 'mod.cjs'), join(folder, 'bridge.json')];
  const contents = `import { GabpMod } from './gabp.ts';
    const { token, transport } = JSON.parse(require('node:fs').readFileSync(${JSON.stringify(file)}, 'utf8'));
    if (token === process.env.GABP_TOKEN && transport.address === process.env.GABP_SERVER_PORT)
      new GabpMod({ token }).start(Number(transport.address));`;
  buildSync({
    stdin: { contents, resolveDir: join(ROOT, 'test', 'games') },
    bundle: true,
    platform: 'node',
    outfile: program,
  });
  const home = openHome({
    config: {
      games: { gabp: { port: await freePort(), config_dir: folder, launch_command: [process.execPath, program] } },
    },
  });
  const agent = await home.mcp(['gabp']);
  try {
    expect(await agent.text('control', { op: 'launch' })).toContain('has started and answers');
    expect(await agent.text('observe')).toContain('ColonyBridge');
    expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({ transport: { type: 'tcp' } });
    if (process.platform !== 'win32') expect(statSync(file).mode & 0o077).toBe(0);
  } finally {
    await agent.text('control', { op: 'close' });
  }
});
