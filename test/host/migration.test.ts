import { expect, test } from 'vitest';
import { Ledger } from '../../host/storage/ledger.ts';
import { damageOf } from '../../host/storage/saved-damage.ts';
import { enlargeLedger, lastSeen, releasedHome, releasedHomeDir } from '../support/released.ts';

test('every entry of format 1 becomes one step, and no sound seat is taken for damaged', async () => {
  const dir = releasedHomeDir();
  enlargeLedger(dir, 1, 2_500);
  const ledger = Ledger.open(dir);
  const numbers = (query) => ledger.database.all(`${query} ORDER BY seat, number`);
  expect(numbers("SELECT seat, moment ->> '$.step.number' AS number FROM history")).toEqual(
    numbers('SELECT seat, number FROM actions'),
  );
  expect(ledger.matches.standing('sheet:10').totals).toMatchObject({ steps: 2_500, outcomes: { done: 2_500 } });
  expect(ledger.seatNames().filter((seat) => damageOf(ledger.seat(seat)))).toEqual([]);
  await ledger.close();
});

test('a flow saved from a migrated seat is its last battle alone, and plays that battle again', async () => {
  const agent = await releasedHome().mcp(['--json']);
  expect(await agent.json('flow', { game: 'showdown', op: 'save', name: 'again' })).toMatchObject({ ok: true });
  await agent.json('observe', { game: 'showdown:4' });
  expect(await agent.json('flow', { game: 'showdown:4', op: 'run', name: 'again' })).toMatchObject({
    outcome: 'done',
    view: lastSeen('showdown').view,
  });
  const { history } = await agent.json('review', { game: 'showdown:4' });
  expect(history[0]).toMatchObject({ number: 1, action: 'start', args: { seed: 33 } });
});
