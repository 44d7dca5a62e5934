import { FollowedView, type SeenView } from '../../core/observation/view-changes.ts';
import type { Moment, Part } from '../../core/play/match/records.ts';
import type { Database } from './database.ts';

interface Row {
  steps: number;
  rowid: number;
}

const OF_PART = 'FROM history WHERE match = ? AND seat = ? AND steps BETWEEN ? AND ?';

/** Reads the views of one seat's history. It goes on from where it stopped, so a pass through a match reads each moment once. */
export class ViewReader {
  readonly #database: Database;
  readonly #place: [match: number, seat: string];
  /** The view that the moments up to this one add up to. */
  #reached?: Row & { followed?: FollowedView };

  constructor(database: Database, { match, seat }: Pick<Part, 'match' | 'seat'>) {
    this.#database = database;
    this.#place = [match, seat];
  }

  /** The last view that the seat had before a step. */
  before(step: number): SeenView | undefined {
    return this.after(step - 1, step - 1)[0];
  }

  /** For each step from `first` to `last`, the last view before the next one. Step 0 is what came before the first. */
  after(first: number, last: number): (SeenView | undefined)[] {
    const reached = this.#startFor(first);
    const rows = this.#database.all<Row & { moment: string }>(
      `SELECT steps, rowid, moment ${OF_PART} AND rowid > ? ORDER BY steps, rowid`,
      ...this.#place,
      reached.steps,
      last,
      reached.rowid,
    );
    const views: (SeenView | undefined)[] = [];
    const fillUntil = (step: number) => {
      while (first + views.length < step) views.push(reached.followed?.view);
    };
    for (const { steps, rowid, moment } of rows) {
      fillUntil(steps);
      const { whole, changes } = JSON.parse(moment) as Moment;
      if (whole) reached.followed = new FollowedView();
      if (changes) reached.followed?.apply(changes);
      Object.assign(reached, { steps, rowid });
    }
    fillUntil(last + 1);
    this.#reached = reached;
    return views;
  }

  /** Just before the last view that was stored whole, or where the last reading ended if that is nearer. */
  #startFor(step: number): Row & { followed?: FollowedView } {
    const known = this.#reached && this.#reached.steps <= step ? this.#reached : undefined;
    const [whole] = this.#database.all<Row>(
      `SELECT steps, rowid ${OF_PART} AND rowid > ? AND whole ORDER BY steps DESC, rowid DESC LIMIT 1`,
      ...this.#place,
      known?.steps ?? 0,
      step,
      known?.rowid ?? 0,
    );
    return whole ? { steps: whole.steps, rowid: whole.rowid - 1 } : (known ?? { steps: step, rowid: 0 });
  }
}
