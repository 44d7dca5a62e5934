import { expect, test, vi, onTestFinished } from 'vitest';
import { Ledger } from '../../host/storage/ledger.ts';
import { openHome } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';

const [FIRST, SECOND] = ['showdown', 'showdown:2'];

function player(host, name, game, options = {}) {
  const agent = host.agent({ name, ...options });
  const call = (op, args) => agent.json(op, { game, ...args });
  return { call, agent, act: (action, args) => call('act', { action, args }) };
}

async function battle({ start = {}, options, ledger = new Ledger(), home = openHome() } = {}) {
  const host = hostInProcess(home, { ledger });
  const [ann, bob] = [player(host, 'ann', FIRST, options), player(host, 'bob', SECOND, options)];
  const opened = await ann.act('start', { opponent: 'seat', ...start });
  const joined = await bob.act('join');
  expect(joined).toMatchObject({ ok: true, match: opened.match, status: 'turn' });
  return { host, home, ledger, ann, bob, opened, joined };
}

/** Takes the first legal action whenever it is this seat's turn, and gives all replies. */
async function playOut({ call }) {
  const replies = [await call('observe')];
  while (!replies.at(-1).over) {
    const { status, legal, outcome, ok, code } = replies.at(-1);
    if (outcome !== 'no_effect') expect(ok, code).toBe(true);
    replies.push(
      await (status === 'turn' ? call('act', legal[outcome === 'no_effect' ? legal.length - 2 : 0]) : call('wait')),
    );
  }
  return replies;
}

test('two seats choose at once, are woken on their turn, and get opposite results', async () => {
  const { ann, bob } = await battle();
  const [hers, his] = await Promise.all([playOut(ann), playOut(bob)]);
  expect([hers.at(-1).result, his.at(-1).result].toSorted().join()).toMatch(/^(lost,won|drawn,drawn)$/);
  for (const [seat, replies] of [
    [ann, hers],
    [bob, his],
  ]) {
    const review = await seat.call('review');
    expect(review).toMatchObject({ result: replies.at(-1).result, seed: hers.at(-1).view.battle.seed });
    expect(review.players.toSorted()).toEqual(['ann', 'bob']);
  }

  expect(await bob.act('start')).toMatchObject({ ok: true, match: 2 });
  expect(await ann.call('observe')).toMatchObject({ match: 1, result: hers.at(-1).result });
  expect(await ann.act('start', { opponent: 'seat' })).toMatchObject({ ok: true, match: 3 });
  expect(await bob.act('join')).toMatchObject({ ok: false, code: 'NOT_LEGAL' });
  await bob.act('forfeit');
  expect(await bob.act('join')).toMatchObject({ ok: true, match: 3 });
});

test('join is legal only while another seat waits, and one seat gets the place', async () => {
  const host = hostInProcess(openHome());
  const [ann, bob, cy] = [player(host, 'ann', FIRST), player(host, 'bob', SECOND), player(host, 'cy', 'showdown:3')];
  const legal = async ({ call }) => (await call('observe')).legal.map(({ action }) => action);
  expect(await legal(bob)).toEqual(['start']);
  expect(await bob.act('join')).toMatchObject({ ok: false, code: 'NOT_LEGAL' });
  await ann.act('start', { opponent: 'seat' });
  expect(await legal(bob)).toEqual(['start', 'join']);
  const woken = ann.call('wait');
  const tries = await Promise.all([bob.act('join'), cy.act('join')]);
  expect(tries.map(({ ok }) => ok).toSorted()).toEqual([false, true]);
  expect(await woken).toMatchObject({ status: 'turn' });
});

test('no operation tells a player the other team, the seed or the choice that is not yet played', async () => {
  const { host, ann, bob, joined } = await battle({ start: { seed: 7 } });
  const before = await ann.call('observe');
  const bench = Object.keys(joined.view.team).filter(
    (key) => key !== joined.view.you.active && !(key in before.view.team),
  );
  await bob.call('control', { op: 'note', text: 'my own plan' });
  await bob.act('switch', { to: bench[0] });
  expect((await ann.call('observe')).view).toEqual(before.view);

  const tries = [
    ['observe'],
    ['wait', { ms: 1 }],
    ['games'],
    ['guide', { page: 'lessons' }],
    ['review'],
    ['review', { match: 'all' }],
    ['review', { match: 1 }],
    ['review', { match: 1, step: 1 }],
    ['review', { match: 1, step: 2 }],
    ['control', { op: 'status' }],
    ['control', { op: 'note' }],
    ['control', { op: 'checkpoint', text: 'peek' }],
    ['flow', { op: 'save', name: 'peek' }],
  ];
  const told = [];
  for (const game of [FIRST, SECOND, 'showdown:3'])
    for (const [op, args] of tries) told.push(await ann.agent.json(op, { ...args, game }));
  expect(await ann.agent.json('observe', { game: SECOND })).toMatchObject({ code: 'HIDDEN' });
  expect(await player(host, 'cy', SECOND).call('observe')).toMatchObject({ code: 'HIDDEN' });

  await ann.act('forfeit');
  const { seed } = await ann.call('review');
  expect(seed).not.toBe(7);
  for (const secret of [...bench, 'my own plan', String(seed)]) expect(JSON.stringify(told)).not.toContain(secret);
  expect(await ann.agent.json('review', { game: SECOND })).toMatchObject({ ok: true, result: 'won' });
});

test('a third client reads the guide, without what could tell of the match, and gets no side by that', async () => {
  const { host, ann } = await battle();
  await ann.call('control', { op: 'note', text: 'my own plan' });
  const cy = player(host, 'cy', FIRST);
  const entries = async ({ call }, query) => (await call('guide', { query })).results.map(({ id }) => id);
  expect((await cy.call('guide')).pages).toEqual((await ann.call('guide')).pages);
  expect((await cy.call('guide', { page: 'rules' })).page).toEqual((await ann.call('guide', { page: 'rules' })).page);
  expect(await entries(cy, 'forfeit')).toContain('forfeit');

  expect((await ann.call('guide', { page: 'lessons' })).page.text).toContain('my own plan');
  expect((await cy.call('guide', { page: 'lessons' })).page.text).not.toContain('my own plan');
  expect(await entries(ann, 'pikachu')).not.toEqual([]);
  expect(await entries(cy, 'pikachu')).toEqual([]);
  expect(await cy.agent.text('guide', { game: FIRST, query: 'pikachu' })).toContain('Any free seat has them');
  expect(await entries(player(host, 'di', 'showdown:3'), 'pikachu')).toEqual(await entries(ann, 'pikachu'));
  expect(await cy.call('observe')).toMatchObject({ code: 'HIDDEN' });
});

test('with the setting repeatable, a seed gives one battle between seats', async () => {
  const { ann, joined } = await battle({ start: { seed: 7 }, options: { set: { repeatable: 'true' } } });
  const again = await battle({ start: { seed: 7 }, options: { set: { repeatable: 'true' } } });
  expect(again.joined.view).toEqual(joined.view);
  await ann.call('observe');
  expect((await ann.act('forfeit')).view.battle.seed).toBe(7);
});

test('a seat that lets its clock run out loses, and the one that waits is woken', async () => {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const { ann, bob, joined } = await battle({ start: { clock: 600 } });
  await bob.call('act', joined.legal[0]);
  vi.setSystemTime(Date.now() + 599_900);
  expect(await bob.call('wait')).toMatchObject({
    result: 'won',
    events: ['The time for the decision ran out.'],
  });
  expect(await ann.call('observe')).toMatchObject({ result: 'lost' });
});
