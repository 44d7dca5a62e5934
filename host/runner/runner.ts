import { SourceMap, type SourceMapPayload } from 'node:module';
import { join } from 'node:path';
import { mainOf } from '../../core/packaging/manifest.ts';
import { fault, GameError, isGameError, messageOf } from '../../core/protocol/errors.ts';
import { findingText } from '../../core/schema/documents.ts';
import { shorten } from '../../core/util/text.ts';
import { hasNode } from '../packs/node-need.ts';
import type { StoredPack } from '../packs/store.ts';
import type { Environment } from '../processes/environment.ts';
import type { FullConfig } from '../storage/config.ts';
import type { Log } from '../storage/log.ts';
import type { Redactor } from '../storage/redactor.ts';
import { CONFINED_SOURCE } from './confined/node-names.ts';
import { CHILD_PROCESS, type Channel, type ChannelEvents, type RunnerPlace } from './place.ts';
import { Printed } from './printed.ts';
import type { Effects, HookName, HostApi, RunnerApi, RunnerMessage, Setup } from './protocol.ts';
import { Rpc, type ArgsOf, type Failure, type ResultOf } from './rpc.ts';

export interface RunnerOptions {
  pack: StoredPack;
  /** Default: a child process. */
  place?: RunnerPlace;
  setup: Pick<Setup, 'seat' | 'settings' | 'cacheDir' | 'diagnosing'>;
  limits: Pick<FullConfig, 'hangSeconds' | 'packHeapMb'>;
  env: () => Environment;
  api: HostApi;
  log: Log;
  redactor: Redactor;
  effects: (effects: Effects) => void;
  printed: (text: string) => void;
  /** The pack's code has loaded, or has failed to by its own fault. */
  loaded?: (pack: StoredPack, failure?: GameError) => void;
  /** The runner has ended without being asked to. */
  died: (runner: Runner, why: GameError) => void;
}

const OUTPUT_KEPT = 4_000;
const OUTPUT_LOGGED = 256 * 1024;
/** A hook that awaits something for ever would block its seat for ever. */
const HOOK_MS = 180_000;
const CHECKS_PER_HANG = 4;

/** The host's side of a runner. */
export class Runner {
  readonly #options: RunnerOptions;
  readonly #channel: Channel;
  readonly #rpc: Rpc<RunnerApi>;
  readonly #mainFile: string;
  readonly #printing: Printed;
  #sourceMap = '';
  #output = '';
  #outputLogged = 0;
  #outOfMemory = false;
  #silentChecks = 0;
  /** The messages behind a reset that waits for its turn. */
  #held?: RunnerMessage[];
  #watchdog?: NodeJS.Timeout;
  #ended = false;
  #wasEndedFromOutside = false;
  hooks = new Set<HookName>();
  scripts: string[] = [];

  static async start(options: RunnerOptions): Promise<Runner> {
    const { pack, setup } = options;
    const runner = new Runner(options);
    try {
      const { code, sourceMap, findings, externals = [] } = await (options.place ?? CHILD_PROCESS).compile(pack);
      if (findings.length > 0) {
        throw fault(
          'BAD_PACK',
          `The pack ${pack.manifest.id} is refused. ${findings.slice(0, 5).map(findingText).join(' ')}`,
          { ...findings[0] },
        );
      }
      runner.#sourceMap = sourceMap;
      const packages = Object.keys(pack.manifest.packages ?? {});
      const { hooks, scripts } = await runner.call('load', {
        ...setup,
        code,
        packages,
        externals,
        isConfined: !hasNode(pack),
        mainFile: runner.#mainFile,
        packDir: pack.dir,
        mainLink: Object.keys(pack.manifest.links ?? {})[0],
      });
      runner.hooks = new Set(hooks);
      runner.scripts = scripts;
      options.loaded?.(pack);
      return runner;
    } catch (error) {
      if (isGameError(error) && !runner.#wasEndedFromOutside) options.loaded?.(pack, error);
      runner.stop();
      throw error;
    }
  }

  private constructor(options: RunnerOptions) {
    this.#options = options;
    this.#mainFile = join(options.pack.dir, mainOf(options.pack.manifest));
    this.#rpc = new Rpc(
      (message) => this.#channel.send(message),
      options.api,
      (failure) => this.errorOf(failure),
    );
    this.#printing = new Printed(
      options.redactor,
      () => this.#rpc.call('ping'),
      (lines) => this.#printed(lines),
    );
    const { pack, place = CHILD_PROCESS, limits } = options;
    const events: ChannelEvents = {
      message: (message) => this.#arrived(message),
      printed: (stream, text) => this.#printing.add(stream, text),
      failed: (error) => this.#die(`could not be started: ${error.message}`, true),
      exited: (code, signal) => this.#die(this.#causeOfExit(code, signal), signal !== null && !this.#outOfMemory),
    };
    this.#channel = place.open(events, { pack, env: options.env(), heapMb: limits.packHeapMb });
  }

  get pack(): StoredPack {
    return this.#options.pack;
  }

  async call<Name extends keyof RunnerApi>(
    method: Name,
    ...args: ArgsOf<RunnerApi[Name]>
  ): Promise<ResultOf<RunnerApi[Name]>> {
    this.#watchdog ??= setInterval(
      () => this.#check(),
      (this.#options.limits.hangSeconds * 1000) / CHECKS_PER_HANG,
    ).unref();
    const overdue =
      method === 'script'
        ? undefined
        : setTimeout(() => this.#die(`did not finish ${method} within ${HOOK_MS / 1000}s`), HOOK_MS);
    try {
      return await this.#rpc.call(method, ...args);
    } finally {
      clearTimeout(overdue);
    }
  }

  stop(): void {
    this.#end(fault('PACK_FAILED', 'The pack was stopped.'));
  }

  /** An error that the pack threw, with its place in the pack's own files. */
  errorOf({ code, message: said, detail, stack }: Failure): GameError {
    const { redactor } = this.#options;
    const message = redactor.value(said);
    const place = this.#placeIn(stack ?? '');
    if (code !== undefined) {
      const asked = place ? `${message} It asked at ${place.file}:${place.line}.` : message;
      return new GameError(redactor.name(code), asked, redactor.data(place ? { ...detail, ...place } : detail));
    }
    return fault(
      'PACK_FAILED',
      `The pack threw${place ? ` at ${place.file}:${place.line}` : ''}: ${shorten(message, 1_000)}`,
      { ...place },
    );
  }

  #placeIn(stack: string): { file: string; line: number } | undefined {
    const source = stack.includes(CONFINED_SOURCE) ? CONFINED_SOURCE : this.#mainFile;
    const [, line, column] =
      /^:(\d+):(\d+)/.exec(stack.split(source).find((rest) => /^:\d+:\d+/.test(rest)) ?? '') ?? [];
    if (!line || !this.#sourceMap) return undefined;
    const origin = new SourceMap(JSON.parse(this.#sourceMap) as SourceMapPayload).findEntry(
      Number(line) - 1,
      Number(column) - 1,
    );
    return 'originalSource' in origin
      ? { file: origin.originalSource.replace(/^.*?pack:/, ''), line: origin.originalLine + 1 }
      : undefined;
  }

  /** Messages can arrive together. A state that came before a reset must be taken in first, or it counts as the new world's. */
  #arrived(message: RunnerMessage): void {
    if (this.#held) return void this.#held.push(message);
    const reports = message?.effects?.reports;
    if (!Array.isArray(reports) || !reports.includes('reset')) return this.#receive(message);
    const held: RunnerMessage[] = (this.#held = []);
    setImmediate(() => {
      this.#held = undefined;
      this.#receive(message);
      for (const later of held) this.#arrived(later);
    });
  }

  #receive(message: RunnerMessage): void {
    if (this.#ended) return;
    this.#silentChecks = 0;
    try {
      if (message.effects) this.#options.effects(message.effects);
      this.#rpc.receive(message);
    } catch (error) {
      this.#die(`sent the host something that it cannot use (${messageOf(error)})`);
    }
  }

  /** A runner that awaits the game still answers a ping; one that spins does not. */
  #check(): void {
    if (this.#rpc.pending === 0) {
      clearInterval(this.#watchdog);
      this.#watchdog = undefined;
    } else if (++this.#silentChecks === 1) {
      this.#rpc.call('ping').catch(() => {});
    } else if (this.#silentChecks > CHECKS_PER_HANG) {
      this.#die(`blocked for ${this.#options.limits.hangSeconds}s, as in an endless loop, and was stopped`);
    }
  }

  #printed(text: string): void {
    this.#options.printed(text);
    this.#output = (this.#output + text).slice(-OUTPUT_KEPT);
    if (text.includes('out of memory') || text.includes('Fatal JavaScript')) this.#outOfMemory = true;
    if ((this.#outputLogged += text.length) < OUTPUT_LOGGED)
      this.#options.log.info({ seat: this.#options.setup.seat, output: text }, 'pack printed');
  }

  #causeOfExit(code: number | null, signal: string | null): string {
    this.#printing.end();
    if (this.#outOfMemory) return `ran out of memory (its limit is ${this.#options.limits.packHeapMb} MB)`;
    const thrown = code === 1 ? /^\w*Error\b.*$/m.exec(this.#output)?.[0] : undefined;
    const place = this.#placeIn(this.#output);
    if (thrown) return `crashed${place ? ` at ${place.file}:${place.line}` : ''}: ${shorten(thrown, 300)}`;
    return signal ? `was killed by ${signal}` : `exited with code ${code}`;
  }

  #die(cause: string, isFromOutside = false): void {
    if (this.#ended) return;
    this.#wasEndedFromOutside = isFromOutside;
    const why = fault('PACK_FAILED', `The pack ${this.pack.manifest.id} ${cause}.`);
    this.#options.died(this, why);
    this.#end(why);
  }

  #end(why: GameError): void {
    this.#ended = true;
    clearInterval(this.#watchdog);
    this.#printing.end();
    this.#rpc.end(why);
    this.#channel.kill();
  }
}
