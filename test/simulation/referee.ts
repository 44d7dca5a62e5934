import { ACTION_MS, placeOf } from './model-pack.ts';

/** Checks the promises from outside, by what reached the game, what clients were told and what the disk holds. */
export class Referee {
  violations = [];
  /** By token: who asked for it at which seat, from which views, and after which other action. */
  orders = new Map();
  sent = new Set();
  told = new Map();
  /** Each state that a seat's port has given it. */
  given = new Set();
  /** By seat: `takenOver`, `takeoverIsStored`, and as `writer` the client whose lease must still hold. */
  seats;

  constructor(world) {
    this.world = world;
    this.seats = Object.fromEntries(world.seats.map((seat) => [seat, {}]));
  }

  require(holds, violation) {
    if (!holds) this.violations.push(`${this.world.clock.now()} ms: ${violation}`);
  }

  get savedTokens() {
    return this.world.seats.flatMap((seat) => JSON.parse(this.world.ledgers[seat].saved() ?? '{}').tokens ?? []);
  }

  happened(token) {
    return this.world.kind === 'saved' ? this.savedTokens.includes(token) : this.world.game.effects.has(token);
  }

  hostDied() {
    for (const seat of Object.values(this.seats)) {
      seat.writer = undefined;
      // Only a takeover that was reported as stored has to outlast the host.
      seat.takenOver &&= seat.takeoverIsStored;
    }
    for (const [token, order] of this.orders) {
      if (!(order.write > this.world.disk.writes)) continue;
      order.write = undefined;
      // A move in a saved game is undone with its write, and may be made again.
      if (this.world.kind === 'saved') this.sent.delete(token);
    }
  }

  /** In a saved game the action commits together with its outcome, and nothing is sent. */
  intentIsWritten(token) {
    const order = this.orders.get(token);
    order.write = this.world.disk.writes;
    if (this.world.kind === 'saved') this.#actionHappens(token, order.preparedOn);
  }

  outcomeIsWritten(token) {
    this.orders.get(token).outcomeWrite = this.world.disk.writes;
  }

  /** A pack may act in `prepare` itself. */
  packPrepares(token) {
    const { seat, stopped } = this.orders.get(token);
    this.require(!stopped && !this.seats[seat].takenOver, `promise 4: ${token} was prepared after it was stopped`);
  }

  leaseIsTaken(seat) {
    this.require(!this.seats[seat].takenOver, "promise 4: the game's own lease was taken during a takeover");
  }

  viewShown(place) {
    if (this.world.kind !== 'saved') return;
    this.require(Number(place.split(':')[1]) <= this.savedTokens.length, `${place} was shown, but never committed`);
  }

  actionIsQueued({ token, on }, heardOf) {
    this.require(on.world === heardOf, `promise 3: ${token} was sent into a world that the host knew to be new`);
  }

  frameLeaves({ token, on }, link) {
    const { write } = this.orders.get(token);
    this.require(write <= this.world.disk.durable, `promise 2: ${token} was sent with no intent on disk`);
    this.require(on.link === link, `promise 3: ${token} was sent on another connection than it was checked on`);
    this.#actionHappens(token, on);
  }

  outcomeTold(token, outcome) {
    const { disk } = this.world;
    const { write, outcomeWrite = write } = this.orders.get(token);
    if (outcome === 'done') {
      this.require(this.happened(token), `${token} was called done, but had not happened`);
      this.require(outcomeWrite <= disk.durable || disk.hasFailed, `the outcome of ${token} was told before its sync`);
    }
    if (outcome === 'unknown')
      this.require(this.world.kind !== 'saved', `${token} was unknown, although its saved state is the game`);
    this.told.set(token, outcome);
  }

  closeTheBooks(entries) {
    for (const [token, count] of this.world.game.arrivals)
      this.require(count === 1, `promise 2: ${token} reached the game ${count} times`);
    for (const { args, verdict } of entries) {
      const { outcome = 'nothing' } = verdict ?? {};
      this.require(
        outcome === 'unknown' || (outcome === 'done') === this.happened(args.token),
        `the ledger says ${outcome} of ${args.token}, wrongly`,
      );
      this.require(
        outcome !== 'unknown' || this.world.isHarmed,
        `${args.token} was unknown, although nothing was lost`,
      );
    }
    for (const [token, outcome] of this.told) {
      const stored = entries.find(({ args }) => args.token === token)?.verdict?.outcome;
      if (outcome === 'refused' && !this.orders.get(token).repeated)
        this.require(!this.happened(token), `${token} was called refused, but happened`);
      if (outcome === 'done')
        this.require(stored === 'done' || this.world.disk.hasFailed, `the outcome of ${token} was lost`);
    }
    for (const token of this.savedTokens)
      this.require(this.sent.has(token), `${token} is in the saved game, but was never committed`);
  }

  #actionHappens(token, on) {
    const { ledgers, clock, leaseMs } = this.world;
    const order = this.orders.get(token);
    this.require(!this.sent.has(token), `promise 2: ${token} was sent twice`);
    this.sent.add(token);
    const open = ledgers[order.seat]
      .newest(100)
      .find(
        ({ args, verdict, resolved }) =>
          args.token !== token && (verdict?.outcome ?? 'unknown') === 'unknown' && resolved === undefined,
      );
    this.require(!open, `promise 2: ${token} was sent while ${open?.args.token} was unknown`);

    if (order.after === undefined) {
      this.require(
        order.blind || order.seen.has(`${order.seat} ${placeOf(on)}`),
        `promise 3: ${token} acted on ${placeOf(on)}, but its caller was shown ${[...order.seen].join()}`,
      );
    } else {
      this.require(this.happened(order.after), `promise 3: ${token} ran although ${order.after} had not`);
      this.require(
        order.blind || !this.orders.get(order.after).reveals,
        `promise 3: ${token} ran blind after ${order.after} revealed something`,
      );
    }
    for (const other of this.world.seats) if (other !== order.seat) this.#checkAgainst(other, token, on);

    const seat = this.seats[order.seat];
    this.require(!seat.takenOver, `promise 4: ${token} was sent during a takeover`);
    this.require(!order.stopped, `promise 4: ${token} was sent after its caller stopped it`);
    const { writer } = seat;
    this.require(
      !writer || writer.id === order.client || clock.now() >= writer.at + leaseMs,
      `promise 4: ${token} was sent under the lease of ${writer?.id}`,
    );
    seat.writer = { id: order.client, at: clock.now() };
  }

  #checkAgainst(other, token, on) {
    const { ledgers, disk, game } = this.world;
    const latest = ledgers[other].latest();
    if (!latest) return;
    const { args, verdict, gameMs } = latest;
    this.require(verdict || disk.hasFailed, `table: ${token} was sent while ${args.token} was under way`);
    // An action that has outlasted its time may land at any moment, as a move by hand does.
    if (verdict?.outcome === 'done' && gameMs < ACTION_MS)
      this.require(
        on.version >= game.effects.get(args.token),
        `table: ${token} acted on a state that ${args.token} had changed`,
      );
  }
}
