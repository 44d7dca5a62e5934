import { closeSync, constants, openSync, readSync } from 'node:fs';
import { constants as system } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawn, type IPty } from '@lydell/node-pty';
import type { TerminalScreen } from '../../../../core/pack/terminal.ts';
import { withSystemNames } from '../../../../core/protocol/variables.ts';
import { throughCmd } from '../../../windows/batch.ts';
import { activityOf } from './activity.ts';
import { inApplicationMode } from './keys.ts';
import { restWatcher, type Moment } from './rest.ts';
import { Screen } from './screen.ts';

export interface Launch {
  path: string;
  args: string[];
  cwd?: string;
  env: Record<string, string | undefined>;
  columns: number;
  rows: number;
}

const isWindows = process.platform === 'win32';
/** Beyond this, the program waits until the screen has caught up. */
const UNDRAWN_BYTES = 256 * 1024;
const READS_AT_ONCE = 64;
const chunk = Buffer.alloc(8_192);

/** One run of a program on a pseudo-terminal. */
export class Program {
  readonly screen: Screen;
  exit?: TerminalScreen['exit'];
  readonly #pty: IPty & { fd?: number; ptsName?: string };
  #printed = 0;
  #printedAt = 0;
  #undrawn = 0;
  #isBraked = false;
  #drawn: Promise<unknown> = Promise.resolve();

  constructor({ path, args, cwd, env, columns, rows }: Launch) {
    // Bytes, because a character may be split between the library's reads and those of `#drain`.
    const encoding = isWindows ? undefined : null;
    const variables = withSystemNames(env);
    const batch = isWindows ? throughCmd(path, args, cwd ?? '.', variables) : undefined;
    const options = {
      name: 'xterm-256color',
      cols: columns,
      rows,
      cwd,
      env: batch?.options.env ?? variables,
      encoding,
    };
    // The library leaves a command line as it is if that is one text.
    const pty = (this.#pty = spawn(batch?.program ?? path, batch?.args.join(' ') ?? args, options));
    this.screen = new Screen(columns, rows, (reply) => this.exit || pty.write(reply));
    // When the last holder of this end closes it, output that is still unread is lost.
    const { ptsName } = this.#pty;
    const held = ptsName ? openSync(ptsName, constants.O_RDWR | constants.O_NOCTTY) : undefined;
    pty.onData((bytes) => this.#draw(bytes));
    pty.onExit(({ exitCode, signal }) => {
      if (held !== undefined) closeSync(held);
      const name = Object.entries(system.signals).find(([, number]) => number === signal)?.[0];
      this.exit = signal ? { code: null, signal: name ?? `signal ${signal}` } : { code: exitCode, signal: null };
    });
  }

  get hasPrinted(): boolean {
    return this.#printed > 0;
  }

  get silentMs(): number {
    return performance.now() - this.#printedAt;
  }

  /** It has ended, though the library may not have said so yet. */
  get isGone(): boolean {
    return this.exit !== undefined || !this.#signal(0, this.#pty.pid);
  }

  /** Types the key, if any, and waits for the program to finish with it. False if it does not, or not in `limitMs`. */
  async rest(key: string | undefined, quietMs: number, limitMs = Infinity): Promise<boolean> {
    const startedAt = performance.now();
    const before = this.#moment(0);
    const watch = restWatcher(key === undefined ? { ...before, wakes: before.wakes - 1 } : before, quietMs);
    if (key !== undefined) this.#pty.write(this.screen.wantsApplicationKeys ? inApplicationMode(key) : key);
    for (let at = 0; !this.exit;) {
      await sleep(Math.min(10, 1 + at / 20));
      at = performance.now() - startedAt;
      const seen = watch(this.#moment(at)) ?? (at > limitMs ? 'restless' : undefined);
      if (!seen || this.isGone) continue;
      await this.#drawn;
      return seen === 'rest';
    }
    await this.#drawn;
    return true;
  }

  /** Resolves when all that the program has printed so far is on the screen, and its exit is known. */
  async catchUp(): Promise<void> {
    while (!this.exit && this.isGone) await sleep(5);
    this.#drain();
    await this.#drawn;
  }

  hold(isHeld: boolean): void {
    if (!this.exit) this.#signal(isHeld ? 'SIGSTOP' : 'SIGCONT');
  }

  /** Hangs up, as closing a terminal's window does, so that the game can save. */
  async end(graceMs: number): Promise<void> {
    if (this.exit) return;
    if (isWindows) return this.#pty.kill();
    this.#signal('SIGHUP');
    this.hold(false);
    for (const until = performance.now() + graceMs; !this.isGone && performance.now() < until;) await sleep(5);
    this.#signal('SIGKILL');
  }

  #signal(name: NodeJS.Signals | 0, target = -this.#pty.pid): boolean {
    try {
      return process.kill(target, name);
    } catch (error) {
      return (error as NodeJS.ErrnoException).code !== 'ESRCH';
    }
  }

  #moment(at: number): Moment {
    const activity = activityOf(this.#pty.pid, this.#pty.ptsName);
    this.#drain();
    return { ...activity, at, printed: this.#printed };
  }

  /** Linux hands output over in its own time, but a read that finds nothing waits for that first. */
  #drain(): void {
    const { fd } = this.#pty;
    if (process.platform !== 'linux' || fd === undefined || this.exit) return;
    try {
      // A paused stream may hold earlier bytes, which these must not overtake.
      for (let reads = 0; reads < READS_AT_ONCE && !this.#isBraked; reads++)
        this.#draw(Buffer.from(chunk.subarray(0, readSync(fd, chunk))));
    } catch {
      // There is no more.
    }
  }

  #draw(bytes: Buffer | string): void {
    this.#printed += bytes.length;
    this.#printedAt = performance.now();
    this.#undrawn += bytes.length;
    this.#drawn = this.screen.write(bytes).then(() => {
      this.#undrawn -= bytes.length;
      this.#brake();
    });
    this.#brake();
  }

  #brake(): void {
    if (this.#isBraked === this.#undrawn >= UNDRAWN_BYTES) return;
    this.#isBraked = !this.#isBraked;
    if (this.#isBraked) this.#pty.pause();
    else this.#pty.resume();
  }
}
