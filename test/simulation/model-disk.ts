/**
 * A disk under the real SQLite tables. A schedule is one open transaction with a savepoint before each write, so that
 * a loss of power can drop any number of the newest writes that no sync has covered.
 */
export class ModelDisk {
  writes = 0;
  /** This many writes outlast a loss of power. */
  durable = 0;
  isFull = false;
  hasFailed = false;

  constructor(world, database) {
    Object.assign(this, { world, database });
    database.run('BEGIN');
  }

  /** The `Disk` of one life of a host. Like the real one, it syncs what it finds when it opens. */
  openFor(host) {
    const { database } = this;
    this.durable = this.writes;
    const methods = ['run', 'all', 'column', 'value', 'json'].map((name) => [name, database[name].bind(database)]);
    return {
      database: { ...Object.fromEntries(methods), atomically: (write) => this.#write(host, write) },
      sync: () => this.#sync(host),
      check() {},
    };
  }

  losePower() {
    const kept = this.durable + this.world.roll.below(this.writes - this.durable + 1);
    if (kept < this.writes) this.database.exec(`ROLLBACK TO after${kept}`);
    this.writes = kept;
  }

  wipe() {
    this.database.run('ROLLBACK');
  }

  #write(host, write) {
    host.step();
    if (host.dead) throw new Error('the host is gone');
    if (this.isFull || this.world.fault('failed write')) this.#fail();
    if (this.world.faults.has('power loss')) this.database.run(`SAVEPOINT after${this.writes}`);
    const result = this.database.atomically(write);
    this.writes++;
    return result;
  }

  async #sync(host) {
    const { fault, roll } = this.world;
    const { writes } = this;
    host.step();
    await host.pause(fault('slow sync') ? roll.below(700) : roll.below(3));
    host.step();
    if (host.dead) await new Promise(() => {});
    if (fault('failed sync')) this.#fail();
    this.durable = Math.max(this.durable, writes);
  }

  #fail() {
    this.hasFailed = true;
    throw new Error('disk I/O error');
  }
}
