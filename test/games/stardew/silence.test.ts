import { expect, test } from 'vitest';
import { stardewAgent } from '../stardew.ts';

test('a socket that dies unseen is replaced, and the 5 s rule that fired meanwhile is no takeover', async () => {
  const { game, mod, clock, act } = await stardewAgent();
  await act('select', { slot: 1 });
  game.abort();
  await clock.poll(() => game.connections).toBe(2);
  expect(mod.rises).toEqual(['reset', 'acquire', 'silence']);
  expect((await act('select', { slot: 2 })).outcome).toBe('done');
});

test('a game that stalls for longer than 5 s while it saves keeps its link and its lease', async () => {
  const { game, mod, clock, act } = await stardewAgent();
  await act('move', { x: 10, y: 9 });
  mod.before = ({ command }) => (game.stalled ||= command === 'menu');
  const night = act('menu', { target: 'Yes' });
  await clock.poll(() => mod.queue.length).toBeGreaterThanOrEqual(7);
  game.stalled = false;
  expect(await night).toMatchObject({ outcome: 'done', view: { now: { date: { day: 2 } } } });
  expect([game.connections, mod.rises]).toEqual([1, ['reset', 'acquire']]);
});
