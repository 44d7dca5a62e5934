import { expect, test } from 'vitest';
import { noTotals } from '../../core/play/match/records.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { Ledger } from '../../host/storage/ledger.ts';
import { MatchLedger } from '../../host/storage/match-ledger.ts';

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

/** Begins a match of so many bytes at a seat, as its history would. */
function play(matches, seat, bytes) {
  const before = matches.standing(seat)?.part;
  const part = { match: matches.nextNumber(), seat };
  matches.putMatch({ number: part.match, beganAt: 0 });
  if (before) matches.leave(before);
  matches.putPart(part);
  matches.addMoment(part, { at: 0, note: 'x'.repeat(bytes) }, noTotals());
  matches.write();
}

test('old matches give way by their size, oldest first and never a present one, and no number comes back', () => {
  const { database } = new Ledger();
  const restarted = (limit) => Object.assign(new MatchLedger(database), { oldBytesLimit: () => limit });
  const kept = () => database.column('SELECT number FROM matches');
  const matches = restarted(35_000);
  play(matches, 'quiet', 100_000);
  for (let count = 0; count < 10; count++) play(matches, 'busy', 10_000);
  expect(kept()).toEqual([1, 8, 9, 10, 11]);
  play(restarted(35_000), 'busy', 10_000);
  expect(kept()).toEqual([1, 9, 10, 11, 12]);
  play(restarted(0), 'busy', 10_000);
  expect([kept(), database.column('SELECT match FROM history')]).toEqual([
    [1, 13],
    [1, 13],
  ]);
  expect(restarted(0).nextNumber()).toBe(14);
});
