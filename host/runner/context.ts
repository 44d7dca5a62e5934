import process from 'node:process';
import { isSameFault } from '../../core/observation/faults.ts';
import type { Context, Link, Platform } from '../../core/pack/index.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { canonical } from '../../core/util/json.ts';
import { folderAt } from './folder.ts';
import type { Answered, Effects, HostApi, Memory, Opening, PackRead, Setup } from './protocol.ts';
import { revive, withCallSite, type Rpc } from './rpc.ts';
import { Waits } from './waits.ts';

const PLATFORMS: Record<string, Platform> = { win32: 'windows', darwin: 'macos' };

interface Reading {
  ahead?: Answered;
  opening?: Opening;
  /** It has used no link yet, and waited for nothing. */
  isAtStart: boolean;
}

/** Inside a runner: the `ctx` that hooks get, and the record of what they did to it. */
export class PackContext {
  readonly ctx: Context & { connected: boolean };
  readonly #host: Rpc<HostApi>;
  readonly #waits = new Waits();
  #effects: Effects = {};
  #toldSaved = '{}';
  #toldSecrets = '{}';
  /** Set while `prepare` runs. */
  #preparedEvents?: Effects['events'];
  #flushing = false;
  /** Set while `read` runs. */
  #reading?: Reading;
  /** Counts the resets and takeovers that the pack has reported. */
  upheavals = 0;

  constructor(host: Rpc<HostApi>, { seat, settings, packDir, cacheDir, diagnosing, mainLink }: Setup) {
    this.#host = host;
    const link = (name?: string): Link => ({
      open: (options) => this.#using(() => withCallSite(host.call('open', name, options))),
      request: (frame, options) => {
        const ahead = (name ?? mainLink) === mainLink ? this.#takeAhead({ frame, options }) : undefined;
        return this.#using(() => ahead ?? host.call('request', name, frame, options)) as Promise<never>;
      },
      send: (frame) => this.#using(() => host.tell('send', name, frame)),
      close: () => this.#using(() => host.call('close', name)),
    });
    this.ctx = {
      seat,
      settings,
      packDir,
      cacheDir,
      diagnosing,
      replaying: typeof settings.replay === 'string',
      platform: PLATFORMS[process.platform] ?? 'linux',
      live: {},
      saved: {},
      secrets: {},
      connected: false,
      link,
      event: (text, from) => this.ctx.tell(seat, text, from),
      tell: (to, text, from) =>
        this.#note('events', [String(text), from === undefined ? null : String(from), String(to)]),
      fault: ({ kind, message, stack }) => {
        const found = { kind, message: String(message), stack: String(stack ?? '') };
        const noted = this.#effects.faults ?? [];
        if (noted.length < LIMITS.faults && !noted.some((other) => isSameFault(other, found)))
          this.#note('faults', found);
      },
      report: (what) => {
        if (what !== 'change') this.upheavals++;
        if (!this.#effects.reports?.includes(what)) this.#note('reports', what);
        this.#waits.lookAgain();
      },
      hide: (secret) => this.#note('hidden', secret),
      findGame: () => host.call('findGame'),
      modChecks: (modAnswers = this.ctx.connected) => host.call('modChecks', modAnswers),
      findProgram: (name, search) => host.call('findProgram', name, search),
      folder: (name) => folderAt(host, name, diagnosing),
      isDenied: (action, kind, gameName) => host.call('isDenied', action, kind, gameName),
      isPortFree: (port) => host.call('isPortFree', port),
      until: (look, ms) => this.#waits.until(look, ms),
    };
  }

  /** The same context, for a seat that has joined. */
  ctxOf(seat: string | undefined): Context {
    if (seat === undefined) return this.ctx;
    const own: Partial<Context> = { seat, event: (text, from) => this.ctx.tell(seat, text, from) };
    return new Proxy(this.ctx, { get: (ctx, key) => Reflect.get(Object.hasOwn(own, key) ? own : ctx, key) as unknown });
  }

  adopt({ saved, ...rest }: Partial<Memory>): void {
    Object.assign(this.ctx, rest);
    if (rest.secrets) this.#toldSecrets = JSON.stringify(rest.secrets);
    if (saved === undefined) return;
    this.ctx.saved = JSON.parse(saved) as object;
    this.#toldSaved = saved;
  }

  memory(): Memory {
    const { live, saved, secrets, connected } = this.ctx;
    return { live, saved: JSON.stringify(saved), secrets, connected };
  }

  /** What `prepare` does to `saved`, and the events that it tells, count only once the intent is committed. */
  async preparing<Value>(
    prepare: () => Promise<Value> | Value,
  ): Promise<{ result: Value } & Pick<Effects, 'saved' | 'events'>> {
    this.#effects.saved = this.#changedSaved() ?? this.#effects.saved;
    const events = (this.#preparedEvents = []);
    try {
      const result = await prepare();
      return { result, events, saved: this.#changedSaved() };
    } catch (error) {
      this.adopt({ saved: this.#toldSaved });
      throw error;
    } finally {
      this.#preparedEvents = undefined;
    }
  }

  /** Also says how the read began, so that the host can send that request ahead the next time. */
  async reading<Value>(
    ahead: Answered | undefined,
    read: () => Promise<Value> | Value,
  ): Promise<{ result: Value } & Pick<PackRead, 'opening' | 'leftAhead'>> {
    const reading: Reading = (this.#reading = { ahead, isAtStart: true });
    // A read that first pauses does so for a reason.
    const pause = setImmediate(() => (reading.isAtStart = false));
    try {
      return { result: await read(), opening: reading.opening, leftAhead: reading.ahead && true };
    } finally {
      clearImmediate(pause);
      this.#reading = undefined;
    }
  }

  /** Runs another hook. If it comes while `prepare` awaits something, what it does must not be undone with that. */
  beside<Value>(hook: () => Value): Value {
    const prepared = this.#preparedEvents;
    if (!prepared) return hook();
    const savedIsUntouched = JSON.stringify(this.ctx.saved) === this.#toldSaved;
    this.#preparedEvents = undefined;
    try {
      return hook();
    } finally {
      this.#preparedEvents = prepared;
      if (savedIsUntouched) this.#effects.saved = this.#changedSaved() ?? this.#effects.saved;
    }
  }

  takeEffects(): Effects | undefined {
    // The end of every hook sends a message, and so passes here.
    this.#waits.lookAgain();
    const taken = this.#effects;
    this.#effects = {};
    if (!this.#preparedEvents) taken.saved = this.#changedSaved() ?? taken.saved;
    const secrets = JSON.stringify(this.ctx.secrets);
    if (secrets !== this.#toldSecrets) taken.secrets = this.ctx.secrets;
    this.#toldSecrets = secrets;
    return Object.values(taken).some((effect) => effect !== undefined) ? taken : undefined;
  }

  #using<Value>(link: () => Value): Value {
    if (this.#reading) this.#reading.isAtStart = false;
    return link();
  }

  #takeAhead(request: Opening): Promise<unknown> | undefined {
    const reading = this.#reading;
    if (!reading) return undefined;
    const { ahead } = reading;
    if (reading.isAtStart) reading.opening = JSON.parse(JSON.stringify(request)) as Opening;
    if (!ahead || canonical(ahead.frame) !== canonical(request.frame)) return undefined;
    reading.ahead = undefined;
    return ahead.failure ? Promise.reject(revive(ahead.failure)) : Promise.resolve(ahead.reply);
  }

  #changedSaved(): string | undefined {
    const saved = JSON.stringify(this.ctx.saved);
    return saved === this.#toldSaved ? undefined : (this.#toldSaved = saved);
  }

  #note<Kind extends 'events' | 'faults' | 'reports' | 'hidden'>(
    kind: Kind,
    effect: NonNullable<Effects[Kind]>[number],
  ): void {
    const noted: unknown[] = (kind === 'events' && this.#preparedEvents) || (this.#effects[kind] ??= []);
    if (noted.push(effect) > LIMITS.events) noted.shift();
    if (this.#flushing) return;
    this.#flushing = true;
    setImmediate(() => {
      this.#flushing = false;
      if (Object.values(this.#effects).some(Boolean)) this.#host.tell('flush');
    });
  }
}
