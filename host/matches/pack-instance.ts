import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type { Pack } from '../../core/pack/index.ts';
import { mainLinkOf, traitsOf } from '../../core/packaging/link-traits.ts';
import { settingSpecs } from '../../core/packaging/settings.ts';
import { refuseUnfitGame } from '../../core/packaging/versions.ts';
import { asGameError, fault, messageOf, type GameError } from '../../core/protocol/errors.ts';
import { canonical, type JsonObject } from '../../core/util/json.ts';
import { Mutex } from '../../core/util/time.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { RecordingLine } from '../../schemas/types/recording.js';
import { LinkSet } from '../links/link-set.ts';
import { Recorder } from '../links/recorder.ts';
import type { StoredPack } from '../packs/store.ts';
import { seatEnv, type Environment } from '../processes/environment.ts';
import type { PlainHook } from '../runner/protocol.ts';
import { Supervisor, type SupervisorOptions } from '../runner/supervisor.ts';
import { shownAnswer } from '../secrets/shown.ts';
import type { FullConfig } from '../storage/config.ts';
import type { Redactor } from '../storage/redactor.ts';
import { isUnreadable } from '../storage/saved-damage.ts';
import { Connection } from './connection.ts';
import { FlowScripts } from './flow-scripts.ts';
import { hostApiFor } from './host-api.ts';
import { PackGame } from './pack-game.ts';
import { PackMemory, type PackMemoryOptions } from './pack-memory.ts';
import { ProcessGame } from './process-game.ts';
import { ReadAhead } from './read-ahead.ts';
import { SeatDenials } from './seat-denials.ts';

export interface InstanceOptions extends PackMemoryOptions {
  pack: StoredPack;
  settings: JsonObject;
  limits: Pick<FullConfig, 'hangSeconds' | 'packHeapMb'>;
  /** Throws if no action may be taken any more. */
  confirmHome?: () => void;
  /** The variables of the caller who opens the seat. */
  env?: Environment;
  loaded?: SupervisorOptions['loaded'];
  place?: SupervisorOptions['place'];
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

/** A pack at work for one seat and its guests: its runner and its links. */
export class PackInstance extends EventEmitter<InstanceEvents> {
  readonly seat: string;
  readonly game: PackGame;
  /** The seats that have joined this one's match. */
  readonly guests = new Map<string, PackGame>();
  readonly scripts = new FlowScripts(this);
  readonly denials = new SeatDenials(() => (this.settings.deny ?? []) as string[]);
  readonly memory: PackMemory;
  readonly readAhead: ReadAhead;
  readonly supervisor: Supervisor;
  readonly connection: Connection;
  readonly redactor: Redactor;
  readonly processGame: ProcessGame;
  readonly #options: InstanceOptions;
  readonly #swaps = new Mutex();
  #recorder?: Recorder;
  /** Rises each time the pack reports a new world. */
  world = 0;
  /** The version that the main link's game was started under, and that link's `count`. */
  #startedFrom?: { hash: string; count: number };
  pack: StoredPack;
  settings: JsonObject;
  links: LinkSet;
  /** What the runner and linked programs inherit. */
  env: Environment;
  /** The last thing that went wrong with the pack or the game, until a read works again. */
  problem?: GameError;
  hasBeenRead = false;
  /** Why a newer version of the pack is not the one that runs. */
  swapProblem?: GameError;

  constructor(options: InstanceOptions) {
    super();
    this.#options = options;
    this.pack = options.pack;
    this.settings = options.settings;
    this.redactor = options.redactor;
    this.seat = options.seat;
    this.game = new PackGame(this, options.confirmHome);
    this.env = seatEnv(options.env);
    this.#hideSecretSettings();
    this.memory = new PackMemory(options);
    this.supervisor = new Supervisor({
      ...options,
      setup: {
        seat: options.seat,
        settings: options.settings,
        cacheDir: this.cacheDir,
        diagnosing: Boolean(options.diagnosing),
      },
      env: () => this.env,
      api: hostApiFor(this, this.scripts.players),
      stored: () => {
        if (isUnreadable(this.memory.memory.saved))
          throw fault('BAD_SAVE', `The saved game of ${options.seat} is damaged and cannot be read.`);
        return { ...this.memory.memory, states: [...this.game.sentOn] };
      },
      effects: (effects) => this.game.apply(effects),
      printed: (text) => this.emit('printed', text),
      idle: () => {
        this.#flushRecording();
        this.emit('idle');
      },
      died: (why) => {
        this.connection.forget();
        this.failed(why);
      },
    });
    this.links = this.#createLinks();
    const changed = () => this.game.listener?.changed();
    this.connection = new Connection({
      manifest: () => this.manifest,
      settings: () => this.settings,
      links: () => this.links,
      supervisor: this.supervisor,
      changed,
    });
    this.readAhead = new ReadAhead({
      manifest: () => this.manifest,
      isReplay: options.settings.replay !== undefined,
      request: ({ frame, options: how }) => this.links.request(frame, how),
      late: (reply) => void this.#notify('receive', reply, this.links.mainName),
    });
    this.processGame = new ProcessGame({
      ...options,
      manifest: () => this.manifest,
      isReal: !options.diagnosing && options.settings.replay === undefined,
      connection: this.connection,
      hasSaved: () => this.memory.memory.saved !== '{}',
      readOffline: (attempt) => (this.supervisor.hasMemory ? this.game.readOffline(attempt) : undefined),
      redact: (text) => this.redactor.text(text),
      event: (text) => this.game.listener?.event(text),
      newWorld: () => this.world++,
      changed,
    });
  }

  get manifest(): Manifest {
    return this.pack.manifest;
  }

  get home(): string {
    return this.#options.home;
  }

  get cacheDir(): string {
    return join(this.#options.home, 'cache', this.manifest.id);
  }

  /** What `{name}` may stand for in the manifest's addresses and commands. */
  get templateValues(): JsonObject {
    return { ...this.settings, node: process.execPath, packDir: this.pack.dir, cacheDir: this.cacheDir };
  }

  gameOf(seat: string): PackGame {
    if (seat === this.seat) return this.game;
    const game = this.guests.get(seat) ?? new PackGame(this, this.#options.confirmHome, seat);
    this.guests.set(seat, game);
    return game;
  }

  dismiss(guest: string): void {
    this.guests.delete(guest);
  }

  /** Calls one of the pack's optional hooks, connected or not. Undefined if the pack has none. */
  hook<Name extends PlainHook>(name: Name, ...args: unknown[]): Promise<HookResult<Name> | undefined> {
    return this.hookFor(this.seat, name, ...args);
  }

  async hookFor<Name extends PlainHook>(
    seat: string,
    name: Name,
    ...args: unknown[]
  ): Promise<HookResult<Name> | undefined> {
    const result = await this.supervisor.call('hook', name, args, seat === this.seat ? undefined : seat);
    const isShown = name !== 'launch' && name !== 'checkpoint';
    return (isShown ? shownAnswer(result ?? undefined, this.redactor) : result) as HookResult<Name> | undefined;
  }

  /** Goes on from another saved game, which the ledger has already. Greeting brings an engine there too. */
  async replaceSaved(saved: string): Promise<void> {
    this.memory.committed(saved);
    this.connection.forget();
    if (this.supervisor.hasMemory) await this.supervisor.call('adopt', { saved }).catch(() => {});
  }

  get isRecording(): boolean {
    return this.#recorder !== undefined;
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
    if (canonical(env) === canonical(this.env) || !this.supervisor.renew()) return;
    this.env = env;
    // The link may be up, but the next runner has not greeted the game.
    this.connection.forget();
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

  /** The versions whose stored copies are in use. A game goes on from the files that it was started with. */
  get hashesInUse(): string[] {
    return [this.pack.hash, ...(this.#startedFrom ? [this.#startedFrom.hash] : [])];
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

  #switchTo(pack: StoredPack, settings: JsonObject): void {
    const linksChanged = canonical(pack.manifest.links) !== canonical(this.manifest.links);
    const { count } = this.connection;
    const { ownsProgram, driven } = traitsOf(mainLinkOf(this.manifest));
    if ((ownsProgram || driven) && this.links.main?.isOpen && this.#startedFrom?.count !== count)
      this.#startedFrom = { hash: this.pack.hash, count };
    if (linksChanged) this.processGame.lose('a new version of the pack changed its links');
    this.pack = pack;
    this.settings = settings;
    this.readAhead.forget();
    this.#hideSecretSettings();
    if (linksChanged) {
      this.links.close('the pack changed its links');
      this.links = this.#createLinks();
    }
    try {
      refuseUnfitGame(pack.manifest, this.connection.version, settings);
    } catch {
      this.connection.forget();
    }
    this.game.listener?.changed();
  }

  #hideSecretSettings(): void {
    for (const [name, { secret }] of Object.entries(settingSpecs(this.manifest)))
      if (secret) this.redactor.hide(this.settings[name]);
  }

  failed(error: unknown): void {
    const problem = asGameError(error);
    if (problem.message !== this.problem?.message)
      this.#options.log.warn({ seat: this.#options.seat }, problem.message);
    this.problem = problem;
    this.emit('problem', problem);
  }

  #flushRecording(): void {
    try {
      this.#recorder?.flush();
    } catch (error) {
      this.game.listener?.event(`The recording has stopped: ${messageOf(error)}`);
      this.#recorder = undefined;
    }
  }

  #notify(hook: 'receive' | 'closed', ...args: unknown[]): Promise<void> {
    const told = this.supervisor.notify(async (runner) => {
      if (!runner.hooks.has(hook)) return;
      await runner.call('hook', hook, args);
      this.game.listener?.changed();
    });
    return told.catch((error: unknown) => this.failed(error));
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
      unreadable: (link, why, isMissed) => {
        log.debug({ seat, link }, `a frame was dropped: ${why}`);
        if (isMissed)
          this.game.apply({ events: [[`A frame was refused, so this view may lack what it said: ${why}.`]] });
      },
      traffic: (line) => {
        this.processGame.heard(line);
        this.#recorder?.add(line);
        if (this.#recorder?.isFull) this.#flushRecording();
        this.emit('traffic', line);
      },
    });
  }
}
