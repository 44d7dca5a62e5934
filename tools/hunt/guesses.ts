import type { CheckedCall } from '../../core/play/actions.ts';
import { dereference, propertiesOf, requiredOf, typesOf } from '../../core/schema/tool-schema.ts';
import type { JsonObject } from '../../core/util/json.ts';
import type { Chance } from '../testkit/chance.ts';
import type { Session } from './session.ts';

const PLACE = /^(to_)?([xy])$/;
const USUAL_SCREEN = { x: 1280, y: 800 };
const PERCENT = { withExamples: 60, other: 10, drag: 25, anyInRange: 50, shownWord: 50 };

/** Fills in the arguments that a legal entry leaves free. */
export function completed({ action, args }: CheckedCall, session: Session, chance: Chance): CheckedCall {
  const input: JsonObject = session.spec(action)?.input ?? {};
  const happens = (percent: number) => chance.below(100) < percent;
  const isAimed = Object.keys(args).length > 0;
  const drags = happens(PERCENT.drag);
  const free = Object.entries(propertiesOf(input, input)).flatMap(([name, part]) => {
    if (name in args) return [];
    const schema = dereference(part, input);
    const isNumber = typesOf(schema, input).some((type) => type === 'number' || type === 'integer');
    const isRequired = requiredOf(input).includes(name);
    const [, isFarEnd, axis] = (isNumber && schema.maximum === undefined && PLACE.exec(name)) || [];
    if (axis && !isRequired) {
      const isWanted = !isAimed && (!isFarEnd || drags || 'examples' in schema);
      return isWanted ? [[name, chance.below(screenSize(session, axis as 'x' | 'y'))]] : [];
    }
    const canGuess = isNumber || 'enum' in schema || schema.type === 'boolean';
    const percent = 'examples' in schema ? PERCENT.withExamples : canGuess ? PERCENT.other : 0;
    if (!isRequired && !happens(percent)) return [];
    const word = isFreeText(schema) && happens(PERCENT.shownWord) && shownWord(schema, session, chance);
    if (word) return [[name, word]];
    const inRange = !('examples' in schema || 'enum' in schema) && happens(PERCENT.anyInRange);
    return [[name, (inRange ? anyInRange(schema, chance) : undefined) ?? chance.sample(schema, input)]];
  });
  return { action, args: { ...Object.fromEntries(free), ...args } };
}

/** The call has a further option, such as the right mouse button, so that it says little of what the listed entry does. */
export function isVariant({ action, args }: CheckedCall, entry: CheckedCall, session: Session): boolean {
  const needed = [...Object.keys(entry.args), ...requiredOf(session.spec(action)?.input)];
  const isOption = ([name, value]: [string, unknown]) => !needed.includes(name) && typeof value !== 'number';
  return Object.keys(entry.args).length > 0 && Object.entries(args).some(isOption);
}

function isFreeText(schema: JsonObject): boolean {
  return schema.type === 'string' && !('enum' in schema || 'const' in schema || 'pattern' in schema);
}

/** The entry needs a text, of which there is no end. */
export function needsText({ action, args }: CheckedCall, session: Session): boolean {
  const input: JsonObject = session.spec(action)?.input ?? {};
  const properties = propertiesOf(input, input);
  return requiredOf(input).some((name) => !(name in args) && isFreeText(dereference(properties[name], input)));
}

/** A game that reads commands usually shows them, now or as it opens. The word ends as an example does, such as with `<Enter>`. */
function shownWord({ examples }: JsonObject, session: Session, chance: Chance): string | undefined {
  const sketch = chance.below(2) === 0 ? session.first : session.sketch;
  const texts = [...sketch.leaves.values()].flatMap(({ value }) => (typeof value === 'string' ? value : []));
  const word = chance.pick([...new Set(texts.join(' ').match(/[\p{L}\d]{1,20}/gu))]);
  const endings = [examples].flat().flatMap((example) => /^\w+(<\w+>|\n)$/.exec(String(example))?.[1] ?? []);
  return word && word + (chance.pick(endings) ?? '');
}

/** Faults gather at the ends of a range. */
function anyInRange({ minimum, maximum }: JsonObject, chance: Chance): number | undefined {
  if (typeof minimum !== 'number' || typeof maximum !== 'number') return undefined;
  return chance.pick([minimum, maximum, minimum + chance.below(Math.floor(maximum - minimum) + 1)]);
}

function screenSize({ sketch }: Session, axis: 'x' | 'y'): number {
  const ending = axis === 'x' ? /(screen|^page\.size)\.width$/ : /(screen|^page\.size)\.height$/;
  const size = [...sketch.leaves].find(([name]) => ending.test(name))?.[1].value;
  return typeof size === 'number' ? size : USUAL_SCREEN[axis];
}
