import type { Screenshot } from '../../../core/pack/index.ts';
import { messageOf } from '../../../core/protocol/errors.ts';
import { systemClock } from '../../processes/clock.ts';
import type { OpenSeat } from '../../seats/open-seat.ts';
import type { Seats } from '../../seats/seats.ts';
import type { Ledger } from '../../storage/ledger.ts';
import type { Log } from '../../storage/log.ts';
import { ScreenshotStore } from '../../storage/screenshot-store.ts';
import type { Answered } from '../calls.ts';
import { pathHider } from '../replays/local-paths.ts';

interface Parts {
  home: string;
  confirmHome: () => void;
  seats: Seats;
  ledger: Ledger;
  log: Log;
}

interface Subject {
  rev?: number;
  /** Counts what may have changed the screen. */
  changes: number;
  /** It is old once play has gone on. */
  latest?: Screenshot & { at: number; isOld?: boolean };
  cancelWait?: () => void;
  taking?: Promise<void>;
  notBefore: number;
}

/** A script that plays without a pause never waits for a screenshot. */
const PAUSE_MS = 250;
/** Nor can screenshots take more than a tenth of a game's time. */
const REST_FACTOR = 9;
const AFTER_FAILURE_MS = 60_000;

/** Keeps the screenshots that anyone takes, and takes one in each pause of play where the manifest allows it. */
export class Photographer {
  readonly store: ScreenshotStore;
  readonly #parts: Parts;
  readonly #subjects = new WeakMap<OpenSeat, Subject>();

  constructor(parts: Parts, limit: () => number) {
    this.#parts = parts;
    this.store = new ScreenshotStore(parts.home, limit);
  }

  latest(open: OpenSeat): Subject['latest'] {
    return this.#subjects.get(open)?.latest;
  }

  hear({ op, reply: { body, image } }: Answered): void {
    const open = body.rev !== undefined && this.#parts.seats.find(body.game ?? '');
    if (!open || !(image ?? open.instance.manifest.read?.screenshots)) return;
    const subject = this.#subjects.get(open) ?? { changes: 0, notBefore: 0 };
    this.#subjects.set(open, subject);
    if (!image && op !== 'act' && op !== 'flow' && body.rev === subject.rev) return;
    subject.rev = body.rev;
    subject.changes++;
    if (subject.latest) subject.latest.isOld = true;
    subject.cancelWait?.();
    subject.cancelWait = undefined;
    if (image) return this.#keep(open, subject, image);
    const ms = Math.max(PAUSE_MS, subject.notBefore - systemClock.now());
    const timer = setTimeout(() => this.#takeDue(open, subject), ms).unref();
    subject.cancelWait = () => clearTimeout(timer);
  }

  /** Takes a screenshot that is due without waiting for the pause, so that a replay ends with the present screen. */
  async catchUp(open: OpenSeat): Promise<void> {
    const subject = this.#subjects.get(open);
    if (!subject) return;
    this.#takeDue(open, subject);
    await subject.taking;
    await this.store.written();
  }

  #takeDue(open: OpenSeat, subject: Subject): void {
    if (!subject.cancelWait) return;
    subject.cancelWait();
    subject.cancelWait = undefined;
    const { instance } = open.game;
    // A recording is played back frame by frame, and could not say when a pause came.
    const isPlain = !instance.isRecording && instance.settings.replay === undefined;
    const isAtRest = this.#parts.seats.find(open.name) === open && instance.connection.isUp && !open.seat.jobs.current;
    if (isPlain && isAtRest) subject.taking = this.#take(open, subject);
  }

  async #take(open: OpenSeat, subject: Subject): Promise<void> {
    const [{ changes }, began] = [subject, systemClock.now()];
    const image = await open.game.instance.hookFor(open.name, 'screenshot').catch(() => undefined);
    const now = systemClock.now();
    subject.notBefore = now + (image ? REST_FACTOR * (now - began) : AFTER_FAILURE_MS);
    // If play went on meanwhile, nobody can say which step it shows.
    if (image && changes === subject.changes && !open.seat.jobs.current) this.#keep(open, subject, image);
  }

  #keep(open: OpenSeat, subject: Subject, image: Screenshot): void {
    subject.latest = { ...image, at: Date.now() };
    const isRedrawn = open.game.instance.supervisor.has('picture');
    if (!isRedrawn) this.#store(open, image).catch((error: unknown) => this.#parts.log.warn(messageOf(error)));
  }

  async #store({ name, seat, game: { instance } }: OpenSeat, image: Screenshot): Promise<void> {
    const { home, confirmHome, ledger } = this.#parts;
    confirmHome();
    const standing = ledger.matches.standing(name);
    if (!standing) return;
    const words = JSON.stringify(seat.reader.last?.view.sections ?? {});
    const showsPath = pathHider([home, ...Object.values(instance.templateValues)])(words) !== words;
    await this.store.keep(standing, image, showsPath || !instance.redactor.isEmpty);
  }
}
