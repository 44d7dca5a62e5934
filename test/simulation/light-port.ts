import { undeliverable } from '../../core/play/delivery.ts';
import { fault as failure } from '../../core/protocol/errors.ts';
import { LATE, within } from '../../core/util/time.ts';
import { ENCODINGS } from '../../host/links/encoding.ts';
import { StreamLink } from '../../host/links/stream-link.ts';
import { frameOf, judge, LINK, manifestOf, placeOf, READ_MS, savedState, viewOf } from './model-pack.ts';

/** A stand-in for the game port, over the real pacing and pairing. The seats of one host count worlds together. */
export class LightPort {
  game = this;
  mirrorsLease = true;
  connection = 0;

  constructor(host, seat, store) {
    const { world } = host;
    Object.assign(this, { host, world, seat, manifest: manifestOf(world) });
    this.tokens = JSON.parse(store.saved() ?? '{}').tokens ?? [];
    const { json } = ENCODINGS;
    // Encoding may take time, as a pack's codec does, so that a frame can be caught before it leaves.
    const encode = (frame) =>
      world.fault('slow codec') ? host.pause(600).then(() => json.encode(frame)) : json.encode(frame);
    const events = { frame: async () => {}, unreadable() {}, closed: () => this.connection++ };
    this.link = new StreamLink(LINK, { ...json, encode }, async () => host.dial(), events);
  }

  listen() {}

  close() {}

  control(op) {
    if (!this.host.dead && (op === 'acquire' || op === 'renew')) this.world.referee.leaseIsTaken(this.seat);
    return this.#hook();
  }

  async read(attempt) {
    const { world, host } = this;
    await this.#hook();
    const state = await this.#readState();
    if (state.world !== (host.knownWorld ??= state.world)) host.worlds++;
    host.knownWorld = state.world;
    world.referee.given.add(`${this.seat} ${placeOf(state)}`);
    return {
      view: viewOf(world, this.seat, state),
      state: JSON.stringify(state),
      connection: this.connection,
      world: host.worlds,
      verdict: attempt && this.#verdict(attempt, state),
    };
  }

  async readAndPrepare() {
    return { reading: await this.read() };
  }

  async prepare({ args }, reading) {
    if (!this.host.dead) this.world.referee.packPrepares(args.token);
    await this.#hook();
    const state = JSON.parse(reading.state);
    if (this.world.kind !== 'saved') return { plan: { send: frameOf(args, state) }, accept() {}, async discard() {} };
    this.world.referee.orders.get(args.token).preparedOn = state;
    const before = this.tokens;
    this.tokens = [...before, args.token];
    return {
      plan: { outcome: 'done', revealed: args.reveals },
      saved: JSON.stringify({ tokens: this.tokens }),
      accept() {},
      discard: async () => void (this.tokens = before),
    };
  }

  send({ send: frame }, { connection }) {
    return connection === this.connection
      ? this.link.exchange({ frame, paired: true, action: true })
      : undeliverable(failure('LINK_LOST', 'The link was lost.'));
  }

  async judge(attempt) {
    await this.#hook();
    return this.#verdict(attempt);
  }

  async conclude(_attempt, _verdict, after) {
    const { concludes, fault, roll } = this.world;
    if (!concludes) return undefined;
    if (fault('slow conclusion')) await this.host.pause(roll.below(1_500));
    await this.#hook();
    return viewOf(this.world, this.seat, JSON.parse(after));
  }

  async #hook() {
    const { fault, roll } = this.world;
    this.host.step();
    if (fault('slow hook')) await this.host.pause(roll.below(1_500));
    if (this.host.dead) await new Promise(() => {});
    if (fault('failed hook')) throw failure('PACK_FAILED', 'The pack exited.');
  }

  async #readState() {
    if (this.world.kind === 'saved') return savedState(this.tokens);
    await this.link.open({});
    const reply = await within(this.host.clock, READ_MS, this.link.exchange({ frame: {}, paired: true }).receipt);
    if (reply === LATE) throw failure('LINK_TIMEOUT', 'The game did not answer.');
    return reply.state;
  }

  #verdict(attempt, after) {
    return judge(this.world, { ...attempt, before: JSON.parse(attempt.before), after });
  }
}
