import { randomBytes, randomInt } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { GodotHello, GodotOptions, GodotRequest } from '../../../../core/pack/godot.ts';
import { fault, GameError } from '../../../../core/protocol/errors.ts';
import type { JsonObject } from '../../../../core/util/json.ts';
import type { Environment } from '../../../processes/environment.ts';
import { isLocked, takeLock } from '../../../storage/file-lock.ts';
import { namesIn } from '../../../storage/files.ts';
import { failedRestart, howItEnded } from '../../process-exit.ts';
import type { Driver, DriverEnded, StartDriver } from '../driver.ts';
import { mirror, removeFolder } from './file-trees.ts';
import { Godot } from './program.ts';
import { Project, projectFolder, type Imported } from './project.ts';
import { RunningGame } from './running-game.ts';

const MOVES = ['advance', 'press', 'click', 'point', 'type', 'slide', 'call'];
const DEFAULT_HANG_SECONDS = 10;
/** Loading a scene and compiling shaders take longer than any frame should. */
const LOADING_MS = 60_000;
const SEEDS = 1_000_000_000;

interface Parts {
  options: GodotOptions;
  godot: Godot;
  project: Project;
  /** This link's own folder. */
  scratch: string;
  hasWindow: boolean;
  ended: DriverEnded;
  close(): void;
}

interface Match {
  game: RunningGame;
  facts: { run: string; seed: number };
  imported: Imported;
  greeting: JsonObject;
  /** Nothing changes between moves, so one look serves until the next. */
  sight?: JsonObject;
}

class GodotDriver implements Driver {
  readonly #parts: Parts;
  #match?: Match;
  /** An engine that has been started ahead for the next restart. */
  #spare?: { edition: string; game: RunningGame };
  #runs = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async answer(asked: unknown): Promise<unknown> {
    const request = asked as GodotRequest;
    const { options, godot } = this.#parts;
    if (request.op === 'restart') return this.#begin(request.seed).then(({ facts }) => facts);
    const match = this.#match ?? (await this.#begin(options.seed));
    if (request.op === 'hello')
      return { ...match.greeting, version: godot.version, program: godot.path } satisfies Partial<GodotHello>;
    if (request.op === 'screenshot') return this.#ask(match, request, LOADING_MS);
    if (request.op === 'look') return this.#look(match);
    if (!MOVES.includes(request.op)) throw fault('USAGE', `The Godot driver has no op ${JSON.stringify(request.op)}.`);
    match.sight = undefined;
    return this.#ask(match, request);
  }

  close(): void {
    this.#parts.close();
  }

  async #look(match: Match): Promise<JsonObject> {
    const sight = (match.sight ??= await this.#ask(match, { op: 'look' }));
    const { actions, keys, readsLetters } = match.imported.inputs;
    const inputs = [...(sight.inputs as string[]), ...actions];
    return { ...sight, ...match.facts, inputs, keys, readsLetters, faults: match.game.takeFaults() };
  }

  async #ask({ game }: Match, request: object, leastMs = 0): Promise<JsonObject> {
    const { hangSeconds = DEFAULT_HANG_SECONDS } = this.#parts.options;
    const reply = await game.ask(request, Math.max(leastMs, hangSeconds * 1000));
    if (typeof reply?.refused === 'string') throw new GameError('REFUSED', reply.refused);
    if (reply) return reply;
    // The link has ended by then, so this reply is never given.
    throw fault('LINK_LOST', `Godot ${howItEnded(await game.exit)}.`);
  }

  /** A new process on a clean copy, since autoloads, static variables and saved files outlast a reloaded scene. */
  async #begin(seed = randomInt(SEEDS)): Promise<Match> {
    const { options, project, hasWindow, ended } = this.#parts;
    const imported = await project.imported();
    const before = this.#match;
    this.#match = undefined;
    before?.game.kill();
    await before?.game.exit;
    try {
      const game = await this.#engineFor(imported);
      const greeting = await game.ask({ seed, scene: options.scene || undefined }, LOADING_MS);
      if (!game.hasDialled && hasWindow && options.display !== 'window') {
        // A display may be named that is gone, or that cannot draw.
        this.#parts.hasWindow = false;
        return await this.#begin(seed);
      }
      if (!greeting || greeting.refused) throw await whyNotBegun(game, greeting, before && ended);
      const match = (this.#match = { game, imported, greeting, facts: { run: randomBytes(6).toString('hex'), seed } });
      void game.exit.then((exit) => this.#match === match && ended(`Godot ${howItEnded(exit)}`, exit));
      // Whoever restarts once is likely to again. A second window would be in the way.
      if (before && !hasWindow) this.#spare = { edition: imported.edition, game: await this.#startEngine() };
      return match;
    } catch (error) {
      if (before) ended('the game could not be started again', failedRestart(await before.game.exit, error));
      throw error;
    }
  }

  async #engineFor({ edition, files }: Imported): Promise<RunningGame> {
    const spare = this.#spare;
    this.#spare = undefined;
    const fits = spare?.edition === edition && !spare.game.hasEnded;
    if (!fits) spare?.game.kill();
    await mirror(files, join(this.#parts.scratch, 'game'));
    return fits ? spare.game : this.#startEngine();
  }

  #startEngine(): Promise<RunningGame> {
    const { godot, scratch, hasWindow } = this.#parts;
    return RunningGame.start(godot, join(scratch, 'game'), join(scratch, `user${++this.#runs}`), hasWindow);
  }
}

/** A game that ends as it starts again has ended like any other, and `ended` is told. */
async function whyNotBegun(game: RunningGame, greeting: JsonObject | undefined, ended?: DriverEnded): Promise<Error> {
  game.kill();
  const exit = await game.exit;
  if (!greeting) ended?.(`Godot ${howItEnded(exit)}`, exit);
  const why = typeof greeting?.refused === 'string' ? greeting.refused : `Godot ${howItEnded(exit)}.`;
  return new GameError('NO_PROJECT', `The game did not start. ${why} ${exit.stderr.slice(-800)}`.trim());
}

function hasDisplay(env: Environment): boolean {
  return ['win32', 'darwin'].includes(process.platform) || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

/** A folder for one link, held by a lock. Those that a killed host left behind are removed. */
function takeScratch(cache: string): { scratch: string; release: () => void } {
  const runs = join(cache, 'runs');
  const name = randomBytes(4).toString('hex');
  mkdirSync(runs, { recursive: true, mode: 0o700 });
  const remove = (path: string) => removeFolder(path).then(() => removeFolder(`${path}.lock`));
  for (const other of namesIn(runs))
    if (!other.endsWith('.lock') && !isLocked(join(runs, `${other}.lock`))) void remove(join(runs, other));
  const unlock = takeLock(join(runs, `${name}.lock`));
  return { scratch: join(runs, name), release: () => (unlock?.(), void remove(join(runs, name))) };
}

export const start: StartDriver = async ({ options: given, inherited, cacheDir, seed }, ended) => {
  const options: GodotOptions = { ...given, ...(seed !== undefined && { seed }) };
  const env = { ...inherited };
  const temporary = options.leaveNothing ? mkdtempSync(join(tmpdir(), 'gamehost-godot-')) : undefined;
  const cache = temporary ?? join(cacheDir, 'godot');
  const { scratch, release } = takeScratch(cache);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const close = () => {
    if (closing.signal.aborted) return;
    closing.abort(fault('LINK_LOST', 'The link is closed.'));
    release();
    if (temporary) void removeFolder(temporary);
  };
  try {
    const godot = await Godot.find(options.program, env, join(scratch, 'editor'), closing.signal);
    const project = new Project(await projectFolder(options.project), godot, cache, scratch);
    const { display = 'auto' } = options;
    const hasWindow = display === 'window' || (display === 'auto' && hasDisplay(env));
    return new GodotDriver({ options, godot, project, scratch, hasWindow, ended, close });
  } catch (error) {
    close();
    throw error;
  }
};
