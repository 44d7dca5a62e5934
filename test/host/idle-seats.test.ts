import { expect, test } from 'vitest';
import { LIMITS } from '../../core/protocol/limits.ts';
import { isAlive } from '../support/home.ts';
import { runnersOf } from '../support/processes.ts';
import { nimHome, testPack } from '../support/test-packs.ts';

const listed = async (agent) => (await agent.json('games')).games.flatMap(({ seats }) => seats.map(({ seat }) => seat));
const add = (agent, game) => agent.json('act', { game, action: 'add', args: { n: 1 } });

/** A pack like tally, whose total is wherever `total` says. */
const tallyIn = (total, more = '') => `
  let kept = 0;
  export default {
    ${more}
    read: (ctx) => ${total} ?? 0,
    view: (total) => ({ status: 'turn', basis: total, legal: [{ action: 'add' }],
      sections: { sheet: { rows: [{ key: 'total', data: total }, { key: 'runner', data: process.pid }] } } }),
    prepare: (ctx, call, total) => ((${total} = total + 1), { outcome: 'done' }),
  };`;

async function installTally(home, id, source, links?) {
  const input = { type: 'object', properties: { n: { type: 'integer' } } };
  const actions = { add: { description: 'Add.', kind: 'write', input } };
  const manifest = {
    id,
    version: '1.0.0',
    host: '>=0.1.0',
    game: { name: id, versions: '*' },
    actions,
    links,
    permissions: { node: true },
  };
  await home.install({ 'plugin.json': manifest, 'index.ts': source });
}

test('at the limit the longest-idle seat makes room, and is found again as it was', async () => {
  const { home, nim } = await nimHome();
  await home.install(testPack('tally'));
  const agent = await home.mcp(['--json']);
  await agent.json('observe', { game: 'nim' });
  await agent.json('control', { game: 'tally:2', op: 'acquire' });
  const earlier = runnersOf(home.hostPid());
  await agent.json('observe', { game: 'tally' });
  await add(agent, 'tally');
  const runner = runnersOf(home.hostPid()).find((pid) => !earlier.includes(pid));
  expect(isAlive(runner)).toBe(true);
  await agent.json('control', { game: 'tally', op: 'release' });
  await home.json(['control', 'tally:3', '--set', 'lease_seconds=77']);
  expect(await listed(agent)).toEqual(['nim', 'tally:2', 'tally', 'tally:3']);

  for (let seat = 4; seat < 400; seat++) expect((await agent.json('control', { game: `tally:${seat}` })).ok).toBe(true);
  const open = await listed(agent);
  expect(open).toHaveLength(LIMITS.seats);
  expect(open.slice(0, 3)).toEqual(['nim', 'tally:2', 'tally:338']);
  await expect.poll(() => isAlive(runner)).toBe(false);

  expect(await add(agent, 'tally')).toMatchObject({ outcome: 'done', view: { sheet: { total: 2 } } });
  expect((await agent.json('observe', { game: 'tally' })).events).toEqual(['added 1', 'added 1']);
  expect((await agent.json('control', { game: 'tally:3', op: 'acquire' })).message).toContain('77s');
  await home.run(['takeover', 'tally:300']);
  expect((await add(agent, 'tally:300')).code).toBe('TAKEN_OVER');
  expect(nim.connections).toBe(1);
});

test("an idle seat's runner is ended, unless it holds something that would be lost", async () => {
  const { home, nim } = await nimHome({ config: { idleMinutes: 0.003 } });
  const agent = await home.mcp(['--json']);
  const packs = {
    variable: tallyIn('kept'),
    live: tallyIn('ctx.live.total'),
    timer: tallyIn('ctx.saved.total', 'connect() { setInterval(() => {}, 1000); },'),
    leased: tallyIn('ctx.saved.total'),
  };
  const link = { type: 'ws', address: `ws://127.0.0.1:${nim.port}`, shared: true };
  await Promise.all([
    ...Object.entries(packs).map(([id, source]) => installTally(home, id, source)),
    installTally(home, 'saved', tallyIn('ctx.saved.total')),
    installTally(home, 'linked', tallyIn('ctx.live.total'), { game: link }),
  ]);
  await agent.json('observe', { game: 'nim' });
  const runners = {};
  for (const game of [...Object.keys(packs), 'saved', 'linked']) {
    await agent.json('observe', { game });
    runners[game] = (await add(agent, game)).view.sheet.runner;
    if (game !== 'leased') await agent.json('control', { game, op: 'release' });
  }
  await expect.poll(() => [runners.saved, runners.linked].some(isAlive), { timeout: 15_000 }).toBe(false);
  expect(Object.keys(runners).filter((game) => isAlive(runners[game]))).toEqual(Object.keys(packs));
  nim.push({ t: 'chat', text: 'still here' });
  for (const game of Object.keys(runners))
    expect(await add(agent, game), game).toMatchObject({ outcome: 'done', view: { sheet: { total: 2 } } });
  expect((await agent.json('observe', { game: 'nim' })).events).toEqual(['still here']);
  expect(nim.connections).toBe(2);
});
