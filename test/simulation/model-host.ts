import { Table } from '../../core/play/match/table.ts';
import { Seat } from '../../core/play/seat.ts';
import { Ledger } from '../../host/storage/ledger.ts';
import { LightPort } from './light-port.ts';
import { RealPort } from './real-port.ts';

/**
 * One life of a host: the real seats, table and ledger. Each write, sync, hook and frame is a step at which it may be
 * killed or lose power. After that nothing that it does reaches the world.
 */
export class ModelHost {
  dead = false;
  ports = [];
  /** For light ports: the world last read, and how often it has changed. */
  knownWorld;
  worlds = 0;

  constructor(world) {
    this.world = world;
    this.died = new Promise((resolve) => (this.announceDeath = resolve));
    this.clock = {
      now: world.clock.now,
      date: world.clock.date,
      after: (ms, callback) => world.clock.after(ms, () => this.dead || callback()),
    };
    this.ledger = new Ledger(world.disk.openFor(this), undefined, () => this.pause(world.gatherMs));
    const table = new Table(this.ledger.matches, this.clock);
    this.seats = Object.fromEntries(world.seats.map((name) => [name, this.#seat(name, table)]));
  }

  step() {
    if (this.dead || !this.seats) return;
    const losesPower = this.world.fault('power loss');
    if (!losesPower && !this.world.fault('kill')) return;
    this.end();
    this.world.crashed(losesPower);
  }

  end() {
    this.dead = true;
    this.world.game.sockets.clear();
    for (const port of this.ports) port.close();
    this.announceDeath();
  }

  pause(ms) {
    return new Promise((resolve) => (ms > 0 ? this.clock.after(ms, resolve) : resolve()));
  }

  dial() {
    return this.world.game.transport((frame, link) => {
      this.step();
      if (this.dead) return false;
      if (frame.token !== undefined) this.world.referee.frameLeaves(frame, link);
      this.step();
      return true;
    });
  }

  #seat(name, table) {
    const { world, ledger, clock } = this;
    const store = ledger.seat(name);
    const append = store.append.bind(store);
    store.append = (entry, saved) => {
      const number = append(entry, saved);
      world.referee.intentIsWritten(entry.args.token);
      return number;
    };
    const amend = store.amend.bind(store);
    store.amend = (number, change) => {
      amend(number, change);
      if (change.verdict) world.referee.outcomeIsWritten(store.between(number, number)[0].args.token);
    };
    const port = new (world.isReal ? RealPort : LightPort)(this, name, store);
    this.ports.push(port);
    const leaseMs = () => world.leaseMs;
    return new Seat({ name, game: port.game, store, matches: ledger.matches, table, clock, leaseMs });
  }
}
