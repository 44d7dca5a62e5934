import { anyOf } from '../../core/util/patterns.ts';
import { encodingsOf, isCommon, spellingsOf } from './forms.ts';

export type Span = [start: number, end: number];

/** How much of a secret's beginning or end is hidden: beside an ellipsis, at the edge of a text, or standing alone. */
const PIECE_CHARS = { marked: 6, atEdge: 8, alone: 12 };
const ANCHOR_CHARS = PIECE_CHARS.marked;
const MARK_AFTER = /^"?(…|\.\.\.)/;
const MARK_BEFORE = /(…|\.\.\.)"?$/;
const GOES_ON = /[\p{L}\p{N}/]/u;
/** The last letter of an escape such as `\n` or `%20` is no part of the next word. */
const WORD_START = String.raw`(?:(?<![\p{L}\p{N}]|\d\.(?=\d))|(?<=\\[nrt]|%[\dA-Fa-f]{2}|\\u[\dA-Fa-f]{4}|\x1b\[[\d;]*m))`;
const WORD_END = String.raw`(?![\p{L}\p{N}]|(?<=\d)\.\d)`;
const BASIC_LOGIN = /(?<=\bBasic )[A-Za-z\d+/]{4,}={0,2}/g;

/** Finds a fixed set of secrets in text. */
export class Finder {
  readonly #secrets: string[];
  readonly #forms: string[];
  /** The forms that cannot occur by chance, by their first and by their last characters. */
  readonly #byAnchor = new Map<string, Set<string>>();
  readonly #anchors?: RegExp;
  readonly #words?: RegExp;

  constructor(secrets: string[]) {
    this.#secrets = secrets;
    const words = new Set<string>();
    const distinctive = secrets.flatMap(encodingsOf);
    for (const secret of secrets) {
      for (const form of spellingsOf(secret)) {
        if (isCommon(secret) || isCommon(form)) words.add(form);
        else distinctive.push(form);
      }
    }
    this.#forms = [...distinctive, ...words];
    for (const form of distinctive)
      for (const anchor of [form.slice(0, ANCHOR_CHARS), form.slice(-ANCHOR_CHARS)])
        this.#byAnchor.set(anchor, (this.#byAnchor.get(anchor) ?? new Set<string>()).add(form));
    if (distinctive.length > 0) this.#anchors = new RegExp(anyOf(this.#byAnchor.keys()), 'g');
    if (words.size > 0) this.#words = new RegExp(`${WORD_START}(?:${anyOf(words)})${WORD_END}`, 'gu');
  }

  /** Whether the text may end in the middle of a secret. */
  mayGoOn(text: string): boolean {
    return this.#forms.some((form) => {
      const end = text.slice(-form.length);
      for (let at = 0; at < end.length; at++) if (end[at] === form[0] && form.startsWith(end.slice(at))) return true;
      return false;
    });
  }

  /** With `doubtful`, also what may be there by chance: a common secret as a whole word, or a short piece at an edge. */
  find(text: string, doubtful: boolean): Span[] {
    const spans: Span[] = [];
    const anchors = this.#anchors;
    for (let hit = anchors?.exec(text); anchors && hit; hit = anchors.exec(text)) {
      anchors.lastIndex = hit.index + 1;
      for (const form of this.#byAnchor.get(hit[0]) ?? []) spans.push(...piecesAt(text, hit.index, form, doubtful));
    }
    const spanOf = ({ 0: found, index }: RegExpExecArray): Span => [index, index + found.length];
    if (doubtful && this.#words) for (const word of text.matchAll(this.#words)) spans.push(spanOf(word));
    for (const login of text.includes('Basic ') ? text.matchAll(BASIC_LOGIN) : []) {
      const pair = Buffer.from(login[0], 'base64').toString();
      if (this.#secrets.some((secret) => pair.endsWith(`:${secret}`) || pair.startsWith(`${secret}:`)))
        spans.push(spanOf(login));
    }
    return spans;
  }
}

/** The whole form, or the beginning or end that a cut has left of it, around an anchor. */
function piecesAt(text: string, at: number, form: string, doubtful: boolean): Span[] {
  if (text.startsWith(form, at)) return [[at, at + form.length]];
  const isCut = (piece: string, beyond: string, isMarked: boolean) => {
    if (isMarked) return piece.length >= PIECE_CHARS.marked;
    const least = doubtful && beyond === '' ? PIECE_CHARS.atEdge : PIECE_CHARS.alone;
    return piece.length >= least && !isCommon(piece) && !GOES_ON.test(beyond);
  };
  const pieces: Span[] = [];
  let end = at;
  while (end < text.length && text[end] === form[end - at]) end++;
  if (isCut(text.slice(at, end), text.charAt(end), MARK_AFTER.test(text.slice(end, end + 4)))) pieces.push([at, end]);
  const last = at + ANCHOR_CHARS;
  let start = last;
  while (start > 0 && text[start - 1] === form[form.length - 1 - (last - start)]) start--;
  const before = text.slice(Math.max(0, start - 4), start);
  if (isCut(text.slice(start, last), before.slice(-1), MARK_BEFORE.test(before))) pieces.push([start, last]);
  return pieces;
}
