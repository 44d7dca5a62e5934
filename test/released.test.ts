import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { checker } from '../core/schema/checker.ts';
import traceSchema from '../schemas/trace.schema.json' with { type: 'json' };
import { api, serve } from './host/http-support.ts';
import { openHome } from './support/home.ts';
import { EXPECTED, lastSeen, RELEASED, releasedCopy, releasedHome } from './support/released.ts';
import { listen } from './support/servers.ts';

const add = (n) => ({ action: 'add', args: { n } });
const take = (count) => ({ action: 'take', args: { count } });

/** An MCP client whose calls name the game first. */
async function playerOf(home, args = []) {
  const agent = await home.mcp(['--json', ...args]);
  return (op, game, rest = {}) => agent.json(op, { game, ...rest });
}

/** The tcp template's game, with the requests that it got. */
async function stonesServer() {
  const { answer } = await import(pathToFileURL(join(releasedCopy('packs/tcp'), 'game', 'answer.mjs')).href);
  const requests = [];
  const server = createServer((socket) =>
    createInterface({ input: socket })
      .on('line', (line) => (requests.push(JSON.parse(line).op), socket.write(answer(line))))
      .on('error', () => {}),
  );
  const port = await listen(server);
  return { port, requests };
}

test('battles go on from the same view, with their ids, note, history and takeover', async () => {
  const home = releasedHome();
  const call = await playerOf(home);
  const seen = await call('observe', 'showdown');
  expect(seen).toMatchObject(lastSeen('showdown'));
  expect(seen.rev).toBeGreaterThan(EXPECTED.views.showdown.rev);
  expect(JSON.stringify(seen)).toContain(EXPECTED.note);

  const { view } = lastSeen('showdown');
  const repeats = [
    { action: 'start', args: { seed: 7 }, id: 'first-battle' },
    { action: 'start', args: { seed: 33 }, id: 'third-battle' },
    { ...EXPECTED.opening, id: 'opening' },
  ];
  for (const repeat of repeats) {
    expect(await call('act', 'showdown', repeat)).toMatchObject({ outcome: 'done', repeated: true, view });
    const { history } = await call('review', 'showdown', { id: repeat.id });
    expect(history).toMatchObject([{ ...repeat, client: 'agent', outcome: 'done' }]);
  }
  expect(await call('act', 'showdown', EXPECTED.next.call)).toMatchObject({
    outcome: 'done',
    view: EXPECTED.next.view,
  });

  for (const seat of ['showdown:2', 'showdown:3']) expect(await call('observe', seat)).toMatchObject(lastSeen(seat));
  const firstMove = (seat) => call('act', seat, lastSeen(seat).legal[0]);
  expect(await firstMove('showdown:2')).toMatchObject({ outcome: 'done' });
  expect(await firstMove('showdown:3')).toMatchObject({ outcome: 'refused', code: 'TAKEN_OVER' });
});

test('ids, halts, secrets, settings, flows, pins and tokens of a used home hold', async () => {
  const home = releasedHome();
  const call = await playerOf(home);
  const sheet = { total: 37, title: 'Accounts', signed: true, edition: '1.1.0' };
  expect((await call('observe', 'sheet')).view).toEqual({ sheet });
  for (const repeat of [
    { ...add(5), id: 'single' },
    { steps: [add(10), { ...add(20), expect: 'sheet.total == 35' }], id: 'several' },
  ])
    expect(await call('act', 'sheet', repeat)).toMatchObject({ outcome: 'done', repeated: true, view: { sheet } });
  expect((await call('review', 'sheet', { id: 'resolved' })).history).toMatchObject([
    { number: 7, ...add(99), outcome: 'unknown', resolved: 'It did not land.' },
  ]);
  expect(await call('act', 'sheet', { action: 'tear' })).toMatchObject({ code: 'NOT_ALLOWED' });
  expect(await call('flow', 'sheet', { op: 'run', name: 'climb' })).toMatchObject({ flows: [{ message: 'climb 3' }] });
  expect(await call('flow', 'sheet', { op: 'run', name: 'thirtyfive' })).toMatchObject({
    outcome: 'done',
    view: { sheet: { total: 73 } },
  });

  expect((await call('observe', 'sheet:2')).view.sheet).toMatchObject({ total: 2, title: 'Second page' });
  expect(await call('act', 'sheet:2', add(1))).toMatchObject({
    code: 'HALTED',
    message: expect.stringContaining('add n=99'),
  });
  expect(await call('control', 'sheet:2', { op: 'resolve' })).toMatchObject({ ok: true });
  expect(await call('act', 'sheet:2', add(1))).toMatchObject({ outcome: 'done', view: { sheet: { total: 3 } } });

  for (const seat of ['stonesinprocess', 'stonesinprocess:2']) {
    expect(await call('observe', seat)).toMatchObject(lastSeen(seat));
    expect(await call('act', seat, take(3))).toMatchObject({ code: 'TAKEN_OVER' });
  }
  await call('observe', 'stonesinprocess:9');
  expect(await call('act', 'stonesinprocess:9', take(1))).toMatchObject({ code: 'TAKEN_OVER' });
  expect(await home.json(['resume', 'stonesinprocess', '--yes'])).toMatchObject({ ok: true });
  await call('observe', 'stonesinprocess');
  expect(await call('act', 'stonesinprocess', take(3))).toMatchObject({ view: { table: { pile: 7 } } });

  const { url } = await serve(home);
  const watcher = api(url, EXPECTED.tokens.watcher);
  expect(await api(url, EXPECTED.tokens.laptop)('observe', { game: 'stonesinprocess' })).toMatchObject({ ok: true });
  expect(await watcher('observe', { game: 'sheet' })).toMatchObject({ view: { sheet: { total: 73 } } });
  expect(await watcher('observe', { game: 'stonesinprocess' })).toMatchObject({ ok: false });
  expect(await watcher('control', { game: 'sheet', op: 'note', text: 'no' })).toMatchObject({ ok: false });

  expect(await home.json(['add', '--rollback', 'sheet', '--yes'])).toMatchObject({ ok: true });
  await expect
    .poll(async () => (await call('observe', 'sheet')).view?.sheet)
    .toEqual({ ...sheet, total: 73, edition: '1.0.0' });
});

test('an action that was in flight when the host was killed halts its seat, and is never sent again', async () => {
  const { port, requests } = await stonesServer();
  const call = await playerOf(releasedHome({ env: { GAMEHOST_STONESTCP_PORT: String(port) } }));
  expect(await call('observe', 'stonestcp')).toMatchObject({ view: { table: { pile: 13 } } });
  const act = (step, id) => call('act', 'stonestcp', { ...step, id });
  expect(await act(take(1), 'answered')).toMatchObject({ outcome: 'done', repeated: true });
  expect(await act(take(3), 'in-flight')).toMatchObject({ outcome: 'unknown', repeated: true });
  expect(await act(take(2))).toMatchObject({ outcome: 'refused', code: 'HALTED' });
  expect(requests).not.toContain('take');
});

test('the crash of a launched game stays on record', async () => {
  expect((await releasedHome().run(['games'])).stdout).toContain('launched stonestcp: crashed: it ended with SIGKILL');
});

test('a recording replays under a saved flow, a trace grows, and an archive installs', async () => {
  const home = openHome();
  const trace = releasedCopy('trace');
  const lines = () => readFileSync(join(trace, 'trace.jsonl'), 'utf8').trim().split('\n');
  const before = lines();
  await home.json(['add', releasedCopy('packs/tcp'), '--yes']);
  const files = [releasedCopy('flow.json'), '--replay', releasedCopy('recording.jsonl'), '--trace', trace];
  const last = JSON.parse(before.at(-1)).reply;
  expect(last.view).toEqual({ table: { pile: 0, winner: 'player' } });
  expect(await home.json(['flow', 'stonestcp', 'run', ...files])).toMatchObject({ outcome: 'done', view: last.view });
  expect(lines().slice(0, before.length)).toEqual(before);
  expect(lines().length).toBeGreaterThan(before.length);
  expect(lines().flatMap((line) => checker(traceSchema)(JSON.parse(line)))).toEqual([]);

  const { hash } = EXPECTED.hashes.stonesinprocess;
  expect(await home.json(['add', join(RELEASED, 'archive.tgz'), '--sha256', hash])).toMatchObject({ ok: true });
  expect(await home.json(['observe', 'stonesinprocess'])).toMatchObject({ view: { table: { pile: 13 } } });
});
