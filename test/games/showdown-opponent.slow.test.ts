import { expect, test } from 'vitest';
import { newMatch, nextCall, playCall } from './showdown-battles.ts';

test('the smart opponent beats random play in at least 85 of 100 battles', async () => {
  let wins = 0;
  for (let seed = 0; seed < 100; seed++) {
    const match = await newMatch(seed);
    while (!match.battle.ended) playCall(match, nextCall(match, 'random'));
    wins += Number(match.battle.winner === 'Foe');
  }
  console.log(`smart won ${wins} of 100`);
  expect(wins).toBeGreaterThanOrEqual(85);
});
