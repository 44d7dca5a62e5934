import { copyFileSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { checkLedger } from '../../host/operations/doctor/ledger.ts';
import { fileDisk } from '../../host/storage/ledger-file.ts';
import { Ledger } from '../../host/storage/ledger.ts';
import { isAlive, scratch } from '../support/home.ts';
import { releasedHomeDir } from '../support/released.ts';
import { tallyHome } from '../support/test-packs.ts';

const entry = (id, size = 0) => ({ id, action: 'go', args: { text: 'x'.repeat(size) }, step: 0, thinkMs: 0 });
const BOTH = ['ledger.db', 'ledger.db-wal'];

function copyOf(dir, files = ['ledger.db']) {
  const copy = scratch();
  for (const file of files) copyFileSync(join(dir, file), join(copy, file));
  return copy;
}

function opened(dir) {
  const ledger = Ledger.open(dir);
  onTestFinished(() => ledger.close());
  return ledger;
}

function expectRefused(dir, how) {
  const path = join(dir, 'ledger.db');
  const sizes = () => BOTH.map((file) => statSync(join(dir, file), { throwIfNoEntry: false })?.size);
  const before = sizes();
  expect(() => Ledger.open(dir)).toThrow(`${path} does not open: it ${how}`);
  expect(() => Ledger.open(dir)).toThrow(`move ${path}* away`);
  expect(sizes()).toEqual(before);
}

test('a ledger that is cut to any length, or gone from beside its log, is refused and left as it is', async () => {
  const dir = scratch();
  const first = Ledger.open(dir);
  first.seat('a').save(JSON.stringify({ text: 'x'.repeat(30_000) }));
  await first.close();
  const closed = copyOf(dir);
  opened(dir).seat('a').append(entry('in the log'));
  const { size } = statSync(join(closed, 'ledger.db'));
  for (const [source, files] of [[closed], [dir, BOTH]])
    for (const length of [0, 1, 99, 100, 4_095, 4_096, 8_192, size / 2, size - 4_096, size - 1]) {
      const copy = copyOf(source, files);
      truncateSync(join(copy, 'ledger.db'), length);
      expectRefused(copy, length === 0 ? 'is empty' : 'is cut short');
    }
  expectRefused(copyOf(dir, ['ledger.db-wal']), 'is missing beside');
  writeFileSync(join(closed, 'ledger.db'), Buffer.alloc(size));
  expectRefused(closed, 'is not a database');
});

test('a ledger in use is refused without its log, whenever it is copied, and whole with it', () => {
  const dir = scratch();
  const seat = opened(dir).seat('a');
  for (let number = 1; number <= 100; number++) {
    seat.append(entry(`call-${number}`, 100_000));
    if (number % 33 !== 1) continue;
    expectRefused(copyOf(dir), 'is only a part');
    expect(opened(copyOf(dir, BOTH)).seat('a').latest().number).toBe(number);
  }
  expect(statSync(join(dir, 'ledger.db')).size).toBeGreaterThan(5e6);
  expect(statSync(join(dir, 'ledger.db-wal')).size).toBeLessThanOrEqual(8 * 2 ** 20);
  expectRefused(copyOf(releasedHomeDir()), 'is only a part');

  const joined = copyOf(dir, BOTH);
  const other = new DatabaseSync(join(joined, 'ledger.db'));
  other.exec('SELECT * FROM seats');
  other.close();
  expect(opened(copyOf(joined)).seat('a').latest().number).toBe(100);
});

test('a checkpoint that was cut off is no damage', () => {
  const dir = scratch();
  const ledger = opened(dir);
  ledger.seat('a').append(entry('large', 100_000));
  const cutOff = copyOf(dir, BOTH);
  ledger.database.exec('PRAGMA wal_checkpoint');
  writeFileSync(join(cutOff, 'ledger.db'), readFileSync(join(dir, 'ledger.db')).subarray(0, -10_000));
  expect(opened(cutOff).seat('a').latest().args.text).toHaveLength(100_000);
});

test('the file alone is whole after closing, even while another program has it open', async () => {
  const dir = scratch();
  const ledger = Ledger.open(dir);
  const other = new DatabaseSync(join(dir, 'ledger.db'));
  other.exec('SELECT * FROM seats');
  ledger.seat('a').append(entry('last'));
  await ledger.close();
  expect(opened(copyOf(dir)).seat('a').withId('last')).toHaveLength(1);
  expect(statSync(join(dir, 'ledger.db-wal')).size).toBe(0);
  other.close();
});

test('after a failed sync nothing counts as durable until all before it is in the file itself', async () => {
  const dir = scratch();
  const failures = [new Error('EIO')];
  const syncLog = async () => (failures.length > 0 ? Promise.reject(failures.pop()) : undefined);
  const ledger = new Ledger(fileDisk(join(dir, 'ledger.db'), syncLog));
  onTestFinished(() => ledger.close());
  const seat = ledger.seat('a');
  seat.append(entry('dropped-by-the-disk'));
  await expect(seat.synced()).rejects.toThrow('EIO');
  seat.append(entry('next'));
  await seat.synced();
  expect(readFileSync(join(dir, 'ledger.db')).includes('dropped-by-the-disk')).toBe(true);
});

// Windows deletes no open file.
test.skipIf(process.platform === 'win32').each(BOTH)('without %s no intent is taken, but a takeover is', (file) => {
  const dir = scratch();
  const seat = opened(dir).seat('a');
  rmSync(join(dir, file));
  expect(() => seat.append(entry('lost'))).toThrow(`${file} has been deleted`);
  seat.update({ takeover: { by: 'me', at: 1 } });
  for (const left of [...BOTH, 'ledger.db-shm']) rmSync(join(dir, left), { force: true });
  expect(opened(dir).seat('a').record().takeover).toBeDefined();
});

test('a ledger that is cut under a running host takes no intent, and is not called sound then or later', async () => {
  const dir = scratch();
  const ledger = Ledger.open(dir);
  ledger.seat('a').append(entry('first'));
  truncateSync(join(dir, 'ledger.db'), 8_192);
  expect(() => ledger.seat('a').append(entry('second'))).toThrow('has been cut short');
  expect(() => checkLedger(ledger)).toThrow('has been cut short');
  await ledger.close();
  expectRefused(dir, 'is cut short');
});

test('however the host ends in order, a copy of the file keeps its ids and takeovers', async () => {
  const { home } = await tallyHome();
  const endings = {
    stop: () => home.stop(),
    ...(process.platform !== 'win32' && { signal: (pid) => process.kill(pid, 'SIGTERM') }),
    idle: () => (home.configure({ idleMinutes: 0.001 }), home.run(['games'])),
  };
  for (const [index, [id, end]] of Object.entries(endings).entries()) {
    const seat = `tally:${index + 2}`;
    await home.run(['act', seat, 'add', 'n=1', '--blind', '--id', id]);
    await home.run(['takeover', seat]);
    const pid = home.hostPid();
    await end(pid);
    await expect.poll(() => isAlive(pid)).toBe(false);
    const copy = opened(copyOf(home.dir)).seat(seat);
    expect([copy.withId(id).length, copy.record().takeover?.by], id).toEqual([1, 'from the shell']);
  }
});

test('host and doctor name a ledger that does not open, and a takeover meanwhile holds until resume', async () => {
  const { home } = await tallyHome();
  const add = () => home.json(['act', 'tally', 'add', 'n=1', '--blind']);
  await add();
  await home.stop();
  const path = join(home.dir, 'ledger.db');
  const whole = readFileSync(path);
  truncateSync(path, whole.length - 1);
  const { checks } = await home.json(['doctor']);
  expect(checks.find(({ name }) => name === 'ledger')).toMatchObject({
    status: 'problem',
    detail: expect.stringContaining(`${path} does not open: it is cut short`),
  });
  expect(await add()).toMatchObject({ code: 'LEDGER_FAILED', message: expect.stringContaining(`move ${path}* away`) });
  expect(await home.json(['takeover', 'taly'])).toMatchObject({ code: 'UNKNOWN_GAME' });
  expect(await home.json(['takeover', 'tally'])).toMatchObject({ ok: true });
  await home.killHost();
  writeFileSync(path, whole);
  expect(await add()).toMatchObject({ code: 'TAKEN_OVER' });
  await home.run(['resume', 'tally', '--yes']);
  await home.stop();
  expect(await add()).toMatchObject({ outcome: 'done', view: { sheet: { total: 2 } } });
});
