import { randomUUID } from 'node:crypto';
import { blocksOf } from '../../../core/observation/blocks.ts';
import { EVENTS_IN_FULL } from '../../../core/observation/events.ts';
import { renderBody, sectionText, statusText } from '../../../core/observation/render.ts';
import type { Screenshot } from '../../../core/pack/index.ts';
import type { View } from '../../../core/pack/view.ts';
import { configuredSettings } from '../../../core/packaging/settings.ts';
import { Actions } from '../../../core/play/actions.ts';
import { permits, type Permits } from '../../../core/play/permissions.ts';
import { callText } from '../../../core/play/journal.ts';
import { matchFields } from '../../../core/play/match/told.ts';
import type { Sight } from '../../../core/play/state-reader.ts';
import { fault } from '../../../core/protocol/errors.ts';
import { allSeatsOf, packIdOf } from '../../../core/protocol/seat-name.ts';
import type { Manifest } from '../../../schemas/types/manifest.js';
import { NO_ENDINGS, readEndings } from '../../operations/flows/endings.ts';
import { packStatus, seatStatus } from '../../operations/games.ts';
import type { Services } from '../../operations/services.ts';
import type { Listing } from '../../packs/catalogue.ts';
import { strayArchives } from '../../packs/stray-archives.ts';
import { systemClock } from '../../processes/clock.ts';
import type { Client } from '../../seats/client.ts';
import { admitViewer, whyHidden } from '../../seats/privacy.ts';
import type { OpenSeat } from '../../seats/seats.ts';
import type { FlowList } from './flows.ts';
import { formsOf } from './forms.ts';
import { haltIn, timelineEntry } from './history.ts';
import { invitationTo } from './joining.ts';
import type { PackState, SeatState, State, ViewState } from './protocol.ts';
import { oldSettings } from './settings.ts';
import type { Transcript } from './transcript.ts';

type Hooks = Pick<SeatState, 'draws' | 'takesScreenshots'>;

const TIMELINE_ENTRIES = 50;
const SIGHTS_KEPT = 32;
/** Looking at a refused pack again hashes all of its files. */
const REFUSED_FOR_MS = 5_000;

const NOTHING_SHOWN = {
  mayRead: false,
  halt: undefined,
  note: undefined,
  view: undefined,
  exchanges: [],
  screenshot: undefined,
  timeline: [],
  progress: undefined,
  problem: undefined,
} satisfies Partial<SeatState>;

/** All that the page shows, from what the host already holds. It opens no seat and never reaches a game or a pack. */
export class Watch {
  readonly #services: Services;
  readonly #person: Client;
  readonly #transcript: Transcript;
  readonly #flows: FlowList;
  readonly #refused = new Map<string, { listing: Listing; at: number }>();
  readonly #hooks = new WeakMap<OpenSeat, Hooks>();
  readonly #displayed = new WeakMap<OpenSeat, Map<Sight, string>>();

  constructor(services: Services, person: Client, transcript: Transcript, flows: FlowList) {
    this.#services = services;
    this.#person = person;
    this.#transcript = transcript;
    this.#flows = flows;
  }

  state(seatName: string | undefined): State {
    const { home, registry, seats } = this.#services;
    const ids = new Set([...registry.ids(), ...seats.all().map(({ name }) => packIdOf(name))]);
    const packs = [...ids].flatMap((id) => this.#listing(id) ?? []).map((listing) => this.#pack(listing));
    const isKnown = seatName !== undefined && packs.some(({ places }) => places.some(({ name }) => name === seatName));
    const ignored = strayArchives(home).map(({ detail, fix }) => `${detail} ${fix}`);
    return { packs, ignored, seat: isKnown ? seats.secrets.of(seatName).reply(this.seat(seatName)) : undefined };
  }

  seat(name: string): SeatState {
    const { home, seats, ledger, photographer } = this.#services;
    const open = seats.find(name);
    const pack = seats.packOf(name);
    const hidden = open && whyHidden(open, seats.othersOf(open), this.#person);
    const view = hidden ? undefined : open?.seat.reader.last?.view;
    const store = open?.store ?? ledger.seat(name);
    const { takeover, halt } = this.#obstacles(name);
    const status = open && seatStatus(open);
    const sideEffects = Boolean(pack.manifest.read?.sideEffects);
    const holder = open?.seat.lease.holder;
    const entries = store.newest(TIMELINE_ENTRIES).toReversed();
    const { exchanges } = this.#transcript.of(name);
    const screenshot = open && photographer.latest(open);
    const match = open?.seat.table.match;
    const state: SeatState = {
      name,
      isOpen: open !== undefined,
      connected: Boolean(status?.connected),
      running: Boolean(status?.running),
      progress: open?.seat.jobs.current?.run.progress.doing,
      isBetweenSeats: Boolean(match && match.endedAt === undefined && (match.shared || match.open)),
      allTakenOver: Boolean(ledger.seat(allSeatsOf(name)).record().takeover),
      sideEffects,
      canLaunch:
        Boolean(pack.manifest.launch) ||
        configuredSettings(pack.manifest, name, this.#services.config).some(
          (each) => each.name === 'launch_command' && each.value,
        ),
      oldSettings: open ? oldSettings(this.#services, open) : [],
      mayRead: takeover !== undefined || (!sideEffects && (isEmbedded(pack.manifest) || Boolean(status?.connected))),
      problem: status?.problem,
      lease: holder && { holder: holder.name, isYours: holder.id === this.#person.id, msLeft: open.seat.lease.msLeft },
      takeover,
      halt,
      note: (open ? open.seat.history.part : ledger.matches.standing(name)?.part)?.note,
      view: open && this.#view(open),
      exchanges,
      screenshot: screenshot && { at: screenshot.at, isOld: screenshot.isOld },
      ...this.#hooksOf(open),
      timeline: entries.map((entry) => timelineEntry(entry, open ? 'running' : 'unknown')),
      ...this.#flows.of(
        pack,
        view,
        this.#actionsOf(name, this.#person, view),
        hidden ? NO_ENDINGS : readEndings(home, name),
      ),
    };
    return hidden ? { ...state, ...NOTHING_SHOWN, hidden: hidden.message } : state;
  }

  screenshot(name: string): Screenshot | undefined {
    const { seats, photographer } = this.#services;
    const open = seats.find(name);
    return open && !whyHidden(open, seats.othersOf(open), this.#person) ? photographer.latest(open) : undefined;
  }

  section(name: string, section: string): string {
    const { seats } = this.#services;
    const open = seats.find(name);
    if (open) admitViewer(open, seats.othersOf(open), this.#person);
    const sight = open?.seat.reader.last;
    if (!sight) throw fault('NOT_FOUND', `The seat ${name} has no view.`);
    return sectionText(section, sight.view, this.#agentActions(name, sight.view), [], undefined);
  }

  /** The actions of a view that the person may take. */
  personActions(name: string, view: View): Actions {
    return this.#actionsOf(name, this.#person, view);
  }

  /** The view that the page had under this id. */
  displayed(name: string, id: unknown): Sight | undefined {
    const open = this.#services.seats.find(name);
    return [...((open && this.#displayed.get(open)) ?? [])].find(([, known]) => known === id)?.[0];
  }

  /** A seat that is not open, as after a restart, has these in the ledger alone. */
  #obstacles(name: string): Pick<SeatState, 'takeover' | 'halt'> {
    const seat = this.#services.seats.find(name)?.seat;
    const store = this.#services.ledger.seat(name);
    const halt = seat ? seat.journal.halt : haltIn(store.latest());
    return {
      takeover: (seat ? seat.lease.takeover : store.record().takeover) ?? undefined,
      halt: halt && { number: halt.number, call: callText(halt.call), why: halt.why },
    };
  }

  /** An idle seat has no runner to ask. If nothing is remembered, the page's request for a picture starts one. */
  #hooksOf(open: OpenSeat | undefined): Hooks {
    const supervisor = open?.game.instance.supervisor;
    const draws = supervisor?.has('picture');
    if (open && draws !== undefined)
      this.#hooks.set(open, { draws, takesScreenshots: Boolean(supervisor?.has('screenshot')) });
    return (open && this.#hooks.get(open)) ?? { draws: Boolean(open?.seat.reader.last), takesScreenshots: false };
  }

  #listing(id: string): Listing | undefined {
    const refused = this.#refused.get(id);
    if (refused && systemClock.now() - refused.at < REFUSED_FOR_MS) return refused.listing;
    const listing = this.#services.registry.listing(id);
    if (listing && !listing.pack) this.#refused.set(id, { listing, at: systemClock.now() });
    // An open seat plays on when its pack's folder is taken away.
    const pack = this.#services.seats.all(id)[0]?.instance.pack;
    return listing ?? (pack && { id, origin: 'home', dir: pack.dir, pack });
  }

  #pack(listing: Listing): PackState {
    const { seats, ledger } = this.#services;
    const { id, pack, dir } = listing;
    const stored = pack ? [id, ...ledger.seatNames(id).filter((name) => name !== allSeatsOf(id))] : [];
    const names = new Set([...stored, ...seats.all(id).map(({ name }) => name)]);
    const places = [...names]
      .toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }))
      .map((name) => {
        const { halt, takeover } = this.#obstacles(name);
        return { name, halted: halt !== undefined, takenOver: takeover !== undefined };
      });
    return {
      ...packStatus(this.#services, listing, this.#person),
      places,
      invitation: pack && invitationTo(this.#services, pack.manifest, this.#person),
      dir,
      embedded: pack !== undefined && isEmbedded(pack.manifest),
    };
  }

  #view(open: OpenSeat): ViewState | undefined {
    const sight = open.seat.reader.last;
    if (!sight) return undefined;
    const { view, eventsEnd, at } = sight;
    const blocks = blocksOf(view, this.#agentActions(open.name, view));
    const events = open.seat.events.between(
      open.seat.events.startInMatch(eventsEnd - EVENTS_IN_FULL, eventsEnd),
      eventsEnd,
    );
    const definitions = view.definitions ?? {};
    const { result, ...rest } = matchFields(sight, open.seat.history.partAt(sight));
    return {
      id: this.#idOf(open, sight),
      at: Date.now() - (systemClock.now() - at),
      status: view.status,
      statusText: statusText(view, Date.now()),
      text: renderBody('', { blocks, events, eventsLost: 0, definitions, known: new Map() }).slice(1),
      eventsEnd,
      ending: result && { ...rest, result },
      bulky: [...blocks].flatMap(([section, { note }]) => (note === undefined ? [] : section)),
      forms: formsOf(view, this.#actionsOf(open.name, this.#person, view)),
    };
  }

  #idOf(open: OpenSeat, sight: Sight): string {
    const sights = this.#displayed.get(open) ?? new Map<Sight, string>();
    const id = sights.get(sight) ?? randomUUID();
    this.#displayed.set(open, sights.set(sight, id));
    for (const [oldest] of sights) if (sights.size > SIGHTS_KEPT) sights.delete(oldest);
    return id;
  }

  #agentActions(name: string, view: View): Actions {
    return this.#actionsOf(name, this.#transcript.of(name).agent, view);
  }

  /** Without a client, or with one whose settings are wrong, the seat's own settings say what is permitted. */
  #actionsOf(name: string, client: Client | undefined, view: View | undefined): Actions {
    const { seats } = this.#services;
    let permitted: Permits | undefined;
    try {
      if (client) permitted = seats.settingsOf(name, client).permits;
    } catch {
      // That client's own calls report it.
    }
    const { manifest } = seats.packOf(name);
    const { allow, deny } = (seats.find(name)?.instance.settings ?? {}) as { allow?: string[]; deny?: string[] };
    return new Actions(manifest.actions, view?.actions, permitted ?? permits(allow, deny, manifest.id));
  }
}

export function isEmbedded({ links = {} }: Manifest): boolean {
  return Object.keys(links).length === 0;
}
