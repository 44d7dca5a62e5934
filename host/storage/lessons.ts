import { fault } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import type { Committer } from './database.ts';

export interface Lesson {
  text: string;
  /** The match during or after which it was written. */
  match: number | null;
}

/** What agents have learnt of one game. It outlasts every match, and all seats share it. */
export class Lessons {
  readonly #ledger: Committer;
  readonly #game: string;

  constructor(ledger: Committer, packId: string) {
    this.#ledger = ledger;
    this.#game = packId;
  }

  get count(): number {
    return this.#ledger.database.value<number>('SELECT count(*) FROM lessons WHERE game = ?', this.#game) ?? 0;
  }

  /** Oldest first. */
  all(): Lesson[] {
    return this.#ledger.database.all('SELECT text, match FROM lessons WHERE game = ? ORDER BY rowid', this.#game);
  }

  /** False if the game has this lesson already. */
  add({ text, match }: Lesson): boolean {
    const { database } = this.#ledger;
    if (database.value('SELECT 1 FROM lessons WHERE game = ? AND text = ?', this.#game, text)) return false;
    if (this.count >= LIMITS.lessons)
      throw fault('TOO_LARGE', `A game has at most ${LIMITS.lessons} lessons; drop one with control op=forget.`);
    this.#ledger.commit(() => database.run('INSERT INTO lessons VALUES (?, ?, ?)', this.#game, match, text));
    return true;
  }

  remove({ text }: Lesson): void {
    const { database } = this.#ledger;
    this.#ledger.commit(() => database.run('DELETE FROM lessons WHERE game = ? AND text = ?', this.#game, text));
  }
}
