import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openPack, testPack } from 'gamehost/test';

const pack = new URL('..', import.meta.url);

await test('the pack conforms', async () => {
  const report = await testPack(pack);
  assert.ok(report.ok, report.text);
});

await test('leaving a multiple of four wins', async (t) => {
  const game = await openPack(pack);
  t.after(() => game.close());
  let seen = await game.act('restart');
  while (!seen.over) seen = await game.act('take', { count: seen.view.table.pile % 4 });
  assert.equal(seen.view.table.winner, 'player');
});
