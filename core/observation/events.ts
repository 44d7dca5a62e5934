import { LIMITS } from '../protocol/limits.ts';
import { printable, quote, shorten } from '../util/text.ts';

/** The latest things that happened at a seat. Positions count every event ever added. */
export class EventLog {
  #kept: string[] = [];
  #end = 0;

  get end(): number {
    return this.#end;
  }

  add(text: string, from?: string): void {
    const said = shorten(text, LIMITS.eventChars);
    this.#kept.push(from === undefined ? printable(said) : `${quote(shorten(from, 200))} says ${quote(said)}`);
    this.#end++;
    if (this.#kept.length > LIMITS.events) this.#kept.shift();
  }

  between(start: number, end: number): string[] {
    const first = this.#end - this.#kept.length;
    return this.#kept.slice(Math.max(0, start - first), Math.max(0, end - first));
  }
}
