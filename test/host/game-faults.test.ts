import { expect, test } from 'vitest';
import { checkContent } from '../../tools/author/check.ts';
import { openHome, scratch, writeFiles } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';

const game = 'shaky';
const PACK = {
  'plugin.json': {
    id: game,
    version: '1.0.0',
    host: '^0.1.1',
    game: { name: 'Shaky', versions: '*' },
    start: { action: 'calm' },
    actions: Object.fromEntries(['calm', 'trip', 'flood'].map((name) => [name, { description: name, kind: 'write' }])),
  },
  'flows/stumble.json': { kind: 'regression', description: 'Trips.', steps: [{ action: 'calm' }, { action: 'trip' }] },
  'index.ts': `
    export default {
      read: () => 0,
      view: () => ({ status: 'turn', basis: 0, sections: {}, legal: ['calm', 'trip', 'flood'].map((action) => ({ action })) }),
      prepare(ctx, { action }) {
        ctx.hide('hunter2-password');
        for (let n = 0; n < 5000 && action !== 'calm'; n++) {
          const message = action === 'trip' ? 'no floor under hunter2-password' : 'wave ' + n;
          ctx.fault({ kind: 'error', message, stack: 'at step (game.js:7)\\nat main (hunter2-password.js:1)' });
          if (action === 'flood') ctx.event('noise');
        }
        return { outcome: 'done' };
      },
    };`,
};

test('a fault of the game is told once, with secrets hidden, within bounds, and fails a flow', async () => {
  const home = openHome();
  await home.install(PACK);
  const agent = hostInProcess(home).agent();
  await agent.json('observe', { game });
  const tripped = await agent.json('act', { game, action: 'trip' });
  expect(tripped.faults).toEqual([
    { kind: 'error', message: expect.stringMatching(/^no floor/), stack: expect.stringContaining('game.js:7') },
  ]);
  expect(tripped.events).toEqual([expect.stringMatching(/^The game hit an error: no floor .*game\.js:7/)]);
  expect(JSON.stringify(tripped)).not.toContain('hunter2');
  expect(await agent.json('observe', { game })).not.toHaveProperty('faults');
  const { faults } = await agent.json('act', { game, action: 'flood' });
  expect([faults.length, faults[0].message]).toEqual([20, 'wave 0']);
  expect(await agent.json('flow', { game, op: 'run', name: 'stumble' })).toMatchObject({
    code: 'GAME_FAULT',
    failure: { step: 2, code: 'GAME_FAULT', stack: expect.stringContaining('at main') },
  });
  expect(await agent.text('flow', { game, op: 'run', name: 'stumble' })).toContain('at main');
});

test.each([
  [{ start: { action: 'clam' } }, /start\.action names "clam".*calm/],
  [{ start: { action: 'calm', seed: 'seed' } }, /start\.seed names "seed"/],
  [{ invariants: ['true', 'a >'] }, /invariants\.1 is not a condition/],
])('check refuses %j', async (fields, message) => {
  const dir = writeFiles(scratch(), { ...PACK, 'plugin.json': { ...PACK['plugin.json'], ...fields } });
  expect((await checkContent(dir)).findings).toMatchObject([{ message: expect.stringMatching(message) }]);
});
