import { steadyNow, type GameError } from 'gamehost/pack';
import { refusalText } from '../actions/refusals.ts';
import { noteBattle } from '../review/log.ts';
import type { Ctx, Duty } from '../state.ts';
import { fitsOneFrame, isRecord, type BattleStart, type Frame, type Receipt } from '../wire.ts';
import { reportOf } from './report.ts';
import { causeText, startSimulator } from './simulator.ts';

const DUTIES_KEPT = 4;
const RESULT_TRIES = 4;
const RESULT_TIMEOUT_MS = 3_000;

/** Results that await their answer. A reload loses this, and the new runner sends them again, which is harmless. */
const unanswered = new Set<Duty>();

function openDuty(ctx: Ctx, battleId: unknown): Duty | undefined {
  return ctx.live.duties?.find(({ start, closed }) => start.battleId === battleId && !closed);
}

function tellProcess(ctx: Ctx, frame: Frame): void {
  if (ctx.live.simulator?.is === 'ready') ctx.link('battle').send(frame);
}

function close(ctx: Ctx, duty: Duty, why?: string): void {
  if (duty.running) tellProcess(ctx, { t: 'drop', battleId: duty.start.battleId });
  Object.assign(duty, { closed: true, running: false, result: undefined });
  if (why) ctx.event(`The server will run this battle itself, after a delay: ${why}.`);
}

/** Follows what the server says about battles. */
export function hearOfBattle(ctx: Ctx, frame: Frame): void {
  const duty = openDuty(ctx, frame.battleId);
  const anyRuns = ctx.live.duties?.some(({ running }) => running);
  if (frame.t === 'b.start') assign(ctx, frame as Frame & BattleStart, duty);
  else if (frame.t === 'b.end' && duty) end(ctx, duty, String(frame.reason));
  else if (frame.t === 'b.pool' && anyRuns) tellProcess(ctx, { t: 'pool', hp: frame.hp, acked: frame.acked });
  else if (frame.t === 'm.public' && anyRuns) tellProcess(ctx, { t: 'pause', on: frame.paused === true });
  // Declined at once, the server tries out its bot's layouts itself instead of waiting.
  else if (frame.t === 'b.rehearsal') ctx.link().send({ t: 'b.rehearsalResult', taskId: frame.taskId, error: true });
}

function assign(ctx: Ctx, start: BattleStart, known: Duty | undefined): void {
  if (start.authoritative && !start.done) {
    // Left alone, a battle that cannot be read is taken over by the server.
    if (known || !isRecord(start.spec)) return;
    ctx.live.duties = [...(ctx.live.duties ?? []), { start, heardAt: steadyNow() }].slice(-DUTIES_KEPT);
    if (ctx.live.simulator?.is === 'crashed') delete ctx.live.simulator;
  } else if (known && !start.watch) close(ctx, known);
}

function end(ctx: Ctx, duty: Duty, reason: string): void {
  if (reason === 'takeover') return close(ctx, duty);
  duty.ended = reason;
  if (duty.running) tellProcess(ctx, { t: 'end', battleId: duty.start.battleId, reason });
}

/** Does whatever is due. It runs after every frame, so that work goes on where a reload left it. */
export function attendToBattles(ctx: Ctx): void {
  // Until the host has checked the server's version, none of its code may be fetched.
  if (!ctx.connected || ctx.live.needsResync) return;
  startSimulator(ctx, () => attendToBattles(ctx));
  const { frames, simulator, content, duties = [] } = ctx.live;
  for (const duty of duties.filter(({ closed }) => !closed)) {
    const { cs = content } = duty.start.spec;
    if (cs !== content || !frames?.['room.state']?.inMatch) close(ctx, duty);
    else if (duty.result !== undefined) void deliver(ctx, duty);
    else if (simulator?.is === 'ready' && !duty.running) begin(ctx, duty);
    else if (simulator && 'why' in simulator) close(ctx, duty);
  }
}

function begin(ctx: Ctx, duty: Duty): void {
  const { battleId, fieldId, kind, spec, elapsed, speed } = duty.start;
  const { frames, playerId } = ctx.live;
  const paused = frames?.['m.public']?.paused === true;
  const mode = ctx.settings.battle_mode;
  const bossLike = kind === 'boss' || kind === 'hidden';
  // The server credits boss damage at the pace of its own clock, and takes the field from a client that runs ahead.
  const atOnce = !bossLike && (mode === 'fast' || (mode === 'auto' && frames?.['room.state']?.train === true));
  const missed = paused ? 0 : ((steadyNow() - duty.heardAt) / 1000) * speed;
  duty.running = true;
  tellProcess(ctx, {
    t: 'start',
    battleId,
    fieldId,
    playerId,
    spec,
    speed,
    bossLike,
    atOnce,
    paused,
    elapsed: elapsed + missed,
    ended: duty.ended,
  });
}

async function deliver(ctx: Ctx, duty: Duty): Promise<void> {
  if (unanswered.has(duty)) return;
  if ((duty.tries = (duty.tries ?? 0) + 1) > RESULT_TRIES) return close(ctx, duty, 'it did not acknowledge the result');
  unanswered.add(duty);
  const frame = { t: 'b.result', battleId: duty.start.battleId, result: duty.result };
  const receipt = await ctx
    .link()
    .request<Receipt>(frame, { timeoutMs: RESULT_TIMEOUT_MS })
    .catch((error: GameError) => error.code);
  unanswered.delete(duty);
  if (receipt === 'LINK_TIMEOUT') return attendToBattles(ctx);
  if (typeof receipt === 'string' || (receipt.t === 'error' && receipt.code === 'RATE')) return;
  close(ctx, duty, receipt.t === 'error' ? `it refused the result. ${refusalText(receipt).slice(0, -1)}` : undefined);
}

/** The process runs the server's code. It can report on the battles that it was given, and send nothing else. */
export function receiveFromProcess(ctx: Ctx, frame: Frame): void {
  const duty = openDuty(ctx, frame.battleId);
  if (!duty?.running) return;
  const { battleId } = duty.start;
  if (frame.t === 'failed') close(ctx, duty, `the simulator failed with ${causeText(frame.problem)}`);
  else if (frame.t === 'progress' && isRecord(frame.progress)) {
    const progress = { ...frame.progress, t: 'b.progress', battleId, rid: undefined };
    if (fitsOneFrame(progress)) ctx.link().send(progress);
  } else if (frame.t === 'result' && isRecord(frame.result)) {
    if (!fitsOneFrame({ t: 'b.result', battleId, result: frame.result }))
      return close(ctx, duty, 'the result is too large to send');
    Object.assign(duty, { running: false, result: frame.result });
    const report = reportOf(duty.start, frame);
    const sameRound = (ctx.live.reports ?? []).filter(
      ({ round, kind }) => round === report.round && kind !== report.kind,
    );
    ctx.live.reports = [...sameRound, report];
    noteBattle(ctx, report);
  }
}

export function processEnded(ctx: Ctx, reason: string): void {
  if (ctx.live.simulator?.is !== 'ready') return;
  const why = `the simulator's process ended: ${causeText(reason)}`;
  ctx.live.simulator = { is: 'crashed', why };
  for (const duty of ctx.live.duties ?? []) if (duty.running) close(ctx, duty, why);
}
