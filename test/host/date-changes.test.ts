import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, writeFiles } from '../support/home.ts';
import { tallyHome } from '../support/test-packs.ts';

const HOUR_MS = 3_600_000;
const ADD = { action: 'add', args: { n: 1 }, blind: true };

/** Variables that give the host and its clients a date that is off by what `shift` was last given. */
function movableDate() {
  const dir = writeFiles(scratch(), {
    shift: '0',
    'date.cjs': `const real = Date.now;
      Date.now = () => real() + Number(require('node:fs').readFileSync(__dirname + '/shift', 'utf8'));`,
  });
  return {
    env: { NODE_OPTIONS: `--require ${JSON.stringify(join(dir, 'date.cjs'))}` },
    shift: (ms) => writeFiles(dir, { shift: String(ms) }),
  };
}

test('when the date is set back or forward, a wait ends on time and a lease neither sticks nor drops', async () => {
  const { env, shift } = movableDate();
  const { home } = await tallyHome({ env, config: { games: { tally: { lease_seconds: 2 } } } });
  const [holder, other] = [await home.mcp(['tally', '--json']), await home.mcp(['tally', '--json'])];
  await other.json('observe');
  await holder.json('act', ADD);
  shift(HOUR_MS);
  expect(await other.json('act', ADD)).toMatchObject({
    code: 'LEASE_HELD',
    message: expect.stringMatching(/ [\d.]{1,3}s /),
  });

  await holder.json('act', ADD);
  const waiting = other.json('wait', { until: 'sheet.total > 9', timeout: 2 });
  await other.json('games');
  shift(-HOUR_MS);
  expect(await waiting).toMatchObject({ code: 'WAIT_TIMEOUT' });
  await expect.poll(() => other.json('act', ADD)).toMatchObject({ outcome: 'done' });

  const outlasting = other.json('wait', { until: 'sheet.total > 3', timeout: 30 });
  await other.json('control', { op: 'release' });
  shift(HOUR_MS);
  await holder.json('act', ADD);
  expect(await outlasting).toMatchObject({ ok: true, view: { sheet: { total: 4 } } });
});
