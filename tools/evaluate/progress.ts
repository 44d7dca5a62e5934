import { oneLine } from '../../core/util/text.ts';
import { seconds } from '../../core/util/time.ts';

const BAR_CHARS = 30;
const CLEAR_LINE = '\r\u001b[K';

/** A bar on a terminal, and elsewhere a line for each tenth of the way. */
export class Progress {
  readonly #total: number;
  readonly #atFirst: number;
  readonly #beganAt = performance.now();
  #done: number;

  constructor(done: number, total: number) {
    this.#done = this.#atFirst = done;
    this.#total = total;
    this.#draw();
  }

  advance(): void {
    const tenths = () => Math.floor((this.#done * 10) / this.#total);
    const before = tenths();
    this.#done++;
    if (process.stderr.isTTY || tenths() > before) this.#draw();
  }

  note(text: string): void {
    this.clear();
    process.stderr.write(`${oneLine(text)}\n`);
    if (process.stderr.isTTY) this.#draw();
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }

  #draw(): void {
    const bar = '#'.repeat(Math.floor((BAR_CHARS * this.#done) / this.#total)).padEnd(BAR_CHARS, '-');
    const msLeft = ((performance.now() - this.#beganAt) / (this.#done - this.#atFirst)) * (this.#total - this.#done);
    const left = Number.isFinite(msLeft) && msLeft > 0 ? `, about ${seconds(msLeft)} left` : '';
    const line = `[${bar}] ${this.#done} of ${this.#total} matches${left}`;
    process.stderr.write(process.stderr.isTTY ? CLEAR_LINE + line : `${line}\n`);
  }
}
