import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text as textOf } from 'node:stream/consumers';
import { settingSpecs, variablesOf } from '../../../core/packaging/settings.ts';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { variableName } from '../../../core/protocol/variables.ts';
import { LATE, unlessAborted, within } from '../../../core/util/time.ts';
import { whyNoProgram } from '../../../host/machine/programs.ts';
import { startChild } from '../../../host/processes/children.ts';
import { systemClock } from '../../../host/processes/clock.ts';
import type { Environment } from '../../../host/processes/environment.ts';
import type { Manifest } from '../../../schemas/types/manifest.js';
import type { Chair } from '../match/chair.ts';

const LAST_WORDS_CHARS = 4_000;
const LAST_WORDS_MS = 500;
const VERSION_MS = 60_000;

/** The words that start a program. In place of npm's launcher for Windows, what it launches is started, free of cmd.exe's limits. */
export function commandFor(program: string, env: Environment): string[] {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat', ''] : [''];
  const folders = /[\\/]/.test(program) ? [''] : (env.PATH ?? '').split(delimiter).filter(Boolean);
  const found = folders
    .flatMap((folder) => endings.map((ending) => resolve(folder, program + ending)))
    .find((path) => !whyNoProgram(path));
  if (!found)
    throw fault(
      'USAGE',
      `A player needs ${program}, which is neither on the PATH nor a file that may be run. Install it, or name another player.`,
    );
  const [, launched] = (/\.cmd$/i.test(found) && /"%dp0%\\([^"]+)"\s+%\*/.exec(readFileSync(found, 'utf8'))) || [];
  if (!launched) return [found];
  return [...(/\.exe$/i.test(launched) ? [] : [process.execPath]), join(dirname(found), launched)];
}

export async function versionOf([program = '', ...args]: string[], env: Environment): Promise<string | undefined> {
  try {
    const child = startChild(program, [...args, '--version'], {
      env,
      timeout: VERSION_MS,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const printed = [child.stdout, child.stderr].map((stream) => textOf(stream as Readable));
    const [[code], stdout = '', stderr] = await Promise.all([once(child, 'exit'), ...printed]);
    if (code !== 0) throw new Error(stderr?.trim() || `it ended with ${child.signalCode ?? `code ${code}`}`);
    return /\d+\.\d+\S*/.exec(stdout)?.[0];
  } catch (error) {
    throw fault('BAD_FILE', `${program} does not run: ${messageOf(error)}`);
  }
}

/** The game's settings, passwords among them, are not the player's business. */
export function withoutOwnVariables(env: Environment, manifest: Manifest): Environment {
  const settings = new Set(Object.keys(settingSpecs(manifest)).flatMap((name) => variablesOf(manifest, name)));
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !/^GAMEHOST_/i.test(name) && !settings.has(variableName(name))),
  );
}

/** A player's program, which prints lines of JSON among others. */
export class Program {
  readonly #child: ChildProcess;
  readonly #exit: Promise<unknown[]>;
  #lastWords = '';
  onStderr: (text: string) => unknown = () => {};
  /** True if it has taken the line, which is then none of the program's last words. */
  takesErrorLine: (line: string) => boolean = () => false;
  onValue: (value: unknown) => unknown = () => {};

  constructor([program = '', ...args]: string[], env: Environment, cwd?: string) {
    const child = (this.#child = startChild(program, args, { env, cwd, stdio: 'pipe' }));
    const closed = new Promise((done) => child.once('close', done));
    this.#exit = once(child, 'exit').finally(() => within(systemClock, LAST_WORDS_MS, closed));
    child.stdin?.on('error', () => {});
    child.stderr?.setEncoding('utf8').on('data', (text: string) => this.onStderr(text));
    if (child.stderr)
      createInterface(child.stderr).on('line', (line) => this.takesErrorLine(line) || this.note(`${line}\n`));
    if (child.stdout) createInterface(child.stdout).on('line', (line) => this.#read(line));
  }

  write(value: object): void {
    this.#child.stdin?.write(`${JSON.stringify(value)}\n`);
  }

  endInput(): void {
    this.#child.stdin?.end();
  }

  kill(): void {
    this.#child.kill('SIGKILL');
  }

  /** Keeps something to tell if the program fails. */
  note(text: string): void {
    this.#lastWords = (this.#lastWords + text).slice(-LAST_WORDS_CHARS);
  }

  /** Throws if it fails during the match. After the match it has `graceMs` to end by itself. */
  async playsUntilEnd(chair: Chair, graceMs: number): Promise<void> {
    const exit = await unlessAborted(this.#exit, chair.ended);
    if (exit === LATE) {
      this.endInput();
      await within(systemClock, chair.hasStalled ? 0 : graceMs, this.#exit);
      this.kill();
      await this.#exit;
      return;
    }
    const [code, signal] = exit as [number | null, string | null];
    const lastLines = this.#lastWords.trim().split(/\r?\n/);
    const cause = lastLines.findLast((line) => /error/i.test(line)) ?? lastLines.at(-1);
    if (code !== 0) throw new Error(`It ended with ${signal ?? `code ${code}`}. ${cause}`.trim());
  }

  #read(line: string): void {
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch {
      return;
    }
    this.onValue(value);
  }
}
