import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkView } from '../../core/observation/check-view.ts';
import gabp from '../../games/gabp/index.ts';
import { judgementOf } from '../../games/gabp/kinds.ts';
import { labelsFor } from '../../games/gabp/known-mods.ts';
import { userConfigDir } from '../../host/machine/granted-folders.ts';
import { openHome } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';
import { oddFieldFaults } from '../support/odd-fields.ts';
import { GabpMod, TOKEN, tool } from './gabp.ts';

test.each([
  ['cheat', { name: 'bridge/run_lua', tags: ['read-only'] }],
  ['cheat', { name: 'core/run_command' }],
  ['cheat', { name: 'inventory/add_gold' }],
  ['cheat', { name: 'player/giveitem' }],
  ['cheat', { name: 'mod/run_csharp' }],
  ['cheat', { name: 'setGodMode' }],
  ['cheat', { name: 'hero/bless', description: 'Needs cheat mode.' }],
  ['cheat', { name: 'hero/bless', tags: ['Cheat'] }],
  ['destructive', { name: 'game/load_game' }],
  ['destructive', { name: 'game/load_game', tags: ['read-only'] }],
  ['destructive', { name: 'world/get_map', tags: ['read-only', 'destructive'] }],
  ['read', { name: 'colony/survey', tags: ['Read_Only'] }],
  ['read', { name: 'colony/get_status', description: 'Get the status.' }],
  ['read', { name: 'game/getSaveInfo' }],
  ['unvouched', { name: 'colony/survey', tags: ['read-only', 'mutating'] }],
  ['unvouched', { name: 'player/get_all_items', description: 'Gives the player everything.' }],
  ['unvouched', { name: 'player/get_in_vehicle' }],
  ['unvouched', { name: 'zone/get_or_create' }],
  ['unvouched', { name: 'time/set_speed' }],
  ['unvouched', { name: 'device/evaluate_skill' }],
])('a tool of an unknown mod is %s: %j', (kind, listed) => expect(judgementOf(listed)).toBe(kind));

test.each([
  ['RimBridgeServer', 'rimworld/execute_gizmo', 'write'],
  ['RimBridgeServer', 'rimworld/set_mod_enabled', 'destructive'],
  ['RimBridgeServer', 'rimworld/go_to_main_menu', 'destructive'],
  ['RimBridgeServer', 'rimworld/added_later', 'unvouched'],
  ['Bannerlord', 'diplomacy/make_peace', 'cheat'],
  ['Bannerlord', 'inventory/give_gold', 'write'],
  ['Bannerlord', 'party/detect_threats', 'read'],
  ['Another', 'inventory/give_gold', 'cheat'],
])("%s's %s is %s", (mod, name, kind) => expect(judgementOf({ name }, labelsFor(mod, [name]).get(name))).toBe(kind));

test.each([
  ['win32', { APPDATA: 'roaming' }, 'roaming'],
  ['darwin', {}, join('home', 'Library', 'Application Support')],
  ['linux', {}, join('home', '.config')],
])('on %s bridge.json goes where the specification says', (platform, env, folder) =>
  expect(userConfigDir(platform, env, 'home')).toBe(folder),
);

async function seatAt(mod, settings = {}) {
  await mod.start();
  onTestFinished(() => mod.stop());
  const home = openHome();
  const configure = (more) =>
    home.configure({ games: { gabp: { port: mod.port, token: TOKEN, ...settings, ...more } } });
  configure();
  const { agent } = hostInProcess(home);
  return { configure, agent: (options) => agent({ games: ['gabp'], ...options }) };
}

test("one entry in allow opens a mod's unvouched tools and no cheat, and a getter that throws halts nothing", async () => {
  const mod = new GabpMod();
  mod.tools.push(tool('colony/get_mood', () => JSON.parse('{')));
  const { agent, configure } = await seatAt(mod);
  const { text } = agent();
  const act = (action) => text('act', { action });
  expect(await text('observe', {})).toContain(
    "2 of its tools are listed only if the owner's allow has mod:ColonyBridge",
  );
  expect(await act('colony/build')).toContain('NOT_ALLOWED');
  configure({ allow: ['mod:ColonyBridge'], deny: ['colony/rename'] });
  expect(await act('colony/get_mood')).toMatch(/^refused TOOL_FAILED/);
  expect(await act('colony/build')).toMatch(/^done/);
  for (const hidden of ['inventory/add_gold', 'game/load_game', 'colony/rename'])
    expect(await act(hidden)).toContain('NOT_ALLOWED');
  expect(mod.calls).toEqual(['colony/get_mood', 'colony/build']);
});

test('a mod that fails to tell its attention item can still be played', async () => {
  const mod = new GabpMod();
  mod.recorded = ({ method }) => method === 'attention/current' && { type: 'response', error: { code: -32603 } };
  const { agent } = await seatAt(mod);
  const { text } = agent();
  await text('observe', {});
  expect(await text('act', { action: 'colony/status' })).toMatch(/^done/);
});

test('a denied tool is not called for the view, wherever and whenever the denial is written', async () => {
  const mod = new GabpMod();
  const { agent, configure } = await seatAt(mod, { observe: ['colony/status'] });
  const isObserved = async (client) => {
    const calls = mod.calls.length;
    const shows = JSON.stringify(await client.json('observe', {})).includes('Newhaven');
    expect(mod.calls.length > calls).toBe(shows);
    return shows;
  };
  const plain = agent();
  expect(await isObserved(plain)).toBe(true);
  for (const deny of ['colony/status', 'colony/*', 'read']) {
    configure({ deny: [deny] });
    expect(await isObserved(plain), deny).toBe(false);
  }
  configure();
  expect(await isObserved(plain)).toBe(true);
  expect(await isObserved(agent({ env: { GAMEHOST_GABP_DENY: 'colony/status' } }))).toBe(false);
});

test('no odd field in what a mod answers keeps its other tools from being used', async () => {
  const { run: _, ...rename } = new GabpMod().tools[2];
  const answers = {
    'session/hello': {
      agentId: 'colony',
      app: { name: 'ColonyBridge', version: '1' },
      capabilities: { methods: ['attention/current', 'attention/ack', 'state/get'], events: ['colony/news'] },
    },
    'events/subscribe': { subscribed: ['colony/news'] },
    'attention/current': {
      attention: {
        attentionId: 'a',
        state: 'open',
        severity: 'error',
        blocking: false,
        summary: 'Oh.',
        sample: [{ level: 'error', message: 'Oh.' }],
      },
    },
    'state/get': { state: {} },
    tool: { ...rename, tags: ['status'] },
  };
  const viewOf = async (sent) => {
    const resultOf = (method) =>
      method === 'tools/list' ? { tools: [sent.tool, { name: 'colony/status' }] } : sent[method];
    const link = { open() {}, request: async ({ method }) => ({ result: resultOf(method), error: null }) };
    const ctx = { settings: { token: TOKEN, observe: [] }, live: {}, saved: {}, link: () => link };
    await gabp.connect(ctx);
    const view = checkView(gabp.view(await gabp.read(ctx), ctx));
    expect(view.legal).toContainEqual({ action: 'colony/status' });
    return view;
  };
  expect(await oddFieldFaults(answers, viewOf, { mistyped: true })).toEqual([]);
});
