import type { Screenshot } from '../../core/pack/index.ts';
import { canonical } from '../../core/util/json.ts';
import type { Atlas } from './atlas.ts';
import { withNoChoice, withNoEffect } from './dead-ends.ts';
import { withoutLoops } from './loops.ts';
import type { Sighting } from './search.ts';
import type { Session, Step, Trail } from './session.ts';
import { isFatal, isSameSymptom, type Symptom } from './symptoms.ts';

export interface Finding extends Sighting {
  /** It showed again when its steps were played anew. Undefined if they could not be. */
  repeats?: boolean;
  /** No step, and no run of steps, can be left out. */
  isShortest?: boolean;
  picture?: Screenshot;
}

/** How far a round of cuts has come, so that it goes on from there after each success. */
interface Round {
  size: number;
  at: number;
}

const REPLAYS = 3;
/** Up to this length every run of steps is tried, since two steps may only go together, as `open` and `close` do. */
const SHORT = 8;

const nameOf = ({ start, steps }: Trail) => canonical([start, steps.map(({ call }) => call)]);

/** Ever smaller lists to try, the boldest first, since a replay that shows a hang is the slowest kind. */
function* cutsOf(steps: Step[], round: Round): Generator<Step[]> {
  const { length } = steps;
  if (length <= SHORT) {
    for (let size = length; size > 0; size--)
      for (let at = 0; at + size <= length; at++)
        // The last step is what showed the fault. A list that only lacks the end has been played as part of this one.
        if (at + size < length) yield steps.toSpliced(at, size);
    return;
  }
  for (round.size = Math.min(round.size, length >> 1); round.size > 0; round.size >>= 1, round.at = 0)
    for (; round.at + round.size < length; round.at += round.size) yield steps.toSpliced(round.at, round.size);
}

/** Cuts the way to one fault down to the steps that it needs, by playing shorter ones. */
export class Shrinker {
  readonly finding: Finding;
  readonly #session: Session;
  readonly #seen: Trail;
  readonly #tried = new Set<string>();
  /** The last replay showed nothing, so one that begins as it did can go on from its end. */
  #mayGoOn = false;

  constructor(session: Session, sighting: Sighting) {
    this.#session = session;
    this.finding = { ...sighting };
    this.#seen = sighting.trail;
  }

  /** `earlier` have done their cutting. */
  async run(atlas: Atlas, earlier: Shrinker[], isOutOfTime: () => boolean): Promise<void> {
    const { finding } = this;
    for (const shortcut of this.#shortcuts(atlas, earlier)) if (await this.#attempt(shortcut)) break;
    for (let replays = 0; replays < REPLAYS && !finding.repeats; replays++) await this.#play(this.#seen);
    if (!(finding.repeats ??= false)) return;
    let round = { size: Infinity, at: 0 };
    for (let isFresh = true; ;) {
      let wasCut = false;
      for (const steps of this.#cuts(round)) {
        if (isOutOfTime()) return;
        if ((wasCut = await this.#attempt({ ...finding.trail, steps }))) break;
      }
      if (!wasCut && isFresh) break;
      isFresh = !wasCut;
      if (isFresh) round = { size: Infinity, at: 0 };
    }
    finding.isShortest = true;
    const hasExtras = finding.trail.steps.some(({ call, plain }) => canonical(call) !== canonical(plain));
    const plainSteps = finding.trail.steps.map((step) => ({ ...step, call: step.plain }));
    if (hasExtras && (await this.#attempt({ ...finding.trail, steps: plainSteps }))) return;
    // A fault that comes by chance may have shown on a short way by luck.
    if (finding.symptom.kind !== 'hang' && !(await this.#play(finding.trail))) finding.repeats = false;
  }

  *#cuts(round: Round): Generator<Step[]> {
    const { trail, symptom } = this.finding;
    const { steps } = trail;
    // A dead end is only looked for after the last step, so its end can be cut too.
    if (symptom.kind === 'dead-end')
      for (let size = steps.length; size > 0; size >>= 1) yield steps.slice(0, steps.length - size);
    yield* cutsOf(steps, round);
    // Calls that do not matter are often strewn among those that do.
    const names = steps.map(({ call }) => canonical(call));
    for (const name of new Set(names)) if (name !== names.at(-1)) yield steps.filter((_, at) => names[at] !== name);
    // A step that changed nothing in view, such as one that moved the focus, and the next may be one choice in all.
    for (const [at, step] of steps.length <= SHORT ? steps.entries() : [])
      if (step.from.exact === steps[at + 1]?.from.exact)
        for (const call of step.others.toReversed()) yield steps.toSpliced(at, 2, { ...step, call, plain: call });
  }

  #shortcuts(atlas: Atlas, earlier: Shrinker[]): Trail[] {
    const { trail } = this.finding;
    const last = trail.steps.at(-1);
    const known = last && atlas.shortestWayTo(last.from.rough);
    const direct = known ? [{ ...known, steps: withoutLoops([...known.steps, last], 'rough') }] : [];
    const own = [trail.steps.slice(-1), withoutLoops(trail.steps, 'rough'), withoutLoops(trail.steps, 'exact')];
    return [
      ...direct,
      ...earlier.flatMap((other) => this.#byWayOf(other)),
      ...own.map((steps) => ({ ...trail, steps })),
    ]
      .filter(({ steps }) => steps.length < trail.steps.length)
      .toSorted((one, other) => one.steps.length - other.steps.length);
  }

  /** Faults come in bunches, and the way to one that was seen on the way here has been cut already. */
  #byWayOf(other: Shrinker): Trail[] {
    const { steps } = this.#seen;
    const { trail } = other.finding;
    const parting = other.#seen.steps.findIndex(({ call }, at) => canonical(call) !== canonical(steps[at]?.call));
    const shared = parting < 0 ? other.#seen.steps.length : parting;
    if (shared === 0 || other.#seen.steps.length - shared > SHORT) return [];
    const ways = [
      [...trail.steps.slice(0, -1), ...steps.slice(-1)],
      [...trail.steps, ...steps.slice(shared)],
    ];
    return ways.map((way) => ({ ...trail, steps: way }));
  }

  async #attempt(trail: Trail): Promise<boolean> {
    const name = nameOf(trail);
    if (this.#tried.has(name)) return false;
    this.#tried.add(name);
    return this.#play(trail);
  }

  /** How many of the steps the game in play has taken already. Undefined if it has to begin anew. */
  #playedOf({ start, steps }: Trail): number | undefined {
    const { trail } = this.#session;
    const { length } = trail.steps;
    const isOnTheWay = length < steps.length && nameOf(trail) === nameOf({ start, steps: steps.slice(0, length) });
    return this.#mayGoOn && isOnTheWay ? length : undefined;
  }

  /** Steps that the game refuses are passed over. If the fault shows, the finding becomes what was played. */
  async #play({ start, steps }: Trail): Promise<boolean> {
    const session = this.#session;
    const wanted = this.finding.symptom;
    const sameIn = (symptoms: Symptom[]) => symptoms.find((symptom) => isSameSymptom(symptom, wanted));
    const played = this.#playedOf({ start, steps });
    let symptoms = played === undefined ? await session.begin(start) : [];
    for (const { call } of steps.slice(played)) {
      if (sameIn(symptoms) || symptoms.some(isFatal) || session.seen.over) break;
      symptoms = await session.take(call);
    }
    const trail = { start, steps: [...session.trail.steps] };
    let symptom = sameIn(symptoms);
    if (wanted.kind === 'dead-end' && !symptoms.some(isFatal)) {
      const mayBeStuck = wanted.key.endsWith(session.sketch.screen);
      const stuck = withNoChoice(session) ?? (mayBeStuck ? await withNoEffect(session, 'quick') : undefined);
      symptom = stuck && sameIn([stuck]);
    }
    this.#mayGoOn = !symptom && symptoms.length === 0 && !session.movesByItself;
    if (!symptom) return false;
    // A picture is slow, so the ways between the first and the last go without.
    if (!this.finding.repeats || this.finding.isShortest) this.finding.picture = await session.picture();
    Object.assign(this.finding, { symptom, trail, repeats: true });
    return true;
  }
}
