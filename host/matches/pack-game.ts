import { eventText } from '../../core/observation/events.ts';
import { boundedFault } from '../../core/observation/faults.ts';
import type { ControlOp, Send } from '../../core/pack/index.ts';
import type { Call, Verdict, View } from '../../core/pack/view.ts';
import type { CheckedCall } from '../../core/play/actions.ts';
import { undeliverable } from '../../core/play/delivery.ts';
import { checkSeries } from '../../core/play/frame-series.ts';
import type { Asking, Attempt, Delivery, Game, GameListener, Prepared, Reading } from '../../core/play/ports.ts';
import { asGameError, fault, type GameError } from '../../core/protocol/errors.ts';
import { isObject, type JsonObject } from '../../core/util/json.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { LinkSet } from '../links/link-set.ts';
import type { Effects, PackPrepared, PackRead, ReadOrder } from '../runner/protocol.ts';
import { Newest, STATES_ACTED_ON } from '../runner/states.ts';
import type { Supervisor } from '../runner/supervisor.ts';
import type { Redactor } from '../storage/redactor.ts';
import type { Connection } from './connection.ts';
import type { PackMemory } from './pack-memory.ts';
import { PackOutput, type KnownView } from './pack-output.ts';
import type { PackReading, ProcessGame } from './process-game.ts';
import type { ReadAhead } from './read-ahead.ts';

/** Read at each call, because a reload may replace the manifest and the links. */
interface Parts {
  readonly seat: string;
  readonly manifest: Manifest;
  readonly links: LinkSet;
  readonly supervisor: Supervisor;
  readonly connection: Connection;
  readonly processGame: ProcessGame;
  readonly readAhead: ReadAhead;
  readonly memory: PackMemory;
  readonly redactor: Redactor;
  /** The game of the instance's own seat, and those of its guests by name. */
  readonly game: PackGame;
  readonly guests: Map<string, PackGame>;
  world: number;
  problem?: GameError;
  hasBeenRead: boolean;
  failed(error: unknown): void;
}

/** A pack at work, as the rules of one seat see it. */
export class PackGame implements Game {
  readonly #parts: Parts;
  readonly #confirmHome: () => void;
  readonly #output: PackOutput;
  /** Set if the seat is a guest of the instance's own. */
  readonly #seat?: string;
  /** The call that each prepared frame stands for. */
  readonly #calls = new WeakMap<object, CheckedCall>();
  /** The states that frames were sent on, so that a runner started after a crash can still judge them. */
  readonly sentOn = new Newest<string>(STATES_ACTED_ON);
  listener?: GameListener;

  /** `confirmHome` throws if no action may be taken any more. */
  constructor(parts: Parts, confirmHome: () => void = () => {}, guest?: string) {
    this.#seat = guest;
    this.#parts = parts;
    this.#confirmHome = confirmHome;
    this.#output = new PackOutput(guest ?? parts.seat, () => parts.manifest, parts.redactor);
  }

  get manifest(): Manifest {
    return this.#parts.manifest;
  }

  get mirrorsLease(): boolean {
    return this.#parts.supervisor.has('control') !== false;
  }

  listen(listener: GameListener): void {
    this.listener = listener;
  }

  read(attempt?: Attempt): Promise<Reading> {
    return this.#read(attempt, (order) => this.#parts.supervisor.call('read', order));
  }

  /** Asks the pack without connecting. */
  async readOffline(attempt?: Attempt): Promise<PackReading> {
    const known = this.#output.lastView;
    return this.#readingOf(await this.#parts.supervisor.call('read', { attempt, knownView: known?.id }), known);
  }

  async translate(step: JsonObject, state: string, first: string): Promise<Call | undefined> {
    return (await this.#parts.supervisor.call('translate', step, state, first, this.#seat)) ?? undefined;
  }

  async prepare(call: CheckedCall, { state }: Reading, asking: Asking): Promise<Prepared> {
    const { processGame, connection, supervisor } = this.#parts;
    const afterTheEnd = processGame.prepare(call, (seed) => (this.#parts.links.nextSeed = seed));
    if (afterTheEnd) return afterTheEnd;
    await connection.ensure(true);
    const known = this.#output.lastView;
    const given = await supervisor.call('prepare', {
      ...this.#prepareOrder(call, asking),
      state,
      knownView: known?.id,
    });
    return this.#preparedOf(call, state, given, known);
  }

  async readAndPrepare(call: CheckedCall, expected: Reading, asking: Asking): ReturnType<Game['readAndPrepare']> {
    const { processGame, connection, supervisor } = this.#parts;
    const isAsExpected = () => expected.world === this.#parts.world && expected.connection === connection.count;
    let given: PackPrepared | undefined;
    let refusal: GameError | undefined;
    let viewId: string | undefined;
    const reading = await this.#read(undefined, async (order) => {
      if (!isAsExpected() || expected.view !== this.#output.lastView?.shown) return supervisor.call('read', order);
      const both = await supervisor.call('readAndPrepare', Object.assign(this.#prepareOrder(call, asking), order));
      given = both.prepared;
      ({ viewId } = both.read);
      refusal = both.failure && (await supervisor.ready()).errorOf(both.failure);
      return both.read;
    }).catch(async (error: unknown) => {
      await this.#undo(given);
      throw error;
    });
    if (processGame.hasEnded || !(given ?? refusal)) {
      await this.#undo(given);
      return { reading };
    }
    const { lastView } = this.#output;
    const known = lastView?.id === viewId ? lastView : undefined;
    // A reset that `prepare` reported came after the state that it was given.
    const checked =
      given && isObject(given.plan) && !('send' in given.plan) ? { ...reading, world: expected.world } : reading;
    try {
      if (!given) throw refusal;
      await connection.ensure(true).catch((error: unknown) => this.#undo(given).then(() => Promise.reject(error)));
      return { reading: checked, prepared: await this.#preparedOf(call, reading.state, given, known) };
    } catch (error) {
      const { code, message } = asGameError(error);
      const plan = { outcome: 'refused', code, message } as const;
      return { reading, prepared: { plan, accept: () => undefined, discard: async () => {} } };
    }
  }

  send(plan: Send, checked: Reading): Delivery {
    const { connection, processGame, links } = this.#parts;
    try {
      this.#confirmHome();
      if (!connection.isUp || checked.connection !== connection.count)
        throw fault('LINK_LOST', 'The link was lost before the action was sent.');
      if (checked.world !== this.#parts.world)
        throw fault('STALE', 'The game began a new world before the action was sent.');
      const call = this.#calls.get(plan);
      return processGame.send(call, () => links.act(plan, call));
    } catch (error) {
      return undeliverable(error);
    }
  }

  async judge(attempt: Attempt): Promise<Verdict | undefined> {
    const { processGame, supervisor } = this.#parts;
    return processGame.judge(attempt) ?? this.#verdictOf(await supervisor.call('judge', attempt));
  }

  async conclude(attempt: Attempt, verdict: Verdict, after: string): Promise<View | undefined> {
    const { processGame, supervisor } = this.#parts;
    if (supervisor.has('concluded') === false || processGame.judge(attempt)) return undefined;
    const known = this.#output.lastView;
    const sent = await supervisor.call('conclude', attempt, this.#output.asGiven(verdict), after, {
      seat: this.#seat,
      knownView: known?.id,
    });
    return processGame.hasEnded ? undefined : this.#output.view(sent, known);
  }

  async control(op: ControlOp, lease: { leaseMs: number; key?: string }): Promise<void> {
    const { processGame, supervisor, connection, links } = this.#parts;
    if (!this.mirrorsLease || processGame.hasEnded) return;
    if (op === 'acquire' || op === 'renew') await connection.ensure(true);
    else if (connection.hasBeenUp && links.main?.isOpen) await connection.ensure();
    if (connection.isUp) await supervisor.call('hook', 'control', [op, lease], this.#seat);
  }

  /** Takes in what the pack has done to its context. */
  apply({ hidden = [], secrets, saved, events = [], faults = [], reports = [] }: Effects): void {
    const { redactor, memory } = this.#parts;
    for (const secret of hidden) redactor.hide(secret);
    if (secrets) memory.keepSecrets(secrets);
    if (saved !== undefined) memory.save(saved);
    for (const { game, text, from } of this.#addressed(events)) game?.listener?.event(text, from);
    for (const { kind, message, stack = '' } of faults)
      this.listener?.fault(boundedFault({ kind, message: redactor.text(message), stack: redactor.text(stack) }));
    if (reports.includes('reset')) this.#parts.world++;
    try {
      if (reports.includes('takeover')) this.listener?.takeover();
    } catch (error) {
      this.#parts.failed(error);
    }
    if (events.length + faults.length + reports.length > 0) this.listener?.changed();
  }

  async #read(attempt: Attempt | undefined, ask: (order: ReadOrder) => Promise<PackRead>): Promise<Reading> {
    const parts = this.#parts;
    const { connection, readAhead } = parts;
    const fromGame = async () => {
      if (!connection.isUp) readAhead.forget();
      await connection.ensure();
      const { count } = connection;
      const ahead = await readAhead.send();
      const known = this.#output.lastView;
      const read = await ask({ seat: this.#seat, attempt, ahead, knownView: known?.id });
      readAhead.learn(ahead, read);
      if (count !== connection.count) throw fault('LINK_LOST', 'The link was lost while the game was being read.');
      return this.#readingOf(read, known);
    };
    try {
      const reading = await parts.processGame.read(attempt, fromGame);
      if (parts.processGame.hasEnded) this.apply({ faults: parts.processGame.takeFaults() });
      parts.problem = undefined;
      parts.hasBeenRead = true;
      return this.#placed(reading);
    } catch (error) {
      throw (parts.problem = asGameError(error));
    }
  }

  #addressed(events: NonNullable<Effects['events']>): { game?: PackGame; text: string; from?: string }[] {
    const { seat: ownSeat, game, guests, redactor } = this.#parts;
    return events.map(([text, from, seat = ownSeat]) => ({
      game: seat === ownSeat ? game : guests.get(seat),
      text: redactor.text(text),
      from: redactor.value(from) ?? undefined,
    }));
  }

  #readingOf(read: PackRead, known: KnownView | undefined): PackReading {
    return { state: read.state, view: this.#output.view(read, known), verdict: this.#verdictOf(read.verdict) };
  }

  #placed({ state, view, verdict }: PackReading): Reading {
    return { state, view, verdict, connection: this.#parts.connection.count, world: this.#parts.world };
  }

  #verdictOf(verdict: Verdict | undefined): Verdict | undefined {
    return verdict ? this.#output.verdict(verdict) : undefined;
  }

  /** An embedded game cannot keep its verdict waiting, so the state after it comes in the same message. */
  #prepareOrder(call: CheckedCall, { key, first }: Asking) {
    const readsAfter =
      this.#parts.links.mainName === undefined && this.manifest.actions?.[call.action]?.kind !== 'read';
    return { seat: this.#seat, call, key, first, readsAfter };
  }

  /** `known` is the view that the one after the action is told against. */
  async #preparedOf(call: CheckedCall, state: string, given: PackPrepared, known?: KnownView): Promise<Prepared> {
    const { memory } = this.#parts;
    const { plan, events = [], checked, after } = given;
    const saved = given.saved ?? memory.unstored;
    const accept = () => {
      if (saved !== undefined) memory.committed(saved);
      if ('outcome' in plan) this.#parts.processGame.answered(call);
      this.apply({ events });
      try {
        return after && this.#placed(this.#readingOf(after, known));
      } catch {
        // The next read reports what is wrong with the view.
        return undefined;
      }
    };
    try {
      this.#confirmHome();
      if (!isObject(plan) || !('send' in plan || 'outcome' in plan))
        throw fault('PACK_FAILED', 'The pack is at fault: prepare must return {send} or a verdict.');
      this.#calls.set(plan, call);
      if (checked !== undefined) this.#parts.game.sentOn.put(state, checked);
      const told = this.#addressed(events).flatMap(({ game, text, from }) =>
        game === this ? eventText(text, from) : [],
      );
      return {
        plan: 'send' in plan ? checkSeries(plan as Send) : this.#output.verdict(plan),
        saved,
        events: told.length > 0 ? told : undefined,
        accept,
        discard: () => this.#undo(given),
      };
    } catch (error) {
      await this.#undo(given);
      throw error;
    }
  }

  async #undo(given: PackPrepared | undefined): Promise<void> {
    const { connection, supervisor, memory } = this.#parts;
    if (given?.saved === undefined) return;
    // A pack whose `saved` is the game may have moved its engine too; greeting sets that right.
    if (!isObject(given.plan) || !('send' in given.plan)) connection.forget();
    await supervisor.call('adopt', { saved: memory.memory.saved }).catch(() => {});
  }
}
