import type { Redactor } from '../storage/redactor.ts';

/** Of an endless line, enough is held back to hold the start of any secret. */
export const LINE_CHARS = 16 * 1024;

/** Output as whole lines without secrets, since a secret may arrive in two pieces. */
export class HiddenLines {
  readonly #redactor: Redactor;
  #unfinished = '';

  constructor(redactor: Redactor) {
    this.#redactor = redactor;
  }

  /** The lines that this piece completes. */
  add(piece: string): string {
    const text = this.#unfinished + piece;
    let cut = text.lastIndexOf('\n') + 1;
    if (text.length - cut > 2 * LINE_CHARS) cut = this.#redactor.safeCut(text, text.length - LINE_CHARS);
    this.#unfinished = text.slice(cut);
    return this.#redactor.text(text.slice(0, cut));
  }

  /** The unfinished line, unless a secret may go on from it. */
  soFar(): string {
    if (this.#redactor.mayGoOn(this.#unfinished)) return '';
    const text = this.#redactor.text(this.#unfinished);
    this.#unfinished = '';
    return text;
  }

  end(): string {
    return this.#unfinished && this.add('\n');
  }
}
