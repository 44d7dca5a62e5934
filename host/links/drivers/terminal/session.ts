import { randomUUID } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TerminalOptions, TerminalRequest, TerminalScreen } from '../../../../core/pack/terminal.ts';
import { fault } from '../../../../core/protocol/errors.ts';
import { quote } from '../../../../core/util/text.ts';
import { findProgram, whyNoProgram } from '../../../machine/programs.ts';
import { collectFrom, makeFolder } from './folder.ts';
import { keysOf, needsRest } from './keys.ts';
import { Program } from './program.ts';

export interface Setup extends TerminalOptions {
  command: string[];
  cwd?: string;
  env?: Record<string, string>;
  /** Where the runs' own folders go. The host removes it. */
  scratch?: string;
}

const DEFAULT_QUIET_MS = 200;
const BETWEEN_KEYS_MS = 5;
const FIRST_OUTPUT_MS = 3_000;
const TYPING_MS = 30_000;
const HELD_STEP_MS = 50;
const MOVING_MS = 100;
const HANG_UP_MS = 300;

/** A game that offers a shell, an editor or a pager gets a program that takes no commands. */
const NO_WAY_OUT = {
  ...Object.fromEntries(['SHELL', 'EDITOR', 'VISUAL', 'BROWSER'].map((name) => [name, programNamed('false')])),
  ...Object.fromEntries(['PAGER', 'MANPAGER', 'GIT_PAGER'].map((name) => [name, programNamed('cat')])),
  LESSSECURE: '1',
  MORESECURE: '1',
};

function programNamed(name: string): string {
  return findProgram(name, {}, {}).path ?? name;
}

/** The library reports a missing program only as an exit, which would look like a game that is over. */
function locate(name: string, cwd: string | undefined): string {
  if (!name) throw fault('BAD_SETTING', 'The terminal has no command to run.');
  if (cwd !== undefined && !statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw fault('BAD_SETTING', `The game's working folder ${quote(cwd)} is not a folder.`);
  if (name === basename(name)) {
    const { path, absence } = findProgram(name, {}, {});
    if (path) return path;
    throw fault('NOT_CONNECTED', `The game could not be started: ${absence}`);
  }
  const path = resolve(cwd ?? '', name);
  const why = whyNoProgram(path);
  const hint = isAbsolute(name) ? '' : " A relative path starts at the game's working folder.";
  if (why) throw fault('NOT_CONNECTED', `The game could not be started: ${quote(path)} ${why}.${hint}`);
  return path;
}

/** One run of the owner's command, and what is typed into it. */
export class Session {
  readonly #setup: Setup;
  readonly #program: Program;
  readonly #folder?: string;
  readonly #run = randomUUID();
  #inputs = 0;
  #atRest = true;
  /** How many lines a look has shown. */
  #told = 0;

  constructor(setup: Setup) {
    this.#setup = setup;
    const {
      command: [name = '', ...args],
      cwd,
      env = {},
      columns = 80,
      rows = 24,
      scratch,
    } = setup;
    if (setup.hold && process.platform === 'win32')
      throw fault('BAD_SETTING', 'Windows cannot hold a program between actions.');
    const path = locate(name, cwd);
    const folder = (this.#folder = scratch && makeFolder(scratch, setup.folder ?? {}));
    const fill = (text: string) => (folder ? text.replaceAll('{folder}', () => folder) : text);
    const own = Object.fromEntries(Object.entries(env).map(([key, value]) => [key, fill(value)]));
    // The screen reads UTF-8, and a program that is told of no locale draws its lines in ASCII or not at all.
    const LANG = process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8';
    const all = { LANG, ...process.env, ...NO_WAY_OUT, ...own };
    this.#program = new Program({ path, args: args.map(fill), cwd: cwd ?? folder, env: all, columns, rows });
  }

  get #quietMs(): number {
    return this.#setup.quietMs ?? DEFAULT_QUIET_MS;
  }

  /** Waits for the first screen. */
  async begin(): Promise<TerminalScreen> {
    const program = this.#program;
    const until = performance.now() + FIRST_OUTPUT_MS;
    while (!program.hasPrinted && !program.exit && performance.now() < until) await sleep(2);
    this.#atRest = await program.rest(undefined, this.#quietMs, this.#setup.hold ? this.#quietMs : Infinity);
    if (this.#setup.hold) program.hold(true);
    return this.#screen();
  }

  async look(): Promise<TerminalScreen> {
    if (!this.#atRest && !this.#setup.hold && this.#program.silentMs >= this.#quietMs)
      this.#atRest = await this.#program.rest(undefined, this.#quietMs, 2 * this.#quietMs);
    const screen = await this.#screen();
    this.#told = screen.lineCount;
    return screen;
  }

  async type({
    keys,
    answers = [],
    stopAt = [],
    ms,
  }: Extract<TerminalRequest, { keys: string }>): Promise<TerminalScreen> {
    const program = this.#program;
    const { hold } = this.#setup;
    const [first, later] = [keysOf(keys), answers.map(({ on, keys: text }) => ({ on, keys: keysOf(text) }))];
    const typed: NonNullable<TerminalScreen['typed']> = { keys: 0, left: 0, answers: 0 };
    const until = performance.now() + TYPING_MS;
    const typeAll = async (all: string[]) => {
      typed.left += all.length;
      for (const key of all) {
        typed.stoppedAt = await this.#shown(stopAt);
        if (typed.stoppedAt || program.isGone || performance.now() > until) return;
        typed.keys++;
        await this.#press(key, --typed.left === 0 || needsRest(key));
      }
    };
    program.screen.turnPage(this.#told);
    if (first.length > 0) this.#inputs++;
    if (hold) program.hold(false);
    await typeAll(first);
    for (const answer of later) {
      if (typed.left > 0 || (await this.#shown([answer.on])) === undefined) break;
      await typeAll(answer.keys);
      typed.answers++;
    }
    await this.#pass(ms ?? (hold ? HELD_STEP_MS : 0));
    if (hold) program.hold(true);
    return { ...(await this.#screen()), typed };
  }

  async end(): Promise<void> {
    await this.#program.end(HANG_UP_MS);
    // On Windows the program may still hold it, and then it goes with the scratch folder.
    if (this.#folder && process.platform !== 'win32') rmSync(this.#folder, { recursive: true, force: true });
  }

  async #press(key: string, restsFully: boolean): Promise<void> {
    const quietMs = restsFully && !this.#setup.hold ? this.#quietMs : BETWEEN_KEYS_MS;
    // A game that moves by itself is not waited for again.
    const isMoving = this.#setup.hold || !this.#atRest;
    const atRest = await this.#program.rest(key, quietMs, isMoving ? Math.min(2 * quietMs, MOVING_MS) : Infinity);
    if (restsFully || !isMoving) this.#atRest = atRest;
  }

  /** The first of the texts that is on the screen. */
  async #shown(texts: string[]): Promise<string | undefined> {
    if (texts.length === 0) return undefined;
    const { rows } = await this.#screen();
    return texts.find((text) => rows.some((row) => row.includes(text)));
  }

  async #pass(ms: number): Promise<void> {
    if (ms <= 0) return;
    const until = performance.now() + ms;
    while (!this.#program.exit && performance.now() < until) await sleep(Math.min(20, until - performance.now()));
    // Not in the middle of a frame.
    await this.#program.rest(undefined, BETWEEN_KEYS_MS, 4 * BETWEEN_KEYS_MS);
  }

  async #screen(): Promise<TerminalScreen> {
    const program = this.#program;
    await program.catchUp();
    const files = program.exit && this.#folder ? collectFrom(this.#folder, this.#setup.folder ?? {}) : undefined;
    return {
      ...program.screen.read(program.exit !== undefined),
      atRest: this.#atRest || Boolean(this.#setup.hold ?? program.exit),
      run: this.#run,
      inputs: this.#inputs,
      exit: program.exit && { ...program.exit, files },
    };
  }
}
