import { literally } from '../../core/flows/placeholders.ts';
import { canonical } from '../../core/util/json.ts';
import { Chance } from '../testkit/chance.ts';
import { completed, needsText } from './guesses.ts';
import type { Session } from './session.ts';
import type { Symptom } from './symptoms.ts';
import type { Leaf, Sketch } from './views.ts';

/** A game that has no way to say that it is over usually writes it. */
const LAST_WORDS =
  /game ?over|\byou(?:'ve| have)? (?:win|won|lose|lost|died?|escaped)|\bwins\b|victory|defeat|the end|congratulations|thanks? (?:you )?for playing/i;
const ROUNDS = { thorough: 4, quick: 1 };
/** An entry that gets a place or some other free argument is tried with several. */
const GUESSES = 4;
const MARKS = 6;
const MARK_CHARS = 100;

/** The match is not over, and nothing but a new start is legal. */
export function withNoChoice(session: Session): Symptom | undefined {
  const { seen, choices, sketch, manifest } = session;
  if (seen.over || seen.status === 'busy' || choices.length > 0) return undefined;
  const assert = `over || legal.exists(name, name != ${JSON.stringify(manifest.start?.action ?? '')})`;
  const message = 'A dead end: the match is not over, and no action is legal.';
  return { kind: 'dead-end', key: `no choice ${sketch.screen}`, message, check: { assert } };
}

/**
 * Tries every choice, and gives a symptom if none changes the view or the picture.
 * What else goes wrong meanwhile is passed to `report`.
 */
export async function withNoEffect(
  session: Session,
  effort: keyof typeof ROUNDS,
  report: (symptoms: Symptom[]) => void = () => {},
): Promise<Symptom | undefined> {
  const { sketch, choices, first } = session;
  const saysItIsOver = [...sketch.leaves].some(
    ([name, { value }]) =>
      typeof value === 'string' && LAST_WORDS.test(value) && first.leaves.get(name)?.value !== value,
  );
  // If the game lists none of what it takes, the way on may be a word that was not guessed.
  const isAllGuesswork =
    choices.every(({ args }) => Object.keys(args).length === 0) && choices.some((entry) => needsText(entry, session));
  if (choices.length === 0 || saysItIsOver || isAllGuesswork) return undefined;
  const chance = new Chance(0);
  const picture = (await session.picture())?.base64;
  for (let round = 0; round < ROUNDS[effort]; round++) {
    for (const entry of choices) {
      const guesses = Object.keys(entry.args).length > 0 ? 1 : GUESSES;
      const calls = Array.from({ length: guesses }, () => completed(entry, session, chance));
      for (const call of new Map(calls.map((each) => [canonical(each), each])).values()) {
        const symptoms = await session.take(call);
        report(symptoms);
        // A game that throws at each try is stuck for a reason that has been reported.
        if (session.sketch.exact !== sketch.exact || symptoms.some(({ kind }) => kind !== 'invariant'))
          return undefined;
      }
    }
    if (picture !== undefined && picture !== (await session.picture())?.base64) return undefined;
  }
  const message = 'A dead end: the match is not over, and no action changes anything.';
  const check = { assert: literally(`over || !(${marksOf(sketch, first).join(' && ') || 'true'})`), message };
  return { kind: 'dead-end', key: `no effect ${sketch.screen}`, message, check };
}

/** Conditions by which a flow knows the view again, first those that set it apart from the match's first. */
function marksOf(stuck: Sketch, first: Sketch): string[] {
  const isNew = ([name, { value }]: [string, Leaf]) => Number(first.leaves.get(name)?.value !== value);
  return [...stuck.leaves]
    .filter(([, { value }]) => value !== null && JSON.stringify(value).length <= MARK_CHARS)
    .toSorted((one, other) => isNew(other) - isNew(one))
    .slice(0, MARKS)
    .map(
      ([, { path, value }]) =>
        `view${path.map((key) => `[${JSON.stringify(key)}]`).join('')} == ${JSON.stringify(value)}`,
    );
}
