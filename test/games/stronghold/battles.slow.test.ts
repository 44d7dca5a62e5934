import { appendFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../../games/stronghold/plugin.json' with { type: 'json' };
import { routesFor } from '../../../games/stronghold/server-plugin/stronghold-agent/server.js';
import { openHome, ROOT, scratch, writeFiles } from '../../support/home.ts';
import { agentAt, standIn, startSolo, strongholdHome, trusting } from './support.ts';

/** So slow that no battle ends in real time while a test runs. */
const STANDING_STILL = 0.001;

/** Deploys one operator and starts the first battle. */
async function fight(agent) {
  await agent.act('buy', { slot: 1 });
  await agent.act('move', { uid: 1, row: 10, col: 5 });
  await agent.act('ready', { ready: true });
}

/** Changes the simulator that the stand-in hands out. */
function tamper(server, edit) {
  edit((path) => join(server.root, path));
  server.routes = routesFor(server.root);
}

const asked = (server, route) => server.requests.filter((request) => request.endsWith(`/${route}`)).length;

test('until the owner allows the server, none of its code is fetched, joining says so, and the match plays', async () => {
  const { server, home } = await strongholdHome({
    game: { takeoverMs: 50 },
    settings: { trusted_servers: ['https://other.example'] },
  });
  const agent = await agentAt(home);
  // This server ignores the flag.
  const { message, view } = await agent.act('room_create', { mode: 'solo', difficulty: 'FUNNY', train: true });
  expect(message).toMatch(/no training rooms.*has not allowed code from http:\/\/127.*everyone waits/);
  expect(view.warnings.battles).toContain('The match still plays');
  await startSolo(agent);
  await fight(agent);
  expect((await agent.until(undefined)).view.match.round).toBe(2);
  expect([server.sent('b.result'), server.sent('b.progress'), server.takeovers.length]).toEqual([[], [], 1]);
  expect(server.requests.filter((request) => !/\/(healthz|data\/)/.test(request))).toEqual([]);

  server.room.broadcast({ t: 'b.rehearsal', taskId: 'task-1' });
  await expect
    .poll(() => server.sent('b.rehearsalResult'))
    .toEqual([{ t: 'b.rehearsalResult', taskId: 'task-1', error: true }]);
});

test('a training room has its battles at once, but for the boss; a lost result is sent again', async () => {
  const { server, home } = await strongholdHome({
    game: { training: true, speed: STANDING_STILL },
    env: { STRONGHOLD_LOCAL_BATTLE: '1' },
  });
  const agent = await agentAt(home);
  await startSolo(agent, { train: true });
  server.losing.add('b.result');
  await fight(agent);
  await agent.until(undefined);
  expect(server.sent('b.result')).toHaveLength(2);
  await agent.act('choice', { idx: 1 });
  await agent.act('ready', { ready: true });
  await agent.until('match.round == 3 && status == "turn"');
  await agent.act('ready', { ready: true });
  const bossReports = () => server.sent('b.progress').filter(({ by }) => by);
  await expect.poll(() => bossReports().length).toBeGreaterThan(2);
  expect(bossReports().at(-1)).toMatchObject({ done: false, bossDmg: 0 });

  server.room.match.battles[0].progress({ leaks: 99 });
  expect((await agent.until(undefined)).view.outcome.reason).toBe('defeat');
  expect(server.results.map(({ reason, isRight }) => [reason, isRight])).toEqual([
    ['cleared', true],
    ['cleared', true],
    ['forced', true],
  ]);
});

test('an ordinary room keeps real time, stops for a pause, and goes on through a reload', async () => {
  const server = await standIn({ speed: 1 });
  const home = openHome({ config: { games: { copy: { url: server.url, ...trusting(server) } } } });
  const dir = await home.install(join(ROOT, 'games', 'stronghold'), {
    name: 'copy',
    files: { 'plugin.json': { ...manifest, id: 'copy' } },
  });
  const agent = await agentAt(home, 'copy');
  await startSolo(agent, { train: true });
  server.room.match.wave = () => [{ enemyKey: 'enemy_slug', count: 1, gate: 'lower', t: 600 }];
  await fight(agent);
  const times = () => server.sent('b.progress').map(({ gt }) => gt);
  await expect.poll(() => times().length).toBeGreaterThan(1);
  await agent.act('pause', { on: true });

  const hashOf = async () => JSON.stringify(await agent.mcp.json('games')).match(/"copy".*?"hash":"(\w+)"/)[1];
  const before = await hashOf();
  writeFiles(dir, { 'guide/extra.md': '# Extra' });
  await home.run(['pack', dir]);
  await expect.poll(hashOf).not.toBe(before);
  const paused = times().length;
  expect((await agent.call('wait')).message).toContain('paused');
  const pings = server.sent('ping').length;
  await expect.poll(() => server.sent('ping').length).toBeGreaterThan(pings + 1);
  expect(times()).toHaveLength(paused);

  expect((await agent.act('pause', { on: false })).view.board[1].id).toBe('chess_char_wren_a');
  await expect.poll(() => times().at(-1)).toBeGreaterThan(times()[paused - 1]);
  expect([server.sent('b.result'), server.sent('hello').length, server.takeovers]).toEqual([[], 1, []]);
  expect([asked(server, 'bundle'), asked(server, 'chess.json')]).toEqual([1, 1]);
});

test("the server's code gets no secret and no file beyond its cache, and can send only its battle's reports", async () => {
  const env = { STRONGHOLD_AUTH_PASSWORD: 'hunter-22' };
  const { server, home } = await strongholdHome({ settings: trusting, env });
  const [secrets, planted] = [join(home.dir, 'secrets', 'stronghold.json'), join(scratch(), 'planted')];
  const probe = `
    const tried = (task) => Promise.resolve().then(task).then(() => 'allowed', (error) => error.message);
    const found = {
      read: await tried(() => import(${JSON.stringify(secrets)})),
      climb: await tried(() => import('../'.repeat(40) + ${JSON.stringify(secrets)})),
      write: await tried(async () => (await import('node:fs')).writeFileSync(${JSON.stringify(planted)}, '')),
      spawn: await tried(() => import('node:child_process')),
      given: [typeof process, typeof fetch, typeof require],
    };
    const { step } = Fight.prototype;
    Fight.prototype.step = function () {
      const { battleId } = this.spec;
      const progress = { t: 'g.leave', gt: 0, killed: 0, total: 0, found };
      if (this.time === 0) for (const frame of [{ t: 'g.leave', battleId }, { t: 'room.closed' }, { t: 'progress', battleId, progress }])
        postMessage(frame);
      step.call(this);
    };`;
  tamper(server, (at) => appendFileSync(at('server/sim/spec.js'), probe));
  const agent = await agentAt(home);
  await startSolo(agent);
  await fight(agent);
  expect((await agent.until(undefined)).view.match.round).toBe(2);
  const { found } = server.sent('b.progress').find((report) => report.found);
  const denied = expect.stringContaining('cannot import');
  expect(found).toMatchObject({ read: denied, write: denied, spawn: denied });
  expect([found.climb, ...found.given]).toEqual([
    expect.stringContaining('Cannot find'),
    ...Array(3).fill('undefined'),
  ]);
  expect([existsSync(secrets), existsSync(planted), server.sent('g.leave')]).toEqual([true, false, []]);
});

test('a simulator with a missing module runs nothing, and is fetched anew for the next room', async () => {
  const { server, home } = await strongholdHome({ settings: trusting });
  const whole = server.routes;
  tamper(server, (at) => rmSync(at('server/sim/content/ops/sniper.js')));
  const agent = await agentAt(home);
  expect((await agent.act('room_create', { mode: 'solo', difficulty: 'FUNNY' })).message).toContain(
    '[content] failed to load ./ops/sniper.js',
  );
  await startSolo(agent);
  await fight(agent);
  server.room.match.battles[0].takeOver();
  await agent.until(undefined);
  expect([server.sent('b.progress'), server.sent('b.result')]).toEqual([[], []]);

  const second = await agentAt(home, 'stronghold:2');
  await second.until('true');
  server.routes = { ...whole, bundle: () => ({ ok: false, error: 'too large' }) };
  await expect
    .poll(async () => (await second.act('room_create', { mode: 'solo', difficulty: 'FUNNY' })).view.warnings)
    .toBeUndefined();
  expect(asked(server, 'file')).toBeGreaterThan(5);
  const [folder] = readdirSync(join(home.dir, 'cache', 'stronghold'));
  const fingerprint = whole.manifest().fingerprint.slice(0, 32);
  expect(readdirSync(join(home.dir, 'cache', 'stronghold', folder)).toSorted()).toEqual([
    `data-${'c'.repeat(32)}`,
    `simulator-${fingerprint}`,
  ]);
});

test('battles on modded content are left to the server', async () => {
  const { server, home } = await strongholdHome({ game: { modded: true }, settings: trusting });
  const agent = await agentAt(home);
  expect((await agent.act('room_create', { mode: 'solo', difficulty: 'FUNNY' })).message).toContain('modded content');
  expect((await agent.attempt('room_start')).code).toBe('NOT_LEGAL');
  for (const [action, args] of [
    ['room_consent', { accept: true }],
    ['room_set_mode', { modeId: 'mode_weeds' }],
    ['room_content_ready'],
    ['room_start'],
    ['info_ready'],
    ['band', { bandId: 'band_smith' }],
  ])
    await agent.act(action, args);
  await fight(agent);
  const pings = server.sent('ping').length;
  await expect.poll(() => server.sent('ping').length).toBeGreaterThan(pings + 1);
  expect([server.sent('b.progress'), server.sent('b.result')]).toEqual([[], []]);
});

test('a battle that the server takes back while the simulator loads is never reported; a crash costs one battle', async () => {
  const { server, home } = await strongholdHome({ settings: trusting });
  const crashInRoundTwo = `Fight.prototype.on = function () { if (this.spec.round === 2) { this.step = () => {}; queueMicrotask(() => { throw new Error('the seventh wave'); }); } };`;
  tamper(server, (at) => appendFileSync(at('server/sim/spec.js'), crashInRoundTwo));
  const agent = await agentAt(home);
  await startSolo(agent);
  let open;
  server.gates.set('manifest', new Promise((resolve) => (open = resolve)));
  server.drop();
  await expect.poll(() => asked(server, 'manifest')).toBe(2);
  await agent.observe();
  await fight(agent);
  const [{ battleId }] = server.room.match.battles;
  server.room.match.battles[0].takeOver();
  await agent.until(undefined);
  open();

  await agent.act('choice', { idx: 1 });
  await agent.act('ready', { ready: true });
  expect((await agent.until('has(view.warnings)')).view.warnings.battles).toContain('code 1');
  server.room.match.battles[0].takeOver();
  await agent.until(undefined);
  await agent.act('ready', { ready: true });
  expect((await agent.until(undefined)).over).toBe(true);
  expect(server.received.filter((message) => message.battleId === battleId)).toEqual([]);
  expect([server.results.map(({ kind }) => kind), asked(server, 'bundle')]).toEqual([['boss'], 1]);
});
