import {
  definePack,
  GameError,
  isOpen,
  isOverdue,
  randomSeed,
  sideOf,
  startClock,
  type Context,
  type Duel,
  type Review,
  type Verdict,
} from 'gamehost/pack';
import { choicesOf } from './choices.ts';
import { library } from './library.ts';
import { Match, newScript, type Script } from './match.ts';
import { narrate } from './narration.ts';
import { drawBattle } from './picture.ts';
import type { Call, Settings } from './plugin.js';
import { foeOf, type SideId } from './protocol.ts';
import { logOf, measure, type BattleRecord } from './record.ts';
import { lookUp } from './reference.ts';
import { NO_BATTLE, resultOf, viewOf, type BattleView } from './view.ts';

/** The state is the view itself, so nothing hidden ever leaves the runner. */
type Types = { call: Call; settings: Settings; state: BattleView; saved: { script: Script; duel?: Duel } };

type Start = Extract<Call, { action: 'start' }>['args'];

const SIDES = ['p1', 'p2'] as const;

let cached: Match | undefined;
/** The state is read both before and after each action, so half of the reads find it unchanged. */
const shown: Partial<Record<SideId, { match: Match; moment: string; view: BattleView }>> = {};

function sideAt({ saved, seat }: Context<Types>): SideId {
  return SIDES[sideOf(saved.duel, seat)];
}

/** Seed and format give the teams. */
function isSame(a: Script, b: Script): boolean {
  const isOneBattle = a.number === b.number && a.seed === b.seed && a.format === b.format && a.opponent === b.opponent;
  return isOneBattle && a.inputs.length === b.inputs.length && a.inputs.every((input, at) => input === b.inputs[at]);
}

/** The battle that `saved` describes. It is replayed only after a reload, a restart or a write that failed. */
async function matchOf({ saved: { script, duel } }: Context<Types>): Promise<Match | undefined> {
  if (!script) return undefined;
  if (!cached || !isSame(cached.script, script)) {
    cached = new Match(await library(), script);
    if (!isOpen(duel)) for (const side of duel ? SIDES : SIDES.slice(0, 1)) cached.takeLines(side);
  }
  return cached;
}

function commit(ctx: Context<Types>, match: Match, verdict: Verdict): Verdict {
  ctx.saved.script = { ...match.script, inputs: [...match.script.inputs] };
  const { duel } = ctx.saved;
  for (const seat of isOpen(duel) ? [] : (duel?.seats ?? [ctx.seat])) {
    const side = SIDES[sideOf(duel, seat)];
    for (const sentence of narrate(match.takeLines(side), side)) ctx.tell(seat, sentence);
  }
  return { ...verdict, revealed: true };
}

async function start(ctx: Context<Types>, { seed: chosen, clock: seconds, ...args }: Start): Promise<Verdict> {
  const { format = 'gen9randombattle', opponent = 'smart' } = args;
  if (seconds !== undefined && opponent !== 'seat')
    throw new GameError('BAD_ARGUMENTS', 'A clock needs opponent=seat.');
  // Whoever chose the seed would know the other seat's team.
  const isTaken = opponent !== 'seat' || ctx.settings.repeatable;
  const seed = (isTaken ? chosen : undefined) ?? randomSeed(2 ** 47);
  const simulator = await library();
  const number = (ctx.saved.script?.number ?? 0) + 1;
  cached = new Match(simulator, newScript(simulator, { number, seed, format, opponent }));
  ctx.saved.duel = opponent === 'seat' ? { seats: [ctx.seat], seconds } : undefined;
  const message = chosen !== undefined && !isTaken ? 'Against a seat, the seed is drawn, not chosen.' : undefined;
  return commit(ctx, cached, { outcome: 'done', message });
}

/** Whoever still has to choose loses. */
function callTime(ctx: Context<Types>, match: Match): void {
  const [late, alsoLate] = SIDES.filter((side) => !match.request(side).wait);
  match.play(alsoLate ? 'tie' : 'forfeit', late);
  for (const seat of ctx.saved.duel?.seats ?? []) ctx.tell(seat, 'The time for the decision ran out.');
  commit(ctx, match, { outcome: 'done' });
}

function commandFor(match: Match, side: SideId, call: Call): string | undefined {
  if (call.action === 'forfeit') return 'forfeit';
  return choicesOf(match.request(side)).find((choice) =>
    'to' in choice
      ? call.action === 'switch' && choice.to === call.args.to
      : call.action === 'move' && choice.name === call.args.move && choice.boost === call.args.boost,
  )?.command;
}

export default definePack<Types>({
  connect: ({ saved }) => startClock(saved.duel),

  async read(ctx) {
    const match = await matchOf(ctx);
    if (!match) return NO_BATTLE;
    const { duel } = ctx.saved;
    if (!match.battle.ended && isOverdue(duel)) callTime(ctx, match);
    const side = sideAt(ctx);
    const moment = [...match.progress(side), match.battle.ended, duel?.seats.length, duel?.due].join();
    if (shown[side]?.match !== match || shown[side].moment !== moment)
      shown[side] = { match, moment, view: viewOf(match, side, duel) };
    return shown[side].view;
  },
  view: (state) => state,
  picture: drawBattle,

  async prepare(ctx, call) {
    if (call.action === 'start') return start(ctx, call.args);
    const match = await matchOf(ctx);
    const { duel } = ctx.saved;
    if (match && duel && call.action === 'join') {
      duel.seats.push(ctx.seat);
      startClock(duel);
      return commit(ctx, match, { outcome: 'done' });
    }
    const side = sideAt(ctx);
    const command = match && commandFor(match, side, call);
    if (!match || !command)
      return { outcome: 'refused', code: 'NOT_LEGAL', message: 'That boost is not on offer with that move.' };
    const { rounds } = match;
    const isPlayed = match.play(command, side);
    if (match.rounds !== rounds) startClock(duel);
    if (isPlayed) return commit(ctx, match, { outcome: 'done' });
    const message =
      'Something of the foe prevents that: you are trapped, or the move is sealed. The turn has not been used.';
    return commit(ctx, match, { outcome: 'no_effect', code: 'UNAVAILABLE', message });
  },

  async lookup(ctx, query) {
    return lookUp((await library()).Dex.forFormat(ctx.saved.script?.format ?? 'gen9randombattle'), query);
  },

  measure: (_ctx, shown) => measure(shown),

  async export(ctx, { id, result, record }) {
    const { script, duel } = ctx.saved;
    const isUnderWay = script && !result && String(script.number ?? 0) === id && !isOpen(duel);
    const kept = (record as BattleRecord | undefined) ?? (isUnderWay && { script, side: sideAt(ctx) });
    return kept ? { log: logOf(new Match(await library(), kept.script), kept.side) } : {};
  },

  async review(ctx): Promise<Review> {
    const match = await matchOf(ctx);
    if (!match) return { figures: {} };
    const own = sideAt(ctx);
    if (isOpen(ctx.saved.duel)) return { figures: {} };
    const knowledge = match.knowledge(own);
    const foe = foeOf(own);
    const series = (name: string, side: SideId) => ({
      name,
      points: knowledge.course.map((point, x) => ({ x, y: point[side] })),
    });
    return {
      figures: {
        result: resultOf(match, own) ?? 'in progress',
        turns: knowledge.turn,
        'yours standing': knowledge.of(own).left,
        'foes standing': knowledge.of(foe).left,
      },
      series: [series('your health % by turn', own), series('foe health % by turn', foe)],
    };
  },
});
