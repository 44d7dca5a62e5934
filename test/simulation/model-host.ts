import { undeliverable } from '../../core/play/delivery.ts';
import { Table } from '../../core/play/match/table.ts';
import { Seat } from '../../core/play/seat.ts';
import { fault as failure } from '../../core/protocol/errors.ts';
import { LATE, within } from '../../core/util/time.ts';
import { ENCODINGS } from '../../host/links/encoding.ts';
import { StreamLink } from '../../host/links/stream-link.ts';

const input = { properties: { token: { type: 'string' }, reveals: { type: 'boolean' } }, required: ['token'] };
const MANIFEST = {
  read: { mode: 'poll', intervalMs: 150 },
  actions: { play: { description: 'Play', kind: 'write', timeoutMs: 3_000, input } },
};

/**
 * One life of a host: the real seat, ledger, pacing and pairing, around a model of a pack in its runner.
 * Every call on a port is a step at which it may crash. After that nothing that it does reaches the world.
 */
export class ModelHost {
  dead = false;
  connection = 0;

  constructor(world) {
    this.world = world;
    this.died = new Promise((resolve) => (this.announceDeath = resolve));
    this.clock = {
      now: world.clock.now,
      date: world.clock.date,
      after: (ms, callback) => world.clock.after(ms, () => this.dead || callback()),
    };
    this.saved = JSON.parse(world.ledger.saved() ?? '[]');
    // Encoding takes time, as a pack's codec does, so that a frame can be caught before it leaves.
    const encoding = {
      ...ENCODINGS.json,
      encode: (frame) => this.#pause(world.fault('slow codec') ? 600 : 0).then(() => ENCODINGS.json.encode(frame)),
    };
    const events = { frame: async () => {}, unreadable() {}, closed: () => this.connection++ };
    this.link = new StreamLink(
      { type: 'ws', pair: { id: '/id' } },
      encoding,
      async () => world.game.transport((frame) => this.#leaves(frame)),
      events,
    );
    this.seat = new Seat({
      name: 'model',
      game: this.#game(),
      store: this.#store(),
      matches: world.matches,
      table: new Table(world.matches, this.clock),
      clock: this.clock,
      leaseMs: () => world.leaseMs,
    });
  }

  crash() {
    if (this.dead) return;
    this.dead = true;
    this.world.game.socket = undefined;
    this.world.crashed();
    this.announceDeath();
  }

  #step() {
    if (!this.dead && this.seat && this.world.fault('crash')) this.crash();
  }

  #pause(ms) {
    return new Promise((resolve) => (ms > 0 ? this.clock.after(ms, resolve) : resolve()));
  }

  #leaves(frame) {
    this.#step();
    if (this.dead) return false;
    if (frame.token !== undefined) this.world.referee.actionLeaves(frame.token, frame.basis, false);
    this.#step();
    return true;
  }

  #store() {
    const { ledger, fault, referee } = this.world;
    const writing =
      (write) =>
      (...args) => {
        this.#step();
        if (this.dead || this.world.diskIsFull || fault('failed write')) {
          referee.diskHasFailed = true;
          throw new Error('disk I/O error');
        }
        const result = write(...args);
        this.#step();
        return result;
      };
    return {
      record: () => ledger.record(),
      between: (first, last) => ledger.between(first, last),
      synced: () => ledger.synced(),
      latest: () => ledger.latest(),
      withId: (id) => ledger.withId(id),
      update: writing((change) => ledger.update(change)),
      amend: writing((number, change) => ledger.amend(number, change)),
      append: writing((entry, saved) => {
        if (saved !== undefined) referee.actionLeaves(entry.args.token, this.preparedOn, true);
        return ledger.append(entry, saved);
      }),
    };
  }

  /** A hook in a runner, which may be held up by a reload, or die. */
  async #hook() {
    const { fault, roll } = this.world;
    this.#step();
    await this.#pause(fault('reload') ? roll.below(1_500) : roll.below(2));
    if (this.dead) await new Promise(() => {});
    if (fault('runner crash')) throw failure('PACK_FAILED', 'The pack exited.');
  }

  async #readState() {
    if (this.world.kind === 'saved') return { version: this.saved.length, recent: [] };
    await this.link.open({});
    const reply = await within(this.clock, 1_000, this.link.exchange({ frame: {}, paired: true }).receipt);
    if (reply === LATE) throw failure('LINK_TIMEOUT', 'The game did not answer.');
    return reply.state;
  }

  #judge({ call: { args }, before, receipt }, after) {
    if (receipt.error) return { outcome: 'refused', code: receipt.error };
    // As with a real game, a restart changes so much that it looks like the effect.
    const shows = after && (after.recent.includes(args.token) || after.instance !== JSON.parse(before).instance);
    return this.world.kind === 'receipt' || shows ? { outcome: 'done', revealed: args.reveals } : undefined;
  }

  #prepareSaved({ args }) {
    const before = this.saved;
    this.saved = [...before, args.token];
    const discard = async () => void (this.saved = before);
    return {
      plan: { outcome: 'done', revealed: args.reveals },
      saved: JSON.stringify(this.saved),
      accept() {},
      discard,
    };
  }

  #game() {
    return {
      manifest: MANIFEST,
      listen() {},
      conclude: async () => undefined,
      control: () => this.#hook(),
      read: async (attempt) => {
        await this.#hook();
        const state = await this.#readState();
        const sections = { model: { rows: [{ key: 'version', data: state.version }] } };
        const view = {
          status: state.busy ? 'busy' : 'turn',
          basis: state.version,
          sections,
          legal: state.busy ? [] : [{ action: 'play' }],
        };
        return {
          view,
          state: JSON.stringify(state),
          connection: this.connection,
          world: 0,
          verdict: attempt && this.#judge(attempt, state),
        };
      },
      mirrorsLease: true,
      readAndPrepare: async () => ({ reading: await this.seat.game.read() }),
      prepare: async (call, { state }) => {
        await this.#hook();
        const basis = (this.preparedOn = JSON.parse(state).version);
        if (this.world.kind === 'saved') return this.#prepareSaved(call);
        return { plan: { send: { token: call.args.token, basis } }, accept() {}, async discard() {} };
      },
      send: ({ send: frame }, { connection }) =>
        connection === this.connection
          ? this.link.exchange({ frame, paired: true, action: true })
          : undeliverable(failure('LINK_LOST', 'The link was lost.')),
      judge: async (attempt) => {
        await this.#hook();
        return this.#judge(attempt);
      },
    };
  }
}
