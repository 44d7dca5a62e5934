import type { Call } from '../plugin.js';
import { isBossRound, isPreparing, sceneOf } from '../scene.ts';
import { stateOf, type BattleReport, type Ctx, type MatchLog, type RoundLog } from '../state.ts';
import type { Match, Own, Result } from '../wire.ts';
import { joined } from '../words.ts';

const TOP_DEALERS = 3;

/** Keeps the match's log, which outlives the connection. It holds no other player's name. */
export function noteFrame(ctx: Ctx, type: string): void {
  const scene = sceneOf(stateOf(ctx));
  const { room, match, own, result, me } = scene;
  if (type === 'room.state' && me) ctx.saved.seatedAs = me;
  if (type === 'room.state' && !room?.inMatch) closeLog(ctx);
  if (type === 'm.result' && result && ctx.saved.match) noteResult(ctx.saved.match, result);
  if (!match || result || match.phase === 'RESULT') return;

  const known = ctx.saved.match;
  const goesOn = known && !known.closed && !((known.rounds.at(-1)?.round ?? 0) > match.round);
  const log = (ctx.saved.match = goesOn
    ? known
    : { number: (known?.number ?? 0) + 1, modeId: match.modeId, rounds: [] });
  if (match.sp?.cards.some(({ kind }) => kind === 'tactic')) log.terrainMayDiffer = true;
  if (!own) return;
  Object.assign(log, { lp: own.lp, bandId: own.bandId });
  // With short rounds, the next one's private state can arrive while the public state still names this one.
  if (own.ready && match.phase === 'PREP' && type === 'm.private') log.readyIn = match.round;
  if (isPreparing(scene) && log.readyIn !== match.round)
    log.rounds = [...log.rounds.filter(({ round }) => round !== match.round), roundLog(match, own)];
}

function roundLog(match: Match, own: Own): RoundLog {
  return {
    round: match.round,
    boss: isBossRound(match),
    lp: own.lp,
    level: own.shop.level,
    funds: own.funds,
    emptyPlaces: own.deployCap - own.deployCount,
    lineup: own.board.filter(({ kind }) => kind === 'chess').map(({ id }) => id),
    bonds: Object.fromEntries(own.bonds.filter(({ active }) => active).map(({ bondId, layers }) => [bondId, layers])),
  };
}

function noteResult(log: MatchLog, { playerId: me, reason, roundsPassed, teamLp, players, seed }: Result): void {
  const seats = players.map(({ playerId, seat, isBot, left, alive, roundsPassed: passed }) => {
    const fate = left ? 'left' : alive ? 'survived' : 'eliminated';
    return joined([`seat${seat}`, playerId === me && '(you)', isBot && '(bot)', `${fate}, ${passed} rounds`], ' ');
  });
  Object.assign(log, { closed: true, outcome: { reason, roundsPassed, teamLp, seats, seed } });
  log.lp = players.find(({ playerId }) => playerId === me)?.lp ?? log.lp;
}

function closeLog(ctx: Ctx): void {
  if (ctx.saved.match) ctx.saved.match.closed = true;
}

export function noteNoRoom(ctx: Ctx): void {
  delete ctx.saved.seatedAs;
  closeLog(ctx);
}

export function noteBattle(ctx: Ctx, { round, kind, leaks, units }: BattleReport): void {
  const entry = ctx.saved.match?.rounds.find((logged) => logged.round === round);
  if (!entry || kind === 'unite') return;
  entry.leaks = Object.values(leaks).reduce((sum, count) => sum + count, 0);
  entry.topDamage = units.slice(0, TOP_DEALERS).map(({ id, dealt }) => [id, dealt]);
}

/** Only an emote's id is kept, which the server takes from a fixed list. */
export function noteEmote(ctx: Ctx, playerId: string, id: string): void {
  const [log, round] = [ctx.saved.match, ctx.live.frames?.['m.public']?.round];
  if (!log || round === undefined || !/^[\w.:-]{1,64}$/.test(id)) return;
  if (playerId === ctx.live.playerId) Object.assign(log, { spokeIn: round, emotes: {} });
  else log.emotes = { ...log.emotes, [playerId]: { id, round } };
}

export function noteAction(ctx: Ctx, call: Call, round: number): void {
  const log = ctx.saved.match;
  if (!log) return;
  if (call.action === 'art') log.arts = { round, used: (log.arts?.round === round ? log.arts.used : 0) + 1 };
  if (call.action === 'ready' && !call.args.ready) delete log.readyIn;
}
