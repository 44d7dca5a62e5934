import { setImmediate as nextTurn } from 'node:timers/promises';
import { noTotals } from '../../core/play/match/records.ts';
import type { Match, MatchStore, Moment, Part, Standing, Totals } from '../../core/play/match/records.ts';
import type { Database } from './database.ts';

type Place = Pick<Part, 'match' | 'seat'>;

/** What a row costs beside its text. */
const ROW_BYTES = 64;
const OF_PART = 'FROM history WHERE match = ? AND seat = ?';

/** The matches of a home and their histories. Moments are appended, and leave only with their whole match. */
export class MatchLedger implements MatchStore {
  readonly #database: Database;
  readonly #gather: () => Promise<unknown>;
  #queued: (() => void)[] = [];
  #isGathering = false;
  isBehind = false;
  #lastNumber?: number;
  /** The size of the histories that their seats have left. */
  #oldBytes?: number;
  /** How large those may be together. */
  oldBytesLimit = () => Infinity;

  /** `gather` is the pause in which further writes can join a transaction. */
  constructor(database: Database, gather: () => Promise<unknown> = nextTurn) {
    this.#database = database;
    this.#gather = gather;
  }

  get writes(): number {
    return this.#queued.length;
  }

  get #flushed(): Database {
    this.flush();
    return this.#database;
  }

  nextNumber(): number {
    this.#lastNumber ??= this.#database.value<number>('SELECT max(number) FROM matches') ?? 0;
    return ++this.#lastNumber;
  }

  putMatch(match: Match): void {
    this.#queue('REPLACE INTO matches VALUES (?, ?)', match.number, JSON.stringify(match));
  }

  putPart(part: Part): void {
    const upsert = 'INSERT INTO parts VALUES (?, ?, NULL, ?) ON CONFLICT DO UPDATE SET record = excluded.record';
    this.#queue(upsert, part.seat, part.match, JSON.stringify(part));
  }

  addMoment({ match, seat }: Place, moment: Moment, totals: Totals): void {
    const flags = [moment.whole, moment.events].map((flag) => (flag ? 1 : 0));
    const texts = [totals, moment].map((part) => JSON.stringify(part));
    this.#queue('INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)', match, seat, totals.steps, ...flags, ...texts);
  }

  leave({ match, seat }: Place): void {
    this.#queued.push(() => {
      const database = this.#database;
      const size = `SELECT total(octet_length(moment) + octet_length(totals) + ${ROW_BYTES}) ${OF_PART}`;
      const bytes = ROW_BYTES + (database.value<number>(size, match, seat) ?? 0);
      this.#oldBytes = (this.#oldBytes ?? database.value<number>('SELECT total(left_bytes) FROM parts') ?? 0) + bytes;
      database.run('UPDATE parts SET left_bytes = ? WHERE seat = ? AND match = ?', bytes, seat, match);
      while (this.#oldBytes > this.oldBytesLimit()) this.#oldBytes -= this.#dropOldest() ?? this.#oldBytes;
    });
  }

  /** Throws if the queued writes are refused, and keeps them. */
  write(): void {
    if (this.#queued.length === 0) return;
    try {
      this.#database.atomically(() => this.#queued.forEach((write) => write()));
      this.#queued = [];
    } catch (error) {
      this.#oldBytes = undefined;
      throw error;
    }
  }

  flush(): boolean {
    try {
      this.write();
      this.isBehind = false;
    } catch {
      this.isBehind = true;
    }
    return !this.isBehind;
  }

  flushSoon(): void {
    if (this.#isGathering || this.#queued.length === 0) return;
    this.#isGathering = true;
    void this.#gather().then(() => {
      this.#isGathering = false;
      this.flush();
    });
  }

  /** A seat's part in one match, by default the one that it has not left. */
  standing(seat: string, match?: number): Standing | undefined {
    if (match !== undefined) return this.#standings('match = ?', seat, match)[0];
    return this.#standings('left_bytes IS NULL ORDER BY match DESC LIMIT 1', seat)[0];
  }

  /** The seat's match before this one. */
  previous({ match, seat }: Place): Standing | undefined {
    return this.#standings('match < ? ORDER BY match DESC LIMIT 1', seat, match)[0];
  }

  /** Up to `count` of a seat's matches, oldest first: those from a number on, or else the newest. */
  standings(seat: string, count: number, from?: number): Standing[] {
    return from === undefined
      ? this.#standings('1 ORDER BY match DESC LIMIT ?', seat, count).toReversed()
      : this.#standings('match >= ? ORDER BY match LIMIT ?', seat, from, count);
  }

  count(seat: string): number {
    return this.#flushed.value<number>('SELECT count(*) FROM parts WHERE seat = ?', seat) ?? 0;
  }

  /** The seats whose match waits for another player, the longest waiting first. */
  waitingSeats(): string[] {
    return this.#flushed.column<string>(`
      SELECT seat FROM matches INDEXED BY open_matches JOIN parts ON match = number
      WHERE matches.record ->> 'open' AND matches.record ->> 'endedAt' IS NULL AND left_bytes IS NULL ORDER BY number`);
  }

  seatsOf(match: number): string[] {
    return this.#flushed.column<string>('SELECT seat FROM parts WHERE match = ?', match);
  }

  lastEvents({ match, seat }: Place, count: number): string[] {
    const query = `SELECT moment -> 'events' ${OF_PART} AND has_events ORDER BY steps DESC, rowid DESC LIMIT ?`;
    return this.#flushed.json<string[]>(query, match, seat, count).toReversed().flat().slice(-count);
  }

  /** The moments from step `first` until just before the step after `last`, without their views. */
  moments({ match, seat }: Place, first: number, last: number): Moment[] {
    const query = `SELECT json_remove(moment, '$.changes', '$.record') ${OF_PART} AND steps BETWEEN ? AND ? ORDER BY steps, rowid`;
    return this.#flushed.json<Moment>(query, match, seat, first, last);
  }

  /** What the pack last gave to keep with the match. */
  record({ match, seat }: Place): unknown {
    const query = `SELECT moment -> 'record' ${OF_PART} AND moment -> 'record' IS NOT NULL ORDER BY steps DESC, rowid DESC LIMIT 1`;
    return this.#flushed.json(query, match, seat)[0];
  }

  /** The numbers of up to `count` matches below `before`, newest first, of one pack or of all. */
  newest(count: number, before = Number.MAX_SAFE_INTEGER, packId = ''): number[] {
    return this.#flushed.column<number>(
      `SELECT DISTINCT match FROM parts INDEXED BY parts_by_match
       WHERE match < ?1 AND (?2 = '' OR seat = ?2 OR instr(seat, ?2 || ':') = 1) ORDER BY match DESC LIMIT ?3`,
      before,
      packId,
      count,
    );
  }

  #standings(clause: string, seat: string, ...values: number[]): Standing[] {
    const rows = this.#flushed.all<{ part: string; played: string; totals: string | null }>(
      `SELECT parts.record AS part, matches.record AS played,
         (SELECT totals FROM history WHERE history.match = parts.match AND history.seat = parts.seat
          ORDER BY steps DESC, rowid DESC LIMIT 1) AS totals
       FROM parts JOIN matches ON number = match WHERE seat = ? AND ${clause}`,
      seat,
      ...values,
    );
    return rows.map(({ part, played, totals }) => ({
      match: JSON.parse(played) as Match,
      part: JSON.parse(part) as Part,
      totals: totals === null ? noTotals() : (JSON.parse(totals) as Totals),
    }));
  }

  /** Gives the bytes freed. A match that any seat is still in stays. */
  #dropOldest(): number | undefined {
    const [oldest] = this.#database.all<{ match: number; bytes: number }>(
      `SELECT match, total(left_bytes) AS bytes FROM parts INDEXED BY parts_by_match
       GROUP BY match HAVING count(left_bytes) = count(*) ORDER BY match LIMIT 1`,
    );
    if (!oldest) return undefined;
    for (const rows of ['history WHERE match', 'parts WHERE match', 'matches WHERE number'])
      this.#database.run(`DELETE FROM ${rows} = ?`, oldest.match);
    return oldest.bytes;
  }

  #queue(query: string, ...values: (string | number)[]): void {
    this.#queued.push(() => this.#database.run(query, ...values));
  }
}
