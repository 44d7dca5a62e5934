import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testClock } from '../../support/clock.ts';
import { openHome } from '../../support/home.ts';
import { agentAt, standIn, startSolo, strongholdHome, trusting } from './support.ts';

/** The files of a home that hold a text. */
function filesHolding(home, text) {
  const files = readdirSync(home.dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files
    .filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(text))
    .map(({ name }) => name);
}

test('the seat survives a lost link and a killed host, and its token stays secret', async () => {
  const clock = await testClock();
  const { server, home } = await strongholdHome();
  const recording = ['--set', `record=${join(home.dir, 'wire.jsonl')}`];
  await home.run(['observe', 'stronghold', ...recording]);
  const agent = await agentAt(home);
  await startSolo(agent);
  const [{ token }] = server.sessions.values();

  // The resync comes well after the welcome, and the funds change meanwhile.
  server.holding.add('resync');
  server.drop();
  await clock.poll(() => server.sent('hello').length).toBe(2);
  server.change(0, (player) => (player.funds = 42));
  const looking = agent.observe();
  const pings = server.sent('ping').length;
  await clock.poll(() => server.sent('ping').length).toBeGreaterThan(pings);
  server.release();
  expect((await looking).view.me.funds).toBe(42);

  await home.killHost();
  await expect.poll(async () => (await agent.observe()).view?.me?.funds).toBe(42);
  const bought = await agent.act('buy', { slot: 0 });
  expect(bought.match).toBe(1);
  expect(server.sessions.size).toBe(1);
  expect(JSON.stringify([bought, await agent.call('review')])).not.toContain(token);
  await home.stop();
  expect(filesHolding(home, '"welcome"')).toContain('wire.jsonl');
  expect(filesHolding(home, token)).toEqual(['stronghold.json']);
});

test('a token that the server has forgotten is told as a lost seat; code 4001 keeps the seat off', async () => {
  const { server, home } = await strongholdHome();
  const agent = await agentAt(home);
  await startSolo(agent);
  server.sessions.clear();
  server.drop();
  const { view, events } = await agent.until('room.code == ""');
  expect(view.shop).toBeUndefined();
  expect(events.join()).toContain('no longer knows this seat');
  expect((await agent.call('review', { match: 'all' })).matches).toMatchObject([{ match: 1, result: 'ended' }]);

  server.drop(4001);
  await expect.poll(async () => (await agent.observe()).message).toContain('stays off');
  expect(server.sent('hello')).toHaveLength(2);
});

test('a token goes only to its own server, and the doctor does not throw the seat out', async () => {
  const { server, home } = await strongholdHome();
  const agent = await agentAt(home);
  await agent.act('room_create', { mode: 'coop', difficulty: 'HARD' });
  await home.run(['doctor', 'stronghold']);
  expect((await agent.act('room_add_bot')).view.room.players).toBe(2);
  await agent.call('control', { op: 'close' });
  await home.run(['doctor', 'stronghold']);
  expect(server.sent('hello').filter(({ token }) => token)).toEqual([]);

  const other = await standIn();
  expect((await home.json(['observe', 'stronghold', '--set', `url=${other.url}`])).ok).toBe(true);
  expect(other.sent('hello')).toEqual([{ t: 'hello', name: 'Agent', version: 1, rid: expect.any(Number) }]);
});

test('an action waits for its public effect, and one with no answer is never sent again', async () => {
  const { server, home } = await strongholdHome();
  const agent = await agentAt(home);
  await agent.act('room_create', { mode: 'solo', difficulty: 'FUNNY' });
  await agent.act('room_start');
  server.holding.add('m.public');
  const confirming = agent.act('info_ready');
  await expect.poll(() => server.room.match.phase).toBe('BAND_DRAFT');
  await home.json(['observe', 'stronghold']);
  server.release();
  expect((await confirming).view.match.phase).toBe('BAND_DRAFT');
  await agent.act('band', { bandId: 'band_hermit' });

  server.losing.add('g.buy');
  const buying = agent.attempt('buy', { slot: 0 });
  await expect.poll(() => server.sent('g.buy').length).toBe(1);
  server.drop();
  expect((await buying).outcome).toBe('unknown');
  expect((await agent.observe()).view.me.funds).toBe(9);
  expect((await agent.attempt('buy', { slot: 0 })).code).toBe('HALTED');
  expect(server.sent('g.buy')).toHaveLength(1);
});

test('a room that was left is gone from the view; leaving a match and unknown messages need consent', async () => {
  const { server, home } = await strongholdHome();
  const agent = await agentAt(home);
  expect(await agent.attempt('room_join', { code: 'NONE' })).toMatchObject({
    outcome: 'refused',
    code: 'ROOM_NOT_FOUND',
  });
  await agent.act('room_create', { mode: 'coop', difficulty: 'FUNNY' });
  const long = (index) => String(index).padStart(64, 'x');
  const entries = Object.fromEntries(Array.from({ length: 160 }, (_, index) => [long(index), { module: long(0) }]));
  expect((await agent.act('room_loadout', { entries })).unverified).toBe(true);
  expect((await agent.act('room_leave')).view.room.code).toBe('');

  await startSolo(agent);
  for (const [action, args] of [['room_leave'], ['leave'], ['send', { type: 'g.command' }]])
    expect((await agent.attempt(action, args)).code).toBe('NOT_ALLOWED');
  await agent.call('control', { op: 'release' });
  const allowed = await agentAt(home, 'stronghold', { env: { GAMEHOST_STRONGHOLD_ALLOW: 'leave,send' } });
  expect((await allowed.attempt('send', { type: 'g.command', fields: { n: 1 } })).code).toBe('BAD_MSG');
  expect(server.sent('g.command')).toMatchObject([{ n: 1 }]);
  expect((await allowed.attempt('send', { type: 'g.command', fields: { n: 'x'.repeat(66_000) } })).code).toBe(
    'TOO_LARGE',
  );
  const left = await allowed.act('leave');
  expect([left.view.room.code, left.view.match, server.closeCodes]).toEqual(['', undefined, []]);
  expect(left).toMatchObject({ match: 1, result: 'ended' });
  expect((await allowed.act('room_create', { mode: 'coop', difficulty: 'FUNNY' })).match).toBe(2);
});

test('a spectator sees the match without a shop, and is told when it is thrown out', async () => {
  const { home } = await strongholdHome({ settings: { allow: ['room_remove_spectator'] } });
  const [host, watcher] = [await agentAt(home), await agentAt(home, 'stronghold:2')];
  await startSolo(host, { mode: 'coop' });
  const seen = await watcher.act('room_spectate', { code: 'AAAA' });
  expect([seen.status, seen.view.match.phase, seen.view.shop]).toEqual(['idle', 'PREP', undefined]);
  await watcher.act('room_leave');

  await watcher.act('room_create', { mode: 'coop', difficulty: 'FUNNY' });
  const third = await agentAt(home, 'stronghold:3');
  await third.act('room_spectate', { code: 'AAAB' });
  const { legal } = await watcher.until('has(room.spectators)');
  await watcher.act('room_remove_spectator', legal.find(({ action }) => action === 'room_remove_spectator').args);
  expect((await third.until('room.code == ""')).events).toEqual(['You are out of the room: "kicked".']);
});

test('a long name and another release are refused before anything is played', async () => {
  const { server, home } = await strongholdHome({ game: { version: '0.5.0' }, settings: trusting });
  const named = await home.json(['observe', 'stronghold:2'], { env: { STRONGHOLD_NAME: '🌱'.repeat(7) } });
  expect(named).toMatchObject({ code: 'BAD_SETTING', message: expect.stringContaining('1 to 12') });
  expect(server.received).toEqual([]);
  const created = await home.json(['act', 'stronghold', 'room_create', 'mode=solo', 'difficulty=FUNNY', '--as', 'me']);
  expect([created.code, server.sent('room.create')]).toEqual(['GAME_VERSION', []]);
  expect(server.requests.filter((request) => request !== 'GET /healthz')).toEqual([]);
});

test("the old tool's variables log in where the site asks for it, again when the cookie is stale, and nowhere else", async () => {
  const login = { user: 'ada', password: 'open sesame&1' };
  const [gated, open] = [await standIn({ login }), await standIn()];
  const home = openHome();
  const observe = (seat, server, env) =>
    home.json(['observe', seat, '--set', `record=${join(home.dir, `${seat.at(-1)}.jsonl`)}`], {
      env: { STRONGHOLD_WS_URL: server.url, ...env },
    });
  const logins = (server) => server.requests.filter((request) => request === 'POST /login').length;

  const credentials = { SP_AUTH_USER: login.user, SP_AUTH_PASSWORD: login.password };
  expect((await observe('stronghold', gated, credentials)).view).not.toHaveProperty('warnings');
  const [cookie] = gated.cookies;
  expect((await observe('stronghold:2', gated, { STRONGHOLD_AUTH_COOKIE: cookie })).ok).toBe(true);
  await home.run(['control', 'stronghold:2', 'close', '--as', 'me']);
  expect(logins(gated)).toBe(1);
  gated.cookies.clear();
  gated.drop();
  await expect.poll(() => gated.sent('hello').length).toBe(3);
  expect(logins(gated)).toBe(2);

  const wrong = await observe('stronghold:3', gated, {
    STRONGHOLD_AUTH_USER: 'ada',
    STRONGHOLD_AUTH_PASSWORD: 'guess-1',
  });
  expect(wrong).toMatchObject({
    code: 'BAD_SETTING',
    message: expect.stringContaining('refused the user and password'),
  });
  expect([(await observe('stronghold:4', open, credentials)).ok, logins(open)]).toEqual([true, 0]);
  await home.stop();
  expect(filesHolding(home, 'set-cookie')).toContain('d.jsonl');
  for (const secret of ['sesame', cookie, ...gated.cookies]) expect(filesHolding(home, secret), secret).toEqual([]);
});
