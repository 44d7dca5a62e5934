/**
 * A game that counts what reaches it, behind a wire that loses, delays, doubles, reorders and garbles replies.
 * With `okFirst` it answers before it acts, and only its state shows the effect. In a schedule that `pushes`, it
 * announces each change.
 */
export class ModelGame {
  version = 0;
  instance = 0;
  /** Counts the games begun. */
  round = 0;
  links = 0;
  moving = 0;
  silent = false;
  recent = [];
  arrivals = new Map();
  /** By token: the version that it led to. */
  effects = new Map();
  /** The host's ends of the open connections. */
  sockets = new Set();

  constructor(world, okFirst) {
    Object.assign(this, { world, okFirst });
  }

  get state() {
    const { round, version, instance, recent } = this;
    return { world: round, version, instance, recent, busy: this.moving > 0 };
  }

  playByHand() {
    this.version++;
    this.#announce();
  }

  /** A new game that looks just like the old one, on the same connections. */
  reset() {
    const news = this.#nextRound();
    for (const socket of this.sockets) this.#answer(socket, news);
  }

  restart() {
    Object.assign(this, { instance: this.instance + 1, version: this.version + 1, moving: 0, recent: [] });
    this.dropLink();
  }

  dropLink() {
    const sockets = [...this.sockets];
    this.sockets.clear();
    for (const socket of sockets) socket.closed('the game closed the connection');
  }

  /** A transport for the host's real stream link. `onWrite` sees each frame as it leaves the host. */
  transport(onWrite) {
    const { clock, fault, roll } = this.world;
    const { instance } = this;
    const link = ++this.links;
    let events;
    return {
      start: (given) => this.sockets.add((events = given)),
      write: (body) => {
        const frame = JSON.parse(body);
        if (!onWrite(frame, link) || fault('lost request')) return;
        const delay = fault('late request') ? roll.below(9_000) : roll.below(5);
        clock.after(
          delay,
          () =>
            this.instance === instance &&
            this.#serve(frame, link, (reply, news) => this.#answer(events, { id: frame.id, ...reply }, news)),
        );
      },
      pause() {},
      resume() {},
      close: () => this.sockets.delete(events),
    };
  }

  #serve({ token, lease }, link, answer) {
    const { clock, fault, roll } = this.world;
    if (lease) return answer({ ok: true });
    if (token === undefined) {
      // The moments between a read and a send are few, so this fault aims at them.
      if (fault('new world after a read')) clock.after(roll.below(40), () => this.reset());
      const news = fault('new world with a read') ? this.#nextRound() : undefined;
      return answer({ state: { ...this.state, link } }, news);
    }
    this.arrivals.set(token, (this.arrivals.get(token) ?? 0) + 1);
    if (fault('refusal')) return answer({ error: 'TOO_FAR' });
    const { instance } = this;
    const receipt = () =>
      fault('late receipt') ? clock.after(3_000 + roll.below(1_000), () => answer({ ok: true })) : answer({ ok: true });
    if (this.okFirst) receipt();
    if (this.okFirst && fault('ignored action')) return;
    this.moving++;
    clock.after(fault('slow action') ? roll.below(8_000) : roll.below(200), () => {
      if (this.instance !== instance) return;
      this.moving--;
      this.version++;
      this.effects.set(token, this.version);
      this.recent = [...this.recent.slice(-8), token];
      if (!this.okFirst) receipt();
      this.#announce();
    });
  }

  #announce() {
    if (this.world.pushes) for (const socket of this.sockets) this.#answer(socket, { changed: true });
  }

  #nextRound() {
    this.recent = [];
    return { newWorld: ++this.round };
  }

  /** `news` is pushed in the same packet, just ahead of the reply. */
  #answer(events, reply, news) {
    const { clock, fault, roll } = this.world;
    if (this.silent || fault('lost reply')) return;
    const text = JSON.stringify(reply);
    const body = Buffer.from(fault('malformed reply') ? text.slice(0, -2) : text);
    for (let copies = fault('doubled reply') ? 2 : 1; copies > 0; copies--) {
      // Each reply has a delay of its own, so they overtake each other.
      clock.after(fault('late reply') ? roll.below(9_000) : roll.below(20), () => {
        if (!this.sockets.has(events)) return;
        if (news) events.message(Buffer.from(JSON.stringify(news)));
        events.message(body);
        if (reply.id !== undefined && fault('link lost after a reply')) this.dropLink();
      });
    }
  }
}
