import { HiddenLines } from '../secrets/hidden-lines.ts';
import type { Redactor } from '../storage/redactor.ts';

type Stream = 'stdout' | 'stderr';

/** A runner that spins while it prints never answers. */
const CHARS_HELD = 256 * 1024;

/** What a pack prints, without secrets. It may print one before the host has heard of it, so the runner is asked first. */
export class Printed {
  readonly #lines: Record<Stream, HiddenLines>;
  readonly #ask: () => Promise<unknown>;
  readonly #tell: (lines: string) => void;
  readonly #held: [Stream, string][] = [];
  #heldChars = 0;
  #isAsking = false;

  /** Any answer to `ask` brings the secrets declared so far. */
  constructor(redactor: Redactor, ask: () => Promise<unknown>, tell: (lines: string) => void) {
    this.#lines = { stdout: new HiddenLines(redactor), stderr: new HiddenLines(redactor) };
    this.#ask = ask;
    this.#tell = (lines) => lines && tell(lines);
  }

  add(stream: Stream, text: string): void {
    this.#held.push([stream, text]);
    if ((this.#heldChars += text.length) > CHARS_HELD) this.#release(this.#held.length);
    if (!this.#isAsking) void this.#askAndRelease();
  }

  end(): void {
    this.#release(this.#held.length);
    for (const lines of Object.values(this.#lines)) this.#tell(lines.end());
  }

  async #askAndRelease(): Promise<void> {
    this.#isAsking = true;
    while (this.#held.length > 0) {
      const count = this.#held.length;
      await this.#ask().catch(() => {});
      this.#release(count);
    }
    for (const lines of Object.values(this.#lines)) this.#tell(lines.soFar());
    this.#isAsking = false;
  }

  #release(count: number): void {
    for (const [stream, text] of this.#held.splice(0, count)) {
      this.#heldChars -= text.length;
      this.#tell(this.#lines[stream].add(text));
    }
  }
}
