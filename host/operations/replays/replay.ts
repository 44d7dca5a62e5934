import { observationOf } from '../../../core/observation/render.ts';
import type { SeenView } from '../../../core/observation/view-changes.ts';
import type { Pictured } from '../../../core/pack/picture.ts';
import type { Legal, Row, View } from '../../../core/pack/view.ts';
import { Actions } from '../../../core/play/actions.ts';
import type { Standing } from '../../../core/play/match/records.ts';
import { fault } from '../../../core/protocol/errors.ts';
import { packIdOf, parseSeat } from '../../../core/protocol/seat-name.ts';
import { mapValues } from '../../../core/util/json.ts';
import { oncePer } from '../../../core/util/once-per.ts';
import { shorten } from '../../../core/util/text.ts';
import type { PackInstance } from '../../matches/pack-instance.ts';
import type { Client } from '../../seats/client.ts';
import { shownView } from '../../secrets/shown.ts';
import type { Ledger } from '../../storage/ledger.ts';
import { readSecrets } from '../../storage/pack-secrets.ts';
import { Redactor } from '../../storage/redactor.ts';
import type { KeptScreenshot, ScreenshotStore } from '../../storage/screenshot-store.ts';
import { ViewReader } from '../../storage/view-reader.ts';
import { seated, seatedAsSelf, type Request } from '../request.ts';
import { stepsOf } from '../review/steps.ts';
import type { Services } from '../services.ts';
import { isContested, listedOf, seatsOf } from './list.ts';
import { mapTexts, pathHider } from './local-paths.ts';
import { PAGE_STEPS, type Listed } from './protocol.ts';

export interface Shown {
  view: View;
  actions: Actions;
  pictured?: Pictured;
}

type Seated = ReturnType<typeof seated>;

export function picturedOf(shown: Shown): Pictured {
  if (shown.pictured) return shown.pictured;
  const { status, view, legal, definitions } = observationOf(shown.view, shown.actions, [], 0);
  return (shown.pictured = { status, view, legal, definitions });
}

/** One seat's history of a match. All text that it gives is fit to share: it holds no secret and no local path. */
export class Replay {
  readonly standing: Standing;
  readonly listed: Listed;
  /** Absent if the pack is gone. */
  readonly instance?: PackInstance;
  readonly ledger: Ledger;
  readonly #screenshots: ScreenshotStore;
  readonly #reader: ViewReader;
  readonly #open?: Seated;
  readonly #redactor: Redactor;
  readonly #hidePaths: (text: string) => string;
  readonly #hidePathsInRow = oncePer((row: Row) => mapTexts(row, this.#hidePaths));
  readonly #hideInLegal = oncePer((legal: Legal[]) => mapTexts(this.#redactor.data(legal), this.#hidePaths));
  readonly #shown = oncePer((stored: SeenView) => this.#show(stored));
  /** A short match is read once for its page, its chart and its overview. */
  #allViews?: (Shown | undefined)[];

  constructor(request: Request, standing: Standing, open?: Seated) {
    const { ledger, home, photographer } = request.services;
    this.#screenshots = photographer.store;
    this.ledger = ledger;
    this.standing = standing;
    this.#reader = new ViewReader(ledger.database, standing.part);
    this.#open = open;
    this.instance = open?.instance;
    this.#redactor = open?.instance.redactor ?? new Redactor();
    if (!open) this.#redactor.hide(possibleSecrets(request, standing.part.seat));
    this.#hidePaths = pathHider([home, ...Object.values(open?.instance.templateValues ?? {})]);
    const { players, seed, ...listed } = listedOf(ledger, standing);
    this.listed = { ...listed, ...this.hide({ players, seed }) };
  }

  get lastStep(): number {
    return this.standing.totals.steps;
  }

  /** The one that holds the seat's present game: another seat's, if it has joined that one's match. */
  get tableInstance(): PackInstance | undefined {
    return this.#open?.game.instance;
  }

  hide<Value>(value: Value): Value {
    return mapTexts(this.#redactor.value(value), this.#hidePaths);
  }

  /** With `opening`, which is empty unless `first` is 1. */
  steps(first: number, last: number): ReturnType<typeof stepsOf> {
    const { opening, steps } = stepsOf(this.ledger, this.standing, first, Math.min(last, this.lastStep));
    return {
      opening: this.hide(opening),
      steps: steps.map(({ action, outcome, ...step }) => ({ ...this.hide(step), action, outcome })),
    };
  }

  /** The view after each of these steps. One that has not changed is the same object. */
  views(first: number, last: number): (Shown | undefined)[] {
    const read = (from: number, to: number) => this.#reader.after(from, to).map((view) => view && this.#shown(view));
    if (this.lastStep < PAGE_STEPS) return (this.#allViews ??= read(0, this.lastStep)).slice(first, last + 1);
    return read(first, Math.min(last, this.lastStep));
  }

  screenshots(): KeptScreenshot[] {
    return this.#screenshots.list(this.standing).filter(({ step }) => step <= this.lastStep);
  }

  dataUrlOf(screenshot: KeptScreenshot): string | undefined {
    return this.#screenshots.dataUrl(this.standing, screenshot);
  }

  #show(stored: SeenView): Shown {
    const legalText = this.#redactor.data(stored.legalText);
    const legal = this.#hideInLegal(stored.legal);
    const view = this.#withoutPaths(shownView({ ...stored, legal, legalText, basis: null }, this.#redactor));
    const declared =
      this.instance?.manifest.actions ??
      Object.fromEntries(legal.map(({ action }) => [action, { description: '', kind: 'write' as const }]));
    return { view, actions: new Actions(declared, view.actions, this.#open?.caller.permits ?? (() => true)) };
  }

  #withoutPaths({ sections, legal, ...rest }: View): View {
    const hidden = mapValues(
      sections,
      (section) =>
        section && {
          summary: mapTexts(section.summary, this.#hidePaths),
          rows: section.rows.map(this.#hidePathsInRow),
        },
    );
    return { sections: hidden, legal, ...mapTexts(rest, this.#hidePaths) };
  }
}

/** For a reader that is no call: it has no time limit. */
export function requestOf(services: Services, client: Client, signal = new AbortController().signal): Request {
  return { services, client, signal, deadline: Infinity, progress() {} };
}

/** `asked` is a match's number, or a seat for its present or last match. */
export async function openReplay(request: Request, asked: string, side?: string): Promise<Replay> {
  const { ledger, seats: openSeats, photographer } = request.services;
  const named = /^#?\d+$/.test(asked) ? undefined : (parseSeat(asked)?.name ?? asked);
  const number = named === undefined ? Number(asked.replace('#', '')) : ledger.matches.standing(named)?.match.number;
  if (number === undefined)
    throw fault(
      'NOT_FOUND',
      `${JSON.stringify(shorten(asked, 40))} is no match's number, and no seat that has played.`,
    );
  const seats = seatsOf(ledger, number);
  const wanted = side ? (parseSeat(side)?.name ?? side) : named;
  const seat = wanted ?? seats[0] ?? '';
  const standing = ledger.matches.standing(seat, number);
  const missing = () =>
    fault(
      'NOT_FOUND',
      seats.length > 0
        ? `Match ${number} was played from ${seats.join(' and ')}, not from ${shorten(seat, 40)}.`
        : `There is no match ${number}, or it has given way to newer ones. "review GAME --match all" lists a seat's.`,
    );
  if (!standing) throw missing();
  const open = seatFor(request, standing, wanted === undefined);
  await open?.game.endShown;
  const pictured = open?.seat.history.part?.match === number && openSeats.find(open.name);
  if (pictured) await photographer.catchUp(pictured);
  open?.seat.history.catchUp();
  const caughtUp = ledger.matches.standing(open?.name ?? seat, number);
  if (!caughtUp) throw missing();
  return new Replay(request, caughtUp, open);
}

/** The seat brings the pack, its secrets and the check of who may see it. A past match outlasts its pack. */
function seatFor(request: Request, standing: Standing, anySide: boolean): Seated | undefined {
  const { seat } = standing.part;
  if (isContested(standing) && anySide) {
    // Which side is the caller's is known only once both are open.
    request.services.seats.use(seat, request.client);
    return seatedAsSelf(request, seat);
  }
  try {
    request.services.seats.packOf(seat);
  } catch (error) {
    if (isContested(standing)) throw error;
    return undefined;
  }
  return seated(request, seat);
}

/** With no manifest to say which settings are secret, any text among them may be. */
function possibleSecrets({ services: { home, config }, client }: Request, seat: string): unknown[] {
  const packId = packIdOf(seat);
  const { games } = config.read();
  const variables = Object.entries(client.env ?? {}).filter(([name]) =>
    name.startsWith(`GAMEHOST_${packId.toUpperCase()}_`),
  );
  const sources = [games[packId], games[seat], client.set, Object.fromEntries(variables), readSecrets(home, seat)];
  return sources.flatMap((source = {}) => Object.values(source)).filter((value) => typeof value === 'string');
}
