import { asGameError, fault, type GameError } from '../../core/protocol/errors.ts';
import type { JsonObject } from '../../core/util/json.ts';
import type { StoredPack } from '../packs/store.ts';
import { oversightsOf } from './oversights.ts';
import type { HookName, Memory, RunnerApi } from './protocol.ts';
import type { ArgsOf, ResultOf } from './rpc.ts';
import { Runner, type RunnerOptions } from './runner.ts';

export interface SupervisorOptions extends Omit<RunnerOptions, 'died'> {
  /** What a new runner starts from when there is none to take over from. */
  stored: () => Pick<Memory, 'saved' | 'secrets' | 'states'>;
  died: (why: GameError) => void;
  /** No hook is running. */
  idle: () => void;
  /** Throws if a version turns out not to load. For a swap with no runner, which would not find that out. */
  vet?: (pack: StoredPack) => Promise<void>;
}

/** Keeps one runner serving a seat: starts it on first use, again after a crash, and swaps it for a new version. */
export class Supervisor {
  #options: SupervisorOptions;
  #runner?: Runner;
  #starting?: Promise<Runner>;
  /** While set, new hooks wait for a swap to finish. */
  #gate?: Promise<void>;
  /** While set, frames wait too, because the old runner is handing over its memory. */
  #held?: ((runner: Runner | undefined) => void)[];
  readonly #hooks = new Set<Promise<unknown>>();
  readonly #scripts = new Map<Promise<unknown>, Runner>();
  /** What a runner that was ended for being idle has left to the next. */
  #leftAtRest?: Pick<Memory, 'live' | 'connected'>;
  #frames = 0;
  /** Rises whenever the runner is needed. */
  #uses = 0;
  #stopped = false;

  constructor(options: SupervisorOptions) {
    this.#options = options;
  }

  get isRunning(): boolean {
    return this.#runner !== undefined;
  }

  /** A runner has the pack's `live`, or the next will be given it. */
  get hasMemory(): boolean {
    return this.isRunning || this.#leftAtRest !== undefined;
  }

  /** Undefined until a runner has loaded the pack. */
  has(hook: HookName): boolean | undefined {
    return this.#runner?.hooks.has(hook);
  }

  /** For the author: what the loaded pack exports in vain. */
  get oversights(): string[] {
    const runner = this.#runner;
    return runner ? oversightsOf(runner.pack, [...runner.hooks], runner.scripts) : [];
  }

  /** The serving runner, whatever swap is pending: for work that a running hook may be waiting on. */
  ready(): Promise<Runner> {
    if (this.#stopped) return Promise.reject(fault('STOPPED', 'The seat is closed.'));
    this.#uses++;
    if (this.#runner) return Promise.resolve(this.#runner);
    return (this.#starting ??= this.#startAfresh().finally(() => (this.#starting = undefined)));
  }

  async call<Name extends keyof RunnerApi>(
    method: Name,
    ...args: ArgsOf<RunnerApi[Name]>
  ): Promise<ResultOf<RunnerApi[Name]>> {
    while (this.#gate) await this.#gate;
    this.#uses++;
    const hook = this.#runner
      ? this.#runner.call(method, ...args)
      : this.ready().then((runner) => runner.call(method, ...args));
    this.#hooks.add(hook);
    try {
      return await hook;
    } finally {
      this.#hooks.delete(hook);
      this.#noteIdle();
    }
  }

  /** A script may run for minutes, so it does not hold up a swap: its runner stays until it ends. */
  async script(...args: ArgsOf<RunnerApi['script']>): Promise<{ runner: Runner } & ResultOf<RunnerApi['script']>> {
    while (this.#gate) await this.#gate;
    const runner = await this.ready();
    const script = runner.call('script', ...args);
    this.#scripts.set(script, runner);
    try {
      return { runner, ...(await script) };
    } finally {
      this.#scripts.delete(script);
      this.#retire(runner);
    }
  }

  /** Passes on something that a link did, in order with everything before it. With no runner it is dropped. */
  async notify(tell: (runner: Runner) => Promise<unknown>): Promise<void> {
    this.#frames++;
    this.#uses++;
    if (this.#leftAtRest) this.ready().catch(() => {});
    try {
      const held = this.#held;
      await (held
        ? new Promise((resolve) => held.push((runner) => resolve(runner && tell(runner))))
        : this.#runner && tell(this.#runner));
    } finally {
      this.#frames--;
      this.#noteIdle();
    }
  }

  /** The old runner serves until the new one has loaded; if that fails, it serves on and this throws. */
  async swap(pack: StoredPack, settings: JsonObject, switched: () => void): Promise<void> {
    await this.#starting?.catch(() => {});
    const options = { ...this.#options, pack, setup: { ...this.#options.setup, settings } };
    if (!this.#runner) await options.vet?.(pack);
    const next = this.#runner && (await this.#start(options));
    let open = () => {};
    this.#gate = new Promise((resolve) => (open = resolve));
    try {
      await Promise.allSettled([...this.#hooks, this.#starting]);
      this.#held = [];
      const old = this.#runner;
      const memory = await old?.call('handOver').catch(() => undefined);
      await next?.call('adopt', memory ?? { ...this.#leftAtRest, ...this.#options.stored() });
      if (next) this.#leftAtRest = undefined;
      this.#options = options;
      this.#runner = this.#stopped ? undefined : next;
      if (old && !next) options.died(fault('PACK_FAILED', 'The pack was replaced while it started.'));
      for (const runner of [old, next]) if (runner) this.#retire(runner);
      switched();
    } finally {
      this.#release();
      this.#gate = undefined;
      open();
    }
  }

  /** Has the next hook start a new runner. False, with nothing done, if the present one is at work. */
  renew(): boolean {
    if (this.#starting || this.#gate || this.#hooks.size + this.#scripts.size + this.#frames > 0) return false;
    this.#runner?.stop();
    this.#runner = undefined;
    return true;
  }

  get isBusy(): boolean {
    return this.#hooks.size + this.#scripts.size + this.#frames > 0 || this.#gate !== undefined;
  }

  /** Ends the runner, unless it is needed meanwhile. False if it holds what `mayEnd` or the runner itself would miss. */
  async rest(mayEnd: (memory: Memory) => Promise<boolean>): Promise<boolean> {
    await Promise.allSettled(this.#hooks);
    const [runner, uses] = [this.#runner, this.#uses];
    if (!runner || this.#scripts.size > 0) return true;
    const memory = await runner.call('memoryIfIdle').catch(() => undefined);
    const ends = memory && (await mayEnd(memory).catch(() => false));
    if (runner !== this.#runner || uses !== this.#uses || this.isBusy) return true;
    if (!ends) return false;
    this.#leftAtRest = memory.connected ? { live: memory.live, connected: true } : undefined;
    this.#runner = undefined;
    runner.stop();
    return true;
  }

  /** Whether a new runner with this memory reads the state that the serving one does. Nothing that it does is kept. */
  async readsTheSameAnew(memory: Memory): Promise<boolean> {
    const trial = await this.#start({ ...this.#options, effects() {}, printed() {} });
    try {
      await trial.call('adopt', memory);
      const [ours, anew] = await Promise.all([this.#runner, trial].map(async (it) => it?.call('read', {})));
      return ours?.state === anew?.state;
    } finally {
      trial.stop();
    }
  }

  stop(): void {
    this.#stopped = true;
    for (const runner of [this.#runner, ...this.#scripts.values()]) runner?.stop();
    this.#runner = undefined;
  }

  async #startAfresh(): Promise<Runner> {
    const held = (this.#held ??= []);
    try {
      const runner = await this.#start(this.#options);
      await runner.call('adopt', { ...this.#leftAtRest, ...this.#options.stored() });
      if (this.#stopped) runner.stop();
      else this.#runner = runner;
      return runner;
    } catch (error) {
      this.#options.died(asGameError(error));
      throw error;
    } finally {
      this.#leftAtRest = undefined;
      if (this.#held === held) this.#release();
    }
  }

  #start(options: SupervisorOptions): Promise<Runner> {
    const died = (runner: Runner, why: GameError) => {
      if (runner !== this.#runner) return;
      this.#runner = undefined;
      options.died(why);
    };
    return Runner.start({ ...options, died });
  }

  #release(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const deliver of held) deliver(this.#runner);
  }

  #retire(runner: Runner): void {
    if (runner !== this.#runner && ![...this.#scripts.values()].includes(runner)) runner.stop();
  }

  #noteIdle(): void {
    if (this.#hooks.size + this.#frames === 0) this.#options.idle();
  }
}
