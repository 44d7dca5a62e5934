import { refuseIfIncomplete } from './load.mjs';

/** Stepping stops this often, so that the process hears what the server says meanwhile. */
const SLICE_MS = 50;
const PROGRESS_MS = { normal: 1_000, boss: 250 };

/** One battle, kept level with the server's clock. */
export class Field {
  #simulator;
  #start;
  #battle;
  #meter;
  /** The game time that the server has reached, as of `#clockAt`. */
  #due;
  #clockAt = performance.now();
  #reportedAt = -Infinity;
  #paused;
  #damage = {};
  #falls = {};

  constructor(simulator, start) {
    this.#simulator = simulator;
    this.#start = start;
    this.#due = start.elapsed;
    this.#paused = start.paused;
    this.#battle = simulator.createBattleFromSpec(start.spec, null, { recordEvents: false, quiet: true });
    this.#meter = simulator.attachLpMeter(this.#battle);
    this.#keepTally();
    if (start.ended) this.end(start.ended);
  }

  get finished() {
    return this.#battle.finished;
  }

  get isBehind() {
    const isDue = this.#battle.time + this.#simulator.TICK <= this.#due;
    return !this.finished && (isDue || (this.#start.atOnce && !this.#paused));
  }

  pause(on) {
    this.#advanceClock();
    this.#paused = on;
  }

  syncPool({ hp, acked }) {
    this.#battle.sharedBoss?.sync(hp, acked?.[this.#start.fieldId]);
  }

  end(reason) {
    if (!this.finished) this.#battle.forceEnd(reason === 'timeout' ? 'timeout' : 'forced');
  }

  /** Steps for at most one slice, and returns the frames to send. */
  advance() {
    this.#advanceClock();
    const sliceEnd = performance.now() + SLICE_MS;
    while (this.isBehind && performance.now() < sliceEnd) this.#battle.step();
    refuseIfIncomplete();
    if (this.finished) return [this.#progress(), this.#result()];
    const gap = this.#start.bossLike ? PROGRESS_MS.boss : PROGRESS_MS.normal;
    return this.#paused || performance.now() - this.#reportedAt < gap ? [] : [this.#progress()];
  }

  #advanceClock() {
    const now = performance.now();
    if (!this.#paused) this.#due += ((now - this.#clockAt) / 1000) * this.#start.speed;
    this.#clockAt = now;
  }

  /** What the result does not hold. An event names no amount, so it is what its source's total grew by. */
  #keepTally() {
    const counted = new WeakMap();
    const tallyDamage = ({ source, credit, type }) => {
      const unit = credit ?? source;
      if (unit?.side !== 'ally') return;
      const total = unit.stats?.dmg ?? 0;
      this.#damage[type] = (this.#damage[type] ?? 0) + total - (counted.get(unit) ?? 0);
      counted.set(unit, total);
    };
    this.#battle.on('damaged', tallyDamage);
    this.#battle.on('death', ({ unit }) => {
      if (unit?.side === 'ally' && unit.uid != null) this.#falls[unit.uid] ??= this.#battle.time;
    });
  }

  #progress() {
    this.#reportedAt = performance.now();
    const { gt, killed, total, resolved, leaks, bossDmg, done, left, leaksBy } = this.#simulator.battleProgress(
      this.#battle,
    );
    // The server refuses a null, and JSON leaves out what is undefined.
    const progress = { gt, killed, total, done, leaks, resolved: resolved ?? undefined, left: left ?? undefined };
    if (this.#start.bossLike) {
      const pool = this.#battle.sharedBoss;
      Object.assign(progress, {
        leaks: this.#meter.lp,
        bossDmg: pool?.cum ?? bossDmg,
        by: pool?.byPlayer,
        leaksBy: leaksBy ?? undefined,
      });
    }
    return { t: 'progress', battleId: this.#start.battleId, progress };
  }

  #result() {
    const { battleId, bossLike, playerId } = this.#start;
    const compact = this.#simulator.compactResult(this.#battle.result());
    const mine = structuredClone(compact.perPlayer?.[playerId]);
    const result = this.#simulator.fitResult(compact, { bossLike, battleId });
    return { t: 'result', battleId, result, mine, damage: this.#damage, falls: this.#falls };
  }
}
