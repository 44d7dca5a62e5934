import type { Row } from '../../core/pack/view.ts';
import { isSameJson } from '../../core/util/json-changes.ts';
import { isObject } from '../../core/util/json.ts';
import { oncePer } from '../../core/util/once-per.ts';
import { Finder, type Span } from '../secrets/finder.ts';

export const REDACTED = '[secret]';
const CREDENTIAL_KEY = /pass(w(or)?d|phrase|code)?$|pwd?$|^pin$|secret|token$|api[-_]?key|^auth|cookie/i;

/** Says what becomes of each string, which stands under `key`. */
type Rule = (text: string, key: string) => string;

/**
 * Takes secrets out of copies that leave the host. A common secret, such as `1234` or `dragon`, is also a word of the
 * game, so how far it is hidden depends on whether the copy is only read, or has to work.
 */
export class Redactor {
  readonly #secrets = new Set<string>();
  readonly #learnt?: (secret: string) => void;
  #finder?: Finder;
  #isClean?: (row: Row) => boolean;
  /** The words that a player needs in order to act. `reply` and `data` leave them, as they are never edited. */
  offered: () => string = () => '';

  constructor(learnt?: (secret: string) => void) {
    this.#learnt = learnt;
  }

  get secrets(): string[] {
    return [...this.#secrets];
  }

  get isEmpty(): boolean {
    return this.#secrets.size === 0;
  }

  /** Takes text, a number, or a list of them. */
  hide(value: unknown): void {
    if (Array.isArray(value)) return value.forEach((part) => this.hide(part));
    const secret = typeof value === 'number' ? String(value) : value;
    if (typeof secret !== 'string' || !secret.trim() || secret.includes(REDACTED) || this.#secrets.has(secret)) return;
    this.#secrets.add(secret);
    this.#finder = this.#isClean = undefined;
    this.#learnt?.(secret);
  }

  /** Whether a row holds none of the secrets that are known now, not even a common one. */
  isClean(row: Row): boolean {
    return (this.#isClean ??= oncePer((each: Row) => isSameJson(each, this.value(each))))(row);
  }

  /** For text that is only read. A common secret is hidden where it is a whole word. */
  text(text: string): string {
    return this.#replace(text, true);
  }

  /** For a key, an id or a code, by which something is found. A common secret stays. */
  name(text: string): string {
    return this.#replace(text, false);
  }

  /** Keys as `name` gives them, and still distinct. */
  keys(keys: string[]): string[] {
    let taken: Set<string> | undefined;
    return keys.map((key) => {
      const hidden = this.name(key);
      if (hidden === key) return key;
      taken ??= new Set(keys);
      let free = hidden;
      for (let copy = 2; taken.has(free); copy++) free = `${hidden}#${copy}`;
      taken.add(free);
      return free;
    });
  }

  /** For JSON that is only read. */
  value<Value>(value: Value, rule: Rule = (text) => this.text(text)): Value {
    return this.isEmpty ? value : (this.#walk(value, '', rule) as Value);
  }

  /** For JSON that must work again, such as a flow's arguments. A common secret goes only from under a key like `password`. */
  data<Value>(value: Value): Value {
    const isOffered = this.#isOffered();
    return this.value(value, (text, key) =>
      CREDENTIAL_KEY.test(key) ? this.text(text) : this.#replace(text, false, isOffered),
    );
  }

  /** For frames and traced calls. A common secret goes from sentences, and from under such a key. */
  traffic<Value>(value: Value): Value {
    return this.value(value, (text, key) => this.#replace(text, CREDENTIAL_KEY.test(key) || text.includes(' ')));
  }

  /** For what the host has put together. The pack's part is hidden already; this finds what clients wrote, such as notes. */
  reply<Value>(value: Value): Value {
    if (this.isEmpty) return value;
    const isOffered = this.#isOffered();
    return this.#walk(value, '', (text) => this.#replace(text, false, isOffered), false) as Value;
  }

  /** In place, so that the error keeps its class and detail. */
  error<Thrown>(error: Thrown): Thrown {
    if (error instanceof Error && this.text(error.message) !== error.message) error.message = this.text(error.message);
    return error;
  }

  /** The place at or after `at` where a cut splits no secret. */
  safeCut(text: string, at: number): number {
    return this.#find(text, true).reduce((cut, [start, end]) => (start < cut && cut < end ? end : cut), at);
  }

  /** Whether the text may end in the middle of a secret. */
  mayGoOn(text: string): boolean {
    return this.#ready().mayGoOn(text);
  }

  #ready(): Finder {
    return (this.#finder ??= new Finder(this.secrets));
  }

  #isOffered(): (found: string) => boolean {
    let offered: string | undefined;
    return (found) =>
      [found, JSON.stringify(found).slice(1, -1)].some((form) => (offered ??= this.offered()).includes(form));
  }

  #find(text: string, doubtful: boolean): Span[] {
    return this.#ready()
      .find(text, doubtful)
      .toSorted(([a], [b]) => a - b);
  }

  #walk(value: unknown, key: string, rule: Rule, inKeys = true): unknown {
    if (typeof value === 'string') return rule(value, key);
    if (typeof value === 'number' && this.#secrets.has(String(value)) && CREDENTIAL_KEY.test(key))
      return rule(String(value), key) === REDACTED ? REDACTED : value;
    if (Array.isArray(value)) return value.map((part: unknown) => this.#walk(part, key, rule, inKeys));
    if (!isObject(value)) return value;
    const keys = Object.keys(value);
    const shown = inKeys ? this.keys(keys) : keys;
    return Object.fromEntries(keys.map((inner, at) => [shown[at], this.#walk(value[inner], inner, rule, inKeys)]));
  }

  #replace(text: string, doubtful: boolean, stays?: (found: string) => boolean): string {
    if (this.isEmpty) return text;
    // Text may pass twice, and the mark must survive a secret such as `secret`.
    if (text.includes(REDACTED)) {
      const parts = text.split(REDACTED);
      return parts.map((part) => this.#replace(part, doubtful, stays)).join(REDACTED);
    }
    let shown = '';
    let done = 0;
    for (const [start, end] of this.#find(text, doubtful)) {
      if (stays?.(text.slice(start, end))) continue;
      if (start >= done) shown += text.slice(done, start) + REDACTED;
      done = Math.max(done, end);
    }
    return shown + text.slice(done);
  }
}
