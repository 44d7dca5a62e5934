/** Checks the promises from outside, by what reached the game, what clients were told and what the disk holds. */
export class Referee {
  violations = [];
  /** By token: who asked for it, from which views, and after which other action. */
  orders = new Map();
  sent = new Set();
  told = new Map();
  takenOver = false;
  diskHasFailed = false;
  /** The client whose lease must still hold. */
  writer;

  constructor(world) {
    this.world = world;
  }

  require(holds, violation) {
    if (!holds) this.violations.push(`${this.world.clock.now()} ms: ${violation}`);
  }

  happened(token) {
    const { kind, game, ledger } = this.world;
    return kind === 'saved' ? JSON.parse(ledger.saved() ?? '[]').includes(token) : game.effects.has(token);
  }

  /** With `whole`, the action commits together with its outcome, and nothing is sent. */
  actionLeaves(token, basis, whole) {
    const { ledger, clock, leaseMs } = this.world;
    const order = this.orders.get(token);
    const entries = ledger.newest(100);
    this.require(!this.sent.has(token), `promise 2: ${token} was sent twice`);
    this.sent.add(token);
    this.require(
      whole || entries.some(({ args }) => args.token === token),
      `promise 2: ${token} was sent with no intent on disk`,
    );
    const open = entries.find(
      ({ args, verdict, resolved }) =>
        args.token !== token && (verdict?.outcome ?? 'unknown') === 'unknown' && resolved === undefined,
    );
    this.require(!open, `promise 2: ${token} was sent while ${open?.args.token} was unknown`);

    if (order.after === undefined) {
      this.require(
        order.blind || order.seen.has(basis),
        `promise 3: ${token} acted on ${basis}, but its caller was shown ${[...order.seen].join()}`,
      );
    } else {
      this.require(this.happened(order.after), `promise 3: ${token} ran although ${order.after} had not`);
      this.require(
        order.blind || !this.orders.get(order.after).reveals,
        `promise 3: ${token} ran blind after ${order.after} revealed something`,
      );
    }

    this.require(!this.takenOver, `promise 4: ${token} was sent during a takeover`);
    this.require(!order.stopped, `promise 4: ${token} was sent after its caller stopped it`);
    const { writer } = this;
    this.require(
      !writer || writer.id === order.client || clock.now() >= writer.at + leaseMs,
      `promise 4: ${token} was sent under the lease of ${writer?.id}`,
    );
    this.writer = { id: order.client, at: clock.now() };
  }

  outcomeTold(token, outcome) {
    if (outcome === 'done') this.require(this.happened(token), `${token} was called done, but had not happened`);
    if (outcome === 'unknown')
      this.require(this.world.kind !== 'saved', `${token} was unknown, although its saved state is the game`);
    this.told.set(token, outcome);
  }

  closeTheBooks() {
    const entries = this.world.ledger.newest(1_000);
    for (const [token, count] of this.world.game.arrivals)
      this.require(count === 1, `promise 2: ${token} reached the game ${count} times`);
    for (const { args, verdict } of entries) {
      const { outcome = 'nothing' } = verdict ?? {};
      this.require(
        outcome === 'unknown' || (outcome === 'done') === this.happened(args.token),
        `the ledger says ${outcome} of ${args.token}, wrongly`,
      );
    }
    for (const [token, outcome] of this.told) {
      const stored = entries.find(({ args }) => args.token === token)?.verdict?.outcome;
      if (outcome === 'refused' && !this.orders.get(token).repeated)
        this.require(!this.happened(token), `${token} was called refused, but happened`);
      if (outcome === 'done') this.require(stored === 'done' || this.diskHasFailed, `the outcome of ${token} was lost`);
    }
    for (const token of this.world.kind === 'saved' ? JSON.parse(this.world.ledger.saved() ?? '[]') : []) {
      this.require(this.sent.has(token), `${token} is in the saved game, but was never committed`);
    }
  }
}
