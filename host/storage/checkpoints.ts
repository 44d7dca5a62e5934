import type { Match } from '../../core/play/match/records.ts';
import { fault } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import type { Committer } from './database.ts';

/** A moment of a match that its seat can go back to. */
export interface Checkpoint {
  match: Match;
  /** The steps that the match had by then. */
  steps: number;
  note?: string;
  knowsSeed?: boolean;
  saved: string;
  /** What the pack's `checkpoint` hook gave, for a game that does not live in `saved`. */
  handle?: unknown;
}

/** One seat's checkpoints, by name. */
export class Checkpoints {
  readonly #ledger: Committer;
  readonly #seat: string;

  constructor(ledger: Committer, seat: string) {
    this.#ledger = ledger;
    this.#seat = seat;
  }

  /** Oldest first. */
  names(): string[] {
    return this.#ledger.database.column('SELECT name FROM checkpoints WHERE seat = ? ORDER BY rowid', this.#seat);
  }

  get(name: string): Checkpoint | undefined {
    const query = 'SELECT record FROM checkpoints WHERE seat = ? AND name = ?';
    return this.#ledger.database.json<Checkpoint>(query, this.#seat, name)[0];
  }

  refuseIfFull(name: string): void {
    const query = 'SELECT count(*) FROM checkpoints WHERE seat = ? AND name != ?';
    if (Number(this.#ledger.database.value(query, this.#seat, name)) >= LIMITS.checkpoints)
      throw fault('TOO_LARGE', `A seat has at most ${LIMITS.checkpoints} checkpoints; use the name of an old one.`);
  }

  put(name: string, checkpoint: Checkpoint): void {
    const row = [this.#seat, name, JSON.stringify(checkpoint)];
    this.#ledger.commit(() => this.#ledger.database.run('REPLACE INTO checkpoints VALUES (?, ?, ?)', ...row));
  }
}
