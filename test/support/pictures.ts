import { checkedPicture } from '../../core/observation/picture.ts';
import { observationOf } from '../../core/observation/render.ts';

const asSent = (value) => JSON.parse(JSON.stringify(value));

function within(drawings, found = []) {
  for (const drawing of drawings) {
    found.push(drawing);
    within(drawing.children ?? [], found);
  }
  return found;
}

/** A pack's picture of a view as the host would pass it on, with its words and clicks. It throws on a slip of the pen. */
export function drawn(pack, shown) {
  const { status, view, legal, definitions } = observationOf(shown, { allows: () => true }, [], 0);
  const given = pack.picture(asSent({ status, view, legal, definitions }));
  if (!given) return undefined;
  const picture = checkedPicture(given, legal);
  const parts = within(picture.drawings);
  const words = parts.filter((part) => typeof part === 'string');
  const values = parts.map(({ attributes = {} }) => Object.values(attributes).join());
  const slip = [picture.label, ...words, ...values].find((text) =>
    /undefined|NaN|Infinity|\bnull|\[object /.test(text),
  );
  if (slip !== undefined) throw new Error(`The picture shows ${slip}`);
  return { picture, parts, words, calls: parts.flatMap(({ call }) => call ?? []) };
}
