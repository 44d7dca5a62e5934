/**
 * A game that counts what reaches it, behind a wire that loses, delays, doubles, reorders and garbles replies.
 * With `okFirst` it answers before it acts, and only its state shows the effect.
 */
export class ModelGame {
  version = 0;
  instance = 0;
  moving = 0;
  silent = false;
  recent = [];
  arrivals = new Map();
  effects = new Set();
  /** The host's end of the one open connection. */
  socket;

  constructor(world, okFirst) {
    Object.assign(this, { world, okFirst });
  }

  get state() {
    return { version: this.version, instance: this.instance, recent: this.recent, busy: this.moving > 0 };
  }

  playByHand() {
    this.version++;
  }

  restart() {
    Object.assign(this, { instance: this.instance + 1, version: this.version + 1, moving: 0, recent: [] });
    this.dropLink();
  }

  dropLink() {
    const { socket } = this;
    this.socket = undefined;
    socket?.closed('the game closed the connection');
  }

  /** A transport for the host's real stream link. `onWrite` sees each frame as it leaves the host. */
  transport(onWrite) {
    const { clock, fault, roll } = this.world;
    const { instance } = this;
    let events;
    return {
      start: (given) => (this.socket = events = given),
      write: (body) => {
        const frame = JSON.parse(body);
        if (!onWrite(frame) || fault('lost request')) return;
        const delay = fault('late request') ? roll.below(9_000) : roll.below(5);
        clock.after(
          delay,
          () =>
            this.instance === instance &&
            this.#serve(frame, (reply) => this.#answer(events, { id: frame.id, ...reply })),
        );
      },
      pause() {},
      resume() {},
      close: () => this.socket === events && (this.socket = undefined),
    };
  }

  #serve({ token }, answer) {
    const { clock, fault, roll } = this.world;
    if (token === undefined) return answer({ state: this.state });
    this.arrivals.set(token, (this.arrivals.get(token) ?? 0) + 1);
    if (fault('refusal')) return answer({ error: 'TOO_FAR' });
    const { instance } = this;
    if (this.okFirst) answer({ ok: true });
    if (this.okFirst && fault('ignored action')) return;
    this.moving++;
    clock.after(fault('slow action') ? roll.below(8_000) : roll.below(200), () => {
      if (this.instance !== instance) return;
      this.moving--;
      this.version++;
      this.effects.add(token);
      this.recent = [...this.recent.slice(-20), token];
      if (!this.okFirst) answer({ ok: true });
    });
  }

  #answer(events, reply) {
    const { clock, fault, roll } = this.world;
    if (this.silent || fault('lost reply')) return;
    const text = JSON.stringify(reply);
    const body = Buffer.from(fault('malformed reply') ? text.slice(0, -2) : text);
    for (let copies = fault('doubled reply') ? 2 : 1; copies > 0; copies--) {
      // Each reply has a delay of its own, so they overtake each other.
      clock.after(
        fault('late reply') ? roll.below(9_000) : roll.below(20),
        () => this.socket === events && events.message(body),
      );
    }
  }
}
