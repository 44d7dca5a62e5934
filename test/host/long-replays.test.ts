import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../core/protocol/limits.ts';
import { exportAs } from '../../host/operations/replays/export.ts';
import { openReplay, picturedOf, requestOf } from '../../host/operations/replays/replay.ts';
import { sessionClient } from '../../host/seats/client.ts';
import { openHome } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';
import { TALLY } from './replays-support.ts';

const STEPS = 400;

test('a long match shows the right view in any order of reading, and is refused as a file that is too large', async () => {
  const home = openHome();
  await home.install(TALLY);
  const { host, agent } = hostInProcess(home);
  const player = agent({ games: ['tally'] });
  await player.json('observe');
  const steps = Array.from({ length: LIMITS.steps }, () => ({ action: 'add' }));
  for (let played = 0; played < STEPS; played += steps.length) await player.json('act', { steps });
  const request = requestOf(host.services, sessionClient({ env: {} }, 'reader'));
  const replay = await openReplay(request, '1');
  expect(host.services.ledger.database.value('SELECT sum(whole) FROM history')).toBeGreaterThan(1);

  fc.assert(
    fc.property(fc.nat(STEPS - 20), fc.nat(20), (first, more) => {
      const counts = replay.views(first, first + more).map((shown) => picturedOf(shown).view.tally.count);
      expect(counts).toEqual(Array.from({ length: more + 1 }, (_, place) => first + place));
    }),
    { seed: 1 },
  );

  const { exportBytes } = LIMITS;
  onTestFinished(() => void Object.assign(LIMITS, { exportBytes }));
  Object.assign(LIMITS, { exportBytes: 20_000 });
  for (const format of ['html', 'jsonl'])
    await expect(exportAs(replay, format, request)).rejects.toMatchObject({ code: 'TOO_LARGE' });
});
