import { expect, test } from 'vitest';
import { openHome } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';
import { echoLink } from '../support/servers.ts';

const game = 'showdown';
const shown = ({ view, legal, status }) => ({ view, legal, status });

function seat(set = { allow: 'cheat' }) {
  const agent = hostInProcess(openHome()).agent({ set });
  const call = (op, args) => agent.json(op, { game, ...args });
  return { call, control: (op, text) => call('control', { op, text }) };
}

test('a script tries each choice from one checkpoint, and every try is a child match', async () => {
  const { call, control } = seat();
  await call('act', { action: 'start', args: { seed: 3 } });
  await control('note', 'the plan');
  const root = await call('act', (await call('observe')).legal[0]);
  expect(await control('checkpoint', 'turn 2')).toMatchObject({ ok: true });
  const tries = [];
  for (const choice of [root.legal[0], root.legal[1], root.legal.at(-1), root.legal[0]]) {
    tries.push(shown(await call('act', choice)));
    expect(shown(await control('restore', 'turn 2'))).toEqual(shown(root));
  }
  expect(tries[3]).toEqual(tries[0]);
  expect(tries[1]).not.toEqual(tries[0]);
  expect(await call('review')).toMatchObject({ match: 5, parent: 1, seed: 3, decisions: 0 });
  expect(await call('review', { match: 1 })).toMatchObject({ decisions: 3 });
  expect(await call('review', { match: 3 })).toMatchObject({ parent: 1, result: 'lost' });
  expect(JSON.stringify(await control('note'))).toContain('the plan');

  const last = await call('act', root.legal[1]);
  expect(await call('flow', { op: 'save', name: 'line' })).toMatchObject({ ok: true, steps: 3 });
  expect(await call('flow', { game: `${game}:2`, op: 'run', name: 'line' })).toMatchObject({ ok: true });
  expect(shown(await call('observe', { game: `${game}:2` }))).toEqual(shown(last));
});

test('a restore is a cheat, and mistakes are named', async () => {
  const { call, control } = seat({});
  expect(await control('checkpoint', 'early')).toMatchObject({ code: 'NOT_LEGAL' });
  await call('act', { action: 'start' });
  expect(await control('checkpoint', '../x')).toMatchObject({ code: 'USAGE' });
  expect(await control('checkpoint', 'first')).toMatchObject({ ok: true });
  expect(await control('restore', 'first')).toMatchObject({ code: 'NOT_ALLOWED' });
  expect(await seat().control('restore', 'first')).toMatchObject({ code: 'NOT_FOUND' });
});

test('a restore does not tell a seed that was drawn', async () => {
  const { call, control } = seat();
  await call('act', { action: 'start' });
  await control('checkpoint', 'first');
  await control('restore', 'first');
  expect(await call('review')).not.toHaveProperty('seed');
  expect(await call('review', { match: 1 })).not.toHaveProperty('seed');
});

test('a linked game is never said to be back unless its pack took it back', async () => {
  const links = { game: { ...(await echoLink()), framing: { type: 'lines' }, pair: 'order' } };
  const home = openHome({ config: { games: { echo: { allow: ['cheat'] } } } });
  const install = (hooks) =>
    home.install({
      'plugin.json': { id: 'echo', version: '1.0.0', host: '*', game: { name: 'Echo', versions: '*' }, links },
      'index.ts': `export default {
        read: (ctx) => ctx.link().request('look'),
        view: () => ({ status: 'turn', basis: 0, match: { id: 1 }, sections: {}, legal: [] }),
        prepare: () => ({ outcome: 'done' }),
        ${hooks}
      };`,
    });
  const control = (op) => home.json(['control', 'echo', op, 'here']);
  await install('checkpoint: () => 1, restore() {}');
  await home.run(['observe', 'echo']);
  expect([(await control('checkpoint')).ok, (await control('restore')).ok]).toEqual([true, true]);

  await home.run(['stop']);
  await install('checkpoint: () => 1');
  await home.run(['trust', 'echo', '--yes']);
  await home.run(['observe', 'echo']);
  for (const op of ['checkpoint', 'restore']) expect(await control(op), op).toMatchObject({ code: 'NOT_SUPPORTED' });
});
