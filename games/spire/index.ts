import { definePack, steadyNow } from 'gamehost/pack';
import { doctor } from './doctor.ts';
import { judge, playedCard } from './judge.ts';
import { deckChange, noteAction, notePotion, noteState, reviewOf } from './memory.ts';
import { greet, readGame, RUN_REQUEST, STATE_PATH } from './mod/api.ts';
import { cardsInFight } from './mod/state.ts';
import { isUnfinished } from './pace.ts';
import { drawRun } from './picture.ts';
import { advance } from './scripts/advance.ts';
import { battle } from './scripts/battle.ts';
import { saveStrategy, showStrategy } from './scripts/strategy.ts';
import { selectorsFor } from './selectors.ts';
import { translateStep } from './seq.ts';
import { noteRound } from './setback.ts';
import { noteSending, noteSettled } from './turn-times.ts';
import type { Spire } from './types.ts';
import { isClosedRoom, moveFor, viewOf } from './view.ts';
import { lookUp } from './wiki.ts';

export default definePack<Spire>({
  // No endpoint gives the game's version, so each state's fields are checked instead.
  async connect(ctx) {
    await greet(ctx.link());
  },

  async read(ctx) {
    const game = await readGame(ctx.link());
    const state = { game, unfinished: false, keys: selectorsFor(game, ctx.live) };
    state.unfinished = isUnfinished(
      game,
      isClosedRoom(state, ctx.saved),
      ctx.live,
      ctx.settings.patience_ms,
      steadyNow(),
    );
    noteState(state, ctx.saved);
    noteRound(ctx, state);
    return state;
  },

  view: (state, ctx) => viewOf(state, ctx.saved, ctx.settings),

  picture: drawRun,

  prepare(ctx, call, state) {
    if (call.action === 'run_id') return { send: RUN_REQUEST };
    const move = moveFor(call, state, ctx.saved);
    if (!move) return { outcome: 'refused', code: 'NOT_LEGAL', message: 'The game does not offer that now.' };
    const card = playedCard(call, state);
    const index = move.wire?.index ?? move.wire?.card_index;
    const cardsOnceLanded = card && card.type !== 'Power' ? cardsInFight(state.game).length : 0;
    ctx.live.sent = { index, cardsOnceLanded, deckChange: deckChange(call, state, ctx.saved, index) };
    noteSending(ctx, state.game, steadyNow());
    const resets = call.action === 'menu_select' && call.args.option === 'continue';
    return { send: { path: STATE_PATH, json: { action: call.action, ...move.wire } }, ...(resets && { resets }) };
  },

  judge,

  concluded(ctx, step, { outcome }) {
    if (outcome === 'done') noteAction(step, ctx.live.sent ?? {}, ctx.saved);
    notePotion(step, ctx.saved);
    noteSettled(ctx, step, steadyNow());
    delete ctx.live.sent;
  },

  translateStep: (step, state, ctx, first) => translateStep(step, state, ctx.saved, first),
  flows: { advance, battle, save_strategy: saveStrategy, strategy: showStrategy },
  lookup: (ctx, query) => lookUp(ctx.link(), query),
  review: (ctx) => reviewOf(ctx.saved),
  doctor,
});
