import { expect, test } from 'vitest';
import { actionName } from '../../core/pack/declared.ts';
import { NeuroGame, neuroHome } from './neuro.ts';

test('an action that had to be renamed is denied by the game’s own name, or a pattern of it', async () => {
  const { port, agent } = await neuroHome({ deny: ['Give up!', '投降*'] }, ['neuro', '--json']);
  const game = new NeuroGame(port);
  const names = ['Give up!', '投降吧', 'go on'];
  game.onAction = (action) => game.result(action, true);
  game.send('startup');
  game.register(...names.map((name) => ({ name, description: 'Do it.' })));
  game.force('Choose.', names);
  game.start();
  await agent.json('wait');
  const codes = [];
  for (const name of names) codes.push((await agent.json('act', { action: actionName(name) })).code);
  expect(codes).toEqual(['NOT_ALLOWED', 'NOT_ALLOWED', undefined]);
  expect(game.actions.map(({ name }) => name)).toEqual(['go on']);
});
