import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { GameError } from '../../../../core/protocol/errors.ts';
import { quote, shorten } from '../../../../core/util/text.ts';
import { findProgram } from '../../../machine/programs.ts';
import { startChild } from '../../../processes/children.ts';
import type { Environment } from '../../../processes/environment.ts';
import { exitOf, keepTail, type ProcessExit } from '../../process-exit.ts';

/** As Debian, Fedora, Homebrew, Snap and macOS's application call it. */
const NAMES = ['godot', 'godot4', 'godot-4', 'Godot'];
/** The first whose scripts can be told of errors. */
const LOWEST_MINOR = 5;
const VERSION_MS = 20_000;
const HOW_TO_INSTALL =
  `Install Godot 4.${LOWEST_MINOR} or later from godotengine.org/download, and have it on PATH as godot, ` +
  'or give its full path in the setting program.';

export interface Started {
  child: ChildProcessWithoutNullStreams;
  exit: Promise<ProcessExit>;
}

/** One installed Godot. */
export class Godot {
  readonly path: string;
  readonly #env: Environment;
  readonly #closed: AbortSignal;
  version = '';

  private constructor(path: string, env: Environment, closed: AbortSignal) {
    this.path = path;
    this.#env = env;
    this.#closed = closed;
  }

  /** All that it starts is killed when `closed` aborts. */
  static async find(program: string | undefined, env: Environment, scratch: string, closed: AbortSignal) {
    const inBundle = program?.replace(/\.app\/?$/, '.app/Contents/MacOS/Godot');
    const found = NAMES.map((name) => findProgram(name, { setting: 'program', app: 'Godot' }, { program: inBundle }));
    const path = found.find((each) => each.path)?.path;
    if (!path) throw noGodot(found[0]?.absence ?? '');
    const godot = new Godot(path, env, closed);
    const { stdout, stderr } = await godot.run(['--version'], scratch, VERSION_MS);
    const [version, major, minor] = /^(\d+)\.(\d+)(\.\d+)?(?=\.[a-z])/m.exec(stdout) ?? [];
    if (!version) throw noGodot(`${path} does not answer as Godot does, but ${quote(shorten(stdout + stderr, 200))}.`);
    if (major !== '4' || Number(minor) < LOWEST_MINOR) throw noGodot(`${path} is Godot ${version}.`);
    godot.version = `${version}${stdout.includes('.mono.') ? ' .NET' : ''}`;
    return godot;
  }

  /** `userFolder` stands for the user's own, so that their saves and editor settings are neither read nor changed. */
  start(args: string[], userFolder: string, more: Environment = {}): Started {
    this.#closed.throwIfAborted();
    const [data, config, cache] = ['data', 'config', 'cache'].map((name) => join(userFolder, name));
    mkdirSync(userFolder, { recursive: true });
    const own =
      process.platform === 'win32'
        ? { APPDATA: userFolder, LOCALAPPDATA: userFolder }
        : { XDG_DATA_HOME: data, XDG_CONFIG_HOME: config, XDG_CACHE_HOME: cache };
    const home = process.platform === 'darwin' ? { HOME: userFolder } : {};
    // Windows's names for variables ignore case.
    const inherited = Object.entries(this.#env).filter(([name]) => !(name.toUpperCase() in own));
    const env = { ...Object.fromEntries(inherited), ...own, ...home, ...more };
    const child = startChild(this.path, args, { cwd: userFolder, env }) as ChildProcessWithoutNullStreams;
    const [printed, complained] = [keepTail(child.stdout), keepTail(child.stderr)];
    const kill = () => child.kill('SIGKILL');
    let failure = '';
    this.#closed.addEventListener('abort', kill);
    child.on('error', ({ message }) => (failure = message));
    child.stdin.on('error', () => {}).end();
    const exit = exitOf(child).then((how) => {
      this.#closed.removeEventListener('abort', kill);
      const [stdout = '', stderr = ''] = [printed(), complained() + failure].map(stripVTControlCharacters);
      return { ...how, stdout, stderr };
    });
    return { child, exit };
  }

  /** Runs it to its end, or kills it after `ms`. */
  async run(args: string[], userFolder: string, ms: number): Promise<ProcessExit> {
    const { child, exit } = this.start(args, userFolder);
    const timer = setTimeout(() => child.kill('SIGKILL'), ms);
    return exit.finally(() => clearTimeout(timer));
  }
}

function noGodot(why: string): GameError {
  return new GameError('NO_GODOT', `${why} ${HOW_TO_INSTALL}`);
}
