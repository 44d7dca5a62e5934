import { expect, test } from 'vitest';
import { LIMITS } from '../../core/protocol/limits.ts';
import { Ledger } from '../../host/storage/ledger.ts';

test('a seat keeps its newest entries and no more, and numbers are never used again', () => {
  const ledger = new Ledger();
  const [busy, quiet] = [ledger.seat('busy'), ledger.seat('quiet')];
  const entry = (id) => ({
    id,
    action: 'go',
    args: {},
    step: 0,
    client: 'ann',
    epoch: 1,
    at: 0,
    thinkMs: 0,
    verdict: { outcome: 'done' },
  });
  quiet.append(entry('only'));
  const total = LIMITS.ledgerRowsPerSeat + 1_000;
  for (let number = 1; number <= total; number++) busy.append(entry(`call-${number}`));
  expect(ledger.database.value("SELECT count(*) FROM actions WHERE seat = 'busy'")).toBe(LIMITS.ledgerRowsPerSeat);
  expect([busy.withId('call-1000'), busy.withId('call-1001').length, busy.latest().number]).toEqual([[], 1, total]);
  expect(quiet.withId('only')).toHaveLength(1);
});
