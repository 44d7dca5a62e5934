import { momentOf } from '../../core/play/match/history.ts';
import { noTotals, withStep, type Part } from '../../core/play/match/records.ts';
import type { Entry } from '../../core/play/ports.ts';
import type { Database } from './database.ts';
import { MatchLedger } from './match-ledger.ts';
import { OVERWRITTEN } from './saved-damage.ts';

const ENTRIES_AT_ONCE = 1_000;

export function createSeats(database: Database): void {
  database.exec(`
    CREATE TABLE seats (name TEXT PRIMARY KEY, record TEXT NOT NULL DEFAULT '{}') WITHOUT ROWID;
    CREATE TABLE saved (seat TEXT PRIMARY KEY, json TEXT NOT NULL);
    CREATE TABLE actions (
      seat TEXT NOT NULL, number INTEGER NOT NULL, id TEXT, outcome TEXT, think_ms REAL NOT NULL, game_ms REAL,
      entry TEXT NOT NULL, PRIMARY KEY (seat, number)
    ) WITHOUT ROWID;
    CREATE INDEX actions_by_id ON actions (seat, id) WHERE id IS NOT NULL;`);
}

/** Nothing in format 1 says where one match ended, so all that a seat has played becomes its present match. */
function addMatches(database: Database): void {
  database.exec(`
    CREATE TABLE matches (number INTEGER PRIMARY KEY, record TEXT NOT NULL);
    CREATE INDEX open_matches ON matches (number) WHERE record ->> 'open';
    CREATE TABLE parts (
      seat TEXT NOT NULL, match INTEGER NOT NULL, left_bytes INTEGER, record TEXT NOT NULL, PRIMARY KEY (seat, match)
    ) WITHOUT ROWID;
    CREATE INDEX parts_by_match ON parts (match, left_bytes);
    CREATE TABLE history (
      match INTEGER NOT NULL, seat TEXT NOT NULL, steps INTEGER NOT NULL, whole INTEGER NOT NULL,
      has_events INTEGER NOT NULL, totals TEXT NOT NULL, moment TEXT NOT NULL
    );
    CREATE INDEX history_by_step ON history (match, seat, steps);
    CREATE TABLE lessons (game TEXT NOT NULL, match INTEGER, text TEXT NOT NULL);
    CREATE TABLE checkpoints (seat TEXT NOT NULL, name TEXT NOT NULL, record TEXT NOT NULL, UNIQUE (seat, name));
    CREATE TABLE set_aside (seat TEXT NOT NULL, at INTEGER NOT NULL, json TEXT NOT NULL);`);
  const matches = new MatchLedger(database);
  const seats = database.all<{ seat: string; note: string | null }>(`
    SELECT seat, record ->> 'note' AS note
    FROM (SELECT DISTINCT seat FROM actions UNION SELECT name FROM seats WHERE record ->> 'note' IS NOT NULL)
    LEFT JOIN seats ON name = seat`);
  for (const { seat, note } of seats) {
    const page = `SELECT json_set(entry, '$.number', number) FROM actions WHERE seat = ? AND number > ? ORDER BY number LIMIT ?`;
    const entriesAfter = (number: number) => database.json<Entry>(page, seat, number, ENTRIES_AT_ONCE);
    let entries = entriesAfter(0);
    const part: Part = { match: matches.nextNumber(), seat, note: note ?? undefined };
    matches.putMatch({ number: part.match, beganAt: entries[0]?.at ?? Date.now(), migrated: entries.length > 0 });
    matches.putPart(part);
    for (let totals = noTotals(); entries.length > 0; entries = entriesAfter(totals.lastEntry)) {
      for (const moment of entries.map(momentOf))
        matches.addMoment(part, moment, (totals = withStep(totals, moment.step)));
      matches.write();
    }
  }
  matches.write();
  database.run(
    `INSERT INTO seats SELECT seat, '{"overwritten":true}' FROM saved WHERE instr(json, ?)
     ON CONFLICT DO UPDATE SET record = json_patch(record, excluded.record)`,
    OVERWRITTEN,
  );
  database.exec("UPDATE seats SET record = json_remove(record, '$.note')");
}

/** Each leads from the format of its place in the list to the next. A new ledger takes them all. */
const MIGRATIONS = [createSeats, addMatches];

export const LEDGER_FORMAT = MIGRATIONS.length;

export function formatOf(database: Database): number {
  return Number(database.value('PRAGMA user_version'));
}

/** One transaction, so a kill at any point leaves the old format whole. */
export function migrate(database: Database): void {
  const format = formatOf(database);
  if (format === LEDGER_FORMAT) return;
  database.atomically(() => {
    for (const step of MIGRATIONS.slice(format)) step(database);
    database.exec(`PRAGMA user_version = ${LEDGER_FORMAT}`);
  });
}
