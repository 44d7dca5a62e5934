import { randomBytes } from 'node:crypto';
import { perform } from './actions.ts';
import { demand, Fault, CAPABILITIES, isWrite, validate, WRITE_COMMANDS } from './arguments.ts';
import { READS } from './reads.ts';
import { Observer } from './snapshot.ts';
import { newWorld, SAVES } from './world.ts';

export const PROTOCOL = 'stardew-agent-bridge/1';
const TICKS_PER_TEN_MINUTES = 420;
const ALWAYS_UNKNOWN = ['TIMEOUT', 'RESULT_UNKNOWN', 'INTERNAL_ERROR'];
const NEXT_ACTIONS = { CONTROL: 'restart_control', BUSY: 'wait', PROTOCOL_MISMATCH: 'upgrade', UNSUPPORTED: 'upgrade' };
const iso = (ms) => (ms === undefined ? null : new Date(ms).toISOString().replace('Z', '0000Z'));

export function failed(code, running = false, message = new Fault(code).message) {
  const unknown = running || ALWAYS_UNKNOWN.includes(code);
  const next = Object.entries(NEXT_ACTIONS).find(([part]) => code.includes(part))?.[1] ?? 'observe';
  const error = {
    code,
    message,
    effectKnown: !unknown,
    nextAction: unknown ? 'query_action' : next,
  };
  return { status: unknown ? 'unknown' : 'failed', error };
}

/** The game thread: control, the queue, dedupe and the running action. Tests may read and set its fields. */
export class Mod {
  instanceId = randomBytes(16).toString('hex');
  generation = 0;
  epoch = 1;
  /** Why the epoch rose, each time. */
  rises = [];
  lease = undefined;
  mode = 'step';
  world = undefined;
  observer = new Observer();
  queue = [];
  peers = new Set();
  heardAt = undefined;
  running = undefined;
  /** The writes that began to run. */
  started = [];
  /** While this says so, the running action makes no progress. */
  holds = () => false;
  /** Called with each request, just before it is handled. */
  before = () => {};
  #recorded = new Map();
  #loading = undefined;
  #clock = 0;

  constructor(options) {
    this.options = options;
  }

  get isPaused() {
    return Boolean(this.world?.menu?.isOwnPause);
  }

  loadNow(save = SAVES[0]) {
    this.#reset(newWorld(save));
  }

  returnToTitle() {
    this.#reset(undefined);
  }

  pressStopKey() {
    if (this.world) this.#revoke('stop key');
  }

  tick() {
    const now = Date.now();
    if (this.lease?.expiresAt <= now) this.#revoke('expiry');
    const isSilent = now - this.heardAt >= this.options.linkTimeoutSeconds * 1000;
    if (isSilent && (this.lease || this.running)) this.#revoke('silence');
    if (this.running?.peer.closed) this.#finish(failed('CANCELLED', true));
    if (this.running && now >= this.running.arrived + this.running.request.timeoutMs) this.#finish(failed('TIMEOUT'));
    this.#advanceWorld();
    if (this.running && !this.holds()) this.#advanceAction(true);
    for (const pending of this.queue.splice(0, 16)) if (!pending.peer.closed) this.#handle(pending);
  }

  #advanceWorld() {
    if (this.#loading && !this.holds() && --this.#loading.ticks === 0) {
      this.loadNow(this.#loading.save);
      this.world.fade = 30;
      this.#loading = undefined;
    }
    const { world } = this;
    if (world?.menu?.closing && (world.menu.outro = (world.menu.outro ?? 90) - 1) === 0) world.menu.closing.next();
    if (!world || world.menu || world.event) return;
    if (world.fade > 0) world.fade--;
    else if (++this.#clock % TICKS_PER_TEN_MINUTES === 0) world.time += world.time % 100 === 50 ? 50 : 10;
  }

  #advanceAction(hasBegun) {
    try {
      const { done, value } = this.running.steps.next();
      if (done) this.#finish({ status: 'succeeded', result: value });
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      this.#finish(failed(error.code, hasBegun, error.message));
    }
  }

  #finish(ending) {
    const { running } = this;
    if (!running) return;
    this.running = undefined;
    if (this.mode === 'step') this.#tryPause();
    const response = { ...ending, result: { ...ending.result, pause: this.#pause() }, epoch: this.epoch };
    running.record.response = response;
    running.reply(response);
  }

  #tryPause() {
    const { world } = this;
    if (world && !world.menu && !world.event && world.fade === 0) world.menu = { type: 'GameMenu', isOwnPause: true };
    return world?.menu?.type === 'GameMenu';
  }

  #pause() {
    const { menu, event, fade } = this.world ?? { menu: this.#loading ? null : { type: 'TitleMenu' } };
    const state = menu ? 'paused' : event || fade > 0 ? 'blocked' : 'running';
    return { state, menuType: menu?.type ?? null, selfOpened: this.isPaused };
  }

  #revoke(why, pause = true) {
    this.#finish(failed('CANCELLED', true));
    this.#raiseEpoch(why, undefined);
    if (pause) this.#tryPause();
  }

  #raiseEpoch(why, lease) {
    this.epoch++;
    this.rises.push(why);
    this.lease = lease;
  }

  #reset(world) {
    this.#finish(failed('STALE_REF', true));
    this.world = world;
    this.generation++;
    this.#raiseEpoch('reset', undefined);
    this.#recorded.clear();
    this.observer.reset();
    for (const peer of this.peers) peer.greeted = false;
  }

  #authorize(epoch) {
    demand(epoch, 'CONTROL_REQUIRED');
    demand(epoch === this.epoch && this.lease, 'CONTROL_EXPIRED');
  }

  #game() {
    const { world, observer } = this;
    return {
      world,
      resolve: (ref, wantsMenu) => observer.resolve(world, ref, wantsMenu),
      snapshot: (radius = 8) => observer.snapshot(world, radius, this),
      tryPause: () => this.#tryPause(),
    };
  }

  #handle(pending) {
    const { request, peer, arrived, reply } = pending;
    this.before(request);
    try {
      validate(request);
      demand(Date.now() < arrived + request.timeoutMs, 'TIMEOUT');
      if (request.command === 'hello') peer.greeted = true;
      demand(peer.greeted, 'PROTOCOL_MISMATCH');
      const result = this.#answerAnywhere(request) ?? this.#answerInWorld(request);
      if (result) reply({ status: 'succeeded', result });
      else this.#start(pending);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      reply(failed(error.code));
    }
  }

  #answerAnywhere(request) {
    const { command, args } = request;
    if (command === 'hello') return this.#hello();
    if (command === 'control') return this.#control(args);
    if (command === 'load') return this.#load(request);
    if (command === 'status') return { kind: 'status', activeActionId: this.running?.request.actionId ?? null };
    if (command === 'saves') {
      const entries = SAVES.map((save) => ({ ...save, money: 500, date: { year: 1, seasonIndex: 0, day: 1 } }));
      return { kind: 'saves', count: entries.length, entries };
    }
    if (command !== 'stop') return undefined;
    const stopped = Boolean(this.running) && [undefined, this.running.request.actionId].includes(args.actionId);
    if (stopped) this.#finish(failed('CANCELLED', true));
    return { kind: 'status', stopped, pausedNow: this.#tryPause(), pause: this.#pause() };
  }

  #answerInWorld(request) {
    demand(this.options.singlePlayer, 'UNSUPPORTED');
    demand(this.world, 'NO_SAVE_LOADED');
    return isWrite(request) ? undefined : READS[request.command](this.#game(), request.args);
  }

  #hello() {
    const { instanceId, epoch, lease, options } = this;
    const { modVersion, gameVersion, singlePlayer, linkTimeoutSeconds } = options;
    return {
      mode: 'game',
      kind: 'hello',
      protocol: PROTOCOL,
      instanceId,
      modVersion,
      gameVersion,
      smapiVersion: '4.5.2',
      saveLoaded: Boolean(this.world),
      singlePlayer,
      capabilities: CAPABILITIES,
      writeCommands: WRITE_COMMANDS,
      worldGeneration: this.generation,
      epoch,
      controller: lease?.holder ?? null,
      lease: { held: Boolean(lease), holderName: lease?.holder ?? null, expiresAt: iso(lease?.expiresAt) },
      pause: this.#pause(),
      watchdog: { bridgeLinkUp: true, lastHeartbeatAt: iso(this.heardAt), linkTimeoutSeconds },
    };
  }

  #control({ operation, holder = 'bridge', leaseExpiresAt, mode = 'step', epoch, pause = false }) {
    const expiresAt = Date.parse(leaseExpiresAt) || Date.now() + 180_000;
    if (operation === 'renew' || operation === 'release') this.#authorize(epoch);
    if (operation === 'acquire') demand(!this.lease, 'CONTROL_BUSY');
    demand(expiresAt > Date.now() && expiresAt <= Date.now() + 3_600_000);
    if (operation === 'renew') this.lease.expiresAt = expiresAt;
    else if (operation !== 'acquire') this.#revoke(operation, operation === 'takeover' || pause);
    else {
      this.#raiseEpoch('acquire', { holder, expiresAt });
      this.mode = mode;
    }
    const lease = { holderName: this.lease?.holder ?? null, expiresAt: iso(this.lease?.expiresAt) };
    return { kind: 'control', epoch: this.epoch, ...lease, pause: this.#pause() };
  }

  #load(request) {
    const { args, epoch, actionId } = request;
    const save = SAVES.find(({ saveId }) => saveId === args.saveId);
    this.#authorize(epoch);
    demand(!this.world && !this.#loading, 'BUSY');
    demand(save, 'NOT_FOUND');
    demand(save.compatible, 'INCOMPATIBLE_PROTOCOL');
    this.#loading = { save, ticks: 120 };
    this.started.push(request);
    return { kind: 'load', accepted: true, saveId: save.saveId, actionId, detail: '已提交' };
  }

  #start(pending) {
    const { request, reply } = pending;
    const { command, args, actionId, epoch } = request;
    this.#authorize(epoch);
    if (command === 'pause') demand([undefined, 'GameMenu'].includes(this.world.menu?.type), 'PAUSE_BLOCKED');
    const fingerprint = JSON.stringify([command, Object.entries(args).toSorted(([a], [b]) => a.localeCompare(b))]);
    const known = this.#recorded.get(actionId);
    if (known) {
      demand(known.fingerprint === fingerprint, 'IDEMPOTENCY_CONFLICT');
      demand(known.response, 'RESULT_UNKNOWN');
      return reply(known.response);
    }
    demand(!this.running, 'ACTION_BUSY');
    const record = { fingerprint };
    this.#recorded.set(actionId, record);
    this.started.push(request);
    if (this.isPaused && command !== 'pause' && command !== 'closemenu') this.world.menu = null;
    this.running = { ...pending, record, steps: perform(this.#game(), request) };
    this.#advanceAction(false);
  }
}
