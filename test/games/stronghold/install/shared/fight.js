// A made-up battle with the calls of the real one. It is pure, so that the stand-in server can check each result.
export const TICK = 1 / 30;
const WALK_SECONDS = 3;

export class Fight {
  time = 0;
  finished = false;
  lpLost = 0;
  #steps = 0;
  #listeners = [];

  constructor(spec, data, kits) {
    this.spec = spec;
    this.units = spec.players.flatMap(({ playerId, units }) =>
      units.map(({ uid, id }) => {
        const record = data.chess[id] ?? data.tokens[id];
        const attack = (kits[record.profession] ?? ((atk) => atk))(record.stats.atk);
        return { uid, defId: id, playerId, side: 'ally', kind: 'op', alive: true, attack, record, stats: { dmg: 0 } };
      }),
    );
    this.enemies = spec.spawns.flatMap(({ enemyKey, count, t }) =>
      Array.from({ length: count }, (_, index) => ({
        enemyKey,
        at: t + index / 2,
        hp: data.enemies[enemyKey].stats.maxHp,
      })),
    );
    const pool = { hp: spec.boss?.poolHp, cum: 0, byPlayer: {} };
    pool.sync = (hp, acked = 0) => (pool.hp = hp - (pool.cum - acked));
    this.sharedBoss = spec.boss ? pool : null;
  }

  on(event, listener) {
    this.#listeners.push({ event, listener });
  }

  #emit(name, detail) {
    for (const { event, listener } of this.#listeners) if (event === name) listener(detail);
  }

  step() {
    this.time = ++this.#steps * TICK;
    if (this.#steps % 15 === 0) for (const unit of this.units.filter(({ alive }) => alive)) this.#strike(unit);
    for (const enemy of this.#walking().filter(({ at }) => this.time > at + WALK_SECONDS)) this.#leak(enemy);
    if (this.sharedBoss) this.lpLost = Math.floor(this.time);
    if (this.sharedBoss ? this.sharedBoss.hp <= 0 : this.enemies.every(({ hp, leaked }) => hp <= 0 || leaked))
      this.forceEnd('cleared');
  }

  #walking() {
    return this.enemies.filter(({ at, hp, leaked }) => at <= this.time && hp > 0 && !leaked);
  }

  #strike(unit) {
    const pool = this.sharedBoss;
    const target = pool ?? this.#walking()[0];
    if (!target) return;
    target.hp -= unit.attack;
    unit.stats.dmg += unit.attack;
    if (pool) pool.cum += unit.attack;
    if (pool) pool.byPlayer[unit.playerId] = (pool.byPlayer[unit.playerId] ?? 0) + unit.attack;
    this.#emit('damaged', { source: unit, type: unit.record.dmgType });
  }

  #leak(enemy) {
    enemy.leaked = true;
    const [first] = this.units;
    if (!first?.alive) return;
    first.alive = false;
    this.#emit('death', { unit: first, reason: 'killed' });
  }

  forceEnd(reason) {
    this.finished = true;
    this.reason = reason;
  }

  counts() {
    return { killed: this.enemies.filter(({ hp }) => hp <= 0).length, total: this.enemies.length };
  }

  result() {
    const leaked = this.enemies.filter((enemy) => enemy.leaked).map(({ enemyKey }) => ({ enemyKey }));
    const share = ({ playerId }) => {
      const units = this.units.filter((unit) => unit.playerId === playerId);
      return {
        ...this.counts(),
        perfect: leaked.length === 0,
        leaked,
        layerGains: units.some(({ record }) => record.bonds?.includes('hedgeShip')) ? { hedgeShip: 4 } : {},
        unitsEnd: units.map(({ uid, alive }) => ({ uid, alive, hpPct: Number(alive), sp: 0 })),
        unitStats: units.map(({ uid, defId, kind, stats }) => ({ uid, defId, kind, dmg: stats.dmg })),
      };
    };
    const perPlayer = Object.fromEntries(this.spec.players.map((player) => [player.playerId, share(player)]));
    return { reason: this.reason, time: this.time, perPlayer };
  }
}
