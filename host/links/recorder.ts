import { appendFileSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import type { RecordingLine } from '../../schemas/types/recording.js';
import { readIfPresent } from '../storage/files.ts';
import type { Redactor } from '../storage/redactor.ts';
import { FrameChanges } from './frame-changes.ts';
import { recordable } from './recorded-frame.ts';

const NEWLINE = 0x0a;
const LINES_HELD = 1_000;

/** Appends a seat's frames to a file, one JSON line each. */
export class Recorder {
  readonly path: string;
  readonly #redactor: Redactor;
  readonly #startedAt = performance.now();
  #changes = new FrameChanges();
  /** The file's size after the last write. */
  #size?: number;
  #held: RecordingLine[] = [];

  /** An earlier recording in the file is continued, never replaced. */
  constructor(path: string, pack: string, redactor: Redactor) {
    this.path = path;
    this.#redactor = redactor;
    try {
      mkdirSync(dirname(path), { recursive: true });
      const header = `${JSON.stringify({ format: 1, pack } satisfies RecordingLine)}\n`;
      const before = readIfPresent(path);
      if (!before?.length) writeFileSync(path, header);
      else if (before.toString('utf8', 0, header.length) !== header)
        throw new Error(`it holds something other than a recording of ${pack}`);
      else if (before.at(-1) !== NEWLINE) appendFileSync(path, '\n');
    } catch (error) {
      throw fault('BAD_SETTING', `The recording ${path} cannot be written: ${messageOf(error)}`);
    }
  }

  /** Lines are held until the pack's hooks have run, because one of them may yet declare a secret in the frame. */
  add(line: RecordingLine): void {
    this.#held.push({ ms: Math.round(performance.now() - this.#startedAt), ...line });
  }

  get isFull(): boolean {
    return this.#held.length >= LINES_HELD;
  }

  flush(): void {
    if (this.#held.length === 0) return;
    // Changes rest on the lines before, so they begin anew if something else has written to the file or cut it.
    const size = statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
    if (size !== this.#size) this.#changes = new FrameChanges();
    const lines = this.#held.map(
      (line) =>
        `${this.#changes.shortened({ ...line, call: this.#redactor.data(line.call), frame: recordable(line, this.#redactor) })}\n`,
    );
    this.#held = [];
    const bytes = Buffer.from(lines.join(''));
    appendFileSync(this.path, bytes);
    this.#size = size + bytes.length;
  }
}
