import type { Row, Section, Verdict, View } from '../../core/pack/view.ts';
import { NEXT_STEP } from '../../core/protocol/errors.ts';
import { mapValues } from '../../core/util/json.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { Redactor } from '../storage/redactor.ts';

/** What a pack says, as it may be shown. Only what people and models read is touched, never what play rests on. */

const HOST_WORDS = ['your turn', 'no_effect', ...Object.keys(NEXT_STEP)];
/** The fields of a page, a check or a picture by which the host or a client finds something. */
const NAMING_FIELDS = ['id', 'status', 'mimeType', 'label'];

/** The view must have been checked. Rows that hold no secret stay the same objects, which later work can skip. */
export function shownView(view: View, redactor: Redactor): View {
  if (redactor.isEmpty) return view;
  const isChoice = (text: string) =>
    view.legal.some(({ action, args = {} }) => action === text || Object.values(args).flat().includes(text));
  // Players match a row to the legal action that names it.
  const shown = (text: string) => {
    const hidden = redactor.text(text);
    return hidden !== text && isChoice(text) ? text : hidden;
  };
  const shownRow = ({ key, text, data }: Row, shownKey = key): Row => {
    const shownData = redactor.value(data, shown);
    const isFigure = (typeof data === 'number' || typeof data === 'boolean') && text === String(data);
    return {
      key: shownKey !== key && isChoice(key) ? key : shownKey,
      ...(text !== undefined && { text: isFigure ? text : shown(text) }),
      ...(data !== undefined && { data: shownData }),
    };
  };
  const shownSection = ({ rows, summary }: Section): Section => {
    const keys = rows.every((row) => redactor.isClean(row)) ? undefined : redactor.keys(rows.map(({ key }) => key));
    return {
      rows: keys ? rows.map((row, at) => (redactor.isClean(row) ? row : shownRow(row, keys[at]))) : rows,
      ...(summary !== undefined && { summary: redactor.text(summary) }),
    };
  };
  const { sections, definitions, paused, actions } = view;
  return {
    ...view,
    sections: mapValues(sections, (section) => section && shownSection(section)),
    ...(definitions && { definitions: redactor.value(definitions) }),
    ...(paused && { paused: redactor.value(paused) }),
    ...(actions && {
      actions: mapValues(actions, (spec) => ({ ...spec, description: redactor.text(spec.description) })),
    }),
  };
}

export function shownVerdict(verdict: Verdict, redactor: Redactor): Verdict {
  const { code, message, data } = verdict;
  return {
    ...verdict,
    code: code && redactor.name(code),
    message: redactor.value(message),
    data: redactor.value(data),
  };
}

/** Pages, a review, the doctor's checks or a screenshot's labels. */
export function shownAnswer<Answer>(answer: Answer, redactor: Redactor): Answer {
  return redactor.value(answer, (text, key) =>
    key === 'base64' ? text : NAMING_FIELDS.includes(key) ? redactor.name(text) : redactor.text(text),
  );
}

/** All that a reply must be able to say unedited, for `Redactor.offered`. */
export function offeredWords(seat: string, manifest: Manifest, view?: View): () => string {
  return () => {
    const inputs = mapValues({ ...view?.actions, ...manifest.actions }, ({ input }) => input ?? null);
    return JSON.stringify([HOST_WORDS, seat, inputs, view?.legal, view?.legalText, Object.keys(view?.sections ?? {})]);
  };
}
