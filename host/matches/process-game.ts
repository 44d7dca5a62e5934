import { boundedFault, faultLine } from '../../core/observation/faults.ts';
import type { GameFault } from '../../core/pack/player.ts';
import type { Verdict } from '../../core/pack/view.ts';
import { mainLinkOf, traitsOf } from '../../core/packaging/link-traits.ts';
import type { CheckedCall } from '../../core/play/actions.ts';
import type { Attempt, Delivery, Prepared, Reading } from '../../core/play/ports.ts';
import { asGameError, fault, messageOf } from '../../core/protocol/errors.ts';
import { own } from '../../core/util/json.ts';
import { within } from '../../core/util/time.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { RecordingLine } from '../../schemas/types/recording.js';
import { failedRestart, howItEnded, type ProcessExit } from '../links/process-exit.ts';
import { systemClock } from '../processes/clock.ts';
import type { Log } from '../storage/log.ts';
import type { SeatLedger, StoredRecord } from '../storage/seat-ledger.ts';
import type { Connection } from './connection.ts';
import { endedView, lastWords, newGameAction, verdictOf } from './ending.ts';

export type PackReading = Pick<Reading, 'state' | 'view' | 'verdict'>;
type Fate = NonNullable<StoredRecord['processGame']>;

/** What the owner is told of a game that has ended. */
export interface GameEnd {
  state: 'ended' | 'crashed' | 'hung';
  why: string;
  next: string;
}

interface Parts {
  seat: string;
  store: SeatLedger;
  log: Log;
  manifest: () => Manifest;
  /** False for a replay and for the doctor's trial, whose games are nobody's. */
  isReal: boolean;
  connection: Connection;
  hasSaved: () => boolean;
  /** Asks the pack without connecting. Undefined if no runner has its `live`. */
  readOffline: (attempt?: Attempt) => Promise<PackReading> | undefined;
  redact: (text: string) => string;
  event: (text: string) => void;
  newWorld: () => void;
  changed: () => void;
}

/** Stands for the receipt of an action that the program ended on. */
const NO_RECEIPT = Object.freeze({ ended: true });
/** A farewell that is no frame fails a request a moment before the exit is known. */
const EXIT_PATIENCE_MS = 400;
const REPLIES_KEPT = 64;
/** What a driver says of a game that does not come up. */
const NOT_STARTED = ['NOT_CONNECTED', 'NO_PROJECT'];

/**
 * The life of a game that exists only in the program on the main link: under way, ended by itself, or lost.
 * A program that is only the engine of a game in `saved` has no such life, and is started again as needed.
 */
export class ProcessGame {
  readonly #parts: Parts;
  #fate?: Fate;
  /** The program that runs now has been sent a player's write. */
  #isPlayed = false;
  #last?: PackReading;
  #lastIs: 'old' | 'unasked' | 'final' = 'old';
  /** The newest replies, and how many of them came after the last read that worked. */
  readonly #replies: unknown[] = [];
  #repliesUnread = 0;
  readonly #awaitingEnd = new Set<() => void>();
  #toldOfLoss = false;
  /** How a driver's last game ended, until the one that was asked for after it has been read. */
  #restartedFrom?: ProcessExit;
  readonly #faults: GameFault[] = [];
  /** The fault that the game ended on, if a driver named one. */
  #cause?: GameFault;

  constructor(parts: Parts) {
    this.#parts = parts;
    const stored = parts.isReal ? parts.store.record().processGame : undefined;
    this.#fate =
      stored?.is === 'playing' ? { is: 'lost', why: 'the host ended without warning' } : (stored ?? undefined);
    if (this.#fate?.is === 'ended' && !this.#applies) this.#fate = undefined;
  }

  /** Ending the program now would lose a game. */
  get isInProgress(): boolean {
    return this.#fate?.is === 'playing';
  }

  get hasEnded(): boolean {
    return this.#fate?.is === 'ended';
  }

  get end(): GameEnd | undefined {
    const [fate, cause] = [this.#fate, this.#cause];
    if (fate?.is !== 'ended') return undefined;
    return {
      state: fate.code === 0 ? 'ended' : cause?.kind === 'hang' ? 'hung' : 'crashed',
      why: cause ? faultLine(cause) : `The game's program ${howItEnded(fate)}.`,
      next: `The action ${this.#packsStart ?? this.#newGame} starts a new game.`,
    };
  }

  /** The program is an engine beyond doubt: it is declared one, or there is a saved game and it was never sent a write. */
  get canBeStartedAgain(): boolean {
    const { hasSaved, store, isReal } = this.#parts;
    if (!isReal || !this.#isEngine) return false;
    return this.#mainSpec?.engine ?? (hasSaved() && store.record().processGame === undefined);
  }

  /** A pack whose program is the game sends it actions. One whose `saved` is the game answers them itself. */
  get #isEngine(): boolean {
    const { engine } = this.#mainSpec ?? {};
    if (!traitsOf(this.#mainSpec).ownsProgram) return false;
    const offersOnlyStarts = this.#last?.view.legal.every(({ basis }) => basis === null) && !this.#last.view.basis;
    return engine ?? (!this.#isPlayed && (this.#parts.hasSaved() || Boolean(offersOnlyStarts)));
  }

  /** A driver runs the game itself. Any other program could be a relay to one, unless the manifest says that it is not. */
  get #endsWithProgram(): boolean {
    return Boolean(traitsOf(this.#mainSpec).driven) || this.#mainSpec?.engine === false;
  }

  get #mainSpec() {
    return mainLinkOf(this.#parts.manifest());
  }

  get #applies(): boolean {
    return this.#parts.isReal && Boolean(traitsOf(this.#mainSpec).ownsProgram) && !this.#mainSpec?.engine;
  }

  /** What a driver said had gone wrong when its game ended. Each is given once. */
  takeFaults(): GameFault[] {
    return this.#faults.splice(0);
  }

  refuseIfEnded(): void {
    if (this.hasEnded)
      throw fault('NOT_CONNECTED', `The game has ended. The action ${this.#newGame} starts a new one.`);
  }

  async read(attempt: Attempt | undefined, fromGame: () => Promise<PackReading>): Promise<PackReading> {
    if (!this.hasEnded) {
      try {
        const reading = await fromGame();
        this.#restartedFrom = undefined;
        // A driver tells of its program's end one turn after the reply that shows it.
        if (this.#applies && reading.view.status === 'over') await new Promise((turned) => setImmediate(turned));
        this.#tellOfLoss();
        if (!this.hasEnded) return this.#applies ? this.#note(reading) : reading;
        this.#last = reading;
      } catch (error) {
        // The game stays over, or its restart would be tried again until the action's time is up.
        if (this.#restartedFrom && !this.hasEnded && NOT_STARTED.includes(asGameError(error).code))
          this.#end(failedRestart(this.#restartedFrom, error));
        if (!this.#applies || !(await this.#endsSoon())) throw error;
      }
    }
    return this.#readEnded(attempt?.receipt === NO_RECEIPT ? undefined : attempt);
  }

  /** While the game has ended, the host answers for the pack. */
  prepare({ action, args }: CheckedCall, seedNext: (seed: number | undefined) => void): Prepared | undefined {
    if (!this.hasEnded) return undefined;
    if (action !== this.#newGame && action !== this.#packsStart) this.refuseIfEnded();
    const seed = own(args, this.#parts.manifest().start?.seed ?? '');
    const accept = () => {
      seedNext(typeof seed === 'number' ? seed : undefined);
      return this.#beginAnew();
    };
    return { plan: { outcome: 'done', revealed: true }, accept, discard: async () => {} };
  }

  send(call: CheckedCall | undefined, send: () => Delivery): Delivery {
    if (!this.#play(call)) return send();
    const delivery = send();
    const receipt = delivery.receipt.catch(async (error: unknown) => {
      if (asGameError(error).detail.unsent || !(await this.#endsSoon())) throw error;
      return NO_RECEIPT;
    });
    return { ...delivery, receipt };
  }

  /** The pack has carried out an action itself. With nothing in `saved`, it can only have done that in the program. */
  answered(call: CheckedCall): void {
    if (!this.#parts.hasSaved()) this.#play(call);
  }

  /** Undefined if there is a receipt for the pack to judge. */
  judge({ receipt }: Attempt): Verdict | undefined {
    return receipt === NO_RECEIPT && this.#fate?.is === 'ended'
      ? verdictOf(this.#fate, this.#endsWithProgram)
      : undefined;
  }

  heard({ dir, request, frame }: RecordingLine): void {
    if (dir !== 'in' || request === undefined || !this.#applies) return;
    if (this.#replies.push(frame) > REPLIES_KEPT) this.#replies.shift();
    this.#repliesUnread++;
  }

  /** The main link has closed; with `exit`, by the program's own doing. True if the game is now over. */
  closed(reason: string, exit: ProcessExit | undefined): boolean {
    if (!this.#applies) return false;
    // A program that fails before it has shown anything did not start, which is an error and no game.
    const hasBegun = this.#isPlayed || (this.#parts.connection.isUp && (this.#last !== undefined || exit?.code === 0));
    if (exit && hasBegun && !this.#isEngine) this.#end(exit);
    else this.lose(reason);
    for (const wake of this.#awaitingEnd) wake();
    return this.hasEnded;
  }

  /** The program is about to be ended, or has been. */
  lose(why: string): void {
    if (this.isInProgress) {
      this.#become({ is: 'lost', why });
      this.#toldOfLoss = false;
    }
    if (this.#isPlayed && !this.hasEnded) this.#parts.newWorld();
    this.#isPlayed = false;
  }

  get #newGame(): string {
    return newGameAction(this.#parts.manifest().actions);
  }

  /** The manifest's `start`, if a fresh program and its seed are all that it asks for. */
  get #packsStart(): string | undefined {
    const { start, actions = {} } = this.#parts.manifest();
    if (!start || !traitsOf(this.#mainSpec).driven) return undefined;
    const { takesSeed } = traitsOf(this.#mainSpec);
    const names = Object.keys(own(actions, start.action)?.input?.properties ?? {});
    return names.every((name) => takesSeed && name === start.seed) ? start.action : undefined;
  }

  /** False if the call is no move in such a game. */
  #play(call: CheckedCall | undefined): boolean {
    if (!this.#applies) return false;
    const name = call?.action ?? '';
    const spec = own(this.#parts.manifest().actions ?? {}, name) ?? own(this.#last?.view.actions ?? {}, name);
    if (spec?.kind === 'read') return false;
    this.#isPlayed = true;
    if (!this.isInProgress && !this.hasEnded) this.#become({ is: 'playing' });
    return true;
  }

  /** Once for each opening of the seat, until someone plays the new game. */
  #tellOfLoss(): void {
    if (this.#fate?.is !== 'lost' || this.#toldOfLoss) return;
    this.#toldOfLoss = true;
    this.#parts.event(`The game that was in progress is lost, because ${this.#fate.why}. This is a new game.`);
    if (!this.#applies) this.#become(undefined);
  }

  #note(reading: PackReading): PackReading {
    this.#last = reading;
    this.#repliesUnread = 0;
    const isOver = reading.view.status === 'over';
    if (isOver && this.isInProgress) this.#become(undefined);
    // Some games go on to the next round unasked.
    else if (!isOver && this.#isPlayed && !this.#fate) this.#become({ is: 'playing' });
    return reading;
  }

  #end({ faults = [], ...exit }: ProcessExit): void {
    this.#faults.push(...faults);
    const { redact, connection, changed } = this.#parts;
    const cause = exit.code === 0 ? undefined : faults.at(-1);
    this.#cause = cause && boundedFault({ kind: cause.kind, message: redact(cause.message) });
    const understood = this.#replies.slice(0, Math.max(0, this.#replies.length - this.#repliesUnread));
    const isText = ['lines', 'delimiter', 'prompt'].includes(this.#mainSpec?.framing?.type ?? 'lines');
    const stdout = isText ? lastWords(redact(exit.stdout), understood, this.#mainSpec?.framing) : '';
    this.#become({ is: 'ended', ...exit, stdout, stderr: lastWords(redact(exit.stderr)) });
    this.#lastIs = 'unasked';
    // The pack keeps its `live`, which may hold how the game ended.
    connection.forget();
    changed();
  }

  async #readEnded(attempt: Attempt | undefined): Promise<PackReading> {
    const fate = this.#fate as Extract<Fate, { is: 'ended' }>;
    let verdict: Verdict | undefined;
    if (this.#lastIs === 'unasked' || (attempt && this.#lastIs === 'final')) {
      const final = await this.#parts.readOffline(attempt)?.catch(() => undefined);
      if (final || this.#lastIs === 'unasked') this.#lastIs = final ? 'final' : 'old';
      this.#last = final ?? this.#last;
      verdict = final?.verdict;
    }
    const isFinal = this.#lastIs === 'final' || this.#last?.view.status === 'over';
    // The pack has made its last view of this very screen, so that is wanted only once the view is gone.
    const shown = isFinal && this.#mainSpec?.type === 'terminal' ? { ...fate, stdout: '' } : fate;
    return {
      state: this.#last?.state ?? '',
      view: endedView(shown, this.#last?.view, isFinal, this.#newGame, this.#packsStart),
      verdict: attempt && (verdict ?? verdictOf(fate, this.#endsWithProgram)),
    };
  }

  #beginAnew(): undefined {
    if (this.#fate?.is === 'ended' && traitsOf(this.#mainSpec).driven) this.#restartedFrom = this.#fate;
    this.#become(undefined);
    this.#isPlayed = false;
    this.#last = undefined;
    this.#parts.connection.lost('the game has ended');
    this.#parts.newWorld();
  }

  async #endsSoon(): Promise<boolean> {
    if (this.hasEnded || !this.#parts.connection.isUp) return this.hasEnded;
    let wake = () => {};
    await within(
      systemClock,
      EXIT_PATIENCE_MS,
      new Promise<void>((resolve) => this.#awaitingEnd.add((wake = resolve))),
    );
    this.#awaitingEnd.delete(wake);
    return this.hasEnded;
  }

  #become(fate: Fate | undefined): void {
    this.#fate = fate;
    const { store, log, seat } = this.#parts;
    try {
      store.update({ processGame: fate ?? null });
    } catch (error) {
      log.error({ seat }, `what became of the game could not be stored: ${messageOf(error)}`);
    }
  }
}
