import { permits } from '../../core/play/permissions.ts';
import { fault as failure } from '../../core/protocol/errors.ts';

const CALL_MS = 2_500;
const EVERYTHING = permits();

/** A client that plays as badly as clients do: in parallel, with cancellations, and by trying again. */
export class Agent {
  /** The seat and state in the last reply that it read. */
  seen;
  /** The ledger entry that was unknown when it last began an observation that it went on to read. */
  lookedAt;
  lastRequest;
  count = 0;

  constructor(world, seat, name) {
    Object.assign(this, { world, seat, id: `${seat}-${name}` });
  }

  /** Undefined if the reply was cancelled, or lost with its host. */
  async call(work, tokens = []) {
    const { clock, fault, roll, referee } = this.world;
    const host = await this.world.reachHost();
    const aborter = new AbortController();
    const deadline = clock.now() + CALL_MS;
    const caller = {
      id: this.id,
      name: this.id,
      json: true,
      permits: EVERYTHING,
      signal: aborter.signal,
      deadline,
      progress() {},
    };
    const cancel = () => {
      for (const order of tokens.map((token) => referee.orders.get(token))) order.stopped ||= !order.repeated;
      aborter.abort();
    };
    const uncancel = fault('cancellation') ? clock.after(roll.below(400), cancel) : undefined;
    const reply = await Promise.race([
      (async () => work(host.seats[this.seat], caller))().catch(({ code }) => ({ body: { ok: false, code } })),
      host.died,
    ]);
    uncancel?.();
    if (host.dead) return undefined;
    referee.require(clock.now() <= deadline, 'a call passed its deadline');
    referee.require(reply?.body.code !== 'INTERNAL', `a call failed inside the host: ${reply?.body.message}`);
    if (aborter.signal.aborted || fault('late cancellation')) return void reply?.retract?.();
    const place = reply?.body.view?.model.place;
    if (place) referee.viewShown((this.seen = place));
    const body = reply?.body ?? { ok: true };
    // At once, since the power may fail a moment later.
    const steps = tokens.length === 0 ? [] : (body.steps ?? (tokens.length === 1 && body.outcome ? [body] : []));
    steps.forEach(({ outcome }, index) => referee.outcomeTold(tokens[index], outcome));
    return body;
  }

  order(after, blind) {
    const token = `${this.id}-${++this.count}`;
    const reveals = this.world.roll.chance(0.25);
    this.world.referee.orders.set(token, { client: this.id, seat: this.seat, seen: new Set(), after, blind, reveals });
    return { action: 'play', args: { token, reveals } };
  }

  act(request) {
    const { referee } = this.world;
    const tokens = request.steps.map(({ args }) => args.token);
    return this.call((seat, caller) => {
      referee.orders.get(tokens[0]).seen.add(this.seen);
      return seat.act(caller, request);
    }, tokens);
  }

  play(length = 1, blind = false) {
    const steps = [];
    while (steps.length < length) steps.push(this.order(steps.at(-1)?.args.token, blind));
    this.lastRequest = { steps, blind, id: `call-${steps[0].args.token}` };
    return this.act(this.lastRequest);
  }

  repeat() {
    if (!this.lastRequest) return this.play();
    for (const { args } of this.lastRequest.steps)
      Object.assign(this.world.referee.orders.get(args.token), { repeated: true, stopped: false });
    return this.act(this.lastRequest);
  }

  async playInParallel() {
    await this.world.reachHost();
    const first = this.order();
    const second = this.order(first.args.token);
    await Promise.all([first, second].map((step) => this.act({ steps: [step] })));
  }

  /** Sends a call again before its reply has come, as a client with a short timeout does. */
  async playTwiceAtOnce() {
    await Promise.all([this.play(1, true), this.repeat()]);
  }

  async observe() {
    let halted;
    const body = await this.call((seat, caller) => {
      halted = seat.journal.halt?.number;
      return seat.observe(caller);
    });
    if (body?.ok) this.lookedAt = halted;
  }

  resolve() {
    return this.call((seat, caller) => {
      const halted = seat.journal.halt?.number;
      seat.resolve(caller, 'looked');
      this.world.referee.require(
        halted === undefined || halted === this.lookedAt,
        `promise 2: ${this.id} lifted a halt without looking`,
      );
    });
  }

  leave() {
    return this.call((seat) => {
      const expected = this.world.referee.seats[this.seat];
      this.#countAsStopped();
      if (expected.writer?.id === this.id) expected.writer = undefined;
      void seat.release(this.id, failure('STOPPED', 'The client has gone.'));
    });
  }

  async playAndStop() {
    const { clock, roll } = this.world;
    const stop = (seat) => {
      this.#countAsStopped();
      seat.jobs.stop(failure('STOPPED', 'It was stopped.'), this.id);
    };
    await Promise.all([this.play(), clock.sleep(roll.below(300)).then(() => this.call(stop))]);
  }

  /** The write begins after the release has looked for calls to stop, and before the lease has gone. */
  async playWhileLeaving() {
    await this.world.reachHost();
    await Promise.all([this.leave(), this.play()]);
  }

  #countAsStopped() {
    for (const order of this.world.referee.orders.values()) if (order.client === this.id) order.stopped = true;
  }

  async live(moves) {
    const { roll, clock } = this.world;
    const play = () => this.play();
    const observe = () => this.observe();
    const habits = [
      play,
      play,
      play,
      observe,
      observe,
      () => this.play(3),
      () => this.play(roll.pick([1, 2]), true),
      () => this.playInParallel(),
      () => this.playTwiceAtOnce(),
      () => this.repeat(),
      () => this.call((seat, caller) => seat.wait(caller, { timeout: 2 })),
      () => this.resolve(),
      () => this.observe().then(() => this.resolve()),
      () => this.leave(),
      () => this.playAndStop(),
      () => this.playWhileLeaving(),
    ];
    await this.observe();
    for (let move = 0; move < moves; move++) {
      await clock.sleep(roll.chance(0.15) ? roll.below(6_000) : roll.below(100));
      await roll.pick(habits)();
    }
  }
}
