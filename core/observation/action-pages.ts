import type { ActionSpec, Manifest } from '../../schemas/types/manifest.js';
import type { Page } from '../pack/index.ts';
import { propertiesOf, shapeOf } from '../schema/tool-schema.ts';
import { isObject } from '../util/json.ts';
import { indented, jsonText, oneLine, shorten } from '../util/text.ts';
import { keyText } from './blocks.ts';
import { asData } from './lookalikes.ts';

const SUMMARY_CHARS = 120;
// A game's actions keep their objects while they stay the same.
const made = new WeakMap<ActionSpec, Page>();

export function actionPage([name, spec]: [string, ActionSpec]): Page {
  const kept = made.get(spec);
  if (kept?.id === name) return kept;
  const { description, kind, input = {} } = spec;
  const notes = Object.entries(propertiesOf(input, input)).flatMap(([argument, schema]) => {
    if (!isObject(schema)) return [];
    const facts = [schema.description, schema.default !== undefined && `Default ${jsonText(schema.default)}.`];
    const said = facts.filter((fact) => typeof fact === 'string').join(' ');
    return said ? [`- ${keyText(argument)}: ${indented(said)}`] : [];
  });
  // The page's own last line starts with `Schema:`.
  const about = /^Schema\b/.test(description) ? indented(`\n${description}`).slice(1) : asData(description);
  const lines = [`${keyText(name)} ${shapeOf(input)} (${kind})`, about, ...notes, `Schema: ${jsonText(input)}`];
  const page = { id: name, title: description, text: lines.join('\n') };
  made.set(spec, page);
  return page;
}

export function contentsText(
  manifest: Manifest,
  pages: Page[],
  actions: [string, ActionSpec][],
  canLookUp: boolean,
): string {
  const firstSentence = (text: string) => oneLine(shorten(text.split(/(?<=\.)\s|\n/, 1)[0] ?? '', SUMMARY_CHARS));
  return [
    `${manifest.id}: ${indented(manifest.description ?? manifest.game.name)}`,
    ...(pages.length ? ['Pages:', ...pages.map(({ id, title }) => `${keyText(id)}: ${oneLine(title)}`)] : []),
    'Actions (each is a page too):',
    ...actions.map(
      ([name, spec]) =>
        `${keyText(name)} ${shorten(shapeOf(spec.input), SUMMARY_CHARS)}: ${firstSentence(spec.description)}`,
    ),
    canLookUp ? 'query searches these, and looks things up by name or id.' : 'query searches these.',
  ].join('\n');
}
