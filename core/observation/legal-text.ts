import type { Legal, View } from '../pack/view.ts';
import type { Actions } from '../play/actions.ts';
import { requiredOf } from '../schema/tool-schema.ts';
import { countWork } from '../util/fair-share.ts';
import { isObject, type JsonObject } from '../util/json.ts';
import { isAllVisible, jsonText } from '../util/text.ts';

/** Per argument, the values that it may take. Every combination is legal. */
type Product = Map<string, string[]>;

/** Each argument takes a pass over all entries. Past this many values in all, the rest stays unmerged. */
const MERGED_VALUES = 100_000;

/** One line per action: `card=BASH|STRIKE target=1|2; card=DEFEND`, with `name=…` or `name?` for a free argument. */
export function legalRows(view: View, actions: Actions): Map<string, string> {
  const byAction = new Map<string, Legal[]>();
  for (const entry of view.legal) {
    if (!actions.allows(entry)) continue;
    const entries = byAction.get(entry.action) ?? [];
    byAction.set(entry.action, entries);
    entries.push(entry);
  }
  const rows = new Map<string, string>();
  for (const [action, entries] of byAction) {
    const phrase = view.legalText && Object.hasOwn(view.legalText, action) ? view.legalText[action] : undefined;
    rows.set(action, phrase ?? knownChoicesText(entries, actions.spec(action)?.input));
  }
  return rows;
}

/** By an action's first entry. Views share the entries that have not changed, but clients may be allowed different ones. */
const lastTexts = new WeakMap<Legal, { entries: Legal[]; input?: JsonObject; text: string }>();

function knownChoicesText(entries: Legal[], input: JsonObject | undefined): string {
  const first = entries[0] as Legal;
  const last = lastTexts.get(first);
  const isSame = last?.entries.length === entries.length && last.entries.every((entry, at) => entry === entries[at]);
  if (isSame && last.input === input) return last.text;
  const text = choicesText(entries, input);
  lastTexts.set(first, { entries, input, text });
  return text;
}

function choicesText(entries: Legal[], input: JsonObject | undefined): string {
  let products = entries.map(
    ({ args = {} }): Product =>
      new Map(Object.entries(args).map(([name, value]) => [valueText(name), [valueText(value)]])),
  );
  const bound = new Set(products.flatMap((product) => [...product.keys()]));
  let room = MERGED_VALUES;
  for (const name of [...bound].toReversed()) {
    if ((room -= products.reduce((sum, { size }) => sum + size + 1, 0)) < 0) break;
    products = mergeOn(name, products);
  }
  countWork((MERGED_VALUES - room + entries.length) * 10);
  const required = new Set(requiredOf(input));
  const free = Object.keys(isObject(input?.properties) ? input.properties : {})
    .filter((name) => !bound.has(valueText(name)))
    .map((name) => (required.has(name) ? `${valueText(name)}=…` : `${valueText(name)}?`));
  const choices = products.map((product) =>
    [...product].map(([name, values]) => `${name}=${values.join('|')}`).join(' '),
  );
  const listed = bound.size > 0 ? choices.map((choice) => choice || '(none)').join('; ') : '';
  return [listed, ...free].filter(Boolean).join(' ');
}

function mergeOn(name: string, products: Product[]): Product[] {
  const merged = new Map<string, { product: Product; values: Set<string> }>();
  for (const product of products) {
    const others = JSON.stringify([...product].map(([key, values]) => (key === name ? key : [key, values])));
    const group = merged.get(others) ?? { product, values: new Set<string>() };
    merged.set(others, group);
    for (const value of product.get(name) ?? []) group.values.add(value);
  }
  return [...merged.values()].map(({ product, values }) =>
    product.has(name) ? product.set(name, [...values]) : product,
  );
}

function valueText(value: unknown): string {
  const plain = typeof value === 'string' && /^[^\s|;="'…]+$/.test(value) && isAllVisible(value);
  return plain ? value : jsonText(value);
}
