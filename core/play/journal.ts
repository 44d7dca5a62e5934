import type { Verdict } from '../pack/view.ts';
import { fault, messageOf } from '../protocol/errors.ts';
import { shorten } from '../util/text.ts';
import type { CheckedCall } from './actions.ts';
import type { Entry, EntryChange, SeatStore } from './ports.ts';

export interface Halt {
  number: number;
  call: CheckedCall;
  why: string;
  /** The clients that have observed since. */
  observers: Set<string>;
}

const CRASHED: Verdict = {
  outcome: 'unknown',
  code: 'NO_VERDICT',
  message: 'The host stopped before the outcome was known.',
};

function notWritten(error: unknown): Error {
  return fault('LEDGER_FAILED', `Nothing was done. ${messageOf(error)}`);
}

export function callText({ action, args }: CheckedCall): string {
  const parts = Object.entries(args).map(
    ([name, value]) => `${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return shorten([action, ...parts].join(' '), 160);
}

/** The entry that halts a seat. Nothing is sent while one is open, so only the latest can be. */
export function unsettledEntry(store: SeatStore): Entry | undefined {
  const entry = store.latest();
  const isUnknown = (entry?.verdict?.outcome ?? 'unknown') === 'unknown';
  return isUnknown && entry?.resolved === undefined ? entry : undefined;
}

/** A seat's ledger entries, and the halt that follows from them. */
export class Journal {
  readonly #store: SeatStore;
  /** Outcomes that are known but could not be written. No new intent is accepted before them. */
  readonly #unwritten = new Map<number, EntryChange>();
  /** What is still told of entries whose late verdict is on its way to the disk. */
  readonly #toldMeanwhile = new Map<number, EntryChange>();
  #syncFailed = false;
  halt?: Halt;

  constructor(store: SeatStore) {
    this.#store = store;
    const latest = unsettledEntry(store);
    if (!latest) return;
    if (!latest.verdict) this.close(latest, CRASHED);
    else this.#halt(latest, latest.verdict);
  }

  get isBehind(): boolean {
    return this.#unwritten.size > 0 || this.#syncFailed;
  }

  refuseIfHalted(): void {
    if (this.halt)
      throw fault('HALTED', `It is not known whether ${callText(this.halt.call)} happened. ${this.halt.why}`);
  }

  /** With a verdict, the action is whole in this one write. */
  open(intent: Omit<Entry, 'number'>, saved?: string): Entry {
    const entry = { number: this.#inOrder(() => this.#store.append(intent, saved)), ...intent };
    if (intent.verdict?.outcome === 'unknown') this.#halt(entry, intent.verdict);
    return entry;
  }

  /** No frame may leave before this has resolved. */
  async intentSynced(): Promise<void> {
    await this.#store.synced().catch((error: unknown) => Promise.reject(notWritten(error)));
  }

  /** Never rejects: an outcome is told even if the disk would not take it, with a notice that says so. */
  async synced(): Promise<void> {
    this.#syncFailed = await this.#store.synced().then(
      () => false,
      () => true,
    );
  }

  /** Never throws: the caller must hear the outcome even if the disk will not. */
  close(entry: Entry, verdict: Verdict, gameMs?: number): void {
    if (verdict.outcome === 'unknown') this.#halt(entry, verdict);
    else if (this.halt?.number === entry.number) this.halt = undefined;
    const { data: _data, ...kept } = verdict;
    Object.assign(entry, { verdict: kept, gameMs });
    this.annotate(entry.number, { verdict: kept, gameMs });
  }

  /** No job is left that a repeated id could wait for, so it gets the old verdict until the new one is durable. */
  async closeLate(entry: Entry, verdict: Verdict, gameMs: number): Promise<void> {
    this.#toldMeanwhile.set(entry.number, { verdict: entry.verdict });
    this.close(entry, verdict, gameMs);
    await this.synced();
    this.#toldMeanwhile.delete(entry.number);
  }

  annotate(number: number, change: EntryChange): void {
    this.#unwritten.set(number, { ...this.#unwritten.get(number), ...change });
    this.catchUp();
  }

  catchUp(): void {
    try {
      this.#inOrder(() => {});
    } catch {
      // Tried again before the next intent; until then replies say that the ledger is behind.
    }
  }

  resolve(text: string): void {
    const { halt } = this;
    if (!halt) return;
    this.#inOrder(() => this.#store.amend(halt.number, { resolved: text }));
    this.halt = undefined;
  }

  withId(id: string): Entry[] {
    return this.#store
      .withId(id)
      .map((entry) => ({ ...entry, ...this.#unwritten.get(entry.number), ...this.#toldMeanwhile.get(entry.number) }));
  }

  #halt({ number, action, args }: Entry, verdict: Verdict): void {
    this.halt = { number, call: { action, args }, why: verdict.message ?? '', observers: new Set() };
  }

  #inOrder<Value>(write: () => Value): Value {
    try {
      for (const [number, change] of this.#unwritten) {
        this.#store.amend(number, change);
        this.#unwritten.delete(number);
      }
      return write();
    } catch (error) {
      throw notWritten(error);
    }
  }
}
