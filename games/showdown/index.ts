import { definePack, randomSeed, type Context, type Review, type Verdict } from 'gamehost/pack';
import { choicesOf } from './choices.ts';
import { library } from './library.ts';
import { Match, newScript, type Script } from './match.ts';
import { narrate } from './narration.ts';
import type { Call } from './plugin.js';
import { foeOf, type SideId } from './protocol.ts';
import { lookUp } from './reference.ts';
import { NO_BATTLE, resultOf, viewOf, type BattleView } from './view.ts';

/** The state is the view itself, so nothing hidden ever leaves the runner. */
type Types = { call: Call; state: BattleView; saved: { script: Script } };

const PLAYER = 'p1';

let cached: Match | undefined;
/** The state is read both before and after each action, so half of the reads find it unchanged. */
let shown: { match: Match; inputs: number; view: BattleView } | undefined;

/** Seed and format give the teams. */
function isSame(a: Script, b: Script): boolean {
  const isOneBattle = a.number === b.number && a.seed === b.seed && a.format === b.format && a.opponent === b.opponent;
  return isOneBattle && a.inputs.length === b.inputs.length && a.inputs.every((input, at) => input === b.inputs[at]);
}

/** The battle that `saved` describes. It is replayed only after a reload, a restart or a write that failed. */
async function matchOf({ saved: { script } }: Context<Types>): Promise<Match | undefined> {
  if (!script) return undefined;
  if (!cached || !isSame(cached.script, script)) {
    cached = new Match(await library(), script);
    cached.takeLines(PLAYER);
  }
  return cached;
}

function commit(ctx: Context<Types>, match: Match, verdict: Verdict): Verdict {
  ctx.saved.script = { ...match.script, inputs: [...match.script.inputs] };
  for (const sentence of narrate(match.takeLines(PLAYER), PLAYER)) ctx.event(sentence);
  return { ...verdict, revealed: true };
}

function commandFor(match: Match, call: Call): string | undefined {
  if (call.action === 'forfeit') return 'forfeit';
  return choicesOf(match.request(PLAYER)).find((choice) =>
    'to' in choice
      ? call.action === 'switch' && choice.to === call.args.to
      : call.action === 'move' && choice.name === call.args.move && choice.boost === call.args.boost,
  )?.command;
}

export default definePack<Types>({
  async read(ctx) {
    const match = await matchOf(ctx);
    if (!match) return NO_BATTLE;
    const { length } = match.script.inputs;
    if (shown?.match !== match || shown.inputs !== length)
      shown = { match, inputs: length, view: viewOf(match, PLAYER) };
    return shown.view;
  },
  view: (state) => state,

  async prepare(ctx, call) {
    if (call.action === 'start') {
      const { seed = randomSeed(2 ** 47), format = 'gen9randombattle', opponent = 'smart' } = call.args;
      const simulator = await library();
      const number = (ctx.saved.script?.number ?? 0) + 1;
      cached = new Match(simulator, newScript(simulator, { number, seed, format, opponent }));
      return commit(ctx, cached, { outcome: 'done' });
    }
    const match = await matchOf(ctx);
    const command = match && commandFor(match, call);
    if (!match || !command)
      return { outcome: 'refused', code: 'NOT_LEGAL', message: 'That boost is not on offer with that move.' };
    if (match.play(command)) return commit(ctx, match, { outcome: 'done' });
    const message =
      'Something of the foe prevents that: you are trapped, or the move is sealed. The turn has not been used.';
    return commit(ctx, match, { outcome: 'no_effect', code: 'UNAVAILABLE', message });
  },

  async lookup(ctx, query) {
    return lookUp((await library()).Dex.forFormat(ctx.saved.script?.format ?? 'gen9randombattle'), query);
  },

  async review(ctx): Promise<Review> {
    const match = await matchOf(ctx);
    if (!match) return { figures: {} };
    const knowledge = match.knowledge(PLAYER);
    const foe = foeOf(PLAYER);
    const series = (name: string, side: SideId) => ({
      name,
      points: knowledge.course.map((point, x) => ({ x, y: point[side] })),
    });
    return {
      figures: {
        result: resultOf(match, PLAYER) ?? 'in progress',
        turns: knowledge.turn,
        'yours standing': knowledge.of(PLAYER).left,
        'foes standing': knowledge.of(foe).left,
      },
      series: [series('your health %', PLAYER), series('foe health %', foe)],
    };
  },
});
