import { isObject } from '../../core/util/json.ts';

const DAMAGES = { null: null, dropped: undefined, 'an object': {}, 'a list': [], 'a text': 'odd', 'a number': 7 };
const SLIPS = /undefined|NaN|Infinity|\bnull|\[object /g;

/** Every field and member, but of a list's members only the first with each set of fields. */
function* placesIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return;
  const kinds = new Set();
  for (const [key, part] of Object.entries(value)) {
    const kind = Array.isArray(value) && isObject(part) ? Object.keys(part).join() : key;
    if (kinds.has(kind)) continue;
    kinds.add(kind);
    yield [...path, key];
    yield* placesIn(part, [...path, key]);
  }
}

function withPart(whole, [key, ...rest], part) {
  const inner = rest.length > 0 ? withPart(whole[key], rest, part) : part;
  if (Array.isArray(whole)) return inner === undefined ? whole.toSpliced(key, 1) : whole.with(key, inner);
  const { [key]: _, ...others } = whole;
  return inner === undefined ? others : { ...whole, [key]: inner };
}

/**
 * Copies of a state, each with one field nulled or dropped, or with `mistyped` also of another type. They share what is
 * unchanged. `path` is such as `hand.0.cost`; `seen` lets many states skip the paths that one has tried.
 */
export function* oddCopies(state, { mistyped = false, seen = new Set() } = {}) {
  const damages = Object.entries(DAMAGES).slice(0, mistyped ? undefined : 2);
  for (const place of placesIn(state)) {
    const path = place.join('.');
    if (seen.has(path)) continue;
    seen.add(path);
    for (const [how, part] of damages) yield { path, how, state: withPart(state, place, part) };
  }
}

function slipsIn({ sections, definitions, legalText }) {
  const { odd: _, ...others } = sections;
  const parts = Object.values(others).flatMap((part) => [
    part?.summary,
    ...(part?.rows ?? []).flatMap(({ key, text }) => [key, text]),
  ]);
  const texts = [...parts, ...Object.entries(definitions ?? {}).flat(), ...Object.values(legalText ?? {})];
  return texts.filter((text) => text?.match(SLIPS));
}

/**
 * What goes wrong on the odd copies of a state, as lines; a test expects none. `viewOf(state, {path, how})` reads and
 * views as the pack does, and may assert more. It must not throw, nor show `undefined`, `null` or `NaN` outside `odd`.
 * It returns nothing for a copy that is rightly refused.
 */
export async function oddFieldFaults(state, viewOf, options) {
  const faults = [];
  const usual = new Set(slipsIn(await viewOf(state, { path: '', how: 'whole' })));
  for (const { state: copy, ...damage } of oddCopies(state, options)) {
    try {
      const view = await viewOf(copy, damage);
      const slip = view && slipsIn(view).find((text) => !usual.has(text));
      if (slip) faults.push(`${damage.path} ${damage.how}: shows ${slip}`);
    } catch (error) {
      faults.push(`${damage.path} ${damage.how}: ${error.message}`);
    }
  }
  return faults;
}
