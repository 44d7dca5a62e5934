import { expect, test } from 'vitest';
import { openHome } from '../support/home.ts';
import { dialHome, nimHome, tallyHome, testPack } from '../support/test-packs.ts';
import { openConsole, PANEL, redeem, signIn } from './console-support.ts';
import { send } from './http-support.ts';

test('the link works once, and every request then needs both the cookie and the CSRF token', async () => {
  const { home } = await tallyHome();
  const opened = await openConsole(home);
  const { url } = opened;
  const page = await send(url, { method: 'GET' });
  expect(page.headers['content-security-policy']).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  expect(page.headers['set-cookie']).toBeUndefined();
  expect((await redeem({ url, link: '#code=guess' })).status).toBe(401);
  expect((await redeem(opened, { origin: 'http://other.example' })).status).toBe(403);

  const { answer, headers, seat } = await signIn(opened);
  expect(answer.headers['set-cookie'][0]).toMatch(/HttpOnly; SameSite=Strict/);
  expect((await redeem(opened)).status).toBe(401);
  const { cookie, ...csrf } = headers;
  for (const [given, status] of [
    [{}, 401],
    [{ cookie }, 401],
    [csrf, 401],
    [{ cookie, 'x-csrf-token': cookie.split('=')[1] }, 401],
    [{ ...headers, origin: 'http://127.0.0.1:1' }, 403],
    [{ ...headers, host: 'other.example' }, 403],
  ]) {
    expect((await send(`${url}/api/takeover`, { headers: given, body: { game: 'tally' } })).status).toBe(status);
    expect((await send(`${url}/api/state`, { method: 'GET', headers: given })).status).toBe(status);
  }
  expect((await seat('tally')).takeover).toBeUndefined();

  await home.killHost();
  await expect.poll(() => opened.lines().length).toBe(2);
  expect(await seat('tally')).toMatchObject({ name: 'tally' });
  await opened.end();
  await expect.poll(() => seat('tally').catch(({ code }) => code)).toBe('ECONNREFUSED');
  await openConsole(home, '--port', String(opened.port));
  expect((await send(`${url}/api/state`, { method: 'GET', headers })).status).toBe(401);
});

test("a wrong setting and a hidden seat are refused, and are not the server's errors", async () => {
  const home = openHome();
  const opened = await openConsole(home);
  const { headers, command } = await signIn(opened);
  const body = { game: 'showdown', changes: { lease_seconds: 'long' } };
  const saved = await send(`${opened.url}/api/configure`, { headers, body });
  expect([saved.status, saved.body.code]).toEqual([400, 'BAD_SETTING']);

  const agent = await home.mcp(['showdown']);
  await agent.text('observe');
  await agent.text('act', { action: 'start', args: { opponent: 'seat' } });
  await command('join', 'showdown');
  const replay = await send(`${opened.url}/api/replays/overview?match=1&seat=showdown`, { method: 'GET', headers });
  expect([replay.status, replay.body.code]).toEqual([403, 'HIDDEN']);
});

test('every bundled pack has a page, and looking at it opens no seat', async () => {
  const { get, seat } = await signIn(await openConsole(openHome()));
  const { packs } = await get('state');
  expect(packs.map(({ id }) => id)).toContain('showdown');
  for (const { id } of packs) await seat(id);
  for (const { id } of packs) expect(await seat(id)).toMatchObject({ name: id, isOpen: false, timeline: [] });
});

test('watching a game whose reads have side effects reads nothing, and leaves the agent its place', async () => {
  const { home, dial } = await dialHome();
  const { seat, command } = await signIn(await openConsole(home));
  expect(await seat('dial')).toMatchObject({ isOpen: false, mayRead: false });
  for (const name of ['read', 'screenshot', 'review', 'act', 'run', 'wait'])
    expect(await command(name, 'dial')).toMatchObject({ code: 'NOT_ALLOWED' });
  expect([dial.reads, (await seat('dial')).isOpen]).toEqual([0, false]);

  const agent = await home.mcp(['dial']);
  const full = await agent.text('observe');
  const readsBefore = dial.reads;
  const watched = await seat('dial');
  expect(await command('read', 'dial')).toMatchObject({ code: 'NOT_ALLOWED' });
  expect(dial.reads).toBe(readsBefore);
  expect(`dial rev 1: ${watched.view.statusText}\n${watched.view.text}`).toBe(full);
  expect(watched.lease).toBeUndefined();

  const delta = await agent.text('act', { action: 'turn', args: { by: 2 } });
  expect(delta).toContain('rev 2 since 1');
  expect(await seat('dial')).toMatchObject({
    lease: { holder: 'test-agent', isYours: false },
    exchanges: [{ client: 'test-agent', text: delta }, { text: full }],
    timeline: [{ call: 'turn by=2', outcome: 'done', client: 'test-agent' }],
  });
});

test("the person's action rests on the view that the page showed, and secrets stay out of it", async () => {
  const { home, nim } = await nimHome({ settings: { password: 'hunter-two' } });
  const { seat, command } = await signIn(await openConsole(home));
  const agent = await home.mcp(['nim', '--set', 'allow=cheat']);
  await agent.text('observe');
  await agent.text('control', { op: 'note', text: 'The password is hunter-two' });
  const before = await seat('nim');
  expect(JSON.stringify(before)).not.toContain('hunter-two');
  expect(before.view.text).toContain('refill');
  expect(before.view.forms.map(({ action }) => action)).toEqual(['take', 'roll', 'peek']);
  const take = (view) => command('act', 'nim', { action: 'take', args: { n: 2 }, view: view.id });
  expect(await take(before.view)).toMatchObject({ code: 'NOT_ALLOWED' });

  await command('takeover', 'nim');
  expect(await agent.text('act', { action: 'roll' })).toContain('TAKEN_OVER');
  nim.change({ pile: 50 });
  await expect.poll(async () => (await command('read', 'nim')).view.table.pile).toBe(50);
  expect(await take(before.view)).toMatchObject({ outcome: 'refused', code: 'STALE' });
  expect(await take({ id: 'of another host' })).toMatchObject({ code: 'STALE' });
  expect(await take((await seat('nim')).view)).toMatchObject({ outcome: 'done' });
  expect(nim.actions).toHaveLength(1);

  await command('resume', 'nim');
  expect(await agent.text('act', { action: 'roll' })).toMatch(/STALE[^]*48 stones/);
  expect(await agent.text('act', { action: 'roll' })).toMatch(/^done/);
});

test('after a crash in mid-action, the halt shows before the seat is opened again', async () => {
  const { home, nim } = await nimHome();
  const agent = await home.mcp(['nim']);
  await agent.text('observe');
  nim.holding = true;
  const acting = agent.text('act', { action: 'roll' }).catch(() => {});
  await expect.poll(() => nim.actions.length).toBe(1);
  await home.killHost();
  await acting;
  await agent.close();
  const { seat, get, command } = await signIn(await openConsole(home));
  expect(await seat('nim')).toMatchObject({
    isOpen: false,
    halt: { call: 'roll' },
    timeline: [{ outcome: 'unknown' }],
  });
  const { places } = (await get('state')).packs.find(({ id }) => id === 'nim');
  expect(places).toEqual([{ name: 'nim', halted: true, takenOver: false }]);
  expect(await command('resolve', 'nim', { text: '' })).toMatchObject({ code: 'NOT_OBSERVED' });
});

test('trust is given only to the version that the page showed', async () => {
  const { home } = await tallyHome();
  const { get, command } = await signIn(await openConsole(home));
  const tally = async () => (await get('state')).packs.find(({ id }) => id === 'tally');
  const { hash: pinned } = await tally();
  const change = async (file) => {
    await home.install(testPack('tally'), { files: { [file]: 'new' } });
    await expect.poll(async () => (await tally())?.waiting?.changes).toEqual([{ file, kind: 'added' }]);
    return (await tally()).waiting.hash;
  };
  const [first, second] = [await change('first.txt'), await change('second.txt')];
  expect(await command('trust', 'tally', { hash: first })).toMatchObject({ code: 'STALE' });
  expect((await tally()).hash).toBe(pinned);
  expect(await command('trust', 'tally', { hash: second })).toMatchObject({ ok: true });
  expect((await tally()).hash).toBe(second);
});

test("flows are judged on the last view, and an agent's run counts towards coverage", async () => {
  const home = openHome();
  await home.install(PANEL);
  const { seat } = await signIn(await openConsole(home));
  const available = async () =>
    Object.fromEntries((await seat('panel')).flows.map((flow) => [flow.name, flow.available]));
  expect(await available()).toEqual({ late: null, level: null, warm: null });
  await home.run(['flow', 'panel', 'run', 'level']);
  await home.run(['flow', 'panel', 'save', 'again', '--from', '1']);
  expect(await available()).toEqual({ again: true, late: false, level: true, warm: true });
  expect(await seat('panel')).toMatchObject({
    lastRun: { flow: 'level', coverage: { ran: ['warm', 'level'], regressionRan: true } },
  });
  const endings = (await seat('panel')).flows.flatMap(({ name, last }) => (last ? [[name, last.status]] : []));
  expect(Object.fromEntries(endings)).toEqual({ warm: 'passed', level: 'passed' });
});
