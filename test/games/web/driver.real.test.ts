import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { openHome, scratch, writeFiles } from '../../support/home.ts';
import { CROWDS } from './crowds.ts';

const game = 'web';
const PROBE = join(import.meta.dirname, 'probe');

async function play(settings, home = openHome()) {
  home.configure({ games: { web: { seed: 1, hang_seconds: 30, ...settings } } });
  const agent = await home.mcp(['--json']);
  const finished = async (reply) =>
    reply.outcome === 'running' ? finished(await agent.json('wait', { game })) : reply;
  const act = async (action, args) => finished(await agent.json('act', { game, action, args }));
  return { home, agent, act, first: await agent.json('observe', { game }) };
}

/** A server of the test's own, which notes what it is asked. */
async function site(answer = (_, response) => response.setHeader('access-control-allow-origin', '*').end('hello')) {
  const asked = [];
  const server = createServer((request, response) => (asked.push(request.url), answer(request, response)));
  const sockets = new WebSocketServer({ server }).on('connection', () => asked.push('socket'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets.clients) socket.terminate();
    server.close().closeAllConnections();
  });
  const host = `127.0.0.1:${server.address().port}`;
  return { asked, url: `http://${host}`, socket: `ws://${host}` };
}

function browsersOf(hostPid) {
  const lines = execFileSync('ps', ['-ewwo', 'args'], { encoding: 'utf8' }).split('\n');
  return lines.filter((line) => line.includes(`gamehost-browser-${hostPid}-`));
}

test('a page is seen as a player sees it, takes every input, and moves only by frames', async () => {
  const { agent, act, first, home } = await play({ root: PROBE });
  expect(first.view.text.h1).toMatchObject({ text: 'Pröbe', x: expect.any(Number) });
  expect(JSON.stringify(first.view)).not.toMatch(/unseen|mine/);
  expect(first.view.state).toMatchObject({ paints: 30, ticks: 5, visits: 1 });
  expect(first.legal).toContainEqual({ action: 'press', args: { key: 'j' } });
  expect(first.legal).not.toContainEqual({ action: 'click', args: { target: 'locked' } });

  const later = await act('advance', { frames: 270 });
  expect(later.view.state).toMatchObject({ paints: 300, ticks: 50, now: expect.closeTo(5000) });
  expect(Object.values(later.view.text).map(({ text }) => text)).toEqual(['Pröbe', 'Ticks: 50', 'framed']);
  expect(later.view.objects.slider[0].x).toBe(305);
  expect((await act('press', { key: 'j', frames: 7 })).view.state.heldFrames).toBe(7);
  await act('hold', { key: 'j', frames: 2 });
  await act('advance', { frames: 5 });
  expect((await act('release')).view.state.heldFrames).toBe(14);

  await act('click', { target: 'r1c2' });
  const { grid } = (await act('click', { target: 'r3c1', button: 'right' })).view;
  expect([grid[1], grid[2], grid[3]]).toEqual([
    ['', 'X', ''],
    ['', '', ''],
    ['#ff0000', '', ''],
  ]);
  expect((await act('drag', { from: 'r2c1', to: 'r3c3' })).view.state).toMatchObject({ from: [1, 0], to: [2, 2] });
  await act('type', { target: 'name', text: 'Zoë' });
  expect((await act('type', { target: 'level', text: 'Hard' })).view.state).toMatchObject({
    name: 'Zoë',
    level: 'Hard',
  });
  expect(await act('click', { target: 'Ask' })).toMatchObject({
    events: [expect.stringContaining('"Sure?"')],
    view: { state: { agreed: true } },
  });
  const { frame } = (await act('click', { target: 'save' })).view.page;
  for (const [action, args] of [
    ['press', { key: 'j+Lfet' }],
    ['click', { target: 'nothing' }],
    ['click', { x: 5000, y: 1 }],
    ['click', { x: 5 }],
  ])
    expect(await act(action, args)).toMatchObject({
      outcome: 'refused',
      code: 'BAD_ARGUMENTS',
      view: { page: { frame } },
    });
  const { content } = await agent.result('observe', { game, screenshot: true });
  expect(Buffer.from(content.find(({ type }) => type === 'image').data, 'base64').readUInt32BE(16)).toBe(1280);

  expect((await act('click', { target: 'reload' })).view.state).toMatchObject({ visits: 2, paints: 30 });
  expect(await act('win', { by: 8 })).toMatchObject({ code: 'NOT_LEGAL' });
  expect(await act('win', { by: 7 })).toMatchObject({ message: 'Well played', over: true, result: 'won', score: 7 });
  expect(await act('restart', { seed: 1 })).toMatchObject({ match: 2, view: first.view });
  expect((await act('restart', { seed: 2 })).view.state.luck).not.toBe(first.view.state.luck);

  const host = home.hostPid();
  expect(browsersOf(host)).not.toEqual([]);
  await home.killHost();
  await expect.poll(() => browsersOf(host)).toEqual([]);
});

test('a crowded page hides what a small one hides, and says what it leaves out', async () => {
  const scene = `<style>div, button { position: absolute; left: 0; width: 90px; height: 30px }</style>
    <div style="top: 0">open</div>
    <div style="top: 40px">covered</div><div style="top: 40px; background: red"></div>
    <div style="top: 80px; overflow: hidden"><div style="top: 40px">scrolled</div></div>
    <div style="top: 160px; backface-visibility: hidden; transform: rotateY(180deg)">turned</div>
    <button style="top: 200px">free</button>
    <button style="top: 240px">blocked</button><div style="top: 240px"></div>
    <div style="top: 280px"><details><summary>more</summary>folded</details></div>`;
  const root = writeFiles(scratch(), { 'index.html': scene });
  const { act, first } = await play({ root });
  const viewOf = async (page) => (writeFiles(root, { 'index.html': page }), (await act('restart')).view);
  expect(JSON.stringify(first.view)).not.toMatch(/covered|scrolled|turned|folded/);
  expect(Object.keys(first.view.controls)).toEqual(['free', 'summary']);
  expect(await viewOf(scene + '<b></b>'.repeat(600))).toEqual(first.view);
  expect((await viewOf(CROWDS.texts(1_000))).page.cut).toBe('This view leaves out 700 more texts.');
  expect((await viewOf(scene + '<b></b>'.repeat(20_000))).page.cut).toContain('after the first 20000 elements');
});

test('a page with no window finds a whole one, and a mouse', async () => {
  const facts = `[innerHeight, outerWidth, outerHeight, matchMedia('(hover: hover)').matches]`;
  const root = writeFiles(scratch(), {
    'index.html': `<script>gamehost = { state: () => ({ facts: ${facts} }) }</script>`,
  });
  expect((await play({ root })).first.view.state.facts).toEqual([800, 1280, 800, true]);
});

test("a game may take the names of the browser's classes, and two discs do not make a chequered board", async () => {
  const cells = ['red', 'blue', ...Array(34).fill('none')].map((colour) => `<i style="background: ${colour}"></i>`);
  const page = `<style>div { display: grid; grid: repeat(6, 20px) / repeat(6, 20px) }</style><p>Hello</p><div>${cells.join('')}</div>
    <script>Element = Map = Set = Promise = null; class Text {}</script>`;
  const { act } = await play({ root: writeFiles(scratch(), { 'index.html': page }) });
  const { text, grid } = (await act('press', { key: 'a' })).view;
  expect(text.p.text).toBe('Hello');
  expect(grid[1]).toEqual(['#ff0000', '#0000ff', '', '', '', '']);
});

test('a board of fields shows what each holds, and nothing that a player cannot see', async () => {
  const cells = [
    '<input value=5>',
    '<input>',
    '<select><option>1<option selected>2</select>',
    '<input type=checkbox checked>',
    '<input type=checkbox>',
    '<input type=password value=7>',
    '<input type=hidden value=8>',
    '<input value=9 style="opacity: 0">',
    '<input value=3><b style="position: absolute; inset: 0; background: red"></b>',
  ];
  const page = `<style>div { display: grid; grid: repeat(3, 50px) / repeat(3, 50px) } i { position: relative }
    input, select { width: 40px; height: 40px }</style><div>${cells.map((cell) => `<i>${cell}</i>`).join('')}</div>`;
  const { act } = await play({ root: writeFiles(scratch(), { 'index.html': page }) });
  const { grid } = (await act('type', { target: 'r1c2', text: '4' })).view;
  expect([grid[1], grid[2], grid[3]]).toEqual([
    ['5', '4', '2'],
    ['checked', '', ''],
    ['', '', '#ff0000'],
  ]);
});

test('errors, rejections and hangs are faults with a stack, and the game can begin again', async () => {
  const { act, agent, home } = await play({ root: PROBE, hang_seconds: 4 });
  expect((await act('click', { target: 'boom' })).faults).toEqual([
    {
      kind: 'error',
      message: 'TypeError: no such tile',
      stack: expect.stringMatching(/^at explode \(probe\.js:\d+:\d+\)$/),
    },
  ]);
  expect(await act('click', { target: 'reject' })).toMatchObject({
    events: expect.arrayContaining([expect.stringMatching(/absent\.json.*404/)]),
    faults: [{ kind: 'error', message: expect.stringContaining('SyntaxError') }],
  });
  expect(await act('click', { target: 'spin' })).toMatchObject({
    over: true,
    legal: [{ action: 'restart' }],
    faults: [{ kind: 'hang', stack: expect.stringMatching(/^at spin \(probe\.js:\d+\)/) }],
  });
  expect((await agent.result('observe', { game, screenshot: true })).content.map(({ type }) => type)).toContain(
    'image',
  );
  expect(await act('restart')).toMatchObject({ outcome: 'done', status: 'turn' });
  await agent.json('control', { game, op: 'close' });
  await expect.poll(() => browsersOf(home.hostPid())).toEqual([]);
});

test('a page reaches its own folder and the allowed origins, and nothing else', async () => {
  const [other, allowed] = [await site(), await site()];
  const detour = await site((_, response) =>
    response.writeHead(302, { location: other.url, 'access-control-allow-origin': '*' }).end(),
  );
  const outer = writeFiles(scratch(), { 'private.txt': 'private', 'game/.env': 'private', 'game/level 1.txt': 'open' });
  const root = join(outer, 'game');
  cpSync(PROBE, root, { recursive: true });
  symlinkSync(join(outer, 'private.txt'), join(root, 'link.txt'));
  const { act } = await play({ root, origins: [allowed.url, detour.url] });
  const expected = {
    'level%201.txt': 200,
    '.env': 404,
    'link.txt': 404,
    '..%2fprivate.txt': 404,
    [allowed.url]: 200,
    [allowed.socket]: 'open',
    [other.url]: 'failed',
    [other.socket]: 'failed',
    [detour.url]: 'failed',
  };
  const events = [];
  for (const url of Object.keys(expected)) events.push(...(await act('reach', { url })).events);
  await expect.poll(async () => (await act('advance', { frames: 1 })).view.state.reached).toEqual(expected);
  expect(events).toContainEqual(expect.stringContaining(`kept from ${other.url}`));
  expect((await act('leave', { url: other.url })).view.text.h1.text).toBe('Pröbe');
  expect(other.asked).toEqual([]);
});

test('a game at an address plays, and its recording stands in for it', async () => {
  const page = '<p id=n>0</p><script>onkeydown = () => (n.textContent = Math.random())</script>';
  const headers = { 'content-type': 'text/html', 'content-security-policy': "script-src 'unsafe-inline'" };
  const { url } = await site((_, response) => response.writeHead(200, headers).end(page));
  const record = join(scratch(), 'wire.jsonl');
  const live = await play({ url, record });
  const { view } = await live.act('press', { key: 'Space' });
  expect(view.text.n.number).toBeGreaterThan(0);
  await live.home.stop();
  const replayed = await play({ replay: record, browser: 'no-such-browser' });
  expect((await replayed.act('press', { key: 'Space' })).view).toEqual(view);
});

test('the template passes its test, and fails it with a stack once its game throws', async () => {
  const home = openHome();
  const dir = join(scratch(), 'stones');
  await home.run(['new', dir, '--template', 'web']);
  const tested = () => home.json(['test', dir, '--checks', 'flows,legal', '--moves', '4'], { cwd: dir });
  expect(await tested()).toMatchObject({ ok: true });
  const page = join(dir, 'game', 'index.html');
  writeFiles(dir, {
    'game/index.html': `${readFileSync(page)}<script>onclick = function broken() { null.pile; }</script>`,
  });
  const failures = (await tested()).results.filter(({ status }) => status === 'failed');
  expect(failures.map(({ name }) => name)).toEqual(['flow opening', 'game']);
  for (const { detail } of failures) expect(detail).toMatch(/GAME_FAULT[^]*broken \(index\.html:\d+/);
});

test("a mistake in a page's hook is named, and the rest of the hook works", async () => {
  const hook = `window.gamehost = {
    state: async () => ({ lives: 3 }),
    actions: {
      bare: { legal: () => ['sword'], run() {} },
      fixed: { legal: true, run() {} },
      idle: { handler() {} },
      buy: { legal: () => [{ item: 'sword', count: 2 }], run: (args) => JSON.stringify(args) },
    },
  }`;
  const { first, home, agent } = await play({
    root: writeFiles(scratch(), { 'index.html': `<script>${hook}</script>` }),
  });
  expect(JSON.stringify(first.events).match(/window\.gamehost\.\S+ must \w+ \w+/g)).toEqual([
    'window.gamehost.state must not be',
    'window.gamehost.actions.bare.legal must list objects',
    'window.gamehost.actions.fixed.legal must be a',
    'window.gamehost.actions.idle must be a',
  ]);
  const bought = { outcome: 'done', message: '{"item":"sword","count":2}' };
  expect(await agent.json('act', { game, ...first.legal[0] })).toMatchObject(bought);
  await agent.json('control', { game, op: 'release' });
  expect(await home.json(['act', game, 'buy', 'item=sword', 'count=2', '--blind'])).toMatchObject(bought);
});
