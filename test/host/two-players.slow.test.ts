import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHome, scratch } from '../support/home.ts';
import { api, issue, serve } from './http-support.ts';

const [FIRST, SECOND] = ['showdown', 'showdown:2'];
const shown = ({ view, legal, status, match }) => ({ view, legal, status, match });

test('a killed host loses neither the wait for a player, nor a choice, nor who may see what', async () => {
  const home = openHome();
  const [ann, bob] = [await home.mcp(['--json']), await home.mcp(['--json'])];
  const backAt = async (agent, game) => {
    await expect.poll(async () => (await agent.json('observe', { game })).ok).toBe(true);
    return agent.json('observe', { game });
  };
  await ann.json('act', { game: FIRST, action: 'start', args: { opponent: 'seat' } });
  await home.killHost();
  await backAt(bob, SECOND);
  const joined = await bob.json('act', { game: SECOND, action: 'join' });
  const chosen = await bob.json('act', { game: SECOND, ...joined.legal[0] });
  expect(chosen).toMatchObject({ outcome: 'done', status: 'idle', match: 1 });
  const hers = await backAt(ann, FIRST);

  await home.killHost();
  await expect.poll(async () => (await ann.json('observe', { game: SECOND })).code).toBe('HIDDEN');
  expect(shown(await backAt(bob, SECOND))).toEqual(shown(chosen));
  expect(shown(await backAt(ann, FIRST))).toEqual(shown(hers));
  const [woken, moved] = await Promise.all([
    bob.json('wait', { game: SECOND }),
    ann.json('act', { game: FIRST, ...hers.legal[0] }),
  ]);
  expect(moved).toMatchObject({ outcome: 'done' });
  expect(woken.events.length).toBeGreaterThan(0);
  await ann.json('act', { game: FIRST, action: 'forfeit' });

  await home.killHost();
  await backAt(bob, SECOND);
  expect(await bob.json('review', { game: SECOND })).toMatchObject({ match: 1, result: 'won' });
});

test('the two-player template plays between two named clients of the command line', async () => {
  const home = openHome();
  const dir = join(scratch(), 'duel');
  expect(await home.json(['new', dir, '--template', 'two-player'])).toMatchObject({ ok: true });
  await home.install(dir);
  const as =
    (name, game) =>
    async (command, ...args) =>
      home.json([command, game, ...args, '--as', name]);
  const [ann, bob] = [as('ann', 'duel'), as('bob', 'duel:2')];
  await ann('act', 'restart', 'opponent=seat');
  expect(await bob('act', 'join')).toMatchObject({ status: 'idle', legal: [] });
  expect(await as('ann', 'duel:2')('observe')).toMatchObject({ code: 'HIDDEN' });
  await ann('wait');
  await ann('act', 'take', 'count=3');
  expect(await bob('wait')).toMatchObject({ status: 'turn', view: { table: { pile: 10 } } });
});

test('over HTTP, each token plays the one seat that it is limited to', async () => {
  const home = openHome();
  const tokens = [await issue(home, 'ann', '--game', 'showdown:1'), await issue(home, 'bob', '--game', SECOND)];
  const { url } = await serve(home);
  const [ann, bob] = tokens.map((token) => api(url, token));
  expect(await ann('observe', { game: SECOND })).toMatchObject({ ok: false });
  expect(await bob('observe', { game: FIRST })).toMatchObject({ ok: false });
  expect(await bob('review', { game: 'showdown:3' })).toMatchObject({ ok: false });
  expect(await ann('act', { game: FIRST, action: 'start', args: { opponent: 'seat' } })).toMatchObject({ ok: true });
  expect(await bob('act', { action: 'join' })).toMatchObject({ game: SECOND, status: 'turn' });
  expect(await bob('act', { action: 'forfeit' })).toMatchObject({ result: 'lost' });
  expect(await ann('wait')).toMatchObject({ result: 'won' });
});
