import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { checkVerdict, checkView } from '../../core/observation/check-view.ts';
import { eventText } from '../../core/observation/events.ts';
import type { ControlOp, Pack, Send } from '../../core/pack/index.ts';
import type { Call, Verdict, View } from '../../core/pack/view.ts';
import { settingSpecs } from '../../core/packaging/settings.ts';
import { refuseUnfitGame } from '../../core/packaging/versions.ts';
import type { CheckedCall } from '../../core/play/actions.ts';
import { undeliverable } from '../../core/play/delivery.ts';
import { checkSeries } from '../../core/play/frame-series.ts';
import type { Asking, Attempt, Delivery, Game, GameListener, Prepared, Reading } from '../../core/play/ports.ts';
import { asGameError, fault, messageOf, type GameError } from '../../core/protocol/errors.ts';
import { canonical, isObject, type JsonObject } from '../../core/util/json.ts';
import { Mutex } from '../../core/util/time.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { RecordingLine } from '../../schemas/types/recording.js';
import { LinkSet } from '../links/link-set.ts';
import { Recorder } from '../links/recorder.ts';
import type { StoredPack } from '../packs/store.ts';
import { seatEnv, type Environment } from '../processes/environment.ts';
import type { Answered, Effects, PlainHook, ScriptEnd } from '../runner/protocol.ts';
import { Supervisor, type SupervisorOptions } from '../runner/supervisor.ts';
import { offeredWords, shownAnswer, shownVerdict, shownView } from '../secrets/shown.ts';
import type { FullConfig } from '../storage/config.ts';
import type { Redactor } from '../storage/redactor.ts';
import { isUnreadable } from '../storage/saved-damage.ts';
import { Connection } from './connection.ts';
import { hostApiFor, type PlayerHandler } from './host-api.ts';
import { PackMemory, type PackMemoryOptions } from './pack-memory.ts';
import { ProcessGame, type PackReading } from './process-game.ts';

export interface InstanceOptions extends PackMemoryOptions {
  pack: StoredPack;
  settings: JsonObject;
  limits: Pick<FullConfig, 'hangSeconds' | 'packHeapMb'>;
  /** Throws if no action may be taken any more. */
  confirmHome?: () => void;
  /** The variables of the caller who opens the seat. */
  env?: Environment;
  loaded?: SupervisorOptions['loaded'];
  vet?: SupervisorOptions['vet'];
  claim: (address: string) => void;
  listen: (link: string, address: string) => Promise<string | void>;
}

type HookResult<Name extends PlainHook> = Awaited<ReturnType<NonNullable<Pack[Name]>>>;

interface InstanceEvents {
  traffic: [RecordingLine];
  problem: [GameError];
  /** What the pack wrote to its stdout or stderr. */
  printed: [string];
  /** No hook is running, so every secret in the traffic so far has been declared. */
  idle: [];
}

/** A pack at work for one seat: its runner and its links. To the rules, this is the game. */
export class PackInstance extends EventEmitter<InstanceEvents> implements Game {
  readonly supervisor: Supervisor;
  readonly connection: Connection;
  readonly redactor: Redactor;
  readonly processGame: ProcessGame;
  readonly #options: InstanceOptions;
  readonly #memory: PackMemory;
  readonly #swaps = new Mutex();
  readonly #players = new Map<number, PlayerHandler>();
  /** The call that each prepared frame stands for. */
  readonly #calls = new WeakMap<object, CheckedCall>();
  /** The pack's own verdict for each that was shown. */
  readonly #verdicts = new WeakMap<Verdict, Verdict>();
  #listener?: GameListener;
  #recorder?: Recorder;
  #world = 0;
  #scriptRuns = 0;
  pack: StoredPack;
  settings: JsonObject;
  links: LinkSet;
  /** What the runner and linked programs inherit. */
  env: Environment;
  /** The last thing that went wrong with the pack or the game, until a read works again. */
  problem?: GameError;
  /** Why a newer version of the pack is not the one that runs. */
  swapProblem?: GameError;

  constructor(options: InstanceOptions) {
    super();
    this.#options = options;
    this.pack = options.pack;
    this.settings = options.settings;
    this.redactor = options.redactor;
    this.redactor.offered = offeredWords(options.seat, this.manifest);
    this.env = seatEnv(options.env);
    this.#hideSecretSettings();
    this.#memory = new PackMemory(options);
    this.supervisor = new Supervisor({
      ...options,
      setup: {
        seat: options.seat,
        settings: options.settings,
        cacheDir: this.cacheDir,
        diagnosing: Boolean(options.diagnosing),
      },
      env: () => this.env,
      api: hostApiFor(this, this.#players),
      stored: () => {
        if (isUnreadable(this.#memory.memory.saved))
          throw fault('BAD_SAVE', `The saved game of ${options.seat} is damaged and cannot be read.`);
        return this.#memory.memory;
      },
      effects: (effects) => this.#apply(effects),
      printed: (text) => this.emit('printed', text),
      idle: () => {
        this.#flushRecording();
        this.emit('idle');
      },
      died: (why) => {
        this.connection.forget();
        this.#failed(why);
      },
    });
    this.links = this.#createLinks();
    const changed = () => this.#listener?.changed();
    this.connection = new Connection({
      manifest: () => this.manifest,
      links: () => this.links,
      supervisor: this.supervisor,
      changed,
    });
    this.processGame = new ProcessGame({
      ...options,
      manifest: () => this.manifest,
      isReal: !options.diagnosing && options.settings.replay === undefined,
      connection: this.connection,
      hasSaved: () => this.#memory.memory.saved !== '{}',
      readOffline: (attempt) => (this.supervisor.isRunning ? this.#askPack(attempt) : undefined),
      redact: (text) => this.redactor.text(text),
      event: (text) => this.#listener?.event(text),
      newWorld: () => this.#world++,
      changed,
    });
  }

  get manifest(): Manifest {
    return this.pack.manifest;
  }

  get mirrorsLease(): boolean {
    return this.supervisor.has('control') !== false;
  }

  get cacheDir(): string {
    return join(this.#options.home, 'cache', this.manifest.id);
  }

  /** What `{name}` may stand for in the manifest's addresses and commands. */
  get templateValues(): JsonObject {
    return { ...this.settings, node: process.execPath, packDir: this.pack.dir, cacheDir: this.cacheDir };
  }

  listen(listener: GameListener): void {
    this.#listener = listener;
  }

  async read(attempt?: Attempt): Promise<Reading> {
    try {
      const reading = await this.processGame.read(attempt, () => this.#readGame(attempt));
      this.problem = undefined;
      return { ...reading, connection: this.connection.count, world: this.#world };
    } catch (error) {
      throw (this.problem = asGameError(error));
    }
  }

  async translate(step: JsonObject, state: string, first: string): Promise<Call | undefined> {
    return (await this.supervisor.call('translate', step, state, first)) ?? undefined;
  }

  async readAndPrepare(): Promise<{ reading: Reading }> {
    return { reading: await this.read() };
  }

  async prepare(call: CheckedCall, { state }: Reading, { key }: Asking): Promise<Prepared> {
    const afterTheEnd = this.processGame.prepare(call);
    if (afterTheEnd) return afterTheEnd;
    await this.connection.ensure(true);
    const { plan, events, saved: changed } = await this.supervisor.call('prepare', call, state, key);
    const saved = changed ?? this.#memory.unstored;
    const told = events?.length
      ? this.redactor.value(events).map(([text, from]) => eventText(text, from ?? undefined))
      : undefined;
    const discard = async () => {
      if (changed === undefined) return;
      // A pack whose `saved` is the game may have moved its engine too; greeting sets that right.
      if (!isObject(plan) || !('send' in plan)) this.connection.forget();
      await this.supervisor.call('adopt', { saved: this.#memory.memory.saved }).catch(() => {});
    };
    const accept = () => {
      if (saved !== undefined) this.#memory.committed(saved);
      this.#apply({ events });
      return undefined;
    };
    try {
      this.#options.confirmHome?.();
      if (!isObject(plan) || !('send' in plan || 'outcome' in plan))
        throw fault('PACK_FAILED', 'The pack is at fault: prepare must return {send} or a verdict.');
      this.#calls.set(plan, call);
      return {
        plan: 'send' in plan ? checkSeries(plan as Send) : this.#shownVerdict(plan),
        saved,
        events: told,
        accept,
        discard,
      };
    } catch (error) {
      await discard();
      throw error;
    }
  }

  send(plan: Send, checked: Reading): Delivery {
    try {
      this.#options.confirmHome?.();
      if (!this.connection.isUp || checked.connection !== this.connection.count)
        throw fault('LINK_LOST', 'The link was lost before the action was sent.');
      if (checked.world !== this.#world) throw fault('STALE', 'The game began a new world before the action was sent.');
      const call = this.#calls.get(plan);
      return this.processGame.send(call, () => this.links.act(plan, call));
    } catch (error) {
      return undeliverable(error);
    }
  }

  async judge(attempt: Attempt): Promise<Verdict | undefined> {
    return this.processGame.judge(attempt) ?? this.#verdict(await this.supervisor.call('judge', attempt));
  }

  async conclude(attempt: Attempt, verdict: Verdict, after: string): Promise<View | undefined> {
    if (this.supervisor.has('concluded') === false || this.processGame.judge(attempt)) return undefined;
    const asGiven = this.#verdicts.get(verdict) ?? verdict;
    const view = this.#view(await this.supervisor.call('conclude', attempt, asGiven, after));
    return this.processGame.hasEnded ? undefined : view;
  }

  async control(op: ControlOp, lease: { leaseMs: number; key?: string }): Promise<void> {
    if (this.supervisor.has('control') === false || this.processGame.hasEnded) return;
    if (op === 'acquire' || op === 'renew') await this.connection.ensure(true);
    else if (this.connection.hasBeenUp && this.links.main?.isOpen) await this.connection.ensure();
    if (this.connection.isUp) await this.hook('control', op, lease);
  }

  /** Calls one of the pack's optional hooks, connected or not. Undefined if the pack has none. */
  async hook<Name extends PlainHook>(name: Name, ...args: unknown[]): Promise<HookResult<Name> | undefined> {
    const result = await this.supervisor.call('hook', name, args);
    return (name === 'launch' ? result : shownAnswer(result ?? undefined, this.redactor)) as
      | HookResult<Name>
      | undefined;
  }

  /** Runs a flow's script, whose every call on its player goes to `play`. A script that throws ends with `error`. */
  async script(
    name: string,
    args: JsonObject,
    memory: JsonObject,
    play: PlayerHandler,
  ): Promise<Omit<ScriptEnd, 'failure'> & { error?: GameError }> {
    const run = ++this.#scriptRuns;
    this.#players.set(run, (method, given) => play(method, method === 'progress' ? this.redactor.value(given) : given));
    try {
      const { runner, failure, ...end } = await this.supervisor.script(run, name, args, memory);
      return { ...end, result: this.redactor.value(end.result), error: failure && runner.errorOf(failure) };
    } finally {
      this.#players.delete(run);
    }
  }

  /** From now on, keeps the wire traffic in a file. The game is greeted again, so that the recording is whole. */
  record(path: string): void {
    if (this.#recorder?.path === path) return;
    this.#flushRecording();
    this.#recorder = new Recorder(path, this.manifest.id, this.redactor);
    this.connection.forget();
  }

  /** Takes another caller's variables, for a seat that has not reached its game yet. */
  inherit(caller: Environment): void {
    const env = seatEnv(caller);
    if (canonical(env) !== canonical(this.env) && this.supervisor.renew()) this.env = env;
  }

  /**
   * Moves to another version of the pack. Links stay up unless their part of the manifest has changed.
   * `newerFailed` is set if that version only stands in for one that did not load.
   */
  swap(pack: StoredPack, settingsFor: (manifest: Manifest) => JsonObject, newerFailed?: GameError): Promise<void> {
    return this.#swaps.run(async () => {
      try {
        this.swapProblem = newerFailed;
        if (pack.hash === this.pack.hash) return;
        const settings = settingsFor(pack.manifest);
        await this.supervisor.swap(pack, settings, () => this.#switchTo(pack, settings));
      } catch (error) {
        this.swapProblem = asGameError(error);
        this.#options.log.warn({ seat: this.#options.seat }, `the new version did not load: ${messageOf(error)}`);
      }
    });
  }

  /** Resolves once every swap begun so far is over. */
  swapped(): Promise<void> {
    return this.#swaps.run(async () => {});
  }

  close(reason = 'the seat was closed'): void {
    this.connection.close();
    this.supervisor.stop();
    this.links.close(reason);
    this.#flushRecording();
  }

  async #readGame(attempt?: Attempt): Promise<PackReading> {
    await this.connection.ensure();
    const connection = this.connection.count;
    const frame = this.manifest.read?.frame;
    const ahead = frame === undefined ? undefined : { frame, reply: await this.links.request(frame) };
    const reading = await this.#askPack(attempt, ahead);
    if (connection !== this.connection.count)
      throw fault('LINK_LOST', 'The link was lost while the game was being read.');
    return reading;
  }

  async #askPack(attempt?: Attempt, ahead?: Answered): Promise<PackReading> {
    const { state, view, verdict } = await this.supervisor.call('read', attempt, ahead);
    return { state, view: this.#view(view), verdict: this.#verdict(verdict) };
  }

  #switchTo(pack: StoredPack, settings: JsonObject): void {
    const linksChanged = canonical(pack.manifest.links) !== canonical(this.manifest.links);
    if (linksChanged) this.processGame.lose('a new version of the pack changed its links');
    this.pack = pack;
    this.settings = settings;
    this.#hideSecretSettings();
    if (linksChanged) {
      this.links.close('the pack changed its links');
      this.links = this.#createLinks();
    }
    try {
      refuseUnfitGame(pack.manifest, this.connection.version);
    } catch {
      this.connection.forget();
    }
    this.#listener?.changed();
  }

  #hideSecretSettings(): void {
    for (const [name, { secret }] of Object.entries(settingSpecs(this.manifest)))
      if (secret) this.redactor.hide(this.settings[name]);
  }

  #view(view: View): View {
    this.redactor.offered = offeredWords(this.#options.seat, this.manifest, checkView(view));
    return shownView(view, this.redactor);
  }

  #verdict(verdict: Verdict | undefined): Verdict | undefined {
    return verdict ? this.#shownVerdict(verdict) : undefined;
  }

  #shownVerdict(verdict: Verdict): Verdict {
    const checked = checkVerdict(verdict);
    const shown = shownVerdict(checked, this.redactor);
    this.#verdicts.set(shown, checked);
    return shown;
  }

  #failed(error: unknown): void {
    const problem = asGameError(error);
    if (problem.message !== this.problem?.message)
      this.#options.log.warn({ seat: this.#options.seat }, problem.message);
    this.problem = problem;
    this.emit('problem', problem);
  }

  #apply({ hidden = [], secrets, saved, events = [], reports = [] }: Effects): void {
    for (const secret of hidden) this.redactor.hide(secret);
    if (secrets) this.#memory.keepSecrets(secrets);
    if (saved !== undefined) this.#memory.save(saved);
    for (const [text, from] of this.redactor.value(events)) this.#listener?.event(text, from ?? undefined);
    if (reports.includes('reset')) this.#world++;
    try {
      if (reports.includes('takeover')) this.#listener?.takeover();
    } catch (error) {
      this.#failed(error);
    }
    if (events.length + reports.length > 0) this.#listener?.changed();
  }

  #flushRecording(): void {
    try {
      this.#recorder?.flush();
    } catch (error) {
      this.#listener?.event(`The recording has stopped: ${messageOf(error)}`);
      this.#recorder = undefined;
    }
  }

  #notify(hook: 'receive' | 'closed', ...args: unknown[]): Promise<void> {
    const told = this.supervisor.notify(async (runner) => {
      if (!runner.hooks.has(hook)) return;
      await runner.call('hook', hook, args);
      this.#listener?.changed();
    });
    return told.catch((error: unknown) => this.#failed(error));
  }

  #createLinks(): LinkSet {
    const { redactor, claim, listen, log, seat } = this.#options;
    const runner = () => this.supervisor.ready();
    return new LinkSet({
      specs: this.manifest.links ?? {},
      values: () => this.templateValues,
      env: () => this.env,
      redactor,
      claim,
      listen,
      codec: {
        binary: true,
        encode: async (frame) => Buffer.from(await (await runner()).call('encode', frame), 'base64'),
        decode: async (body) => (await runner()).call('decode', body.toString('base64')),
      },
      received: (link, frame) => this.#notify('receive', frame, link),
      opening: (link) => link === this.links.mainName && this.processGame.refuseIfEnded(),
      closed: (link, reason, code, exit) => {
        if (link !== this.links.mainName) void this.#notify('closed', link, reason);
        else if (!this.processGame.closed(reason, exit)) this.connection.lost(reason, code);
      },
      unreadable: (link, why) => log.debug({ seat, link }, `a frame was dropped: ${why}`),
      traffic: (line) => {
        this.processGame.heard(line);
        this.#recorder?.add(line);
        if (this.#recorder?.isFull) this.#flushRecording();
        this.emit('traffic', line);
      },
    });
  }
}
