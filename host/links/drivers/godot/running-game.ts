import type { Socket } from 'node:net';
import type { GameFault } from '../../../../core/pack/index.ts';
import { LIMITS } from '../../../../core/protocol/limits.ts';
import type { JsonObject } from '../../../../core/util/json.ts';
import { lineSplitter } from '../../../../core/util/lines.ts';
import { seconds } from '../../../../core/util/time.ts';
import { howItEnded, type ProcessExit } from '../../process-exit.ts';
import { openBridgeDoor, type BridgeDoor } from './bridge-door.ts';
import { removeFolder } from './file-trees.ts';
import type { Godot, Started } from './program.ts';
import { BRIDGE_FOLDER } from './project.ts';

const FAULTS_KEPT = 50;
/** For Godot to print the stack of a script that hangs. */
const STACK_MS = 3_000;
const WINDOWED = ['--windowed', '--disable-render-loop', '--audio-driver', 'Dummy'];
/** What Godot prints at each start, and of what a sound game leaves unfreed. */
const ROUTINE =
  /^(Godot Engine v|OpenGL API |Vulkan \d|(ERROR|WARNING): .*(at exit|were leaked).*(\n\s+at: .*)?).*\n?/gm;

/** One run of Godot with the bridge in it. It waits, before any of the game's code has run, for its first request. */
export class RunningGame {
  /** `exit.faults` has what `takeFaults` has not given, and the crash or the hang. */
  readonly exit: Promise<ProcessExit>;
  readonly #child: Started['child'];
  readonly #bridge: Promise<Socket>;
  readonly #faults: GameFault[] = [];
  #replied?: (reply: JsonObject | undefined) => void;
  #watchdog?: NodeJS.Timeout;
  #hang?: string;
  /** The engine has come up far enough to run the bridge. */
  hasDialled = false;
  hasEnded = false;

  private constructor({ child, exit }: Started, door: BridgeDoor, userFolder: string) {
    this.#child = child;
    this.#bridge = door.bridge.then((socket) => {
      this.hasDialled = true;
      const split = lineSplitter(LIMITS.frameBytes, (line) => this.#heard(line));
      return socket.on('data', (chunk: Buffer) => split(chunk) || this.kill()).resume();
    });
    this.exit = exit.then((how) => {
      this.hasEnded = true;
      door.close();
      this.#replied?.(undefined);
      void removeFolder(userFolder);
      return this.#explained(how);
    });
  }

  static async start(godot: Godot, project: string, userFolder: string, hasWindow: boolean): Promise<RunningGame> {
    const args = ['--path', project, '--fixed-fps', '60', '--script', `res://${BRIDGE_FOLDER}/loop.gd`];
    const door = await openBridgeDoor();
    try {
      const started = godot.start([...args, ...(hasWindow ? WINDOWED : ['--headless'])], userFolder, {
        GAMEHOST_BRIDGE: door.invitation,
      });
      return new RunningGame(started, door, userFolder);
    } catch (error) {
      door.close();
      throw error;
    }
  }

  /** Undefined if the game ends first. It is ended if it finishes no frame for `patienceMs`. */
  async ask(request: object, patienceMs: number): Promise<JsonObject | undefined> {
    if (this.hasEnded) return undefined;
    this.#watchdog = setTimeout(() => this.#endHang(patienceMs), patienceMs);
    void this.#bridge.then((socket) => socket.write(`${JSON.stringify(request)}\n`));
    const reply = await new Promise<JsonObject | undefined>((resolve) => (this.#replied = resolve));
    clearTimeout(this.#watchdog);
    this.#watchdog = undefined;
    return reply;
  }

  takeFaults(): GameFault[] {
    return this.#faults.splice(0);
  }

  kill(): void {
    this.#child.kill('SIGKILL');
  }

  #heard(line: Buffer): void {
    if (this.#hang) return;
    // Godot writes control characters and numbers that are not finite as they are.
    const text = line.toString().replace(/\\\\|\\v|\p{Cc}/gu, (found) => (found === '\\\\' ? found : ' '));
    let message: JsonObject;
    try {
      message = JSON.parse(text) as JsonObject;
    } catch {
      message = { refused: 'The game holds a value that cannot be written as JSON.' };
    }
    if (message.beat) this.#watchdog?.refresh();
    else if (!message.fault) this.#replied?.(message);
    else if (this.#faults.length < FAULTS_KEPT) this.#faults.push({ ...(message.fault as GameFault), kind: 'error' });
  }

  #endHang(ms: number): void {
    this.#hang = `No frame was finished in ${seconds(ms)}.`;
    if (process.platform !== 'linux') return this.kill();
    // Godot takes this for a crash, and prints where the script is. Elsewhere the system would show a crash dialog.
    this.#child.kill('SIGILL');
    setTimeout(() => this.kill(), STACK_MS).unref();
  }

  #explained(exit: ProcessExit): ProcessExit {
    const [before = '', report = ''] = exit.stderr.split(/=+\s+(?:handle_crash|CrashHandlerException):/);
    const stack = [...report.matchAll(/^\s*\[\d+\] (.* \(res:\/\/.*\))/gm)]
      .flatMap(([, place = '']) => (place.includes(BRIDGE_FOLDER) ? [] : `at ${place}`))
      .join('\n');
    const faults = this.takeFaults();
    if (this.#hang) faults.push({ kind: 'hang', message: this.#hang, stack });
    else if (exit.code !== 0) faults.push({ kind: 'crash', message: `Godot ${howItEnded(exit)}.`, stack });
    const stderr = [before.replace(ROUTINE, '').trim(), this.#hang, stack].filter(Boolean).join('\n');
    return {
      ...exit,
      ...(this.#hang && { code: null, signal: 'SIGKILL' }),
      stdout: exit.stdout.replace(ROUTINE, ''),
      stderr,
      faults,
    };
  }
}
