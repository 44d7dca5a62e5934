import { appendFileSync, renameSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { printable, shorten } from '../../core/util/text.ts';
import { HiddenLines, LINE_CHARS } from '../secrets/hidden-lines.ts';
import { readIfPresent } from '../storage/files.ts';
import type { Redactor } from '../storage/redactor.ts';
import type { LaunchFiles } from './folder.ts';

const LOG_BYTES = 1024 * 1024;
const TAIL = { lines: 10, lineChars: 200 };

/** A game's output, redacted, in one file and one older file beside it. A full disk costs lines and nothing else. */
export class GameLog {
  readonly #files: LaunchFiles;
  readonly #redactor: Redactor;
  #size = 0;

  constructor(files: LaunchFiles, redactor: Redactor) {
    this.#files = files;
    this.#redactor = redactor;
  }

  follow(output: Readable): void {
    const lines = new HiddenLines(this.#redactor);
    output.setEncoding('utf8').on('data', (text: string) => this.#write(lines.add(text)));
    output.on('close', () => this.#write(lines.end()));
  }

  #write(text: string): void {
    if (!text) return;
    try {
      if (this.#size >= LOG_BYTES) this.#setAside();
      appendFileSync(this.#files.log, text, { mode: 0o600 });
      this.#size += Buffer.byteLength(text);
    } catch {
      // There is nowhere left to say it.
    }
  }

  #setAside(): void {
    this.#size = 0;
    try {
      renameSync(this.#files.log, this.#files.olderLog);
    } catch {
      // On Windows a viewer may hold the file. It grows until the next try.
    }
  }
}

/** Redacted again before lines are cut short, as the host may have learnt of a secret since the launch. */
export function logTail({ log, olderLog }: LaunchFiles, redactor: Redactor, lines = TAIL.lines): string[] {
  const text = Buffer.concat([olderLog, log].flatMap((path) => readIfPresent(path) ?? [])).toString();
  return printable(redactor.text(text).slice(-4 * LINE_CHARS))
    .split('\n')
    .filter((line) => line.trim())
    .slice(-lines)
    .map((line) => shorten(line, TAIL.lineChars));
}
