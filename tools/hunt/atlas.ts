import type { CheckedCall } from '../../core/play/actions.ts';
import { canonical } from '../../core/util/json.ts';
import type { Chance } from '../testkit/chance.ts';
import { withoutLoops } from './loops.ts';
import type { Trail } from './session.ts';
import type { Sketch } from './views.ts';

/** One value at one path of one screen, such as `gold` being 3 in the shop. */
interface Trait {
  /** Every value that the path has had there. The fewer they are, the more each of them means. */
  kin: Map<string, unknown>;
  /** The choices that have been made while it held. */
  tried: Set<string>;
}

/** The views that differ only a little. */
interface Spot {
  screen: string;
  choices: string[];
  traits: Trait[];
  /** By choice: how often it was tried here, and the spot that it last led to. */
  tried: Map<string, { times: number; to: string }>;
}

/** A spot that showed a new trait, with the shortest known way there. */
interface Landmark {
  trail: Trail;
  spot: Spot;
  returns: number;
  /** The way without its loops has led elsewhere, so they change something that the view does not show. */
  needsLoops?: boolean;
}

/** `trait`: the view had a value that none had before. `mix`: known values, put together in a new way. */
export type News = 'trait' | 'mix' | 'none';

/** A path with more values than this is noise. */
const VALUES_PER_PATH = 80;
const MOST = { paths: 20_000, spots: 50_000, traits: 32, landmarks: 500, stepsToLandmark: 300, spotsSearched: 100 };
/** What a choice keeps of its weight when it has never changed a view: one that the game lists, and any other. */
const IDLE_WEIGHT = { listed: 0.025, open: 0.008 };
const WORTH_A_WALK = 0.05;
const SCALE = 2 ** 30;

function weighted<Value>(values: Value[], weightOf: (value: Value) => number, chance: Chance) {
  const weights = values.map(weightOf);
  let left = (chance.below(SCALE) / SCALE) * weights.reduce((sum, weight) => sum + weight, 0);
  return values.find((_, at) => (left -= weights[at] ?? 0) < 0) ?? values.at(-1);
}

/**
 * What has been seen and tried, and from that, what is worth trying next. The aim is to try each choice with each
 * trait, since there are far too many views to try it in each of them.
 */
export class Atlas {
  readonly screens = new Set<string>();
  views = 0;
  readonly #spots = new Map<string, Spot>();
  readonly #paths = new Map<string, { values: Set<string>; byScreen: Map<string, Map<string, Trait>> }>();
  readonly #landmarks = new Map<string, Landmark>();
  /** By screen and choice. */
  readonly #records = new Map<string, { tries: number; changes: number; deaths: number }>();

  arrive({ traits, rough, screen }: Sketch, choices: CheckedCall[], trail: Trail): News {
    let spot = this.#spots.get(rough);
    let news: News = spot ? 'none' : 'mix';
    if (!spot) {
      if (this.#spots.size >= MOST.spots) this.#spots.clear();
      this.#spots.set(rough, (spot = { screen, choices: choices.map(canonical), traits: [], tried: new Map() }));
      this.views++;
      this.screens.add(screen);
    }
    const held: Trait[] = [];
    for (const [path, value] of traits) {
      const { trait, isNew } = this.#traitAt(path, value, screen) ?? {};
      if (isNew) news = 'trait';
      if (trait && trait.kin.size > 1) held.push(trait);
    }
    spot.traits = held.toSorted((one, other) => one.tried.size - other.tried.size).slice(0, MOST.traits);
    const known = this.#landmarks.get(rough);
    const isWorthKeeping = known
      ? trail.steps.length < known.trail.steps.length
      : news === 'trait' && trail.steps.length <= MOST.stepsToLandmark;
    if (isWorthKeeping && choices.length > 0) {
      const [oldest] = this.#landmarks.keys();
      if (!known && oldest && this.#landmarks.size >= MOST.landmarks) this.#landmarks.delete(oldest);
      this.#landmarks.set(rough, { trail: { ...trail, steps: [...trail.steps] }, spot, returns: known?.returns ?? 0 });
    }
    return news;
  }

  note(from: Sketch, entry: CheckedCall, to: Sketch, wasFatal: boolean): void {
    const choice = canonical(entry);
    const spot = this.#spots.get(from.rough);
    spot?.tried.set(choice, { times: (spot.tried.get(choice)?.times ?? 0) + 1, to: wasFatal ? from.rough : to.rough });
    for (const trait of spot?.traits ?? []) trait.tried.add(choice);
    const changed = Number(from.exact !== to.exact);
    for (const key of [choice, from.screen + choice]) {
      const { tries, changes, deaths } = this.#record(key);
      this.#records.set(key, { tries: tries + 1, changes: changes + changed, deaths: deaths + Number(wasFatal) });
    }
  }

  choose({ rough }: Sketch, choices: CheckedCall[], chance: Chance): CheckedCall | undefined {
    const spot = this.#spots.get(rough);
    if (!spot) return chance.pick(choices);
    const onward = this.#promiseOf(spot) < WORTH_A_WALK && chance.below(3) > 0 && this.#towardsPromise(rough);
    const weightOf = (entry: CheckedCall) => {
      const choice = canonical(entry);
      const least = Object.keys(entry.args).length > 0 ? IDLE_WEIGHT.listed : IDLE_WEIGHT.open;
      const { times = 0 } = spot.tried.get(choice) ?? {};
      const danger = 100 ** this.#record(spot.screen + choice).deaths;
      return ((this.#effectOf(spot, choice) + least) * (this.#noveltyOf(spot, choice) + 0.03 / (1 + times))) / danger;
    };
    return choices.find((entry) => canonical(entry) === onward) ?? weighted(choices, weightOf, chance);
  }

  /** A way to a landmark: rather one where much is left to try, and that has seldom been returned to. */
  wayBack(chance: Chance): (Trail & { ledTo(view: Sketch): void }) | undefined {
    const weightOf = ({ spot, returns }: Landmark) => (this.#promiseOf(spot) + 0.02) ** 2 / (1 + returns);
    const chosen = weighted([...this.#landmarks.values()], weightOf, chance);
    if (!chosen) return undefined;
    chosen.returns++;
    const { start, steps } = chosen.trail;
    return {
      start,
      steps: chosen.needsLoops ? steps : withoutLoops(steps, 'exact'),
      ledTo: ({ rough }) => void (chosen.needsLoops ||= this.#spots.get(rough) !== chosen.spot),
    };
  }

  shortestWayTo(rough: string): Trail | undefined {
    return this.#landmarks.get(rough)?.trail;
  }

  #record(key: string) {
    return this.#records.get(key) ?? { tries: 0, changes: 0, deaths: 0 };
  }

  #traitAt(path: string, value: string, screen: string): { trait: Trait; isNew: boolean } | undefined {
    if (!this.#paths.has(path) && this.#paths.size < MOST.paths)
      this.#paths.set(path, { values: new Set(), byScreen: new Map() });
    const { values, byScreen } = this.#paths.get(path) ?? {};
    if (!values || !byScreen || values.size >= VALUES_PER_PATH) return undefined;
    const isNew = !values.has(value);
    values.add(value);
    const kin = byScreen.get(screen) ?? new Map<string, Trait>();
    const trait = kin.get(value) ?? { kin, tried: new Set<string>() };
    byScreen.set(screen, kin.set(value, trait));
    return { trait, isNew };
  }

  /** How likely a choice is to change the view. On a new screen, what it did elsewhere is the guess. */
  #effectOf({ screen }: Spot, choice: string): number {
    const [anywhere, here] = [this.#record(choice), this.#record(screen + choice)];
    const guess = (anywhere.changes + 0.5) / (anywhere.tries + 1);
    return here.deaths > 0 ? 0 : (here.changes + guess / 2) / (here.tries + 0.5);
  }

  /** From 1, for a choice that is new to the screen, down to 0, for one that has met each of the spot's traits. */
  #noveltyOf({ screen, traits }: Spot, choice: string): number {
    if (!this.#records.has(screen + choice)) return 1;
    return traits.reduce((most, { kin, tried }) => (tried.has(choice) ? most : Math.max(most, 1 / kin.size)), 0);
  }

  #promiseOf(spot: Spot): number {
    const promise = (choice: string) => this.#effectOf(spot, choice) * this.#noveltyOf(spot, choice);
    return spot.choices.reduce((most, choice) => Math.max(most, promise(choice)), 0);
  }

  /** The first choice on the shortest known way to a spot with promise. */
  #towardsPromise(from: string): string | undefined {
    const firstChoices = new Map<string, string | undefined>([[from, undefined]]);
    for (const [name, first] of firstChoices) {
      const spot = this.#spots.get(name);
      if (!spot) continue;
      if (first !== undefined && this.#promiseOf(spot) >= WORTH_A_WALK) return first;
      for (const [choice, { to }] of spot.tried)
        if (!firstChoices.has(to) && firstChoices.size < MOST.spotsSearched) firstChoices.set(to, first ?? choice);
    }
    return undefined;
  }
}
