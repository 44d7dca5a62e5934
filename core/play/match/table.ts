import type { MatchResult, View } from '../../pack/view.ts';
import { isSameJson } from '../../util/json-changes.ts';
import { Mutex, type Clock } from '../../util/time.ts';
import type { Match, MatchStore } from './records.ts';

/** A state, as far as it tells where matches begin and end. */
export interface Sign {
  view: Pick<View, 'status' | 'match'>;
  world: number;
  /** Counts the reads of all seats at the table. */
  order: number;
}

export function resultOf({ status, match }: Sign['view']): MatchResult | undefined {
  return match?.result ?? (status === 'over' ? 'ended' : undefined);
}

/** One count for all tables, since a seat can move between them. */
let reads = 0;

/** What the seats of one running game share: the present match, and the order of their reads and writes. */
export class Table {
  /** Held by an action from its check to its rest, so that no seat acts on a state that another is changing. */
  readonly writes = new Mutex();
  /** Held by a read, and by a `prepare` until its change is committed or undone. */
  readonly reads = new Mutex();
  readonly #store: MatchStore;
  readonly #clock: Clock;
  readonly #packHash: () => string | undefined;
  readonly #watchers = new Set<() => void>();
  #world = 0;
  #newestSign = 0;
  /** An action that was not refused belongs to the present match. */
  #played = false;
  /** Counts the intents of all seats. */
  intents = 0;
  match?: Match;

  constructor(store: MatchStore, clock: Clock, packHash: () => string | undefined = () => undefined) {
    this.#store = store;
    this.#clock = clock;
    this.#packHash = packHash;
  }

  get packHash(): string | undefined {
    return this.#packHash();
  }

  /** A seat sits down, and brings the match that it was last in. */
  resume(match: Match, played: boolean): void {
    if (match.number < (this.match?.number ?? 0)) return;
    this.#played = played || (match.number === this.match?.number && this.#played);
    this.match = match;
  }

  /** A seat comes back from another table, with the match that it played there. */
  goOnWith(match: Match): void {
    this.match = match;
    this.#played = true;
  }

  /** Gives the function that ends the watching. */
  onChange(watcher: () => void): () => void {
    this.#watchers.add(watcher);
    return () => void this.#watchers.delete(watcher);
  }

  /** One seat's action may be what another waits for. */
  changed(): void {
    for (const watcher of this.#watchers) watcher();
  }

  nextRead(): number {
    return ++reads;
  }

  /** The present match, which begins now if there has been none. */
  present(): Match {
    return this.match ?? this.#begin();
  }

  /**
   * Moves on to the match that a state shows. `acted`: an action that was not refused has led to it, and belongs to
   * that match. False if the state is older than one seen before, and so says nothing about the present.
   */
  follow(sign: Sign | undefined, acted: boolean): boolean {
    const isNews = sign !== undefined && sign.order >= this.#newestSign;
    if (isNews) {
      this.#newestSign = sign.order;
      this.#follow(sign, acted);
    }
    this.#played ||= acted;
    return isNews;
  }

  /** Begins a match that goes on from a moment of another, whose history stays as it is. */
  branch(parent: Match, parentSteps?: number): Match {
    return this.#begin({ parent: parent.number, parentSteps, key: parent.key, seed: parent.seed });
  }

  /** The game has been put aside, so whatever comes next is another match. */
  abandon(): void {
    if (this.match) this.#update({ key: undefined, endedAt: this.match.endedAt ?? this.#clock.date() });
  }

  #follow({ view, world }: Sign, acted: boolean): void {
    const { match } = this;
    const said = view.match;
    const key = said?.id?.toString();
    const isOver = resultOf(view) !== undefined;
    // A game in motion may pass through anything.
    if (view.status === 'busy' && !acted && key === undefined) return;
    // A menu does not end a match that has an id: the next id tells whether it goes on, and from where.
    if (said === null && match?.key !== undefined && match.endedAt === undefined) return;
    const isNewWorld = world !== this.#world;
    this.#world = world;
    if (!match) {
      if (said === null && !acted) return;
      this.#begin();
    } else if (key !== undefined && match.key !== undefined) {
      if (key !== match.key) this.#begin();
      else if (isNewWorld && this.#played && !isOver) this.branch(match);
    } else if (match.endedAt !== undefined) {
      if (acted || (!isOver && said !== null)) this.#begin();
      else return;
    } else if (isNewWorld && this.#played && key === undefined) this.#begin();

    const { endedAt = this.#clock.date(), ...known } = this.present();
    this.#update({
      key: key ?? known.key,
      seed: said?.seed ?? known.seed,
      start: said?.start ?? known.start,
      open: (said?.open && !isOver) || undefined,
      shared: known.shared ?? (said?.open || undefined),
      endedAt: isOver ? endedAt : undefined,
    });
  }

  #begin(origin: Partial<Match> = {}): Match {
    const now = this.#clock.date();
    if (this.match) this.#update({ endedAt: this.match.endedAt ?? now });
    this.#played = false;
    this.match = { ...origin, number: this.#store.nextNumber(), pack: this.packHash, beganAt: now };
    this.#store.putMatch(this.match);
    return this.match;
  }

  #update(change: Partial<Match>): void {
    const match = this.present();
    const differs = ([field, value]: [string, unknown]) =>
      !isSameJson(match[field as keyof Match] ?? null, value ?? null);
    if (Object.entries(change).some(differs)) this.#store.putMatch((this.match = { ...match, ...change }));
  }
}
