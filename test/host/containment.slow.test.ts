import { once } from 'node:events';
import { mkdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../core/protocol/limits.ts';
import { isAlive, openHome, scratch, writeFiles } from '../support/home.ts';
import { family, runnersOf } from '../support/processes.ts';
import { listen } from '../support/servers.ts';
import { tallyHome } from '../support/test-packs.ts';

/** A host that ran past this would die, and every later call in the test would show it by a new pid. */
const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=128' };

const pack = (id, { top = '', read = 'return 1', view = '', hooks = '', ...manifest }) => ({
  'plugin.json': {
    id,
    version: '1.0.0',
    host: '*',
    game: { name: id, versions: '*' },
    actions: { go: { description: 'Go', kind: 'write' } },
    ...manifest,
  },
  'index.ts': `${top}\nexport default { read(ctx) { ${read} }, view: (n) => ({ status: 'turn', basis: 0, legal: [{ action: 'go' }],
    sections: { s: { rows: [{ key: 'n', text: String(n), data: n }] } }, ${view} }), prepare: () => ({ outcome: 'done' }), ${hooks} };`,
});

test('a pack that throws, spins, exhausts its heap, prints or exits harms no other, and games says why', async () => {
  const { home } = await tallyHome();
  const broken = {
    throws: [{ top: "\nthrow new Error('bad start');" }, /threw at index\.ts:2: bad start/],
    spins: [{ read: 'for (;;);' }, /endless loop/],
    array: [{ read: 'const all = []; for (;;) all.push(all.length + 0.5);' }, /out of memory/],
    string: [{ read: "let all = ''; for (let n = 0; ; n++) all += n;" }, /out of memory/],
    exits: [{ read: 'process.exit(4)', permissions: { node: true } }, /exited with code 4/],
    later: [
      { read: "setTimeout(() => { throw new Error('in a timer'); }); return new Promise(() => {});" },
      /crashed at index\.ts:2: Error: in a timer/,
    ],
    shapeless: [{ view: 'sections: { s: { rows: [{ key: 1 }] } }' }, /needs a key/],
  };
  for (const [id, [source]] of Object.entries(broken)) await home.install(pack(id, source));
  await home.install(
    pack('prints', {
      read: `console.log('{"jsonrpc":"2.0","id":1,"result":{}}'); process.stdout.write('noise'); return 1;`,
      permissions: { node: true },
    }),
  );
  const agent = await home.mcp(['--json']);
  const add = async () =>
    (await agent.json('act', { game: 'tally', action: 'add', args: { n: 1 }, blind: true })).view.sheet;
  const { runner } = await add();
  const errors = [];
  agent.client.onerror = (error) => errors.push(error);

  for (const [game, [, why]] of Object.entries(broken)) {
    // A seat takes its limits when it opens. Filling the heap must not pass for a hang on a slow machine.
    home.configure({ hangSeconds: game === 'spins' ? 1 : 60, packHeapMb: 64 });
    const observing = agent.json('observe', { game });
    expect((await add()).runner).toBe(runner);
    expect(await observing).toMatchObject({ code: 'PACK_FAILED', message: expect.stringMatching(why) });
    expect((await agent.json('games')).games.find(({ id }) => id === game).seats[0].problem).toMatch(why);
  }
  expect(await agent.json('observe', { game: 'prints' })).toMatchObject({ ok: true });
  expect(await add()).toEqual({ total: 9, runner });
  expect(errors).toEqual([]);
  await expect.poll(() => readFileSync(join(home.dir, 'logs', 'host.log'), 'utf8')).toContain('noise');
});

test('a runner that was killed comes back with its saved game; one that spins dies with its host', async () => {
  const { home } = await tallyHome();
  await home.json(['act', 'tally', 'add', 'n=3', '--blind']);
  const [runner] = runnersOf(home.hostPid());
  process.kill(runner, 'SIGKILL');
  await expect.poll(async () => (await home.json(['observe', 'tally'])).view?.sheet.total).toBe(3);

  const marker = join(scratch(), 'spinning');
  await home.install(
    pack('spins', {
      read: `require('node:fs').writeFileSync(${JSON.stringify(marker)}, String(process.pid)); for (;;);`,
    }),
  );
  const observing = home.run(['observe', 'spins']);
  await expect.poll(() => Number(readFileSync(marker, 'utf8'))).toBeGreaterThan(0);
  const pids = family(home.hostPid());
  expect(pids).toContain(Number(readFileSync(marker, 'utf8')));
  await home.killHost();
  await observing;
  await expect.poll(() => pids.filter(isAlive)).toEqual([]);
});

test('input past a limit is refused by name, by a host with a small heap', async () => {
  const { home } = await tallyHome({ env: SMALL_HEAP });
  const agent = await home.mcp(['tally', '--json']);
  await agent.json('observe');
  const pid = home.hostPid();
  const add = { action: 'add', args: { n: 1 } };
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  const refusals = [
    [{ action: 'add', args: { n: 'x'.repeat(LIMITS.argumentBytes) } }, /larger than 262144 bytes/],
    [{ action: 'add', args: { n: 'x'.repeat(20_000_000) } }, /at most 1048576 bytes/],
    [{ action: 'add', args: { n: JSON.parse(nested(100)) } }, /deeper than 32/],
    [{ action: 'add', args: `{"n":${nested(50_000)}}` }, /deeper than 32/],
    [{ steps: Array(LIMITS.steps + 1).fill(add) }, /at most 200 steps/],
  ];
  for (const [args, message] of refusals)
    expect(await agent.json('act', args)).toMatchObject({ code: 'TOO_LARGE', message: expect.stringMatching(message) });
  expect(await agent.json('wait', { until: `${'('.repeat(900)}true${')'.repeat(900)}` })).toMatchObject({
    code: 'BAD_CONDITION',
  });
  expect(await agent.json('act', { steps: Array(LIMITS.steps).fill(add) })).toMatchObject({
    outcome: 'done',
    view: { sheet: { total: 200 } },
  });

  for (let seat = 2; seat <= LIMITS.seats; seat++)
    await agent.json('control', { game: `tally:${seat}`, op: 'acquire' });
  expect(await agent.json('control', { game: 'tally:65' })).toMatchObject({ code: 'TOO_LARGE' });

  const many = writeFiles(
    join(home.dir, 'games', 'many'),
    Object.fromEntries(Array.from({ length: LIMITS.packFiles + 1 }, (_, n) => [n, ''])),
  );
  const huge = join(home.dir, 'games', 'huge');
  mkdirSync(huge);
  writeFileSync(join(huge, 'blob'), '');
  truncateSync(join(huge, 'blob'), 2 ** 31);
  for (const id of ['many', 'huge']) expect(await home.json(['observe', id])).toMatchObject({ code: 'TOO_LARGE' });
  expect(await home.json(['check', many])).toMatchObject({ code: 'TOO_LARGE' });

  const { pipe = join(home.dir, 'host.sock') } = JSON.parse(readFileSync(join(home.dir, 'host.json'), 'utf8'));
  const crowd = Array.from({ length: LIMITS.clients }, () => connect(pipe));
  await Promise.all(crowd.map((socket) => once(socket, 'data')));
  expect(await home.json(['games'])).toMatchObject({
    code: 'TOO_LARGE',
    message: expect.stringContaining('256 clients'),
  });
  for (const socket of crowd) socket.destroy();
  await expect.poll(async () => (await home.json(['control', 'tally'])).ok).toBe(true);
  expect(home.hostPid()).toBe(pid);
});

/** A TCP game that writes `chunk` as fast as it is read, `total` bytes in all. */
async function floodingGame(chunk, total) {
  const game = { written: 0 };
  const server = createServer((socket) => {
    const pump = () => {
      while (game.written < total && socket.writable) {
        game.written += chunk.length;
        if (!socket.write(chunk)) return;
      }
    };
    socket
      .on('error', () => {})
      .on('drain', pump)
      .once('data', pump);
  });
  const port = await listen(server);
  return Object.assign(game, { links: { game: { type: 'tcp', address: `127.0.0.1:${port}` } } });
}

test('a game that floods its link, or never ends a frame, cannot exhaust the host or hold up another', async () => {
  const { home } = await tallyHome({ env: SMALL_HEAP });
  const frame = `${JSON.stringify({ text: 'x'.repeat(50_000) })}\n`;
  const frames = 4_000;
  const [flood, endless] = [
    await floodingGame(Buffer.from(frame), frames * frame.length),
    await floodingGame(Buffer.alloc(2 ** 16, 'x'), 2 ** 32),
  ];
  const hooks =
    'connect: (ctx) => ctx.link().send({}), receive(ctx, frame) { ctx.live.n = (ctx.live.n ?? 0) + 1; ctx.event(frame.text); },';
  await home.install(pack('flood', { links: flood.links, hooks, read: 'return ctx.live.n ?? 0' }));
  await home.install(
    pack('endless', {
      links: { game: { ...endless.links.game, pair: 'order', timeoutMs: 60_000 } },
      hooks: 'connect: (ctx) => ctx.link().request({}),',
    }),
  );
  const agent = await home.mcp();
  await agent.text('observe', { game: 'flood' });
  const pid = home.hostPid();
  expect(await agent.text('act', { game: 'tally', action: 'add', args: { n: 1 }, blind: true })).toMatch(/^done/);
  await expect
    .poll(() => agent.text('observe', { game: 'flood' }), { interval: 500, timeout: 150_000 })
    .toContain(`n: ${frames}`);
  expect((await agent.text('observe', { game: 'flood' })).length).toBeLessThan(LIMITS.replyChars);
  expect(await agent.text('observe', { game: 'endless' })).toContain(
    `a frame is larger than ${LIMITS.frameBytes} bytes`,
  );
  expect(endless.written).toBeLessThan(4 * LIMITS.frameBytes);
  expect(home.hostPid()).toBe(pid);
});

test('a crowded view stays within the reply limit, and all of it can be had in parts', async () => {
  const home = openHome();
  const rows = "Array.from({ length: 3000 }, (_, n) => ({ key: 'r' + n, text: 'row number ' + n }))";
  await home.install(
    pack('crowded', { view: `sections: { big: { rows: ${rows} }, small: { rows: [{ key: 'hp', text: '5' }] } }` }),
  );
  const agent = await home.mcp(['crowded']);
  const full = await agent.text('observe');
  expect(full).toMatch(/\[big\] \d+ more rows \(section=big\)[^]*hp: 5\n\[legal\]\ngo$/);
  const parts = [];
  for (let section = 'big'; section; section = /next: section=(.*)\)$/.exec(parts.at(-1))?.[1])
    parts.push(await agent.text('observe', { section }));
  expect(parts.join('\n').match(/^r\d+: row number \d+$/gm)).toHaveLength(3_000);
  for (const text of [full, ...parts]) expect(text.length).toBeLessThan(LIMITS.replyChars);
});

test('a timed decision shows its seconds left in replies that carry no view', async () => {
  const home = openHome();
  await home.install(pack('timed', { view: 'deadline: Date.now() + 900_000' }));
  const agent = await home.mcp(['timed']);
  expect(await agent.text('observe')).toMatch(/^timed rev 1: your turn, \d+s left/);
  for (const call of [['guide'], ['act', { action: 'stay' }], ['review']])
    expect(await agent.text(...call)).toMatch(/\n! \d+s left to decide$/);
});
