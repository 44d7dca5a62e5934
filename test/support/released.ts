import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DatabaseSync } from '@photostructure/sqlite';
import { openHome, ROOT, scratch } from './home.ts';

/** What version 0.1.0 stored. Its README lists the seats and files. */
export const RELEASED = join(ROOT, 'test', 'fixtures', '0.1.0');

/** What 0.1.0 itself showed for these files. */
export const EXPECTED = JSON.parse(readFileSync(join(RELEASED, 'expected.json'), 'utf8'));

/** A throwaway copy of a file or folder among the fixtures. */
export function releasedCopy(path) {
  const copy = join(scratch(), basename(path));
  cpSync(join(RELEASED, path), copy, { recursive: true });
  return copy;
}

/** A throwaway copy of the used home's folder, which no host has opened yet. */
export function releasedHomeDir() {
  const dir = releasedCopy('home');
  for (const name of readdirSync(dir).filter((file) => file.endsWith('.gz'))) {
    writeFileSync(join(dir, basename(name, '.gz')), gunzipSync(readFileSync(join(dir, name))));
    rmSync(join(dir, name));
  }
  return dir;
}

/** Like `openHome`, on a copy of the used home. */
export const releasedHome = (options = {}) => openHome({ ...options, dir: releasedHomeDir() });

/** What 0.1.0 showed last for a seat. */
export function lastSeen(seat) {
  const { view, legal, status } = EXPECTED.views[seat];
  return { ok: true, view, legal, status };
}

/** Gives further seats of `sheet`, from `sheet:10` on, copies of one of its entries, as 0.1.0 would have stored them. */
export function enlargeLedger(dir, seats, entriesEach) {
  const ledger = new DatabaseSync(join(dir, 'ledger.db'));
  const insert = ledger.prepare(`
    WITH RECURSIVE counting (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counting WHERE n < ?)
    INSERT INTO actions SELECT ?, n, 'old-' || n, outcome, think_ms, game_ms, json_set(entry, '$.number', n, '$.id', 'old-' || n)
    FROM counting, (SELECT * FROM actions WHERE seat = 'sheet' AND id = 'single')`);
  for (let seat = 0; seat < seats; seat++) insert.run(entriesEach, `sheet:${10 + seat}`);
  ledger.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  ledger.close();
}
