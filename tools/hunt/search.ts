import type { CheckedCall } from '../../core/play/actions.ts';
import { entryFor } from '../../core/play/freshness.ts';
import { canonical, type JsonObject } from '../../core/util/json.ts';
import { Chance } from '../testkit/chance.ts';
import { Atlas } from './atlas.ts';
import { withNoChoice, withNoEffect } from './dead-ends.ts';
import { completed, isVariant } from './guesses.ts';
import type { Session, Step, Trail } from './session.ts';
import { isFatal, type Symptom } from './symptoms.ts';

export interface Sighting {
  symptom: Symptom;
  /** The shortest on which it has shown. */
  trail: Trail;
  /** When it first showed. */
  afterActions: number;
  afterMs: number;
}

export interface SearchOptions {
  seed: number;
  /** Arguments of the pack's `start`. */
  start?: JsonObject;
  /** False if the owner's denials may hide the way on. */
  seesAllActions: boolean;
  isDone: () => boolean;
  onSighting: (sighting: Sighting) => void;
}

/** A match is left once it is this dull. Something new makes it fresh again. */
const DULLNESS = { most: 40, mix: 0.25, none: 1 };
/** How likely a call is to be made again, by what it brought. That walks to a wall, or buys until the gold is gone. */
const AGAIN_PERCENT = { trait: 85, mix: 35, none: 0 };
/** Fewer than a flow may have. */
const MOST_STEPS = 1_500;
const STILL_BEFORE_PROBE = 20;
/** After this many matches in a row with no action taken, there is nothing to play. */
const BARREN_MATCHES = 5;

/** Plays match after match, each from the start or from a view that showed something new. */
export class Search {
  readonly atlas = new Atlas();
  readonly sightings = new Map<string, Sighting>();
  /** By action that was ever legal, how often it was taken. */
  readonly taken = new Map<string, number>();
  deepest = 0;
  matchesOver = 0;
  readonly #session: Session;
  readonly #options: SearchOptions;
  readonly #chance: Chance;
  readonly #beganAt = performance.now();
  /** Screens on which it is settled whether anything has an effect. */
  readonly #stuckScreens = new Set<string>();
  #seeds = 0;

  constructor(session: Session, options: SearchOptions) {
    this.#session = session;
    this.#options = options;
    this.#chance = new Chance(options.seed);
  }

  async run(): Promise<void> {
    const session = this.#session;
    for (let barren = 0; barren < BARREN_MATCHES;) {
      const before = session.actionsTaken;
      await this.#playMatch(this.#chance.below(3) > 0 ? this.atlas.wayBack(this.#chance) : undefined);
      if (this.#options.isDone()) return;
      barren = session.actionsTaken > before ? 0 : barren + 1;
    }
  }

  #newStart(): CheckedCall | undefined {
    const { start } = this.#session.manifest;
    const args = { ...this.#options.start, ...(start?.seed && { [start.seed]: this.#options.seed + this.#seeds++ }) };
    if (!start) return undefined;
    const input = this.#session.manifest.actions?.[start.action]?.input;
    return { action: start.action, args: { ...this.#chance.freeArguments(input, args), ...args } };
  }

  async #playMatch(way: ReturnType<Atlas['wayBack']>): Promise<void> {
    const session = this.#session;
    if (this.#report(await session.begin(way?.start ?? this.#newStart()))) return;
    for (const { call } of way?.steps ?? [])
      if (this.#options.isDone() || session.seen.over || this.#report(await session.take(call))) return;
    way?.ledTo(session.sketch);
    this.atlas.arrive(session.sketch, session.choices, session.trail);
    await this.#explore();
    if (session.seen.over) this.matchesOver++;
  }

  async #explore(): Promise<void> {
    const session = this.#session;
    let again: { entry: CheckedCall; call: CheckedCall } | undefined;
    let [dullness, still] = [0, 0];
    // A view that has never changed shows too little of the game to judge it by.
    let hasChanged = session.sketch.exact !== session.first.exact;
    while (dullness < DULLNESS.most && session.trail.steps.length < MOST_STEPS) {
      const { sketch: from, choices } = session;
      for (const { action } of choices) this.taken.set(action, this.taken.get(action) ?? 0);
      const stuck = this.#options.seesAllActions && withNoChoice(session);
      if (stuck) this.#report([stuck]);
      if (this.#options.isDone()) return;
      if (again && !entryFor(choices, again.call)) again = undefined;
      const entry = again?.entry ?? this.atlas.choose(from, choices, this.#chance);
      if (!entry) return;
      const call = again?.call ?? completed(entry, session, this.#chance);
      const wasFatal = this.#report(await session.take(call));
      if (session.wasTaken) this.taken.set(call.action, (this.taken.get(call.action) ?? 0) + 1);
      this.deepest = Math.max(this.deepest, session.trail.steps.length);
      const hasEffect = session.sketch.exact !== from.exact;
      if (hasEffect || wasFatal || !isVariant(call, entry, session))
        this.atlas.note(from, entry, session.sketch, wasFatal);
      if (wasFatal) return;
      const news = this.atlas.arrive(session.sketch, session.choices, session.trail);
      dullness = news === 'trait' ? 0 : dullness + DULLNESS[news];
      again = this.#chance.below(100) < AGAIN_PERCENT[news] ? { entry, call } : undefined;
      if (hasEffect) [still, hasChanged] = [0, true];
      else if (++still === STILL_BEFORE_PROBE && hasChanged && (await this.#isStuck())) return;
    }
  }

  async #isStuck(): Promise<boolean> {
    const session = this.#session;
    const { screen } = session.sketch;
    if (!this.#options.seesAllActions) return false;
    if (this.#stuckScreens.has(screen)) return true;
    const trail = { ...session.trail, steps: [...session.trail.steps] };
    let hasDied = false;
    const stuck = await withNoEffect(session, 'thorough', (symptoms) => {
      hasDied = this.#report(symptoms);
    });
    if (!stuck) return hasDied;
    this.#stuckScreens.add(screen);
    // What made it stuck may have changed nothing in the view, so the still steps stay until the trail is cut.
    this.#report([stuck], trail);
    return true;
  }

  /** A hang is caught anywhere in its loop, so one that the same action leads into is the same. */
  #sameHangAs({ kind }: Symptom, steps: Step[]): string | undefined {
    if (kind !== 'hang') return undefined;
    const lastOf = (taken: Step[]) => canonical(taken.at(-1)?.plain ?? null);
    const isSame = ({ symptom, trail }: Sighting) => symptom.kind === kind && lastOf(trail.steps) === lastOf(steps);
    return [...this.sightings].find(([, sighting]) => isSame(sighting))?.[0];
  }

  /** True if the game cannot be played on. */
  #report(symptoms: Symptom[], { start, steps } = this.#session.trail): boolean {
    for (const symptom of symptoms) {
      const key = this.#sameHangAs(symptom, steps) ?? symptom.key;
      const known = this.sightings.get(key);
      if (known && known.trail.steps.length <= steps.length) continue;
      const when = known ?? { afterActions: this.#session.actionsTaken, afterMs: performance.now() - this.#beganAt };
      const sighting = { ...when, symptom, trail: { start, steps: [...steps] } };
      this.sightings.set(key, sighting);
      if (!known) this.#options.onSighting(sighting);
    }
    return symptoms.some(isFatal);
  }
}
