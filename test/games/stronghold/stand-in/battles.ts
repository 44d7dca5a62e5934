import { isDeepStrictEqual } from 'node:util';
import sniper from '../install/server/sim/content/ops/sniper.js';
import { Fight } from '../install/shared/fight.js';
import { DATA } from './data.ts';

let battlesBegun = 0;

/** One field. Its lowest connected human is asked to simulate it, and the result is compared with the server's own. */
export class Battle {
  live = true;
  credited = { damage: 0, lp: 0 };

  constructor(match, kind, players, spawns) {
    const { options, room } = match;
    Object.assign(this, {
      match,
      kind,
      players,
      battleId: `battle-${++battlesBegun}`,
      fieldId: `${kind[0]}:${players[0].playerId}`,
    });
    const lineups = players.map(({ playerId, board }) => ({
      playerId,
      units: board.map(({ uid, id }) => ({ uid, id })),
    }));
    const boss = kind === 'boss' ? { poolHp: match.boss.hp, poolMax: match.boss.max } : null;
    this.spec = {
      v: 1,
      battleId: this.battleId,
      kind,
      round: match.round,
      cs: room.content.cs,
      players: lineups,
      spawns,
      boss,
    };
    this.authority = options.combatMode === 'client' ? players.find(({ seat }) => seat.session?.socket) : undefined;
  }

  begin() {
    if (this.match.options.combatMode === 'server') return this.takeOver();
    for (const player of this.players) this.announce(player);
    this.expectReport();
  }

  announce(player) {
    const { battleId, fieldId, kind, spec, match } = this;
    const clock = { startAt: Date.now(), serverNow: Date.now(), elapsed: 0, speed: match.options.speed };
    player.seat.session?.send({
      t: 'b.start',
      battleId,
      fieldId,
      kind,
      spec,
      ...clock,
      authoritative: player === this.authority,
      watch: false,
      done: false,
    });
  }

  expectReport() {
    clearTimeout(this.timer);
    if (!this.match.paused)
      this.timer = setTimeout(() => this.takeOver(), this.authority ? this.match.options.takeoverMs : 0).unref();
  }

  end(reason) {
    this.authority?.seat.session?.send({ t: 'b.end', battleId: this.battleId, fieldId: this.fieldId, reason });
  }

  #simulated() {
    const fight = new Fight(this.spec, DATA, { SNIPER: sniper });
    while (!fight.finished && fight.lpLost < (this.match.teamLp ?? Infinity)) fight.step();
    return fight;
  }

  takeOver() {
    if (!this.live) return;
    this.end('takeover');
    if (this.authority) this.match.server.takeovers.push(this.battleId);
    this.authority = undefined;
    const fight = this.#simulated();
    if (this.kind === 'boss') this.progress({ bossDmg: fight.sharedBoss.cum, leaks: fight.lpLost });
    this.#finish(fight.result());
  }

  progress({ bossDmg = 0, leaks = 0, killed = 0, total = 0 }) {
    this.shown = { killed, resolved: null, total, done: false };
    if (this.kind !== 'boss') return;
    const { match, credited } = this;
    const wasOpen = match.boss.hp > 0 && match.teamLp > 0;
    if (!wasOpen) return;
    match.boss.hp = Math.max(0, match.boss.hp - (bossDmg - credited.damage));
    if (match.boss.hp > 0) match.teamLp = Math.max(0, match.teamLp - (leaks - credited.lp));
    this.credited = { damage: bossDmg, lp: leaks };
    const acked = Object.fromEntries(match.battles.map((battle) => [battle.fieldId, battle.credited.damage]));
    match.room.broadcast({ t: 'b.pool', ...match.boss, teamLp: match.teamLp, acked });
    if (match.boss.hp > 0 && match.teamLp > 0) return;
    for (const battle of match.battles) battle.end(match.boss.hp > 0 ? 'forced' : 'cleared');
  }

  report(result) {
    const { boss, teamLp, server } = this.match;
    const truth = JSON.parse(JSON.stringify(this.#simulated().result()));
    const isRight = this.kind === 'boss' ? boss.hp === 0 || teamLp === 0 : isDeepStrictEqual(result, truth);
    server.results.push({ kind: this.kind, playerId: this.authority.playerId, reason: result.reason, isRight });
    if (isRight) this.#finish(result);
    else this.takeOver();
  }

  #finish(result) {
    clearTimeout(this.timer);
    Object.assign(this, { live: false, result });
    this.match.battleDone();
  }

  view() {
    return {
      fieldId: this.fieldId,
      kind: this.kind,
      players: this.players.map(({ playerId }) => playerId),
      live: this.live,
      progress: this.shown,
    };
  }
}
