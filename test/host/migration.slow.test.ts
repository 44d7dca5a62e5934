import { cpSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Database } from '../../host/storage/database.ts';
import { formatOf } from '../../host/storage/ledger-format.ts';
import { openHome, scratch } from '../support/home.ts';
import { enlargeLedger, EXPECTED, releasedHomeDir } from '../support/released.ts';

const ENTRIES = 40_000;
const MB = 2 ** 20;
const sizeOf = (dir, file) => statSync(join(dir, file), { throwIfNoEntry: false })?.size ?? 0;

function copyOf(dir) {
  const copy = join(scratch(), 'home');
  cpSync(dir, copy, { recursive: true, filter: (path) => !path.endsWith('.sock') });
  return copy;
}

test('a host that is killed at any point of the migration leaves all of one format or all of the other', async () => {
  const released = releasedHomeDir();
  enlargeLedger(released, 2, ENTRIES);
  const formats = new Set();
  const grown = (file, megabytes) => (dir) => sizeOf(dir, file) > sizeOf(released, file) + megabytes * MB;
  const points = [
    (dir) => sizeOf(dir, 'host.json') > 0,
    ...[0, 5, 15, 22].map((megabytes) => grown('ledger.db-wal', megabytes)),
    ...[0, 20].map((megabytes) => grown('ledger.db', megabytes)),
  ];
  for (const isReached of points) {
    const home = openHome({ dir: copyOf(released) });
    let isAnswered = false;
    const asking = home.run(['games']).then(() => (isAnswered = true));
    while (!isReached(home.dir) && !isAnswered) await sleep(1);
    await home.killHost();
    const left = new Database(join(copyOf(home.dir), 'ledger.db'));
    formats.add(formatOf(left));
    expect(left.value('PRAGMA integrity_check')).toBe('ok');
    left.close();
    await asking;

    const { history } = await home.json(['review', 'sheet:11']);
    expect(history.at(-1)).toMatchObject({ number: ENTRIES, id: `old-${ENTRIES}` });
    expect(await home.json(['act', 'sheet:2', 'add', 'n=1', '--blind'])).toMatchObject({ code: 'HALTED' });
    expect(await home.json(['act', 'showdown:3', 'forfeit', '--blind'])).toMatchObject({ code: 'TAKEN_OVER' });
    expect((await home.run(['observe', 'showdown'])).stdout).toContain(EXPECTED.note);
    await home.stop();
  }
  expect([...formats]).toEqual([1, 2]);
});
