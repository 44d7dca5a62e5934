import { copyFileSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { descendantsIn } from '../../host/processes/members.ts';
import { isAlive, openHome, scratch } from '../support/home.ts';
import { testPack } from '../support/test-packs.ts';

const tally = JSON.parse(readFileSync(join(testPack('tally'), 'plugin.json'), 'utf8'));

/** Starts a child in its own group and one that leaves it, and gives their ids. */
const BREED = `[false, true].map((detached) => require('node:child_process')
  .spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)'], { detached, stdio: 'ignore' }).pid)`;

function packOf(program, report) {
  const game = `const report = ${report};
    require('node:readline').createInterface({ input: process.stdin })
      .on('line', (line) => line === '"quit"' ? process.exit(3) : console.log(JSON.stringify(report)))
      .on('close', () => process.exit());`;
  return {
    'plugin.json': {
      ...tally,
      permissions: { node: true },
      links: { game: { type: 'process', command: [program, '{packDir}/game.cjs'], pair: 'order' } },
    },
    'game.cjs': game,
    'index.ts': `import { section } from 'gamehost/pack';
      const runner = ${report};
      export default {
        read: (ctx) => ctx.link().request('report'),
        view: (link) => ({ status: 'turn', basis: 0, sections: { sheet: section({ link: { data: link }, runner: { data: runner } }) }, legal: [{ action: 'add' }] }),
        prepare: () => ({ send: 'quit' }),
      };`,
  };
}

test('what a linked program or a runner starts ends with its seat, its parent, a stop or a killed host', async () => {
  const home = openHome();
  await home.install(packOf('{node}', BREED));
  const ends = {
    close: () => home.run(['control', 'tally', 'close']),
    stop: () => home.stop(),
    kill: () => home.killHost(),
    exit: () => home.run(['act', 'tally', 'add', 'n=1', '--blind']),
  };
  for (const [name, end] of Object.entries(ends)) {
    const reply = await home.json(['observe', 'tally']);
    expect(reply, `${name}: ${reply.message}`).toMatchObject({ ok: true });
    const { link, runner } = reply.view.sheet;
    const pids = name === 'exit' ? link : [...link, ...runner];
    onTestFinished(() => pids.filter(isAlive).forEach((pid) => process.kill(pid)));
    expect(pids.filter(isAlive), name).toHaveLength(name === 'exit' ? 2 : 4);
    await end();
    await expect.poll(() => pids.filter(isAlive), { message: name }).toEqual([]);
  }
});

test('runners, linked programs and the doctor get the variables of the caller, not of who started the host', async () => {
  const home = openHome({ env: { LC_PAPER: 'first', TZ: 'Asia/Tokyo' } });
  const bin = scratch();
  if (process.platform === 'win32') copyFileSync(process.execPath, join(bin, 'engine.exe'));
  else symlinkSync(process.execPath, join(bin, 'engine'));
  await home.install(packOf('engine', `['TZ', 'LC_PAPER', 'API_KEY'].map((name) => process.env[name] ?? null)`));
  expect(await home.json(['observe', 'tally'])).toMatchObject({ code: 'NOT_CONNECTED' });

  const env = { PATH: bin + delimiter + process.env.PATH, TZ: 'Europe/Oslo', LC_PAPER: undefined, API_KEY: 'mine' };
  const { checks } = await home.json(['doctor', 'tally'], { env });
  expect(checks.find(({ name }) => name === 'read')).toMatchObject({ status: 'ok' });
  const sheet = { link: ['Europe/Oslo', null, null], runner: ['Europe/Oslo', null, null] };
  expect(await home.json(['observe', 'tally'], { env })).toMatchObject({ view: { sheet } });
  expect(await home.json(['observe', 'tally'])).toMatchObject({ view: { sheet } });
});

test("a runner that is started anew for another client's variables greets the game again", async () => {
  const home = openHome({ env: { TZ: 'Asia/Tokyo' } });
  await home.install({
    'plugin.json': {
      id: 'zone',
      version: '1.0.0',
      host: '*',
      game: { name: 'Zone', versions: '*' },
      actions: {},
      permissions: { node: true },
    },
    'index.ts': `export default {
      connect: (ctx) => void (ctx.live.isGreeted = true),
      read(ctx) {
        if (process.env.TZ !== 'Europe/Oslo') throw new Error('wrong zone');
        return ctx.live.isGreeted ?? false;
      },
      view: (data) => ({ status: 'turn', basis: 0, legal: [], sections: { zone: { rows: [{ key: 'greeted', data }] } } }),
      prepare: () => ({ outcome: 'done' }),
    };`,
  });
  expect((await home.json(['observe', 'zone'])).message).toContain('wrong zone');
  expect((await home.json(['observe', 'zone'], { env: { TZ: 'Europe/Oslo' } })).view).toEqual({
    zone: { greeted: true },
  });
});

test('on Windows a tree is found by its parents, also a dead one, and ids that were used again are left alone', () => {
  const listed = (rows) => rows.map(([pid, parent, startedAt]) => ({ pid, parent, startedAt }));
  const members = (rows) => descendantsIn(listed(rows), { pid: 10, started: [1_000, 1_010] }).map(({ pid }) => pid);
  const [child, grandchild, olderThanRoot, olderThanChild] = [
    [11, 10, 2_000],
    [12, 11, 3_000],
    [13, 10, 500],
    [14, 11, 1_500],
  ];
  expect(members([[10, 1, 1_005], child, grandchild, olderThanRoot, olderThanChild])).toEqual([10, 11, 12]);
  expect(members([grandchild, child, [10, 1, 9_000], [15, 10, 9_500]])).toEqual([11, 12]);
});
