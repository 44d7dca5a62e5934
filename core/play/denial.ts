import { distance } from 'fastest-levenshtein';
import picomatch from 'picomatch/posix.js';
import { actionName } from '../pack/declared.ts';
import { toolName } from '../schema/tool-schema.ts';

export const KINDS: readonly string[] = ['read', 'write', 'destructive', 'cheat'];
export const PATTERN_OPTIONS = { bash: true, dot: true, nonegate: true };

const IS_PATTERN = /[*?[{(]/;
const PARTS = /(?:\{[^{}]*\}|\([^()]*\)|[^,;|\n\r，；、｜])+/g;
const WORDS = /(?:\{[^{}]*\}|\([^()]*\)|\S)+/g;
const BRACKETED = /^(?:\[([^[\]]*)\]|@?\(([^()]*)\)|\{([^{}]*)\}|[［【](.*)[］】])$/s;
const QUOTES = /^[\s\\"'`“”‘’「」＂＇]+|[\s\\"'`“”‘’「」＂＇]+$/g;
/** What MCP clients put before a tool's name. */
const CLIENT_PREFIX = /^(?:mcp__.+?__|(?:mcp[_.:/-]+)?gamehost[_.:/-]+)/;

const plain = (text: string) =>
  text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .toLowerCase();
/** `End Turn`, `endTurn` and `end_turn` are one name. */
const squeezed = (name: string) => plain(name).replace(/[\s_./:-]/g, '') || name;
const underscored = (text: string) => plain(text).replace(/,\s+/g, ',').replace(/\s+/g, '_');

function piecesOf(text: string, piece: RegExp): string[] {
  const inner = BRACKETED.exec(text)?.slice(1).join('') ?? text;
  return (inner.match(piece) ?? []).map((each) => each.replace(QUOTES, '')).filter(Boolean);
}

/**
 * One item of a `deny`, in every way that it can be read: as a kind, as an action's name, the game's own name for it or
 * its tool's, as a pattern, or as a list of those. Where it can be read in two ways, both hold.
 */
export class Denial {
  readonly text: string;
  /** It is one of several words, which may together be a game's name for an action. */
  readonly isWord: boolean;
  readonly #game: string;
  readonly #kind?: string;
  readonly #renamed: string;
  /** The text, and the same without a client's prefix and without the game's. */
  readonly #names: string[];
  readonly #patterns: ((name: string) => boolean)[];
  readonly #pieces: Denial[];

  constructor(game: string, text: string, { isWord = false, mayBeKind = true } = {}) {
    this.isWord = isWord;
    this.#game = game;
    this.text = text.trim();
    const asTool = plain(this.text).replace(CLIENT_PREFIX, '');
    const isOfGame = asTool.startsWith(game) && /^[_.:/].+/.test(asTool.slice(game.length));
    const forms = [...new Set([plain(this.text), asTool, isOfGame ? asTool.slice(game.length + 1) : ''])].filter(
      Boolean,
    );
    this.#kind = mayBeKind ? KINDS.find((kind) => forms.includes(kind)) : undefined;
    this.#renamed = actionName(text);
    this.#names = forms.map(squeezed);
    this.#patterns = forms
      .filter((form) => IS_PATTERN.test(form))
      .map((form) => picomatch(underscored(form), PATTERN_OPTIONS));
    this.#pieces = this.#split();
  }

  get isPattern(): boolean {
    return this.#patterns.length > 0;
  }

  covers(action: string, kind: string, gameName?: string): boolean {
    return (
      this.#kind === kind ||
      this.#isNameOf(action, gameName) ||
      this.#pieces.some((piece) => piece.covers(action, kind, gameName))
    );
  }

  /** The pieces that are no kind and name none of these actions. */
  unmatched(actions: readonly (readonly [action: string, gameName?: string])[]): Denial[] {
    if (!this.text || this.#kind || actions.some(([action, gameName]) => this.#isNameOf(action, gameName))) return [];
    return this.#pieces.length > 0 ? this.#pieces.flatMap((piece) => piece.unmatched(actions)) : [this];
  }

  /** Whether it looks like a slip of the finger for this name. Names that differ in a number are meant to. */
  nearlyNames(name: string): boolean {
    const lettersOf = (text: string) => text.replace(/[\d*?]/g, '');
    const wanted = lettersOf(squeezed(name));
    return this.#names.map(lettersOf).some((typed) => {
      const slips = distance(typed, wanted);
      return slips > 0 && slips <= Math.min(2, Math.max(typed.length, wanted.length) / 3);
    });
  }

  #isNameOf(action: string, gameName = action): boolean {
    if (action === this.#renamed) return true;
    const names = gameName === action ? [action] : [action, gameName];
    if (names.some((name) => this.#names.includes(squeezed(name)))) return true;
    if (this.#patterns.some((matches) => names.some((name) => matches(underscored(name))))) return true;
    const asTool = this.#names.filter((name) => name.startsWith(this.#game));
    return asTool.length > 0 && asTool.includes(squeezed(toolName(this.#game, action)));
  }

  #split(): Denial[] {
    const differs = (pieces: string[]) => pieces.length !== 1 || pieces[0] !== this.text;
    const parts = piecesOf(this.text, PARTS);
    if (differs(parts)) return parts.map((part) => new Denial(this.#game, part));
    const words = piecesOf(this.text, WORDS);
    if (!differs(words)) return [];
    // A game's `write letter` or `use *` must not deny every write, or everything.
    const areKinds = words.every((word) => KINDS.includes(plain(word)));
    return words
      .filter((word) => word !== '*')
      .map(
        (word) =>
          new Denial(this.#game, word, { isWord: true, mayBeKind: areKinds || !/^(read|write)$/.test(plain(word)) }),
      );
  }
}
