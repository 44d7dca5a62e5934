import { isObject } from '../../core/util/json.ts';

export const REDACTED = '[secret]';
/** Anything shorter occurs all over ordinary text. */
const SHORTEST_SECRET = 4;

/** Knows every secret of every seat, and takes them out of whatever is shown or stored. */
export class Redactor {
  readonly #forms = new Set<string>();
  #pattern?: RegExp;

  /** For a process of ours that writes a log of its own. */
  get secrets(): string[] {
    return [...this.#forms];
  }

  hide(secret: unknown): void {
    if (typeof secret !== 'string' || secret.length < SHORTEST_SECRET || secret === REDACTED || this.#forms.has(secret))
      return;
    const inForm = new URLSearchParams({ s: secret }).toString().slice(2);
    for (const form of [secret, JSON.stringify(secret).slice(1, -1), inForm, inForm.replaceAll('+', '%20')])
      this.#forms.add(form);
    const longestFirst = [...this.#forms].toSorted((a, b) => b.length - a.length);
    this.#pattern = new RegExp(longestFirst.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'), 'g');
  }

  text(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, REDACTED) : text;
  }

  value<Value>(value: Value): Value {
    if (!this.#pattern) return value;
    if (typeof value === 'string') return this.text(value) as Value;
    if (Array.isArray(value)) return value.map((part: unknown) => this.value(part)) as Value;
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [this.text(key), this.value(part)])) as Value;
  }
}
