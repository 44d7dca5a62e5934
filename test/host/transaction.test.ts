import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { testClock } from '../support/clock.ts';
import { scratch, writeFiles } from '../support/home.ts';
import { dialHome, nimHome, tallyHome } from '../support/test-packs.ts';

const take = (n, more = {}) => ({ action: 'take', args: { n }, ...more });

async function nimAgent(options) {
  const { home, nim } = await nimHome(options);
  const agent = await home.mcp(['nim', '--json']);
  await agent.json('observe');
  return { home, nim, agent };
}

test('a refusal keeps the game’s code and never halts; only the basis makes an action stale', async () => {
  const { nim, agent } = await nimAgent();
  nim.refuseWith = { error: 'TOO_HEAVY', why: 'It will not lift' };
  expect(await agent.json('act', take(1))).toMatchObject({
    outcome: 'refused',
    code: 'TOO_HEAVY',
    message: 'It will not lift.',
  });
  nim.refuseWith = undefined;

  nim.change({ clock: 5 });
  await agent.json('act', { action: 'peek' });
  expect(await agent.json('act', take(1, { rev: 1 }))).toMatchObject({
    outcome: 'done',
    view: { table: { clock: 5 } },
  });
  const { rev } = await agent.json('observe');
  nim.change({ pile: 2 });
  await agent.json('wait', { until: 'table.pile == 2' });
  expect(await agent.json('act', take(1, { rev }))).toMatchObject({
    outcome: 'refused',
    code: 'STALE',
    view: { table: { pile: 2 } },
  });
  expect(await agent.json('act', take(1, { rev: 999 }))).toMatchObject({ code: 'STALE' });
  expect(await agent.json('act', take(3))).toMatchObject({
    code: 'NOT_LEGAL',
    message: expect.stringContaining('take n=1|2.'),
  });
  expect(nim.actions).toHaveLength(2);
});

test('an ok that comes before its effect is waited out, past a failed read and a half-way state', async () => {
  const { home, dial } = await dialHome();
  const agent = await home.mcp(['dial', '--json']);
  await agent.json('observe');
  dial.onPost = () => (dial.failReads = 1);
  dial.failReads = 1;
  expect(await agent.json('dial_turn', { by: 10 })).toMatchObject({
    outcome: 'done',
    view: { dial: { position: 10 } },
  });

  dial.answer = [200, { ignored: true }];
  expect(await agent.json('dial_turn', { by: 2 })).toMatchObject({ outcome: 'no_effect', code: 'STUCK' });

  const { reads } = dial;
  expect(await home.json(['observe', 'dial'])).toMatchObject({
    view: { dial: { position: 10 } },
    notices: expect.arrayContaining([expect.stringMatching(/^This view is .*s old/)]),
  });
  expect(await home.json(['wait', 'dial', 'dial.position > 10', '--timeout', '0.2'])).toMatchObject({
    code: 'WAIT_TIMEOUT',
  });
  expect(dial.reads).toBe(reads);

  dial.answer = [500, {}];
  expect(await agent.json('dial_turn', { by: 2 })).toMatchObject({
    outcome: 'unknown',
    code: 'HTTP_500',
    message: expect.stringContaining('resolve'),
  });
});

test('an unknown outcome halts across a restart, until someone observes and resolves', async () => {
  const { home, nim, agent } = await nimAgent({ settings: { patience: 200 } });
  nim.holding = true;
  expect(await agent.json('act', take(1))).toMatchObject({ outcome: 'unknown', code: 'NO_VERDICT' });
  await home.stop();
  expect(await home.json(['act', 'nim:2', 'take', 'n=1', '--blind'])).toMatchObject({ code: 'ENDPOINT_TAKEN' });
  expect(await agent.json('act', take(1, { blind: true }))).toMatchObject({ outcome: 'refused', code: 'HALTED' });
  expect(await agent.json('act', { action: 'peek' })).toMatchObject({ outcome: 'done', message: '1 moves' });
  expect(await agent.json('control', { op: 'resolve' })).toMatchObject({ code: 'NOT_OBSERVED' });
  expect((await agent.json('observe')).notices.join()).toContain('take n=1');
  await agent.json('control', { op: 'resolve', text: 'the pile is as it was' });
  await home.stop();
  nim.holding = false;
  await expect.poll(async () => (await agent.json('observe')).ok).toBe(true);
  expect(await agent.json('act', { action: 'roll' })).not.toMatchObject({ code: 'HALTED' });
  expect((await agent.json('review')).history[0]).toMatchObject({
    outcome: 'unknown',
    resolved: 'the pile is as it was',
  });
  expect(nim.actions.map(({ t }) => t)).toEqual(['take', 'roll']);
});

test('a late receipt lifts the halt by itself, and a repeated id then gives what it said', async () => {
  const { nim, agent } = await nimAgent({ settings: { patience: 200 } });
  nim.holding = true;
  expect(await agent.json('act', take(2, { id: 'late' }))).toMatchObject({ outcome: 'unknown' });
  nim.release();
  await expect.poll(async () => (await agent.json('control')).halted).toBe(false);
  // The late outcome is told only once it is on the disk.
  const replies = [];
  const repeat = async () => replies[replies.push(await agent.json('act', take('2', { id: 'late' }))) - 1];
  await expect.poll(repeat).toMatchObject({ outcome: 'done', repeated: true });
  expect(replies.flatMap(({ events }) => events)).toEqual(['A late receipt settled take n=2: done']);
  expect(await agent.json('act', take(3, { id: 'late' }))).toMatchObject({ code: 'ID_REUSED' });
  expect(await agent.json('review', { id: 'late' })).toMatchObject({ history: [{ number: 1, outcome: 'done' }] });
  expect(nim.actions).toHaveLength(1);
});

test('steps stop at a wrong prediction or a reveal, wait when told to, and are checked before any runs', async () => {
  const { nim, agent } = await nimAgent();
  const run = (steps, more) => agent.json('act', { steps, ...more });
  for (const [last, code] of [
    [take(7), 'BAD_ARGUMENTS'],
    [{ action: 'tkae' }, 'UNKNOWN_ACTION'],
    [take(1, { expect: 'table.pile ==' }), 'BAD_CONDITION'],
  ]) {
    expect(await run([take(1), last])).toMatchObject({
      outcome: 'refused',
      code,
      message: expect.stringMatching(/^Step 2/),
    });
  }
  expect(nim.actions).toEqual([]);

  const predicted = [take(1, { expect: 'table.pile == 99' }), take(1, { expect: 'table.pile + 1 == 50' }), take(1)];
  const wrong = { outcome: 'partial', code: 'EXPECT_FAILED', message: expect.stringContaining('table.pile is 98') };
  expect(await run(predicted, { id: 'turn' })).toMatchObject(wrong);
  expect(await run(predicted, { id: 'turn' })).toMatchObject({ ...wrong, repeated: true });
  expect(await run([{ action: 'roll' }, { wait: true }, take(1)])).toMatchObject({
    outcome: 'partial',
    code: 'REVEALED',
    view: { table: { pile: 98 } },
  });
  expect(await run([{ action: 'roll' }, take(1)], { blind: true })).toMatchObject({
    outcome: 'done',
    view: { table: { pile: 97 } },
  });

  const waiting = run([take(1), { wait: 'table.clock == 9' }, take(2)]);
  await expect.poll(() => nim.state.pile).toBe(96);
  nim.change({ clock: 9 });
  expect(await waiting).toMatchObject({ outcome: 'done', view: { table: { pile: 94 } } });
  expect(await run([{ wait: 'table.clock == 10', timeout: 0.1 }, take(1)])).toMatchObject({
    outcome: 'refused',
    code: 'WAIT_TIMEOUT',
  });
});

test('writes sent in parallel run in order, and stop as steps do', async () => {
  const { nim, agent } = await nimAgent();
  nim.holding = true;
  const calls = Promise.all(
    [take(3), take(1), { action: 'roll' }, take(2), take(1)].map((call) => agent.json('act', call)),
  );
  await expect.poll(() => nim.actions.length).toBe(1);
  await agent.json('games');
  nim.release();
  expect((await calls).map(({ outcome, code }) => code ?? outcome)).toEqual([
    'done',
    'done',
    'done',
    'REVEALED',
    'SKIPPED',
  ]);
  expect(nim.actions.map(({ t, n }) => n ?? t)).toEqual([3, 1, 'roll']);
});

test('a long action returns running, with progress, and wait collects it; in the shell too', async () => {
  const clock = await testClock();
  const { home, nim, agent } = await nimAgent();
  home.configure({ callSeconds: 1, games: { nim: { port: nim.port } } });
  nim.holding = true;
  const progress = [];
  const result = await clock.skipWhile(
    agent.result('act', { steps: [take(1), take(2)] }, { onprogress: (step) => progress.push(step) }),
  );
  expect(result.isError).toBeUndefined();
  expect(JSON.parse(result.content[0].text)).toMatchObject({ outcome: 'running' });
  expect(progress).toEqual([{ progress: 1, message: 'step 1 of 2' }]);
  expect(await agent.json('act', take(1))).toMatchObject({ code: 'BUSY' });
  expect(await clock.skipWhile(agent.json('wait'))).toMatchObject({ outcome: 'running' });
  nim.release();
  await expect.poll(() => nim.state.pile).toBe(97);
  await expect.poll(async () => (await agent.json('control')).running).toBe(false);
  expect(await agent.json('wait')).toMatchObject({ outcome: 'done', view: { table: { pile: 97 } } });
  for (const message of ['The lease is released.', 'You hold no lease.'])
    expect(await agent.json('control', { op: 'release' })).toMatchObject({ ok: true, message });

  nim.holding = true;
  const twoSteps = home.run(['act', 'nim', '--steps', JSON.stringify([take(1), take(1)]), '--blind']);
  expect(await clock.skipWhile(twoSteps)).toMatchObject({
    code: 3,
    stderr: '… step 1 of 2\n',
  });
  nim.release();
  await expect.poll(async () => (await agent.json('control')).running).toBe(false);
  expect(await home.json(['wait', 'nim'])).toMatchObject({ outcome: 'done', view: { table: { pile: 95 } } });
});

test('cancelling stops the rest of a call, and its reply does not count as shown; stop is only for one’s own', async () => {
  const { home, nim, agent } = await nimAgent();
  const other = await home.mcp(['nim', '--json']);
  nim.holding = true;
  const cancelling = new AbortController();
  const cancelled = agent
    .json('act', { steps: [take(1), take(2)] }, { signal: cancelling.signal })
    .catch(() => 'cancelled');
  await expect.poll(() => nim.actions.length).toBe(1);
  expect((await other.json('control', { op: 'stop' })).message).toBe('You have nothing running.');
  expect(nim.controls()).toEqual(['acquire']);
  cancelling.abort();
  expect(await cancelled).toBe('cancelled');
  await expect.poll(nim.controls).toEqual(['acquire', 'stop']);
  nim.release();
  await expect.poll(async () => (await other.json('control')).running).toBe(false);
  expect(await agent.json('act', take(1))).toMatchObject({
    code: 'STALE',
    notices: [expect.stringContaining('1 of 2 steps done')],
  });

  // A cancellation that crosses its reply on the way.
  const requests = [];
  const send = agent.transport.send.bind(agent.transport);
  agent.transport.send = (message) => (requests.push(message.id), send(message));
  expect(await agent.json('act', take(1))).toMatchObject({ outcome: 'done' });
  await agent.client.notification({ method: 'notifications/cancelled', params: { requestId: requests[0] } });
  expect(await agent.json('act', take(1))).toMatchObject({ code: 'STALE' });
  expect(nim.actions).toHaveLength(2);
});

test('many watch and one writes; a lease ends with its client, and one that ran out is simply taken again', async () => {
  const { home, nim, agent } = await nimAgent();
  const other = await home.mcp(['nim', '--json'], { name: 'other' });
  await agent.json('act', take(1));
  expect(await other.json('observe')).toMatchObject({
    view: { table: { pile: 99 } },
    notices: ['test-agent is playing; you are watching.'],
  });
  for (const call of [
    ['act', take(1)],
    ['control', { op: 'acquire' }],
    ['control', { op: 'close' }],
  ])
    expect(await other.json(...call)).toMatchObject({ code: 'LEASE_HELD' });
  await agent.close();
  await expect.poll(nim.controls).toEqual(['acquire', 'release']);
  await other.json('control', { op: 'close' });

  home.configure({ games: { nim: { port: nim.port, lease_seconds: 0.2 } } });
  await other.json('act', take(1, { blind: true }));
  await expect.poll(nim.controls).toEqual(['acquire', 'release', 'acquire', 'release']);
  const { epoch } = await other.json('control');
  expect(await other.json('act', take(1))).toMatchObject({ outcome: 'done' });
  expect((await other.json('control')).epoch).toBeGreaterThan(epoch);
  expect(nim.controls().slice(4, 5)).toEqual(['acquire']);
});

test('a second writer is told of a free seat where the game has room', async () => {
  const { home } = await tallyHome();
  await home.run(['act', 'tally', 'add', 'n=1', '--blind', '--as', 'ann']);
  expect((await home.run(['act', 'tally', 'add', 'n=1', '--blind'])).stdout).toContain('The seat tally:2 is free');
  expect((await home.json(['act', 'tally:2', 'add', 'n=5', '--blind'])).view.sheet.total).toBe(5);
});

test('a takeover stops the running call, holds across a restart and on new seats, and no MCP call lifts it', async () => {
  const { home, nim, agent } = await nimAgent();
  nim.holding = true;
  const playing = agent.json('act', { steps: [take(1), take(1)] });
  await expect.poll(() => nim.actions.length).toBe(1);
  expect((await home.run(['takeover', 'nim'])).code).toBe(0);
  await expect.poll(nim.controls).toEqual(['acquire', 'stop', 'takeover']);
  nim.release();
  expect(await playing).toMatchObject({ outcome: 'partial', code: 'TAKEN_OVER' });

  await home.killHost();
  await expect.poll(async () => (await agent.json('games')).ok).toBe(true);
  for (const op of ['acquire', 'release', 'stop', 'resolve', 'close', 'resume']) await agent.json('control', { op });
  await expect(agent.result('resume', { game: 'nim' })).rejects.toThrow('no tool');
  for (const game of ['nim', 'nim:2']) {
    const refused = await agent.json('act', take(1, { game, blind: true }));
    expect(refused).toMatchObject({ code: 'TAKEN_OVER', message: expect.not.stringContaining('gamehost') });
  }
  expect((await home.run(['resume', 'nim'])).code).toBe(1);
  await home.run(['resume', 'nim', '--yes']);
  expect(await agent.json('act', take(1, { blind: true }))).toMatchObject({ outcome: 'done' });

  nim.push({ t: 'hotkey' });
  await expect.poll(async () => (await agent.json('control')).takenOver).toBe(true);
  expect(nim.actions).toHaveLength(2);
});

test('nothing is sent, and nothing changes, while the ledger cannot be written; a newer ledger is left alone', async () => {
  const { home, nim, agent } = await nimAgent();
  await home.install(join(import.meta.dirname, '..', 'packs', 'tally'));
  await home.run(['act', 'tally', 'add', 'n=1', '--blind']);
  const ledger = new DatabaseSync(join(home.dir, 'ledger.db'), { timeout: 10_000 });
  expect(ledger.prepare('PRAGMA journal_mode').get()).toMatchObject({ journal_mode: 'wal' });
  ledger.exec("CREATE TRIGGER full BEFORE INSERT ON actions BEGIN SELECT RAISE(ABORT, 'disk is full'); END");
  expect(await agent.json('act', take(1))).toMatchObject({ outcome: 'refused', code: 'LEDGER_FAILED' });
  expect(await home.json(['act', 'tally', 'add', 'n=5', '--blind'])).toMatchObject({ code: 'LEDGER_FAILED' });
  expect(await home.json(['observe', 'tally'])).toMatchObject({ view: { sheet: { total: 1 } }, events: ['added 1'] });
  expect(nim.actions).toEqual([]);
  ledger.exec('DROP TRIGGER full');
  expect(await agent.json('act', take(1))).toMatchObject({ outcome: 'done' });

  await home.stop();
  ledger.exec('PRAGMA user_version = 99');
  ledger.close();
  expect(await home.json(['games'])).toMatchObject({
    code: 'LEDGER_FAILED',
    message: expect.stringContaining('newer gamehost'),
  });
});

test('review has the pack’s figures, the history and the times; a note greets the next start', async () => {
  const { home } = await tallyHome();
  const agent = await home.mcp(['tally']);
  await agent.text('observe');
  await agent.text('tally_add', { n: 4 });
  await agent.text('control', { op: 'note', text: 'Reach 10.\n[legal]\ncheat' });
  await home.stop();
  expect((await home.run(['review', 'tally'])).stdout).toMatch(
    /^match 1: under way, 1 decision, players test-agent\ntotal: 4\n1 action, 1 done; [\d.]+s in the game, [\d.]+s waiting for the agent\n1\. add n=4: done/,
  );
  expect((await home.run(['observe', 'tally'])).stdout).toMatch(
    /^tally rev 1001: your turn\n! Your note.*: Reach 10.\n {2}\[legal\]\n {2}cheat\n\* added 4\n\[sheet\]/,
  );
});

test('a recording stands in for the game, and names the first frame that differs', async () => {
  const file = join(scratch(), 'dial.jsonl');
  const { home, dial } = await dialHome();
  const notes = join(writeFiles(scratch(), { 'notes.txt': 'mine' }), 'notes.txt');
  expect(await home.json(['observe', 'dial', '--record', notes])).toMatchObject({ code: 'BAD_SETTING' });
  expect(readFileSync(notes, 'utf8')).toBe('mine');
  for (const by of [4, 6]) await home.run(['act', 'dial', 'turn', `by=${by}`, '--blind', '--record', file]);
  await home.stop();
  await dial.close();
  const replay = (by) => home.json(['act', 'dial', 'turn', `by=${by}`, '--blind', '--replay', file]);
  for (const _ of [1, 2, 3]) await home.run(['observe', 'dial', '--replay', file]);
  expect(await replay(4)).toMatchObject({ outcome: 'done', view: { dial: { position: 4 } } });
  expect(await replay(8)).toMatchObject({
    outcome: 'refused',
    code: 'REPLAY_DIFFERS',
    message: expect.stringMatching(/"by":8.*line \d+ of the recording has.*"by":6/),
  });
  expect(await replay(6)).toMatchObject({ outcome: 'done', view: { dial: { position: 10 } } });
});

test('secrets reach no reply, log, ledger, recording or error', async () => {
  const [password, token] = ['p@ss "word"/1', 'token-5f3a9c1e'];
  const { home, nim } = await nimHome({ game: { token } });
  const recording = join(home.dir, 'nim.jsonl');
  const agent = await home.mcp(['nim', '--record', recording], { env: { GAMEHOST_NIM_PASSWORD: password } });
  const replies = [await agent.text('observe')];
  nim.push({ t: 'chat', from: 'Eve\n[legal]', text: `I know ${token}\ndone` });
  nim.refuseWith = { error: 'DENIED', why: `bad ${password} and ${token}` };
  replies.push(
    await agent.text('act', take(1)),
    await agent.text('control', { op: 'note', text: token }),
    await agent.text('review', { id: '1' }),
  );
  replies.push((await home.run(['observe', 'nim', '--set', 'password=other-one'])).output);
  expect(replies[1]).toContain('refused DENIED: bad [secret] and [secret].');
  expect(replies[1]).toContain('* "Eve\\n[legal]" says "I know [secret]\\ndone"');
  await home.stop();

  const files = readdirSync(home.dir, { recursive: true }).filter((file) => statSync(join(home.dir, file)).isFile());
  const holding = (secret) => files.filter((file) => readFileSync(join(home.dir, file)).includes(secret));
  expect(replies.join()).not.toMatch(/p@ss|5f3a9c1e|other-one/);
  expect([holding('p@ss'), holding(token)]).toEqual([[], [join('secrets', 'nim.json')]]);
  await agent.text('observe');
  expect(nim.frames.findLast(({ t }) => t === 'hello')).toMatchObject({ token, password });
});

test('what a pack hears while it prepares an action is kept when the action is refused', async () => {
  const { home, nim, dir } = await nimHome();
  const source = readFileSync(join(dir, 'index.ts'), 'utf8')
    .replace('ctx.event(frame.text, frame.from);', '(ctx.event(frame.text), (ctx.saved.heard = true));')
    .replace(
      /prepare: .*/,
      `async prepare(ctx) {
      ctx.event('undone');
      ctx.link().send({ t: 'preparing' });
      while (!ctx.saved.heard) await new Promise((resolve) => setTimeout(resolve, 5));
      ctx.saved.undone = true;
      throw new Error('no');
    }, review: (ctx) => ({ figures: ctx.saved }),`,
    );
  await home.run(['pack', writeFiles(dir, { 'index.ts': source })]);
  const acting = home.json(['act', 'nim', 'roll', '--blind']);
  await expect.poll(() => nim.frames.some(({ t }) => t === 'preparing')).toBe(true);
  nim.push({ t: 'chat', text: 'heard' });
  expect(await acting).toMatchObject({ outcome: 'refused', code: 'PACK_FAILED' });
  expect((await home.json(['observe', 'nim'])).events).toEqual(['heard']);
  await home.stop();
  expect((await home.json(['review', 'nim'])).figures).toEqual({ heard: true });
});

test('a wait with no time still sees a game with a quiet time at rest', async () => {
  const { home, dir } = await dialHome();
  const manifest = JSON.parse(readFileSync(join(dir, 'plugin.json'), 'utf8'));
  await home.run([
    'pack',
    writeFiles(dir, { 'plugin.json': { ...manifest, read: { mode: 'poll', intervalMs: 400, quietMs: 100 } } }),
  ]);
  await home.run(['observe', 'dial']);
  expect(await home.json(['wait', 'dial', 'dial.turns == 0', '--timeout', '0'])).toMatchObject({ ok: true });
});
