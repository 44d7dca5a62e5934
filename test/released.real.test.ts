import { expect, test } from 'vitest';
import { lastSeen, releasedHome } from './support/released.ts';

test('a game of go that 0.1.0 stored goes on from the same board', async () => {
  const agent = await releasedHome().mcp(['go', '--json']);
  const seen = await agent.json('observe');
  expect(seen).toMatchObject(lastSeen('go'));
  expect(Object.keys(seen.view.moves)).toHaveLength(6);
  const again = await agent.json('act', { action: 'play', args: { at: 'E5' }, id: 'go-E5' });
  expect(again).toMatchObject({ outcome: 'done', repeated: true, view: seen.view });
  const played = await agent.json('act', { action: 'play', args: { at: 'A9' } });
  expect(played).toMatchObject({ outcome: 'done', view: { moves: seen.view.moves } });
  expect(Object.keys(played.view.moves)).toHaveLength(8);
});
